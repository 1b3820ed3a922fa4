//! Learns when input has been taken, by sending something after it that must be answered.
//!
//! Clients read their events in order, so an answer means that what came before has been read.

use std::time::{Duration, Instant};
use std::{fs, thread};

use desktop::Code;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _,
    CreateWindowAux, EventMask, GrabMode, GrabStatus, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use super::listing::Process;
use super::server::{self, Answer, Server, unless_gone, unmapped_window};

/// A stuck window manager is not the app's fault, so it is only waited for this long.
const MANAGER_PATIENCE: Duration = Duration::from_secs(1);
/// A triple click and one to spare.
const MAX_HELD_CLICKS: i32 = 4;
/// An app that cannot be asked may never rest, if it animates.
const BUSY_PATIENCE: Duration = Duration::from_millis(250);

pub(super) fn await_input_taken(server: &Server, window: Window, deadline: Instant) -> Answer<()> {
    let listener = Listener::open()?;
    listener.await_manager(deadline.min(Instant::now() + MANAGER_PATIENCE))?;
    await_app(server, &listener, window, deadline)
}

/// Keys go straight to their app, so the window manager is not waited for.
pub(super) fn await_keys_taken(server: &Server, window: Window, deadline: Instant) -> Answer<()> {
    await_app(server, &Listener::open()?, window, deadline)
}

fn await_app(
    server: &Server,
    listener: &Listener,
    window: Window,
    deadline: Instant,
) -> Answer<()> {
    let protocols = server.ask(window, server.atoms.WM_PROTOCOLS)?.numbers()?;
    let taken = if protocols.contains(&server.atoms._NET_WM_PING) {
        listener.ping(server, window, deadline)?
    } else {
        Process::ask(server, window).read()?.is_none_or(|pid| await_rest(pid, deadline))
    };
    if taken {
        return Ok(());
    }
    let message = format!("window {window} has not taken its input; its app is busy or hung");
    Err(Code::Unresponsive.because(message).into())
}

/// Whether a window manager is running and has started to serve requests.
pub(crate) fn has_window_manager() -> desktop::Result<bool> {
    let server = Server::connect()?;
    let announced = server.ask(server.root, server.atoms._NET_SUPPORTED)?.list()?.is_some();
    Ok(announced && Listener::open()?.await_manager(Instant::now() + MANAGER_PATIENCE)?)
}

/// A connection for one wait, so that waits share no events and none pile up between them.
struct Listener {
    conn: RustConnection,
    root: Window,
    /// Never mapped.
    probe: Window,
}

impl Listener {
    fn open() -> Answer<Self> {
        let (conn, screen) = server::open()?;
        let root = conn.setup().roots[screen].root;
        let attributes = CreateWindowAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
        let probe = unmapped_window(&conn, root, &attributes)?;
        Ok(Self { conn, root, probe })
    }

    /// A click-to-focus window manager holds each click back until it has seen it, so a ping could
    /// overtake the click. Moving a window passes through the manager's queue as well.
    fn await_manager(&self, deadline: Instant) -> Answer<bool> {
        for x in 1..=MAX_HELD_CLICKS {
            self.conn.configure_window(self.probe, &ConfigureWindowAux::new().x(x))?;
            if self.next(deadline, |it| matches!(it, Event::ConfigureNotify(_)))?.is_none() {
                return Ok(false);
            }
            if !self.pointer_is_grabbed()? {
                break;
            }
        }
        Ok(true)
    }

    /// A grab for an unmapped window always fails, and the reason tells.
    fn pointer_is_grabbed(&self) -> Answer<bool> {
        let (mask, mode) = (EventMask::NO_EVENT, GrabMode::ASYNC);
        let grab = self.conn.grab_pointer(
            false,
            self.probe,
            mask,
            mode,
            mode,
            NONE,
            NONE,
            CURRENT_TIME,
        )?;
        Ok(grab.reply()?.status == GrabStatus::ALREADY_GRABBED)
    }

    /// Whether the window answered or went away in time.
    fn ping(&self, server: &Server, window: Window, deadline: Instant) -> Answer<bool> {
        let select = |window, mask| {
            let attributes = ChangeWindowAttributesAux::new().event_mask(mask);
            self.conn.change_window_attributes(window, &attributes)
        };
        // Qt addresses its answer to the second of these.
        select(self.root, EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY)?;
        if unless_gone(select(window, EventMask::STRUCTURE_NOTIFY)?.check())?.is_none() {
            return Ok(true);
        }
        // Qt answers while the input that it read with the ping is still in its own queue.
        for _ in 0..2 {
            // Ids are reused by the next connection, and a late answer to the last must not count.
            let token = server.conn.generate_id()?;
            let data = [server.atoms._NET_WM_PING, token, window, 0, 0];
            let ping = ClientMessageEvent::new(32, window, server.atoms.WM_PROTOCOLS, data);
            self.conn.send_event(false, window, EventMask::NO_EVENT, ping)?;
            let answer = self.next(deadline, |event| match event {
                Event::ClientMessage(message) => message.data.as_data32()[..2] == data[..2],
                Event::DestroyNotify(destroyed) => destroyed.window == window,
                _ => false,
            })?;
            if !matches!(answer, Some(Event::ClientMessage(_))) {
                return Ok(answer.is_some());
            }
        }
        Ok(true)
    }

    fn next(&self, deadline: Instant, wanted: impl Fn(&Event) -> bool) -> Answer<Option<Event>> {
        self.conn.flush()?;
        loop {
            while let Some(event) = self.conn.poll_for_event()? {
                if wanted(&event) {
                    return Ok(Some(event));
                }
            }
            let left = deadline.checked_duration_since(Instant::now());
            let Some(left) = left.and_then(|left| Timespec::try_from(left).ok()) else {
                return Ok(None);
            };
            // After an interruption the loop comes round, and it meets any other fault itself.
            let _ = poll(&mut [PollFd::new(self.conn.stream(), PollFlags::IN)], Some(&left));
        }
    }
}

/// For an app without `_NET_WM_PING`. Input makes its process runnable, so once that sleeps again
/// the input has been read. False if the process stays stopped.
fn await_rest(pid: u32, deadline: Instant) -> bool {
    let enough = deadline.min(Instant::now() + BUSY_PATIENCE);
    loop {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        match stat.rsplit_once(") ").and_then(|(_, fields)| fields.chars().next()) {
            Some('R' | 'D') if Instant::now() < enough => {}
            Some('T' | 't') if Instant::now() < deadline => {}
            state => return !matches!(state, Some('T' | 't')),
        }
        thread::sleep(Duration::from_millis(1));
    }
}
