//! Asking the selection's owner what it has.

use std::time::{Duration, Instant};
use std::{fs, thread};

use desktop::Result;
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, Property, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use super::{BORROWER, OWN_HOLDER};
use crate::clipboard::{Content, Format, SIZE_LIMIT, Source, Summary, failure, no_desktop};

/// Klipper offers this with content that it has restored.
const RESTORED_FORMAT: &str = "application/x-kde-onlyReplaceEmpty";

const OWNER_TIMEOUT: Duration = Duration::from_secs(4);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub type XResult<T> = Result<T, ReplyOrIdError>;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie { CLIPBOARD, CLIPBOARD_MANAGER, INCR, TARGETS, WM_S0, }
}

/// Content in one format.
pub struct Offer {
    /// The format that is asked for, and the type of the answer.
    pub target: Atom,
    pub kind: Atom,
    pub unit_bits: u8,
    pub bytes: Vec<u8>,
}

/// A connection with a hidden window, for a selection's owner to answer to.
pub struct Client {
    pub connection: RustConnection,
    pub window: Window,
    pub atoms: Atoms,
}

impl Client {
    pub fn connect() -> Result<Self> {
        let (connection, screen) = x11rb::connect(None).map_err(no_desktop)?;
        Self::new(connection, screen).map_err(failure)
    }

    fn new(connection: RustConnection, screen: usize) -> XResult<Self> {
        let (root, window) = (connection.setup().roots[screen].root, connection.generate_id()?);
        let class = WindowClass::INPUT_ONLY;
        let events = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        connection.create_window(0, window, root, 0, 0, 1, 1, 0, class, 0, &events)?;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self { connection, window, atoms })
    }

    pub fn owner(&self) -> XResult<Window> {
        Ok(self.connection.get_selection_owner(self.atoms.CLIPBOARD)?.reply()?.owner)
    }

    pub fn atom(&self, name: &str) -> XResult<Atom> {
        Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    pub fn summary(&self) -> XResult<Summary> {
        let owner = self.owner()?;
        let version = owner.into();
        if owner == NONE {
            let (content, source) = (Content::Nothing, Source::Unknown);
            return Ok(Summary { content, formats: Vec::new(), source, version });
        }
        let formats = self.formats()?;
        let content = if formats.is_empty() { Content::Undescribed } else { Content::of(&formats) };
        let is_restored = formats.iter().any(|name| name == RESTORED_FORMAT);
        let source = match self.process_of(owner) {
            Some(pid) if is_called(pid, OWN_HOLDER) => Source::Deskhand,
            Some(pid) if is_called(pid, BORROWER) => Source::Unknown,
            Some(pid) if !is_restored && !self.owns_for_others(pid)? => Source::Process(pid),
            _ => Source::Unknown,
        };
        Ok(Summary { content, formats: Format::among(&formats), source, version })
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

    pub fn process_of(&self, window: Window) -> Option<u32> {
        let spec = ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let reply = self.connection.res_query_client_ids(&[spec]).ok()?.reply().ok()?;
        reply.ids.first()?.value.first().copied()
    }

    /// The names of the formats that the owner offers. There are none if it does not answer.
    pub fn formats(&self) -> XResult<Vec<String>> {
        let list = self.read(self.atoms.TARGETS)?.map(|offer| offer.bytes).unwrap_or_default();
        let atoms = list.as_chunks().0.iter().map(|&atom| Atom::from_ne_bytes(atom));
        let asked = atoms.map(|atom| self.connection.get_atom_name(atom));
        let asked = asked.collect::<Result<Vec<_>, _>>()?;
        let named = asked.into_iter().filter_map(|cookie| cookie.reply().ok());
        Ok(named.map(|reply| String::from_utf8_lossy(&reply.name).into_owned()).collect())
    }

    /// The content in one format, unless the owner declines or does not answer. It stops once it
    /// has more than the limit.
    pub fn read(&self, target: Atom) -> XResult<Option<Offer>> {
        let Self { connection, window, atoms } = self;
        connection.convert_selection(*window, atoms.CLIPBOARD, target, target, CURRENT_TIME)?;
        let take = || -> XResult<_> {
            let reply = connection
                .get_property(true, *window, target, AtomEnum::ANY, 0, u32::MAX / 4)?
                .reply()?;
            Ok(Offer { target, kind: reply.type_, unit_bits: reply.format, bytes: reply.value })
        };
        if !self
            .awaits(|event| matches!(event, Event::SelectionNotify(it) if it.target == target))?
        {
            return Ok(None);
        }
        let mut offer = take()?;
        if offer.kind != atoms.INCR {
            return Ok((offer.kind != NONE).then_some(offer));
        }
        offer.bytes.clear();
        let is_next_part = |event: &Event| matches!(event, Event::PropertyNotify(it) if it.atom == target && it.state == Property::NEW_VALUE);
        while self.awaits(is_next_part)? {
            let part = take()?;
            if part.bytes.is_empty() || offer.bytes.len() > SIZE_LIMIT {
                return Ok(Some(offer));
            }
            (offer.kind, offer.unit_bits) = (part.kind, part.unit_bits);
            offer.bytes.extend(part.bytes);
        }
        Ok(None)
    }

    fn awaits(&self, is_wanted: impl Fn(&Event) -> bool) -> XResult<bool> {
        self.connection.flush()?;
        let deadline = Instant::now() + OWNER_TIMEOUT;
        while Instant::now() < deadline {
            match self.connection.poll_for_event()? {
                Some(event) if is_wanted(&event) => return Ok(true),
                Some(_) => {}
                None => thread::sleep(POLL_INTERVAL),
            }
        }
        Ok(false)
    }
}

fn is_called(pid: u32, name: &str) -> bool {
    fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|own| own.trim_end() == name)
}
