//! Real desktops and an MCP client, for tests, the demo and benchmarks.
//!
//! The lab sees deskhand only from outside, as a client and a user do. `cargo xtask setup`
//! installs what it needs. Whatever goes wrong is a panic that says what was awaited and what
//! was seen, so a test reads as a plain list of steps:
//!
//! ```no_run
//! use lab::{Desktop, json, wait_until};
//! # use deskhand_lab as lab;
//!
//! lab::on_both! {
//!     /// Runs twice, as `typed_text_is_saved::linux` and `typed_text_is_saved::windows`.
//!     fn typed_text_is_saved(desktop: &Desktop) {
//!         let note = desktop.write("note.txt", "");
//!         let mut editor = desktop.command(desktop.pick("mousepad", "notepad"));
//!         let _editor = desktop.launch(editor.arg(desktop.spell(&note)), "note");
//!
//!         let mut server = desktop.serve();
//!         let field = server.ok("Snapshot", json!({})).line("edit");
//!         server.ok("Type", json!({"label": field.label, "text": "hello"}));
//!         server.ok("Shortcut", json!({"shortcut": "ctrl+s"}));
//!         wait_until("the note is saved", || std::fs::read(&note).unwrap() == b"hello");
//!
//!         assert_eq!(server.call("Click", json!({"label": 9999})).code(), "NOT_FOUND");
//!     }
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Get a desktop | [`on_both!`], `Desktop::linux`, `Desktop::wayland`, [`Desktop::windows`], `Desktop::mac`, [`Desktop::start`] (a chosen size), `Desktop::none` |
//! | Talk MCP | [`Desktop::serve`], [`Desktop::serve_with`] (flags), [`Client::start`] (any command, so any environment) |
//! | Make a command | [`Desktop::deskhand`], [`Desktop::command`], [`Desktop::python`], [`Desktop::example`], `Desktop::chromium`, `Desktop::firefox` |
//! | Start it | [`run`] (to its end), [`Desktop::launch`] (until its window shows), [`App::spawn`] (no window) |
//! | Get an app that tells its state | [`on_each_form!`], [`Form`], `Page`, `Orders` |
//! | Use files | [`Desktop::path`], [`Desktop::write`], [`Desktop::home`], and [`Desktop::spell`] to pass them on |
//! | Judge from outside | [`App::wait_for_output`], [`Desktop::list_windows`], [`Desktop::held`], [`Desktop::screenshot`], [`Site::requests`] |
//! | Interfere | [`Desktop::freeze`], [`Desktop::thaw`], [`App::kill`], `Desktop::person`, `Desktop::seat` |
//! | Wait | [`wait_until`], [`wait_for`], [`wait_eq`] |
//!
//! The items without a link exist on Linux hosts only, or `mac` on a Mac, so a test that uses one is
//! marked `#[cfg(target_os = "linux")]` or the like.

mod app;
mod binaries;
#[cfg(target_os = "linux")]
mod browsers;
pub mod cache;
mod capture;
mod client;
mod desktop;
mod form;
#[cfg(target_os = "linux")]
mod gallery;
mod host;
mod image;
#[cfg(not(target_os = "macos"))]
mod keys;
#[cfg(target_os = "linux")]
mod office;
#[cfg(not(target_os = "macos"))]
mod orders;
#[cfg(not(target_os = "macos"))]
mod page;
#[cfg(not(target_os = "macos"))]
mod probe;
mod reply;
#[cfg(target_os = "linux")]
mod seat;
mod site;
mod wait;

pub use app::{App, Output, run, run_with_input};
pub use binaries::{WINDOWS_TARGET, cargo, debug_build, release_build};
pub use client::{Client, Pending, Traffic};
pub use desktop::{Desktop, System, Window};
pub use form::{Form, Rig};
#[cfg(target_os = "linux")]
pub use gallery::{Case, Gallery};
#[cfg(target_os = "linux")]
pub use host::{Compositor, Person, WINE_SETTINGS, Wayland, create_wine_template};
pub use image::Image;
#[cfg(target_os = "linux")]
pub use office::Office;
#[cfg(not(target_os = "macos"))]
pub use orders::{Framework, Orders};
#[cfg(not(target_os = "macos"))]
pub use page::{Browser, Page};
pub use reply::{Line, Reply};
#[cfg(target_os = "linux")]
pub use seat::Seat;
pub use serde_json::{Value, json};
pub use site::{Request, Response, Site};
pub use wait::{wait_eq, wait_for, wait_until};

/// Declares tests that run once on each system, as `NAME::linux` and `NAME::windows`.
///
/// The Linux half exists on Linux hosts only, and a Mac runs neither. See the [crate's example](crate).
#[macro_export]
macro_rules! on_both {
    ($($(#[$attribute:meta])* fn $name:ident($desktop:ident: $type:ty $(,)?) $body:block)*) => {$(
        $(#[$attribute])*
        fn $name($desktop: $type) $body

        $(#[$attribute])*
        mod $name {
            #[cfg(target_os = "linux")]
            #[test]
            fn linux() {
                super::$name(&$crate::Desktop::linux());
            }

            #[test]
            #[cfg_attr(target_os = "macos", ignore = "needs Windows or Wine")]
            fn windows() {
                super::$name(&$crate::Desktop::windows());
            }
        }
    )*};
}
