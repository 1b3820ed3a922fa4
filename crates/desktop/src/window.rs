//! Top-level windows, as the window system knows them.

use std::fmt;
use std::time::{Duration, Instant};

use crate::{ChangeSink, Code, Key, Point, Rect, Result, Subscription};

/// A system's window manager. Calls without a deadline never wait for an app.
pub trait Windows: Send + Sync {
    /// The windows of the current virtual desktop, front to back, minimized ones included. Hidden
    /// and cloaked windows and our own overlay are left out.
    fn list(&self) -> Result<Vec<Window>>;

    /// Like [`list`](Self::list), with hidden windows and those of other virtual desktops too.
    fn list_all(&self) -> Result<Vec<Window>> {
        self.list()
    }

    /// How much of what is on the screen the latest list accounts for.
    fn coverage(&self) -> Coverage {
        Coverage::Whole
    }

    /// Any top-level surface by its handle, whether or not a list has it: whatever
    /// [`at`](Self::at) or [`foreground`](Self::foreground) gives. `None` if it is gone.
    fn describe(&self, window: WindowId) -> Result<Option<Window>> {
        Ok(self.list_all()?.into_iter().find(|listed| listed.id == window))
    }

    /// The window that gets the keys.
    fn foreground(&self) -> Result<Option<WindowId>>;

    /// The top-level window that a click at `point` would reach.
    fn at(&self, point: Point) -> Result<Option<WindowId>>;

    /// Asks for a change. The caller watches [`list`](Self::list) to learn whether it happened.
    fn command(&self, window: WindowId, command: WindowCommand) -> Result<()>;

    /// Asks a whole app for a change, where apps are more than their windows.
    fn command_app(&self, _: &App, _: AppCommand) -> Result<()> {
        Err(Code::Unsupported.because("this system commands only windows"))
    }

    /// Whether an app that takes [`command_app`](Self::command_app) still runs, as it may with no
    /// window.
    fn is_running(&self, _: &App) -> bool {
        false
    }

    /// Returns once the window's app has taken the input sent so far, as well as the system can
    /// tell, or the window is gone. A dialog that the app opened in answer has the foreground by
    /// then. Gives `UNRESPONSIVE` at the deadline.
    fn await_input_taken(&self, window: WindowId, deadline: Instant) -> Result<()>;

    /// Calls `sink` whenever a window may have opened, closed, moved or taken the focus.
    fn subscribe(&self, _sink: ChangeSink) -> Result<Subscription> {
        Err(Code::Unsupported.because("this system reports no changes among windows"))
    }

    /// The processor time used so far by the app's process and its descendants. It falls when one
    /// of them ends, and takes milliseconds to find.
    fn processor_time(&self, _: &App) -> Option<Duration> {
        None
    }

    /// The native windows inside `window`, parents first.
    fn children(&self, window: WindowId, deadline: Instant) -> Result<Vec<ChildWindow>>;

    /// The text of a top-level or child window. A password field gives `PERMISSION_DENIED`.
    fn text(&self, window: WindowId, deadline: Instant) -> Result<String>;

    /// Replaces the text of a top-level or child window.
    fn set_text(&self, window: WindowId, text: &str, deadline: Instant) -> Result<()>;

    /// The top-level window that holds `window`, which may be itself. `None` if there is no such
    /// window.
    fn top_level(&self, window: WindowId) -> Result<Option<WindowId>>;

    /// Whether the system itself knows `window` for a file dialog. Most show that only by their tree.
    fn is_file_dialog(&self, _window: WindowId) -> bool {
        false
    }

    /// How this system's file dialogs take a path.
    fn file_dialogs(&self) -> FileDialogs {
        FileDialogs::default()
    }

    /// Delivers a window message, and returns the answer to one that was sent.
    fn message(&self, _: WindowId, _: Message, _deadline: Instant) -> Result<Option<i64>> {
        Err(Code::Unsupported.because("window messages exist only on Windows"))
    }
}

/// How much of what is on the screen a list of windows accounts for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coverage {
    /// All of it.
    #[default]
    Whole,
    /// All but the menus of the focused window, which close when it loses the focus.
    WithoutMenus,
    /// There may be windows of apps that cannot be named.
    Partial,
}

