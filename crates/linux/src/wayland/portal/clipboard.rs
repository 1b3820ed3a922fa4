//! GNOME's clipboard, which is a part of the RemoteDesktop session.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use ashpd::desktop::Session;
use ashpd::desktop::clipboard::{Clipboard, SetSelectionOptions};
use ashpd::desktop::remote_desktop::RemoteDesktop;
use desktop::{Code, Error, Listing, Offer, OwnerEvent, OwnerSink, Result, Selection, pipe};
use futures_util::StreamExt as _;
use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;
use zbus::{Message, ObjectPath, Variant};

use super::{NAME, PATH};
use crate::bus::{self, Service};

const SIGNALS: Service = Service::new(NAME, PATH, "org.freedesktop.portal.Clipboard");

const TIMEOUT: Duration = Duration::from_secs(5);

/// How long the Shell may take to copy new content, which it keeps once its owner has gone.
const KEEPING_TIME: Duration = Duration::from_millis(250);

pub(super) struct SharedClipboard(Arc<Shared>);

struct Shared {
    portal: Clipboard,
    session: Arc<Session<RemoteDesktop>>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    listing: Listing,
    own: Option<Own>,
}

struct Own {
    offers: Arc<[Offer]>,
    /// It is set once the Shell has made its copy, which is no app's paste.
    sink: Option<OwnerSink>,
    is_announced: bool,
    is_kept: bool,
}

impl SharedClipboard {
    /// Has the session's dialog ask for the clipboard too.
    pub async fn request(
        portal: Clipboard,
        session: Arc<Session<RemoteDesktop>>,
    ) -> ashpd::Result<Self> {
        portal.request(&session, Default::default()).await?;
        let shared =
            Arc::new(Shared { portal, session, state: Mutex::default(), changed: Condvar::new() });
        let (ready, is_listening) = oneshot::channel();
        tokio::spawn(listen(shared.clone(), ready));
        is_listening.await.or(Err(ashpd::Error::NoResponse))?;
        Ok(Self(shared))
    }
}

/// Ends with the session's connection.
async fn listen(shared: Arc<Shared>, ready: oneshot::Sender<()>) -> ashpd::Result<()> {
    let mut owners = SIGNALS.signals(shared.portal.connection(), "SelectionOwnerChanged").await?;
    let transfers = shared.portal.receive_selection_transfer::<RemoteDesktop>().await?;
    ready.send(()).ok();
    let mut transfers = pin!(transfers);
    loop {
        tokio::select! {
            Some(Ok(change)) = owners.next() => shared.note_owner(Change::read(&change)),
            Some((_, format, serial)) = transfers.next() => drop(tokio::spawn(shared.clone().give(format, serial))),
            else => break,
        }
    }
    shared.note_owner(Change::default());
    Ok(())
}

#[derive(Default)]
struct Change {
    formats: Vec<String>,
    is_ours: bool,
}

impl Change {
    /// GNOME wraps the formats in a structure, against the specification, which `ashpd` cannot read.
    fn read(signal: &Message) -> Self {
        let body = signal.body();
        let (_, options): (ObjectPath, HashMap<&str, Variant>) =
            body.deserialize().unwrap_or_default();
        let is_ours = options.get("session_is_owner") == Some(&Variant::from(true));
        Self { formats: options.get("mime_types").map(strings).unwrap_or_default(), is_ours }
    }
}

