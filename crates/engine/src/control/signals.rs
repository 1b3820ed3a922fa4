//! Keeps the overlay in step with the lease, on a thread of its own so that no call waits for it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use desktop::{Backend, Display, Rect, Sprite};

use super::State;
use super::artwork::{self, Mood};

const FLASH: Duration = Duration::from_millis(800);

enum Signal {
    Lease(Option<Mood>),
    Flash(Rect),
}

/// The painter's thread ends when this is dropped.
pub struct Signals(Sender<Signal>);

impl Signals {
    pub fn start(backend: Arc<Backend>) -> Self {
        let (sender, signals) = mpsc::channel();
        std::thread::spawn(move || paint(&backend, &signals));
        Self(sender)
    }

    pub fn show(&self, state: State) {
        let mood = match state {
            State::Agent => Some(Mood::Working),
            State::TakeoverPending => Some(Mood::Yielding),
            _ => None,
        };
        _ = self.0.send(Signal::Lease(mood));
    }

    pub fn flash(&self, area: Rect) {
        _ = self.0.send(Signal::Flash(area));
    }
}

fn paint(backend: &Backend, signals: &Receiver<Signal>) {
    let (mut working, mut yielding, mut flashed) = Default::default();
    let mut shown = None;
    while let Ok(first) = signals.recv() {
        // Of what piled up during the last painting, only the newest is worth showing.
        let (mut mood, mut flash) = (shown, None);
        for signal in std::iter::once(first).chain(signals.try_iter()) {
            match signal {
                Signal::Lease(newest) => mood = newest,
                Signal::Flash(area) => flash = Some(area),
            }
        }
        let displays = || backend.screen.displays().unwrap_or_default();
        if std::mem::replace(&mut shown, mood) != mood {
            backend.overlay.show(mood.map_or_else(Vec::new, |mood| {
                let kept = if mood == Mood::Working { &mut working } else { &mut yielding };
                Kept::get(kept, displays(), mood, artwork::lease)
            }));
        }
        if let Some(area) = flash {
            backend.overlay.flash(Kept::get(&mut flashed, displays(), area, artwork::flash), FLASH);
        }
    }
}

/// The last picture painted, which is nearly always the next one wanted.
struct Kept<Subject> {
    displays: Vec<Display>,
    subject: Subject,
    sprites: Vec<Sprite>,
}

impl<Subject: Copy + PartialEq> Kept<Subject> {
    fn get(
        slot: &mut Option<Self>,
        displays: Vec<Display>,
        subject: Subject,
        paint: fn(&[Display], Subject) -> Vec<Sprite>,
    ) -> Vec<Sprite> {
        slot.take_if(|kept| kept.displays != displays || kept.subject != subject);
        let painted = || Self { sprites: paint(&displays, subject), displays, subject };
        slot.get_or_insert_with(painted).sprites.clone()
    }
}
