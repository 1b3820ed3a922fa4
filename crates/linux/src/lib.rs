//! The Linux back end.
#![cfg(target_os = "linux")]
#![expect(dead_code, reason = "`connect` puts the parts together once there are trees")]

mod apps;
mod headless;
mod helper;
mod ocr;
mod x11;

pub use headless::Headless;
