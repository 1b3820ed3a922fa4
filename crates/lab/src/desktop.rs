//! One type for a Linux, a Windows or a Mac desktop.

use std::ffi::OsStr;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use crate::host::Session;
use crate::{App, Client, Image, binaries, wait_for};

/// The operating system that a [`Desktop`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// X11 with a window manager, or Wayland. It has a session bus and an accessibility bus.
    Linux,
    /// Wine on a Linux host, and the real desktop on a Windows host.
    Windows,
    /// The real desktop of a Mac host.
    Mac,
}

impl System {
    pub(crate) fn pick<T>(self, linux: T, windows: T) -> T {
        match self {
            Self::Linux | Self::Mac => linux,
            Self::Windows => windows,
        }
    }
}

/// A top-level window that is showing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    /// The host's id for it: an X window, under Wine too.
    pub id: u64,
    /// Its title.
    pub title: String,
    /// The host's id for its process.
    pub pid: Option<u32>,
    /// Left, top, width and height, without the frame.
    pub area: [i32; 4],
    /// Whether it has the focus.
    pub active: bool,
}

#[cfg(not(target_os = "linux"))]
impl Window {
    /// Reads a probe's list of windows.
    pub(crate) fn all_in(windows: &serde_json::Value) -> Vec<Self> {
        let window = |window: &serde_json::Value| {
            Some(Self {
                id: window["id"].as_u64()?,
                title: window["title"].as_str()?.into(),
                pid: window["pid"].as_u64()?.try_into().ok(),
                area: serde_json::from_value(window["area"].clone()).ok()?,
                active: window["active"] == true,
            })
        };
        windows.as_array().and_then(|all| all.iter().map(window).collect()).expect("windows")
    }
}

/// A desktop for one test.
///
/// On a Linux host it is private: its own screen, home folder, environment and, under Wine,
/// registry. What runs on it ends when it is dropped or the test process dies. On other hosts
/// it is the real desktop, and a second `Desktop` waits until the first is dropped.
pub struct Desktop {
    system: System,
    pub(crate) session: Session,
}

impl Desktop {
    /// The screen size unless one is chosen.
    pub const SCREEN: [u16; 2] = [1280, 800];

    /// A Linux desktop.
    #[cfg(target_os = "linux")]
    pub fn linux() -> Self {
        Self::start(System::Linux, Self::SCREEN)
    }

    /// A Linux desktop without an X server. Its windows are known by their trees, and have no area.
    #[cfg(target_os = "linux")]
    pub fn wayland(wayland: impl Into<crate::Wayland>) -> Self {
        Self::of(System::Linux, Session::on_wayland(wayland.into()))
    }

    /// A Windows desktop.
    pub fn windows() -> Self {
        Self::start(System::Windows, Self::SCREEN)
    }

    /// A Windows desktop whose UI Automation has control patterns. Under Wine that takes a patch.
    pub fn windows_with_patterns() -> Self {
        #[cfg(target_os = "linux")]
        return Self::of(System::Windows, Session::with_patterns(Self::SCREEN));
        #[cfg(not(target_os = "linux"))]
        Self::windows()
    }

    /// A Mac's desktop.
    #[cfg(target_os = "macos")]
    pub fn mac() -> Self {
        Self::start(System::Mac, Self::SCREEN)
    }

    /// A desktop with a screen of this width and height. A real desktop keeps its own.
    pub fn start(system: System, screen: [u16; 2]) -> Self {
        Self::new(system, Some(screen))
    }

    /// A Linux login with no display and no bus, as over SSH. It costs next to nothing.
    #[cfg(target_os = "linux")]
    pub fn none() -> Self {
        Self::new(System::Linux, None)
    }

    /// The cheapest place that this host has, for a test that needs no window.
    pub fn windowless() -> Self {
        #[cfg(target_os = "linux")]
        return Self::none();
        #[cfg(target_os = "macos")]
        return Self::mac();
        #[cfg(windows)]
        Self::windows()
    }

    fn new(system: System, screen: Option<[u16; 2]>) -> Self {
        Self::of(system, Session::start(system, screen))
    }

    fn of(system: System, session: anyhow::Result<Session>) -> Self {
        match session {
            Ok(session) => Self { system, session },
            Err(error) => panic!("no {system:?} desktop: {error:#}; has `cargo xtask setup` run?"),
        }
    }

    /// Which system this is.
    pub fn system(&self) -> System {
        self.system
    }

    /// Whether [`wayland`](Self::wayland) made it.
    #[cfg(target_os = "linux")]
    pub fn is_wayland(&self) -> bool {
        self.session.is_wayland()
    }

    /// The one of two values that suits this system. A Mac takes the one for Linux.
    pub fn pick<T>(&self, linux: T, windows: T) -> T {
        self.system.pick(linux, windows)
    }

