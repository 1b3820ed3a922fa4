//! X11's `CLIPBOARD` selection.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Listing, Offer, OwnerEvent, OwnerSink, Result, Selection};
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, PropMode, Property,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use crate::clipboard::{failure, no_desktop};

/// Targets that are commands or a server's resources, and no content.
const NOT_CONTENT: [&str; 10] = [
    "BITMAP",
    "DELETE",
    "DRAWABLE",
    "INSERT_PROPERTY",
    "INSERT_SELECTION",
    "MULTIPLE",
    "PIXMAP",
    "SAVE_TARGETS",
    "TARGETS",
    "TIMESTAMP",
];

/// Less than any server takes in one request.
const PART_BYTES: usize = 1 << 17;

/// Klipper offers this with content that it has restored.
const RESTORED_FORMAT: &str = "application/x-kde-onlyReplaceEmpty";

const OWNER_TIMEOUT: Duration = Duration::from_secs(4);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

type XResult<T> = Result<T, ReplyOrIdError>;

x11rb::atom_manager! {
    Atoms: AtomsCookie { CLIPBOARD, CLIPBOARD_MANAGER, INCR, TARGETS, WM_S0, }
}

/// What is offered, under the atom that each is asked for by.
type Offers = Vec<(Atom, Offer)>;

/// It reads until it first owns, and from then on only answers.
pub(super) struct X11 {
    client: Arc<Client>,
    offers: Arc<Mutex<Option<Offers>>>,
}

impl X11 {
    pub fn connect() -> Result<Self> {
        let (connection, screen) = x11rb::connect(None).map_err(no_desktop)?;
        let client = Arc::new(Client::new(connection, screen).map_err(failure)?);
        Ok(Self { client, offers: Arc::default() })
    }

    fn try_own(&self, offers: Vec<Offer>, sink: OwnerSink) -> XResult<()> {
        let Client { connection, window, atoms } = &*self.client;
        let owner = if offers.is_empty() { NONE } else { *window };
        let named = offers.into_iter().map(|offer| Ok((self.client.atom(&offer.format)?, offer)));
        let named = named.collect::<XResult<_>>()?;
        if self.offers.lock().replace(named).is_none() {
            let (client, offers) = (self.client.clone(), self.offers.clone());
            thread::spawn(move || client.serve(&offers, &sink));
        } else if self.client.owner()? != *window {
            return Ok(());
        }
        // Owning it anew tells apps that what they know of it is out of date.
        Ok(connection.set_selection_owner(owner, atoms.CLIPBOARD, CURRENT_TIME)?.check()?)
    }
}

impl Selection for X11 {
    fn listing(&self) -> Result<Option<Listing>> {
        self.client.listing().map_err(failure)
    }

    fn read(&self, format: &str, limit: usize) -> Result<Option<Offer>> {
        if NOT_CONTENT.contains(&format) {
            return Ok(None);
        }
        self.client.read(format, limit).map_err(failure)
    }

    fn own(&self, offers: Vec<Offer>, sink: OwnerSink) -> Result<()> {
        self.try_own(offers, sink).map_err(failure)
    }
}

/// A connection with a hidden window, for a selection's owner to answer to.
struct Client {
    connection: RustConnection,
    window: Window,
    atoms: Atoms,
}

