//! Widgets that others wrote, each operated by one call and judged by its own state.
#![cfg(target_os = "linux")]

mod gallery;
mod toolkits;
