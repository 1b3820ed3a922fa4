//! A `Control` on the fake desktop, with the test in the person's place.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use desktop::{Backend, Cancel, PersonEvent, Presence, Result};
use parking_lot::Mutex;

use crate::control::{Access, Control, Permit, Settings};
use crate::fake::{World, backend};

pub const TIMEOUT: Duration = Duration::from_secs(60);

type Sink = Arc<OnceLock<Box<dyn Fn(PersonEvent) + Send + Sync>>>;

struct TestPresence(Sink);

impl Presence for TestPresence {
    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        assert!(self.0.set(sink).is_ok());
        Ok(())
    }

    fn anything_held(&self) -> bool {
        false
    }
}

pub struct Scene {
    pub control: Control,
    pub world: Arc<Mutex<World>>,
    sink: Sink,
}

impl Scene {
    pub fn new(settings: Settings) -> Self {
        Self::with(settings, |backend| backend)
    }

    /// `adapt` replaces parts of the fake back end.
    pub fn with(settings: Settings, adapt: impl FnOnce(Backend) -> Backend) -> Self {
        let (world, sink) = (Arc::default(), Sink::default());
        let presence = Box::new(TestPresence(Arc::clone(&sink)));
        let backend = adapt(Backend { presence, ..backend::of(&world) });
        Self { control: Control::start(Arc::new(backend), settings), world, sink }
    }

    pub fn admit(&self, access: Access) -> Result<Permit> {
        self.control.admit(access, &Cancel::default())
    }

    pub fn person(&self, event: PersonEvent) {
        self.sink.get().unwrap()(event);
    }

    /// Returns once this many gated calls have arrived and not yet ended.
    pub fn await_calls(&self, count: usize) {
        eventually(|| self.control.shared.queue.lock().tickets.len() == count);
    }
}

#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "the condition never held");
        std::thread::sleep(Duration::from_millis(2));
    }
}
