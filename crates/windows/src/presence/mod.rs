//! Noticing the person, through low-level hooks for presses and Raw Input for movement.
//!
//! One thread answers Windows at once. Another passes its findings to the sink, which may be slow.

mod hook;
mod keys;
mod motion;
mod raw;
mod touch;
mod watcher;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use desktop::{Code, Error, PersonEvent, Presence, Result};

use crate::input::keyboard;
use crate::screen::session;

/// How often to look at a desktop that is away. It can return a little after the notice of it.
const RECHECK: Duration = Duration::from_secs(1);

/// The system's hooks.
pub struct Hooks;

/// What the watcher has found.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Signal {
    Person(PersonEvent),
    /// The session or the desktop has changed, or a hook had been dropped.
    HooksRenewed {
        working: bool,
    },
}

impl Presence for Hooks {
    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        let (signals, inbox) = mpsc::channel();
        let (outcome, installed) = mpsc::channel();
        spawn("hooks", move || {
            let result = watcher::install(signals);
            if outcome.send(result.clone()).is_ok() && result.is_ok() {
                crate::pump::run();
            }
        })?;
        installed.recv().map_err(|_| Code::Io.because("the input watcher stopped early"))??;
        spawn("presence", move || relay(&inbox, &*sink))
    }

    fn anything_held(&self) -> bool {
        keyboard::holdable().any(keyboard::is_down)
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let started = thread::Builder::new().name(name.to_owned()).spawn(work);
    started.map(drop).map_err(|source| Error::io("start watching input", &source))
}

fn relay(inbox: &Receiver<Signal>, sink: &dyn Fn(PersonEvent)) {
    let (mut hooked, mut watching) = (true, true);
    loop {
        if watching != (hooked && session::check().is_ok()) {
            watching = !watching;
            sink(if watching { PersonEvent::Restored } else { PersonEvent::Lost });
        }
        loop {
            match inbox.recv_timeout(if watching { Duration::MAX } else { RECHECK }) {
                Ok(Signal::Person(event)) => {
                    sink(event);
                    if watching {
                        continue;
                    }
                }
                Ok(Signal::HooksRenewed { working }) => hooked = working,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return sink(PersonEvent::Lost),
            }
            break;
        }
    }
}
