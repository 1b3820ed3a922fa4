#!/bin/sh
# Stands in for a C compiler and an archiver where nothing is linked. It only makes the archive exist.
for argument; do
    case $argument in
    *.a) : >"${argument#-out:}" ;;
    esac
done
