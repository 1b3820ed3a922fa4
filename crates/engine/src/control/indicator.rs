//! Keeps the overlay in step with the lease, on a thread of its own so that no call waits for it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use desktop::{Backend, Display, Rect, Sprite};

use super::artwork::{self, Phase};
use super::status::State;

const FLASH_DURATION: Duration = Duration::from_millis(800);

enum Update {
    Lease(Option<Phase>),
    Flash(Rect),
    End,
}

/// Its thread ends when this is dropped.
pub struct Indicator {
    updates: Sender<Update>,
    painter: Option<JoinHandle<()>>,
}

impl Indicator {
    pub fn start(backend: Arc<Backend>) -> Self {
        let (sender, updates) = mpsc::channel();
        Self { updates: sender, painter: Some(thread::spawn(move || paint(&backend, &updates))) }
    }

    pub fn show(&self, state: State) {
        let phase = match state {
            State::Agent => Some(Phase::Working),
            State::TakeoverPending => Some(Phase::Yielding),
            _ => None,
        };
        _ = self.updates.send(Update::Lease(phase));
    }

    pub fn flash(&self, area: Rect) {
        _ = self.updates.send(Update::Flash(area));
    }
}

impl Drop for Indicator {
    fn drop(&mut self) {
        _ = self.updates.send(Update::End);
        self.painter.take().map(JoinHandle::join);
    }
}

fn paint(backend: &Backend, updates: &Receiver<Update>) {
    let (mut working, mut yielding, mut flashed) = Default::default();
    let mut shown = None;
    while let Ok(first) = updates.recv() {
        // Of what piled up during the last painting, only the newest is worth showing.
        let (mut phase, mut flash) = (shown, None);
        for update in std::iter::once(first).chain(updates.try_iter()) {
            match update {
                Update::Lease(newest) => phase = newest,
                Update::Flash(area) => flash = Some(area),
                Update::End => return,
            }
        }
        let displays = || backend.screen.displays().unwrap_or_default();
        if std::mem::replace(&mut shown, phase) != phase {
            backend.overlay.show(phase.map_or_else(Vec::new, |phase| {
                let cached = if phase == Phase::Working { &mut working } else { &mut yielding };
                SpriteCache::get(cached, displays(), phase, artwork::lease)
            }));
        }
        if let Some(area) = flash {
            backend.overlay.flash(
                SpriteCache::get(&mut flashed, displays(), area, artwork::flash),
                FLASH_DURATION,
            );
        }
    }
}

/// The last picture painted, which is nearly always the next one wanted.
struct SpriteCache<Key> {
    displays: Vec<Display>,
    key: Key,
    sprites: Vec<Sprite>,
}

impl<Key: Copy + PartialEq> SpriteCache<Key> {
    fn get(
        slot: &mut Option<Self>,
        displays: Vec<Display>,
        key: Key,
        paint: fn(&[Display], Key) -> Vec<Sprite>,
    ) -> Vec<Sprite> {
        slot.take_if(|cached| cached.displays != displays || cached.key != key);
        let painted = || Self { sprites: paint(&displays, key), displays, key };
        slot.get_or_insert_with(painted).sprites.clone()
    }
}
