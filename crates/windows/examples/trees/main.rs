//! A window with a tree of a chosen kind, for tests. It prints what is done to it.
//!
//! Its argument is its title too: `classic`, `msaa`, `looping`, `hanging` or `bare`.

#![allow(unsafe_code, reason = "every Windows API is a foreign call")]
#![allow(clippy::print_stdout, reason = "tests read what it prints")]

#[cfg(windows)]
mod accessible;
#[cfg(windows)]
mod classic;
#[cfg(windows)]
mod provider;
#[cfg(windows)]
mod window;

fn main() {
    #[cfg(windows)]
    window::run();
}
