//! Plain desktop data, and the traits that a back end implements.
//!
//! A back end translates between its system and these types, and decides nothing. The engine
//! makes every decision and never sees a native handle.
//!
//! All positions are in one space: the virtual desktop, whose origin is the top left corner of
//! the primary display or, on Linux, of the whole layout. Trees, captures and input agree on it, and
//! it may be negative.

mod accessibility;
mod apps;
mod cancel;
mod cell;
mod clipboard;
mod consent;
mod document;
mod error;
mod events;
mod geometry;
mod image;
mod input;
mod json;
mod key;
mod node;
#[cfg(target_os = "linux")]
pub mod pipe;
mod presence;
pub mod process;
mod role;
mod screen;
mod spelling;
mod table;
mod tree;
#[cfg(target_os = "linux")]
pub mod wayland;
mod window;

pub use accessibility::{Accessibility, Action, Alignment, Hit, Scope, TextPart, TreeRequest};
pub use apps::{Apps, InstalledApp, Program, secret_variables};
pub use cancel::Cancel;
pub use cell::{CellAddress, CellPart, CellRange};
pub use clipboard::{
    Clipboard, LOAN_LIMIT, Listing, Loan, Offer, OwnerEvent, OwnerSink, Selection,
};
pub use consent::{Consent, Finding};
pub use document::{Block, Format, Run};
pub use error::{Code, Error, Result};
pub use events::{ChangeSink, Subscription};
pub use geometry::{Point, Rect};
pub use image::Image;
pub use input::{Axis, Button, Held, Input, InputEvent};
pub use key::Key;
pub use node::{
    Abilities, Details, Expansion, Node, NodeId, NodeKey, Range, Scroll, Sides, Sort, States,
    Toggle,
};
pub use presence::{Motion, Overlay, PersonEvent, Presence, Sprite};
pub use role::Role;
pub use screen::{Display, Ocr, Screen, TextLine, Workspace};
pub use spelling::{did_you_mean, nearest};
pub use table::{Cells, Table};
pub use tree::{Gap, NodeIndex, Tree};
pub use window::{
    App, AppCommand, ChildWindow, Coverage, Delivery, FileDialogs, Message, Window, WindowCommand,
    WindowId, WindowKind, WindowState, Windows,
};

/// One system's implementation of every trait.
pub struct Backend {
    /// Reads and operates controls.
    pub accessibility: Box<dyn Accessibility>,
    /// Lists and arranges windows.
    pub windows: Box<dyn Windows>,
    /// Moves the pointer and presses keys.
    pub input: Box<dyn Input>,
    /// Notices the person at the keyboard.
    pub presence: Box<dyn Presence>,
    /// Shows the person what the agent is doing.
    pub overlay: Box<dyn Overlay>,
    /// Describes and captures displays.
    pub screen: Box<dyn Screen>,
    /// Reads text from pixels.
    pub ocr: Box<dyn Ocr>,
    /// Finds and starts programs.
    pub apps: Box<dyn Apps>,
    /// Asks the person for access, where the system has them grant it while we run.
    pub consent: Option<Box<dyn Consent>>,
}
