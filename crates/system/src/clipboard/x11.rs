//! X11's `CLIPBOARD` selection, whose content lives in the process that owns it.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use arboard::SetExtLinux;
use desktop::Result;
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xfixes::{ConnectionExt as _, SelectionEventMask};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, CreateWindowAux, Window, WindowClass};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use super::{Content, Source, Summary, failure, no_desktop};

/// The subcommand of this program that calls [`hold`], and the name that its process takes.
const HOLDER_COMMAND: &str = "hold-clipboard";
const HOLDER_NAME: &str = "deskhand-clip";

/// What the holder prints once the clipboard is its own. Any other line says why it is not.
const READY: &str = "ready";

/// Klipper offers this with content that it has restored.
const RESTORED_FORMAT: &str = "application/x-kde-onlyReplaceEmpty";

const OWNER_TIMEOUT: Duration = Duration::from_secs(4);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

type XResult<T> = Result<T, ReplyOrIdError>;

x11rb::atom_manager! {
    Atoms: AtomsCookie { CLIPBOARD, CLIPBOARD_MANAGER, TARGETS, WM_S0, }
}

pub(super) fn summary() -> Result<Summary> {
    Client::connect()?.summary().map_err(failure)
}

/// Hands `text` to a process of its own, so that it is still there when this one has ended.
pub(super) fn set(text: &str) -> Result<()> {
    // Unlike the program's path, this still leads to it after an upgrade.
    let mut command = Command::new("/proc/self/exe");
    command.arg(HOLDER_COMMAND).current_dir("/");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let command = desktop::SECRET_VARIABLES.into_iter().fold(&mut command, Command::env_remove);
    let mut holder = command.spawn().map_err(failure)?;
    let (stdin, stdout) = (holder.stdin.take(), holder.stdout.take());
    thread::spawn(move || holder.wait());

    stdin.map(|mut stdin| stdin.write_all(text.as_bytes())).transpose().map_err(failure)?;
    match stdout.and_then(|stdout| BufReader::new(stdout).lines().next()?.ok()) {
        Some(line) if line == READY => Ok(()),
        why => Err(failure(why.as_deref().unwrap_or("the process to hold the text ended"))),
    }
}

/// Offers standard input as the clipboard's text, until something else is copied or the display
/// closes. It is all that the process does.
pub fn hold() {
    // A new session does not end with the caller's terminal or process group.
    let _ = rustix::process::setsid();
    let _ = fs::write("/proc/self/comm", HOLDER_NAME);
    if let Err(error) = offer_standard_input() {
        let _ = writeln!(io::stdout(), "{}", error.message);
    }
}

fn offer_standard_input() -> Result<()> {
    let text = io::read_to_string(io::stdin()).map_err(failure)?;
    let client = Client::connect()?;
    client.watch_owner().map_err(failure)?;
    let mut clipboard = arboard::Clipboard::new().map_err(no_desktop)?;

    let (replaced, ended) = mpsc::channel();
    let display_closed = replaced.clone();
    thread::spawn(move || replaced.send(clipboard.set().wait().text(text).map_err(failure)));
    // The library tells neither when it has become the owner nor when the display closes.
    thread::spawn(move || {
        if client.connection.wait_for_event().is_ok() {
            let _ = writeln!(io::stdout(), "{READY}");
        }
        while client.connection.wait_for_event().is_ok() {}
        display_closed.send(Ok(()))
    });
    ended.recv().map_err(failure)?
}

/// A connection with a hidden window, for a selection's owner to answer to.
struct Client {
    connection: RustConnection,
    window: Window,
    atoms: Atoms,
}

impl Client {
    fn connect() -> Result<Self> {
        let (connection, screen) = x11rb::connect(None).map_err(no_desktop)?;
        Self::new(connection, screen).map_err(failure)
    }

    fn new(connection: RustConnection, screen: usize) -> XResult<Self> {
        let (root, window) = (connection.setup().roots[screen].root, connection.generate_id()?);
        let (class, plain) = (WindowClass::INPUT_ONLY, CreateWindowAux::new());
        connection.create_window(0, window, root, 0, 0, 1, 1, 0, class, 0, &plain)?;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self { connection, window, atoms })
    }

    /// Asks for an event each time that the clipboard gets an owner.
    fn watch_owner(&self) -> XResult<()> {
        let (clipboard, mask) = (self.atoms.CLIPBOARD, SelectionEventMask::SET_SELECTION_OWNER);
        self.connection.xfixes_query_version(1, 0)?.reply()?;
        Ok(self.connection.xfixes_select_selection_input(self.window, clipboard, mask)?.check()?)
    }

    fn summary(&self) -> XResult<Summary> {
        let owner = self.connection.get_selection_owner(self.atoms.CLIPBOARD)?.reply()?.owner;
        let version = owner.into();
        if owner == NONE {
            return Ok(Summary { content: Content::Nothing, source: Source::Unknown, version });
        }
        let formats = self.formats()?;
        let content = if formats.is_empty() { Content::Undescribed } else { Content::of(&formats) };
        let is_restored = formats.iter().any(|name| name == RESTORED_FORMAT);
        let source = match self.process_of(owner) {
            Some(pid) if is_holder(pid) => Source::Deskhand,
            Some(pid) if !is_restored && !self.owns_for_others(pid)? => Source::Process(pid),
            _ => Source::Unknown,
        };
        Ok(Summary { content, source, version })
    }

    /// Whether it is the clipboard manager, or the window manager, which on Wayland passes on what
    /// native apps copy.
    fn owns_for_others(&self, pid: u32) -> XResult<bool> {
        for role in [self.atoms.CLIPBOARD_MANAGER, self.atoms.WM_S0] {
            let owner = self.connection.get_selection_owner(role)?.reply()?.owner;
            if owner != NONE && self.process_of(owner) == Some(pid) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn process_of(&self, window: Window) -> Option<u32> {
        let spec = ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let reply = self.connection.res_query_client_ids(&[spec]).ok()?.reply().ok()?;
        reply.ids.first()?.value.first().copied()
    }

    /// The names of the formats that the owner offers. There are none if it does not answer.
    fn formats(&self) -> XResult<Vec<String>> {
        let Self { connection, window, atoms } = self;
        let targets = atoms.TARGETS;
        connection.convert_selection(*window, atoms.CLIPBOARD, targets, targets, CURRENT_TIME)?;
        connection.flush()?;
        let deadline = Instant::now() + OWNER_TIMEOUT;
        while !matches!(connection.poll_for_event()?, Some(Event::SelectionNotify(_)))
            && Instant::now() < deadline
        {
            thread::sleep(POLL_INTERVAL);
        }

        let list = connection.get_property(true, *window, targets, AtomEnum::ANY, 0, 1 << 16)?;
        let list = list.reply()?;
        let asked = list.value32().into_iter().flatten().map(|atom| connection.get_atom_name(atom));
        let asked = asked.collect::<Result<Vec<_>, _>>()?;
        let named = asked.into_iter().filter_map(|cookie| cookie.reply().ok());
        Ok(named.map(|reply| String::from_utf8_lossy(&reply.name).into_owned()).collect())
    }
}

fn is_holder(pid: u32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|name| name.trim_end() == HOLDER_NAME)
}
