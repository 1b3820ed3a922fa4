//! The Linux back end's input, captures, windows and launching, judged by what X and the apps say.
#![cfg(target_os = "linux")]

mod apps;
mod headless;
mod keyboard;
mod launching;
mod pointer;
mod screen;
mod waiting;
mod windows;
