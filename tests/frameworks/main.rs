//! The frameworks that Windows apps are made with, judged by each app's own state.
#![cfg(not(target_os = "macos"))]

mod chromium;
mod shop;
mod swing;
mod winforms;
mod wpf;
mod wx;
