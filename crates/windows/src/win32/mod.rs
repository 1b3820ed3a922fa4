//! Classic controls, read and operated through their window messages.
//!
//! This is the fastest source, it works in the background, and it needs nothing of the app.

mod button;
mod choice;
mod control;
mod edit;
mod gauge;
mod hwnd;
mod idle;
mod kind;
mod label;
mod list_view;
mod menu;
mod remote;
mod strips;
mod tree_view;
mod window;

pub use choice::field as combo_field;
pub use control::Control;
pub use edit::is_password;
pub use hwnd::{Hwnd, rect};
pub use idle::await_idle;
pub use kind::Kind;
pub use label::caption;
pub use menu::{Menu, MenuTemplate};
pub use remote::Remote;
pub use window::{focus, hit, operate, window_node};