    /// A command that runs `program` here, in the scratch folder. `program` is a host path or a
    /// name on this system's `PATH`, which on Windows has `pwsh`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.session.command(program.as_ref());
        command.current_dir(self.session.scratch());
        command
    }

    /// A command that runs a Linux program, such as `xdotool`, on this desktop's X display. It
    /// differs from [`command`](Self::command) only under Wine.
    #[cfg(target_os = "linux")]
    pub fn host_command(&self, program: impl AsRef<OsStr>) -> Command {
        self.session.host_command(program.as_ref())
    }

    /// The host path of this system's deskhand binary, which is built if need be.
    pub fn deskhand_path(&self) -> PathBuf {
        binaries::debug_build(self.system)
    }

    /// A command that runs deskhand.
    pub fn deskhand(&self, args: &[&str]) -> Command {
        let mut command = self.command(self.deskhand_path());
        command.args(args);
        command
    }

    /// The host path of one of the `examples/` of this system's back end crate.
    pub fn example_path(&self, name: &str) -> PathBuf {
        binaries::example(self.system, name)
    }

    /// A command that runs such an example.
    pub fn example(&self, name: &str) -> Command {
        self.command(self.example_path(name))
    }

    /// A command that runs a Python script, with GTK (`gi`) on Linux and PyQt6 on Windows. A
    /// relative path starts from the package under test. Its output is unbuffered UTF-8.
    pub fn python(&self, script: impl AsRef<Path>) -> Command {
        let mut command = self.session.python();
        command.current_dir(self.session.scratch()).arg(self.spell(script));
        command
    }

    /// Starts `deskhand serve` and initializes the session.
    #[track_caller]
    pub fn serve(&self) -> Client {
        self.serve_with(&[])
    }

    /// As [`serve`](Self::serve), with flags.
    #[track_caller]
    pub fn serve_with(&self, flags: &[&str]) -> Client {
        Client::start(self.deskhand(&["serve"]).args(flags))
    }

    /// As [`serve`](Self::serve), with 10 s for an app to answer under Wine, whose UI Automation
    /// takes 20 to 70 ms an element.
    #[track_caller]
    pub fn serve_patiently(&self) -> Client {
        let timeout = cfg!(target_os = "linux").then_some(("DESKHAND_APP_TIMEOUT", "10"));
        let mut client = Client::start(self.deskhand(&["serve"]).envs(timeout));
        // One call reads its window many times, and each reading may now take 5 times as long.
        client.timeout *= 5;
        client
    }

    /// Starts an app and waits for a new window whose title contains `title`.
    #[track_caller]
    pub fn launch(&self, command: &mut Command, title: &str) -> App {
        let before = self.list_windows();
        let mut app = App::spawn(command);
        app.window = Some(wait_for(&format!("a new window titled {title:?}"), || {
            // A launcher may well end, but not with a failure.
            assert!(app.exit_status().is_none_or(|status| status.success()), "the app failed");
            let mut windows = self.list_windows();
            // An X server gives a new client the ids of one that has just left.
            windows.retain(|new| before.iter().all(|old| (old.id, old.pid) != (new.id, new.pid)));
            titled(windows, title)
        }));
        app
    }

    /// Waits for a window whose title contains `title`.
    #[track_caller]
    pub fn wait_for_window(&self, title: &str) -> Window {
        wait_for(&format!("a window titled {title:?}"), || titled(self.list_windows(), title))
    }

    /// The top-level windows that are showing.
    pub fn list_windows(&self) -> Vec<Window> {
        self.session.windows()
    }

    /// Stops an app in its tracks, so that it answers nothing.
    pub fn freeze(&self, app: &App) {
        self.session.freeze(app.main_pid());
    }

    /// Lets a frozen app go on.
    pub fn thaw(&self, app: &App) {
        self.session.thaw(app.main_pid());
    }

    /// The keys and buttons now down, sorted: `"a"`, `"ctrl"`, `"left button"`, `"shift"`.
    pub fn held(&self) -> Vec<String> {
        let mut held = self.session.held();
        held.sort();
        held
    }

    /// The screen as a person sees it, taken without deskhand.
    pub fn screenshot(&self) -> Image {
        self.session.screenshot()
    }

    /// A stand-in for someone at the mouse and keyboard.
    #[cfg(target_os = "linux")]
    pub fn person(&self) -> crate::Person<'_> {
        self.session.person()
    }

    /// The same on Wayland.
    #[cfg(target_os = "linux")]
    pub fn seat(&self) -> crate::Seat<'_> {
        crate::Seat(self)
    }

    /// The host path of the user's home folder, where settings are looked for.
    pub fn home(&self) -> PathBuf {
        self.session.home()
    }

    /// The host path of `name` in the scratch folder, which starts empty.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.session.scratch().join(name).components().collect()
    }

    /// Writes a file at [`path`](Self::path), with its folders, and returns that path.
    #[track_caller]
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a file's path")).expect("a writable folder");
        fs::write(&path, content).expect("a writable file");
        path
    }

    /// A host path as this system's programs write it: `C:\scratch\note.txt` under Wine.
    pub fn spell(&self, path: impl AsRef<Path>) -> String {
        self.session.spell(&path::absolute(path).expect("a path that is not empty"))
    }
}

fn titled(windows: Vec<Window>, title: &str) -> Result<Window, Vec<Window>> {
    windows.iter().find(|window| window.title.contains(title)).cloned().ok_or(windows)
}
