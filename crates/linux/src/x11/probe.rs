//! Sends an app or the window manager something that it must answer.
//!
//! Clients read their events in order, so an answer means that what came before has been read.

use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _,
    CreateWindowAux, EventMask, GrabMode, GrabStatus, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use super::server::{self, Answer, Atoms, Server, unmapped_window};

/// A stuck window manager is not the app's fault, so it is only waited for this long.
const MANAGER_TIMEOUT: Duration = Duration::from_secs(1);
/// A triple click and one to spare.
const MAX_HELD_CLICKS: usize = 4;

/// Whether a window manager is running and has started to serve requests.
pub(crate) fn has_window_manager() -> desktop::Result<bool> {
    let server = Server::connect()?;
    let announced = server.ask(server.root, server.atoms._NET_SUPPORTED)?.list()?.is_some();
    Ok(announced && Probe::open()?.await_manager(Instant::now() + MANAGER_TIMEOUT)?)
}

/// A connection for one wait at a time. Between waits it selects nothing, so no events pile up.
pub(super) struct Probe {
    conn: RustConnection,
    root: Window,
    /// Never mapped.
    window: Window,
    /// Tells each answer from a late one to an earlier question.
    serial: u32,
}

impl Probe {
    pub fn open() -> Answer<Self> {
        let (conn, screen) = server::open()?;
        let root = conn.setup().roots[screen].root;
        let attributes = CreateWindowAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
        let window = unmapped_window(&conn, root, &attributes)?;
        // Starting from an id keeps our serials apart from those of other probes.
        Ok(Self { conn, root, window, serial: window })
    }

    /// Whether the window manager worked through its queue in time. Moving a window goes through it.
    pub fn await_manager(&mut self, deadline: Instant) -> Answer<bool> {
        let (window, x) = (self.window, (self.next_serial() % 1000 + 1) as i16);
        self.conn.configure_window(window, &ConfigureWindowAux::new().x(i32::from(x)))?;
        let moved = |event: &Event| matches!(event, Event::ConfigureNotify(it) if it.window == window && it.x == x);
        Ok(self.next(deadline.min(Instant::now() + MANAGER_TIMEOUT), moved)?.is_some())
    }

    /// A click-to-focus window manager holds each click back until it has seen it, so a ping could
    /// overtake the click.
    pub fn await_clicks(&mut self, deadline: Instant) -> Answer<()> {
        for _ in 0..MAX_HELD_CLICKS {
            if !self.await_manager(deadline)? || !self.pointer_is_grabbed()? {
                break;
            }
        }
        Ok(())
    }

    /// A grab for an unmapped window always fails, and the reason tells.
    fn pointer_is_grabbed(&self) -> Answer<bool> {
        let (window, mask, mode) = (self.window, EventMask::NO_EVENT, GrabMode::ASYNC);
        let grab =
            self.conn.grab_pointer(false, window, mask, mode, mode, NONE, NONE, CURRENT_TIME)?;
        Ok(grab.reply()?.status == GrabStatus::ALREADY_GRABBED)
    }

    /// Whether `window` answered `_NET_WM_PING` or went away in time.
    pub fn ping(&mut self, atoms: &Atoms, window: Window, deadline: Instant) -> Answer<bool> {
        while self.conn.poll_for_event()?.is_some() {}
        // Qt addresses its answer to the second of these.
        self.select(self.root, EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY)?;
        self.select(window, EventMask::STRUCTURE_NOTIFY)?;
        let data = [atoms._NET_WM_PING, self.next_serial(), window, 0, 0];
        let ping = ClientMessageEvent::new(32, window, atoms.WM_PROTOCOLS, data);
        let sent =
            self.conn.send_event(false, window, EventMask::NO_EVENT, ping)?.sequence_number();
        let answer = self.next(deadline, |event| match event {
            Event::ClientMessage(message) => message.data.as_data32()[..3] == data[..3],
            Event::DestroyNotify(destroyed) => destroyed.window == window,
            Event::Error(error) => error.sequence == sent as u16,
            _ => false,
        })?;
        self.select(self.root, EventMask::NO_EVENT)?;
        self.select(window, EventMask::NO_EVENT)?;
        self.conn.flush()?;
        Ok(answer.is_some())
    }

    fn next_serial(&mut self) -> u32 {
        self.serial = self.serial.wrapping_add(1);
        self.serial
    }

    fn select(&self, window: Window, mask: EventMask) -> Answer<()> {
        let attributes = ChangeWindowAttributesAux::new().event_mask(mask);
        self.conn.change_window_attributes(window, &attributes)?.ignore_error();
        Ok(())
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
