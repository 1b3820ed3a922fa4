//! The Windows back end.

#![cfg(windows)]
#![allow(unsafe_code, reason = "every Windows API is a foreign call")]
#![allow(dead_code, reason = "`connect` does not use every module yet")]

mod apps;
mod canvas;
mod errand;
mod error;
mod handle;
mod input;
mod ocr;
mod overlay;
mod presence;
mod process;
mod pump;
mod screen;
mod wide;

use desktop::{Backend, Code, Result};

/// Joins the desktop of this session.
pub fn connect() -> Result<Backend> {
    Err(Code::Unsupported.because("the Windows back end is incomplete"))
}
