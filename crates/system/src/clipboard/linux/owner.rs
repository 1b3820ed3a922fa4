//! Owning the selection until something else is copied, and putting back what a loan replaced.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Code, LOAN_LIMIT, Loan, Offer, OwnerEvent, OwnerSink, Result, Selection};

use super::encoding::SECRET_MARK;
use crate::clipboard::item::too_large;
use crate::clipboard::{SIZE_LIMIT, TIMEOUT, failure};

/// What an owner says. Anything else is an error.
const READY: &str = "ready";
const TAKEN: &str = "taken";
const TAKEN_BY_ANOTHER: &str = "taken by another";
const RETURNED: &str = "returned";
const TOO_LARGE: &str = "too large";

/// An app may ask for the text more than once for one paste.
const REPEAT_TIME: Duration = Duration::from_secs(1);

pub(super) enum News {
    Event(OwnerEvent),
    /// The content that was there is wanted back.
    Recall,
    /// Nobody is left to say so.
    Abandoned,
}

/// What an owner is to do. With a `reader`, the content is only lent.
pub(super) struct Task {
    pub selection: Arc<dyn Selection>,
    pub offers: Vec<Offer>,
    pub reader: Option<u32>,
}

/// Does `task`, if there is one, and tells `say` how it goes.
pub(super) fn run(task: Result<Task>, news: (Sender<News>, Receiver<News>), say: impl Fn(&str)) {
    if let Err(error) = task.and_then(|task| serve(task, news, &say)) {
        say(if error.code == Code::TooLarge { TOO_LARGE } else { &error.message });
    }
}

fn serve(
    task: Task,
    (sender, news): (Sender<News>, Receiver<News>),
    say: &dyn Fn(&str),
) -> Result<()> {
    let Task { selection, offers, reader } = task;
    let mut kept = reader.map(|_| keep(&*selection)).transpose()?;
    let sink: OwnerSink = Arc::new(move |event| drop(sender.send(News::Event(event))));
    selection.own(offers, sink.clone())?;
    say(READY);

    let (mut due, mut is_taken, mut is_abandoned) = (Instant::now() + LOAN_LIMIT, false, false);
    loop {
        let timeout =
            kept.as_ref().map_or(Duration::MAX, |_| due.saturating_duration_since(Instant::now()));
        match news.recv_timeout(timeout) {
            Ok(News::Event(OwnerEvent::Read { format, reader: asker })) => {
                if kept.is_some() && format != SECRET_MARK {
                    let is_reader = asker.is_none() || asker == reader;
                    is_taken |= is_reader;
                    say(if is_reader { TAKEN } else { TAKEN_BY_ANOTHER });
                }
            }
            Ok(News::Abandoned) => is_abandoned = true,
            Ok(News::Recall) | Err(RecvTimeoutError::Timeout) => {
                let Some(old) = kept.take() else { continue };
                let is_empty = old.is_empty();
                selection.own(old, sink.clone())?;
                say(RETURNED);
                if is_empty {
                    return Ok(());
                }
            }
            Ok(News::Event(OwnerEvent::Replaced)) | Err(RecvTimeoutError::Disconnected) => {
                return Ok(());
            }
        }
        if is_taken && is_abandoned {
            due = due.min(Instant::now() + REPEAT_TIME);
        }
    }
}

/// Every format of what is on the clipboard.
fn keep(selection: &dyn Selection) -> Result<Vec<Offer>> {
    let Some(listing) = selection.listing()? else { return Ok(Vec::new()) };
    if listing.formats.is_empty() {
        return Err(Code::Io.because("its owner does not answer, so its content could not be kept"));
    }
    let (mut offers, mut room) = (Vec::new(), SIZE_LIMIT);
    for format in &listing.formats {
        let offer = selection.read(format, room)?;
        room = room
            .checked_sub(offer.as_ref().map_or(0, |it| it.bytes.len()))
            .ok_or_else(too_large)?;
        offers.extend(offer);
    }
    Ok(offers)
}

/// An owner that is at work for us. Dropping `recall` unused abandons it.
pub(super) struct Owner {
    recall: Box<dyn FnOnce() + Send>,
    answers: Receiver<String>,
    is_taken: Cell<Option<bool>>,
}

impl Owner {
    /// Returns once it owns the selection.
    pub fn new(recall: impl FnOnce() + Send + 'static, answers: Receiver<String>) -> Result<Self> {
        match answers.recv().as_deref() {
            Ok(READY) => {
                Ok(Self { recall: Box::new(recall), answers, is_taken: Cell::new(Some(false)) })
            }
            Ok(TOO_LARGE) => Err(too_large()),
            why => Err(failure(why.unwrap_or("the process to hold its content ended"))),
        }
    }

    /// One that ends with this process.
    pub fn in_thread(
        selection: Arc<dyn Selection>,
        offers: Vec<Offer>,
        reader: Option<u32>,
    ) -> Result<Self> {
        let (news, (answer, answers), (recall, order)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let orders = news.0.clone();
        thread::spawn(move || orders.send(order.recv().unwrap_or(News::Abandoned)));
        let say = move |line: &str| drop(answer.send(line.to_owned()));
        thread::spawn(move || run(Ok(Task { selection, offers, reader }), news, say));
        Self::new(move || drop(recall.send(News::Recall)), answers)
    }
}

impl Loan for Owner {
    fn is_taken(&self) -> Option<bool> {
        for answer in self.answers.try_iter() {
            let is_taken = answer == TAKEN || self.is_taken.get() == Some(true);
            self.is_taken.set(is_taken.then_some(true));
        }
        self.is_taken.get()
    }

    fn end(self: Box<Self>) -> Result<()> {
        // It has ended if someone has copied since, and then there is nothing to put back.
        (self.recall)();
        loop {
            match self.answers.recv_timeout(TIMEOUT) {
                Ok(answer) if answer != RETURNED => {}
                Err(RecvTimeoutError::Timeout) => {
                    return Err(Code::Io.because(
                        "the text was pasted, but the clipboard's old content is not back yet",
                    ));
                }
                _ => return Ok(()),
            }
        }
    }
}
