//! Every tool, a file each. MCP, `Batch` and the command line all reach them through a [`Toolbox`].

mod clipboard;
mod control_status;
mod file_system;
mod framework;
mod notification;
mod process;
#[cfg(windows)]
mod registry;
mod scrape;
mod shell;

pub use framework::{Call, Caller, Definition, Hints, Prepared, Reply, Sampling, Tool, Toolbox};

/// The tools of this system, in the order that clients list them.
pub fn all() -> Vec<Definition> {
    vec![
        // Definition::of::<click::Click>(),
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