/// How file dialogs take a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FileDialogs {
    /// The keys that bring up a field for it, in a dialog that shows none under its files.
    pub path_chord: &'static [Key],
    /// The keys that leave the recent files, among which no folder is accepted.
    pub home_chord: &'static [Key],
    /// Set where that field is on a sheet of its own, which only goes to what exists: the identifier
    /// of the field that a dialog for saving has for the name.
    pub name_field: Option<&'static str>,
    /// The identifier of the button that accepts, where Enter would go into a folder.
    pub accept_button: Option<&'static str>,
    /// The keys of the button that opens a file, for a dialog with no tree. A browser makes Cancel
    /// the default, so that no page can have a held Enter upload a file.
    pub open_chord: &'static [Key],
}

/// The system's own handle of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WindowId(pub u64);

impl fmt::Display for WindowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A top-level window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    /// Its handle.
    pub id: WindowId,
    /// Its caption.
    pub title: String,
    /// The window class, or the nearest thing that the system has.
    pub class: String,
    /// Whose it is. For a Store app, the app and not its frame's host.
    pub app: App,
    /// Its visible frame, in the terms of [`WindowCommand::Place`]. Empty if nothing tells.
    pub bounds: Rect,
    /// How it is shown.
    pub state: WindowState,
    /// What it is for.
    pub kind: WindowKind,
    /// The window that a dialog or popup belongs to.
    pub owner: Option<WindowId>,
    /// Whether it gets the keys.
    pub focused: bool,
    /// False while a modal dialog blocks it.
    pub enabled: bool,
    /// Whether it runs with more rights than we do, so that the system drops our input.
    pub elevated: bool,
}

/// A running program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct App {
    /// Its process, or 0 when that is unknown.
    pub pid: u32,
    /// The name of its executable file, such as `notepad.exe`.
    pub executable: String,
    /// Its AppUserModelID, `WM_CLASS` instance or bundle id.
    pub id: Option<String>,
    /// The name that the system shows for it, where people know an app by that.
    pub name: Option<String>,
}

impl App {
    /// The owner of what the system draws for an app that it does not name. That may be any app, so
    /// every app list refuses it.
    pub fn unidentified() -> Self {
        Self { executable: "(unidentified)".into(), ..Self::default() }
    }
}

/// How a window is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowState {
    /// At its own size.
    Normal,
    /// Filling a display.
    Maximized,
    /// In the taskbar or dock.
    Minimized,
    /// Not shown anywhere.
    Hidden,
    /// On another virtual desktop or Space.
    Elsewhere,
}

impl WindowState {
    /// Whether the window is drawn, though others may cover it.
    pub fn is_shown(self) -> bool {
        matches!(self, Self::Normal | Self::Maximized)
    }
}

/// What a window is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowKind {
    /// An app's main window.
    Main,
    /// A dialog, message box or tool window.
    Dialog,
    /// An open menu or drop-down list, which never takes the foreground.
    Popup,
    /// A tooltip or notification bubble, which comes and goes by itself.
    Hint,
    /// A taskbar, panel or dock.
    Panel,
    /// Menus of an app that belong to none of its windows: its status item, or its menu bar while
    /// it has no window. A menu bar is shown only while it has the focus, which an item never has.
    Menus,
    /// The wallpaper and its icons.
    Desktop,
}

/// A change to a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowCommand {
    /// Raise it and give it the keys, restoring it if it is minimized.
    Focus,
    /// Give it these bounds.
    Place(Rect),
    /// Minimize it.
    Minimize,
    /// Maximize it.
    Maximize,
    /// Make it neither minimized nor maximized.
    Restore,
    /// Ask it to close, as its close button does.
    Close,
}

/// A change to a whole app.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppCommand {
    /// Put all its windows away, so that they count as minimized.
    Hide,
    /// Ask it to end, as its own menu does.
    Quit,
}

/// A native window inside another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChildWindow {
    /// Its handle.
    pub id: WindowId,
    /// The window directly around it.
    pub parent: WindowId,
    /// Its window class.
    pub class: String,
    /// The start of its text. Empty for a password field.
    pub text: String,
    /// Where it is.
    pub bounds: Rect,
    /// Whether it is drawn.
    pub visible: bool,
    /// Whether it takes input.
    pub enabled: bool,
}

/// A Win32 window message whose arguments are plain integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    /// Its number, such as 0x111 for `WM_COMMAND`.
    pub id: u32,
    /// The first argument.
    pub wparam: i64,
    /// The second argument.
    pub lparam: i64,
    /// Whether to wait for the answer.
    pub delivery: Delivery,
}

/// How a window message travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// Wait for the answer.
    Send,
    /// Leave it in the queue.
    Post,
}
