name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: 0

jobs:
  linux:
    name: Linux, and Windows under Wine
    runs-on: ubuntu-latest
    timeout-minutes: 120
    container:
      # Setup installs Debian's packages, and Wine runs in a mount namespace.
      image: rust:1.95-bookworm
      options: --init --privileged --shm-size=2g
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: .ci/run

  windows:
    name: Windows
    runs-on: windows-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup default 1.95
      - run: cargo xtask test

  macos:
    name: macOS
    runs-on: macos-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup default 1.95
      - name: Link and start the program
        run: cargo run --locked -- --version
      - name: Check its frameworks
        run: |
          otool -L target/debug/deskhand | tail -n +2 | tee "$RUNNER_TEMP/libraries"
          for framework in AppKit ApplicationServices Carbon CoreGraphics Vision; do
            grep "/$framework.framework/" "$RUNNER_TEMP/libraries"
          done
          # Without a weak link, the program would not start before macOS 12.3.
          grep '/ScreenCaptureKit.framework/.*, weak)' "$RUNNER_TEMP/libraries"
          if grep -Ev '^[[:space:]]*(/System/Library/|/usr/lib/)' "$RUNNER_TEMP/libraries"; then
            echo "::error::The program needs a library that macOS does not come with."
            exit 1
          fi
      - run: cargo xtask setup
      - name: Run tasks in Calculator, TextEdit and Finder
        run: cargo test --locked --test tasks_macos
      - name: Run every check
        if: ${{ !cancelled() }}
        run: cargo xtask test
