//! Input, capture and launching on Windows, each judged by the app that it reaches.
#![cfg(not(target_os = "macos"))]

mod apps;
mod keyboard;
mod pointer;
mod recorder;
mod screen;
mod waiting;