impl Client {
    fn new(connection: RustConnection, screen: usize) -> XResult<Self> {
        let (root, window) = (connection.setup().roots[screen].root, connection.generate_id()?);
        let class = WindowClass::INPUT_ONLY;
        let events = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        connection.create_window(0, window, root, 0, 0, 1, 1, 0, class, 0, &events)?;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self { connection, window, atoms })
    }

    fn owner(&self) -> XResult<Window> {
        Ok(self.connection.get_selection_owner(self.atoms.CLIPBOARD)?.reply()?.owner)
    }

    fn atom(&self, name: &str) -> XResult<Atom> {
        Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    fn listing(&self) -> XResult<Option<Listing>> {
        let owner = self.owner()?;
        if owner == NONE {
            return Ok(None);
        }
        let formats = self.formats()?;
        let is_restored = formats.iter().any(|name| name == RESTORED_FORMAT);
        let source = match self.process_of(owner) {
            Some(pid) if !is_restored && !self.owns_for_others(pid)? => Some(pid),
            _ => None,
        };
        Ok(Some(Listing { formats, source, version: owner.into() }))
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
        let list = self.read("TARGETS", PART_BYTES)?.map(|offer| offer.bytes).unwrap_or_default();
        let atoms = list.as_chunks().0.iter().map(|&atom| Atom::from_ne_bytes(atom));
        let asked = atoms.map(|atom| self.connection.get_atom_name(atom));
        let asked = asked.collect::<Result<Vec<_>, _>>()?;
        let named = asked.into_iter().filter_map(|cookie| cookie.reply().ok());
        Ok(named.map(|reply| String::from_utf8_lossy(&reply.name).into_owned()).collect())
    }

    /// The content in one format, unless the owner declines or does not answer. It stops once it
    /// has more than the limit.
    fn read(&self, format: &str, limit: usize) -> XResult<Option<Offer>> {
        let (Self { connection, window, atoms }, target) = (self, self.atom(format)?);
        connection.convert_selection(*window, atoms.CLIPBOARD, target, target, CURRENT_TIME)?;
        let take = || -> XResult<_> {
            let reply = connection
                .get_property(true, *window, target, AtomEnum::ANY, 0, u32::MAX / 4)?
                .reply()?;
            Ok(Offer {
                x11_type: Some((reply.type_, reply.format)),
                ..Offer::new(format, reply.value)
            })
        };
        if !self
            .awaits(|event| matches!(event, Event::SelectionNotify(it) if it.target == target))?
        {
            return Ok(None);
        }
        let mut offer = take()?;
        let kind = offer.x11_type.map_or(NONE, |(kind, _)| kind);
        if kind != atoms.INCR {
            return Ok((kind != NONE).then_some(offer));
        }
        offer.bytes.clear();
        let is_next_part = |event: &Event| matches!(event, Event::PropertyNotify(it) if it.atom == target && it.state == Property::NEW_VALUE);
        while self.awaits(is_next_part)? {
            let part = take()?;
            if part.bytes.is_empty() || offer.bytes.len() > limit {
                return Ok(Some(offer));
            }
            offer.x11_type = part.x11_type;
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

    fn serve(&self, offers: &Mutex<Option<Vec<(Atom, Offer)>>>, sink: &OwnerSink) {
        loop {
            match self.connection.wait_for_event() {
                Ok(Event::SelectionRequest(request)) => {
                    let (offers, reader) = (offers.lock(), self.process_of(request.requestor));
                    let offers = offers.as_deref().unwrap_or_default();
                    // An app that has gone meanwhile is no reason to stop.
                    if let Ok(Some(format)) = self.answer(offers, &request) {
                        sink(OwnerEvent::Read { format, reader });
                    }
                }
                Ok(Event::SelectionClear(_)) | Err(_) => return sink(OwnerEvent::Replaced),
                Ok(_) => {}
            }
        }
    }

    /// Answers `request`, and gives the format of the content that it gave away, if any.
    fn answer(
        &self,
        offers: &[(Atom, Offer)],
        request: &SelectionRequestEvent,
    ) -> XResult<Option<String>> {
        let (connection, &SelectionRequestEvent { time, requestor, selection, target, .. }) =
            (&self.connection, request);
        let targets = offers.iter().map(|(atom, _)| *atom).chain([self.atoms.TARGETS]);
        let bytes = Vec::from_iter(targets.flat_map(u32::to_ne_bytes));
        let list =
            Offer { x11_type: Some((AtomEnum::ATOM.into(), 32)), ..Offer::new("TARGETS", bytes) };
        let content = offers.iter().find(|(atom, _)| *atom == target).map(|(_, offer)| offer);
        let offer = content.or((target == self.atoms.TARGETS).then_some(&list));
        // Clients from before the ICCCM name no property.
        let property = offer
            .map_or(NONE, |_| if request.property == NONE { target } else { request.property });
        if let Some(Offer { bytes, x11_type, .. }) = offer {
            let (kind, unit_bits) = x11_type.unwrap_or((target, 8));
            let parts = bytes.chunks(PART_BYTES).map(|part| (PropMode::APPEND, part));
            for (mode, part) in [(PropMode::REPLACE, &[][..])].into_iter().chain(parts) {
                let count = part.len() as u32 / u32::from(unit_bits / 8);
                connection
                    .change_property(mode, requestor, property, kind, unit_bits, count, part)?;
            }
        }
        let response_type = SELECTION_NOTIFY_EVENT;
        let notice = SelectionNotifyEvent {
            response_type,
            sequence: 0,
            time,
            requestor,
            selection,
            target,
            property,
        };
        connection.send_event(false, requestor, EventMask::NO_EVENT, notice)?.check()?;
        Ok(content.map(|offer| offer.format.clone()))
    }
}
