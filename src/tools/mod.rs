//! Every tool, a file each. MCP, `Batch` and the command line all reach them through a [`Toolbox`].

mod act;
mod app;
pub(crate) mod batch;
mod click;
mod clipboard;
mod control_status;
mod display_inventory;
mod file_system;
mod find;
mod framework;
mod locator;
mod move_pointer;
mod multi_edit;
mod multi_select;
mod notification;
mod process;
mod read;
#[cfg(windows)]
mod registry;
mod scrape;
mod screenshot;
mod scroll;
mod shell;
mod shortcut;
mod snapshot;
mod type_text;
mod wait;
mod wait_for;
mod window;

pub use framework::{
    Call, Caller, Definition, Hints, Inputs, Prepared, Reply, Sampling, Tool, Toolbox,
};

/// The tools of this system, in the order that clients list them.
pub fn all() -> Vec<Definition> {
    vec![
        Definition::of::<snapshot::Snapshot>(),
        Definition::of::<screenshot::Screenshot>(),
        Definition::of::<find::Find>(),
        Definition::of::<read::Read>(),
        Definition::of::<click::Click>(),
        Definition::of::<type_text::Type>(),
        Definition::of::<act::Act>(),
        Definition::of::<shortcut::Shortcut>(),
        Definition::of::<scroll::Scroll>(),
        Definition::of::<move_pointer::Move>(),
        Definition::of::<multi_select::MultiSelect>(),
        Definition::of::<multi_edit::MultiEdit>(),
        Definition::of::<batch::Batch>(),
        Definition::of::<wait::Wait>(),
        Definition::of::<wait_for::WaitFor>(),
        Definition::of::<app::App>(),
        Definition::of::<window::Window>(),
        Definition::of::<display_inventory::DisplayInventory>(),
        Definition::of::<shell::Shell>(),
        Definition::of::<file_system::FileSystem>(),
        #[cfg(windows)]
        Definition::of::<registry::Registry>(),
        Definition::of::<process::Process>(),
        Definition::of::<clipboard::Clipboard>(),
        Definition::of::<notification::Notification>(),
        Definition::of::<scrape::Scrape>(),
        Definition::of::<control_status::ControlStatus>(),
    ]
}

/// One settings file serves every system, so a filter may name a tool that this one lacks.
pub fn names_on_any_system() -> impl Iterator<Item = &'static str> {
    let elsewhere: &[_] = if cfg!(windows) { &["Shell"] } else { &["PowerShell", "Registry"] };
    all().into_iter().map(|tool| tool.name).chain(elsewhere.iter().copied())
}

/// In a filter, either name of the shell tool covers both.
pub fn local_name(name: &str) -> &str {
    match name {
        "Shell" if cfg!(windows) => "PowerShell",
        "PowerShell" if !cfg!(windows) => "Shell",
        _ => name,
    }
}

/// Refuses a call with `advice` unless its arguments meet `condition`.
fn require(condition: bool, advice: impl Into<String>) -> desktop::Result<()> {
    if condition { Ok(()) } else { Err(desktop::Code::InvalidArgument.because(advice)) }
}

/// The default of a flag that is on.
fn yes() -> bool {
    true
}

/// The default of a count.
fn one() -> usize {
    1
}