fn strings(value: &Variant) -> Vec<String> {
    match value {
        Variant::Str(text) => vec![text.to_string()],
        Variant::Variant(inner) => strings(inner),
        Variant::Array(items) => items.iter().flat_map(strings).collect(),
        Variant::Structure(inner) => inner.fields().iter().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

impl Shared {
    fn note_owner(&self, change: Change) {
        let mut state = self.state.lock();
        state.listing.formats = change.formats;
        state.listing.version += 1;
        match &mut state.own {
            Some(own) if change.is_ours => own.is_announced = true,
            Some(Own { is_announced: true, sink, .. }) => {
                sink.take().inspect(|sink| sink(OwnerEvent::Replaced));
                state.own = None;
            }
            _ => {}
        }
        self.changed.notify_all();
    }

    async fn give(self: Arc<Self>, format: String, serial: u32) -> ashpd::Result<()> {
        let own = self.state.lock().own.as_ref().map(|own| (own.offers.clone(), own.sink.clone()));
        let (offers, sink) = own.unwrap_or_else(|| (Arc::new([]), None));
        let end = self.portal.selection_write(&self.session, serial).await?;
        let (done, outcome) = oneshot::channel();
        pipe::fill(end.into(), offers, format.clone(), |is_whole| _ = done.send(is_whole));
        self.portal.selection_write_done(&self.session, serial, outcome.await == Ok(true)).await?;
        sink.inspect(|sink| sink(OwnerEvent::Read { format, reader: None }));
        self.state.lock().own.iter_mut().for_each(|own| own.is_kept = true);
        self.changed.notify_all();
        Ok(())
    }
}

fn answer<T>(answer: Option<ashpd::Result<T>>) -> Result<T> {
    let answer = answer.unwrap_or(Err(ashpd::Error::NoResponse));
    answer.map_err(|error| super::failure("Clipboard", error))
}

impl Selection for SharedClipboard {
    fn listing(&self) -> Result<Option<Listing>> {
        Ok(Some(self.0.state.lock().listing.clone()).filter(|it| !it.formats.is_empty()))
    }

    fn read(&self, format: &str, limit: usize) -> Result<Option<Offer>> {
        // Mutter does not pass a session's own content back to it.
        if let Some(own) = &self.0.state.lock().own {
            return Ok(own.offers.iter().find(|offer| offer.format == format).cloned());
        }
        let (shared, name) = (self.0.clone(), format.to_owned());
        let end = answer(bus::wait(TIMEOUT, async move {
            shared.portal.selection_read(&shared.session, &name).await
        }))?;
        let bytes = pipe::drain(end.into(), limit)
            .map_err(|error| Error::io("read the clipboard", &error))?;
        Ok(Some(Offer::new(format, bytes)))
    }

    fn own(&self, offers: Vec<Offer>, sink: OwnerSink) -> Result<()> {
        let formats = Vec::from_iter(offers.iter().map(|offer| offer.format.clone()));
        let is_worth_keeping =
            formats.iter().any(|it| it.starts_with("text/plain") || it == "image/png");
        let own = Own {
            offers: offers.into(),
            sink: None,
            is_announced: false,
            is_kept: !is_worth_keeping,
        };
        let old =
            std::mem::replace(&mut self.0.state.lock().own, (!formats.is_empty()).then_some(own));
        old.and_then(|old| old.sink)
            .filter(|old| !Arc::ptr_eq(old, &sink))
            .inspect(|old| old(OwnerEvent::Replaced));
        let shared = self.0.clone();
        answer(bus::wait(TIMEOUT, async move {
            let formats = Vec::from_iter(formats.iter().map(String::as_str));
            let options = SetSelectionOptions::default().set_mime_types(&formats);
            shared.portal.set_selection(&shared.session, options).await
        }))?;

        let mut state = self.0.state.lock();
        let lacks =
            |state: &State, has: fn(&Own) -> bool| state.own.as_ref().is_some_and(|own| !has(own));
        if self
            .0
            .changed
            .wait_while_for(&mut state, |it| lacks(it, |own| own.is_announced), TIMEOUT)
            .timed_out()
        {
            return Err(Code::Io.because("the desktop did not take the clipboard's new content"));
        }
        self.0.changed.wait_while_for(&mut state, |it| lacks(it, |own| own.is_kept), KEEPING_TIME);
        state.own.iter_mut().for_each(|own| own.sink = Some(sink.clone()));
        Ok(())
    }
}
