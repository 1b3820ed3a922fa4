//! Input, capture and launching on Windows, each judged by the app that it reaches.

mod apps;
mod keyboard;
mod pointer;
mod recorder;
mod screen;
mod waiting;
