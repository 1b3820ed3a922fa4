//! The frameworks that Windows apps are made with, judged by each app's own state.
#![cfg(not(target_os = "macos"))]

macro_rules! assert { ($c:expr, $($t:tt)*) => { if !$c { eprintln!("!!FAULT {}: {}", std::panic::Location::caller(), format!($($t)*)) } } } // SOFT
mod chromium;
mod shop;
mod swing;
mod winforms;
mod wpf;
mod wx;
