//! The process that owns the selection, until something else is copied or the display closes.

use std::io::{self, BufRead as _, Read as _, Write as _};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fs, thread};

use desktop::{Code, LOAN_LIMIT, Result};
use x11rb::connection::Connection as _;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, SelectionRequestEvent,
};
use x11rb::{CURRENT_TIME, NONE};

use super::client::{Client, Offer, XResult};
use super::{
    BORROWER, OWN_HOLDER, READY, RETURNED, SECRET_MARK, TAKEN, TAKEN_BY_ANOTHER, TOO_LARGE,
};
use crate::clipboard::{Content, SIZE_LIMIT, Source, failure};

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

/// An app may ask for the text more than once for one paste.
const REPEAT_TIME: Duration = Duration::from_secs(1);

enum News {
    Request(SelectionRequestEvent),
    /// The content that was there is wanted back.
    Recall,
    /// Nobody is left to say so.
    Abandoned,
    Replaced,
}

/// Offers what standard input describes. It is all that the process does.
pub fn hold() {
    // A new session does not end with the caller's terminal or process group.
    let _ = rustix::process::setsid();
    if let Err(error) = run() {
        say(if error.code == Code::TooLarge { TOO_LARGE } else { &error.message });
    }
}

fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

fn take_name(name: &str) {
    let _ = fs::write("/proc/self/comm", name);
}

fn run() -> Result<()> {
    let (reader, formats) = receive().map_err(failure)?;
    let client = Arc::new(Client::connect()?);
    let offer = |(name, bytes): (String, _)| {
        client.atom(&name).map(|target| Offer { target, kind: target, unit_bits: 8, bytes })
    };
    let mut offers: Vec<_> =
        formats.into_iter().map(offer).collect::<XResult<_>>().map_err(failure)?;
    let mut kept = reader.map(|_| keep(&client)).transpose()?;
    take_name(if kept.is_some() { BORROWER } else { OWN_HOLDER });
    own(&client, true).map_err(failure)?;
    say(READY);

    let (sender, news) = mpsc::channel();
    listen(Arc::clone(&client), sender);
    let (mut due, mut is_taken, mut is_abandoned) = (Instant::now() + LOAN_LIMIT, false, false);
    let mark = client.atom(SECRET_MARK.0).map_err(failure)?;
    loop {
        let timeout = if kept.is_some() {
            due.saturating_duration_since(Instant::now())
        } else {
            Duration::MAX
        };
        match news.recv_timeout(timeout) {
            Ok(News::Request(request)) => {
                let asker = kept.as_ref().and_then(|_| client.process_of(request.requestor));
                // An app that has gone meanwhile is no reason to stop.
                let is_content =
                    answer(&client, &offers, &request).unwrap_or(false) && request.target != mark;
                if is_content && kept.is_some() {
                    let is_reader = asker.is_none() || asker == reader;
                    is_taken |= is_reader;
                    say(if is_reader { TAKEN } else { TAKEN_BY_ANOTHER });
                }
            }
            Ok(News::Abandoned) => is_abandoned = true,
            Ok(News::Recall) | Err(RecvTimeoutError::Timeout) => {
                let Some((old, name)) = kept.take() else { continue };
                if client.owner().map_err(failure)? != client.window {
                    return Ok(());
                }
                offers = old;
                take_name(name);
                // Owning it anew tells apps that what they know of it is out of date.
                own(&client, !offers.is_empty()).map_err(failure)?;
                say(RETURNED);
            }
            Ok(News::Replaced) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        if is_taken && is_abandoned {
            due = due.min(Instant::now() + REPEAT_TIME);
        }
    }
}

/// The process that the content is lent for, if it is, and the name and bytes of each format.
type Order = (Option<u32>, Vec<(String, Vec<u8>)>);

fn receive() -> io::Result<Order> {
    let (mut input, mut line) = (io::stdin().lock(), String::new());
    input.read_line(&mut line)?;
    let (reader, sizes): (_, Vec<(String, usize)>) = serde_json::from_str(&line)?;
    let format = |(name, size)| {
        let mut bytes = vec![0; size];
        input.read_exact(&mut bytes).map(|()| (name, bytes))
    };
    Ok((reader, sizes.into_iter().map(format).collect::<io::Result<_>>()?))
}

/// Every format of what is on the clipboard, and the name for a process that holds that.
fn keep(client: &Client) -> Result<(Vec<Offer>, &'static str)> {
    let summary = client.summary().map_err(failure)?;
    if summary.content == Content::Undescribed {
        return Err(Code::Io.because("its owner does not answer, so its content could not be kept"));
    }
    let names = if summary.content == Content::Nothing {
        Vec::new()
    } else {
        client.formats().map_err(failure)?
    };
    let (mut offers, mut size) = (Vec::new(), 0);
    for name in names.iter().filter(|name| !NOT_CONTENT.contains(&name.as_str())) {
        let offer = client.atom(name).and_then(|target| client.read(target)).map_err(failure)?;
        size += offer.as_ref().map_or(0, |offer| offer.bytes.len());
        if size > SIZE_LIMIT {
            return Err(crate::clipboard::item::too_large());
        }
        offers.extend(offer);
    }
    Ok((offers, if summary.source == Source::Deskhand { OWN_HOLDER } else { BORROWER }))
}

fn own(client: &Client, has_content: bool) -> XResult<()> {
    let owner = if has_content { client.window } else { NONE };
    Ok(client
        .connection
        .set_selection_owner(owner, client.atoms.CLIPBOARD, CURRENT_TIME)?
        .check()?)
}

fn listen(client: Arc<Client>, sender: Sender<News>) {
    let orders = sender.clone();
    thread::spawn(move || match io::stdin().read_line(&mut String::new()) {
        Ok(1..) => orders.send(News::Recall),
        _ => orders.send(News::Abandoned),
    });
    thread::spawn(move || {
        loop {
            match client.connection.wait_for_event() {
                Ok(Event::SelectionRequest(request)) => sender.send(News::Request(request))?,
                Ok(Event::SelectionClear(_)) | Err(_) => return sender.send(News::Replaced),
                Ok(_) => {}
            }
        }
    });
}

/// Answers `request`, and says whether that gave content away.
fn answer(client: &Client, offers: &[Offer], request: &SelectionRequestEvent) -> XResult<bool> {
    let (connection, &SelectionRequestEvent { time, requestor, selection, target, .. }) =
        (&client.connection, request);
    let targets = offers.iter().map(|offer| offer.target).chain([client.atoms.TARGETS]);
    let bytes = targets.flat_map(u32::to_ne_bytes).collect();
    let list =
        Offer { target: client.atoms.TARGETS, kind: AtomEnum::ATOM.into(), unit_bits: 32, bytes };
    let offer = offers.iter().chain([&list]).find(|offer| offer.target == target);
    // Clients from before the ICCCM name no property.
    let property =
        offer.map_or(NONE, |_| if request.property == NONE { target } else { request.property });
    if let Some(Offer { kind, unit_bits, bytes, .. }) = offer {
        let parts = bytes.chunks(PART_BYTES).map(|part| (PropMode::APPEND, part));
        for (mode, part) in [(PropMode::REPLACE, &[][..])].into_iter().chain(parts) {
            let count = part.len() as u32 / u32::from(unit_bits / 8);
            connection
                .change_property(mode, requestor, property, *kind, *unit_bits, count, part)?;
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
    Ok(offer.is_some() && target != list.target)
}
