//! Passes on hints that windows have changed. With no subscriber, the X server sends us nothing.

use std::sync::Arc;
use std::thread;

use desktop::{ChangeSink, Error, Subscription};
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::cookie::VoidCookie;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask};
use x11rb::rust_connection::RustConnection;

use super::server::{self, Answer, Server};

pub(super) struct WindowEvents {
    server: Arc<Server>,
    conn: RustConnection,
    sinks: Mutex<Vec<ChangeSink>>,
}

impl WindowEvents {
    pub fn start(server: Arc<Server>) -> Answer<Arc<Self>> {
        let events = Arc::new(Self { server, conn: server::open()?.0, sinks: Mutex::default() });
        let reader = Arc::clone(&events);
        let read = move || reader.relay().unwrap_or_else(|it| it.log("window events have stopped"));
        let started = thread::Builder::new().name("window events".into()).spawn(read);
        started.map_err(|error| Error::io("watch windows", &error))?;
        Ok(events)
    }

    /// Returns once the selection is in place, so that no later change is missed.
    pub fn subscribe(self: &Arc<Self>, sink: ChangeSink) -> Answer<Subscription> {
        let mut sinks = self.sinks.lock();
        if sinks.is_empty() {
            self.select(EventMask::SUBSTRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE)?.check()?;
        }
        sinks.push(Arc::clone(&sink));
        Ok(Box::new(Subscriber { events: Arc::clone(self), sink }))
    }

    fn select(&self, mask: EventMask) -> Answer<VoidCookie<'_, RustConnection>> {
        let attributes = ChangeWindowAttributesAux::new().event_mask(mask);
        Ok(self.conn.change_window_attributes(self.server.root, &attributes)?)
    }

    fn relay(&self) -> Answer<()> {
        loop {
            if self.is_change(&self.conn.wait_for_event()?) {
                self.sinks.lock().iter().for_each(|sink| sink());
            }
        }
    }

    fn is_change(&self, event: &Event) -> bool {
        let atoms = &self.server.atoms;
        match event {
            Event::MapNotify(_) | Event::UnmapNotify(_) => true,
            // Each wait for the window manager moves a window of one pixel.
            Event::ConfigureNotify(moved) => (moved.width, moved.height) != (1, 1),
            Event::PropertyNotify(changed) => {
                [atoms._NET_ACTIVE_WINDOW, atoms._NET_CLIENT_LIST, atoms._NET_CURRENT_DESKTOP]
                    .contains(&changed.atom)
            }
            _ => false,
        }
    }
}

struct Subscriber {
    events: Arc<WindowEvents>,
    sink: ChangeSink,
}

impl Drop for Subscriber {
    fn drop(&mut self) {
        let mut sinks = self.events.sinks.lock();
        if let Some(place) = sinks.iter().position(|sink| Arc::ptr_eq(sink, &self.sink)) {
            sinks.swap_remove(place);
        }
        // This fails only when the connection has ended.
        if sinks.is_empty() && self.events.select(EventMask::NO_EVENT).is_ok() {
            let _ = self.events.conn.flush();
        }
    }
}
