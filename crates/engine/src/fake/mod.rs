//! A desktop made of plain data, for tests. Its apps can be late, restless, busy or stuck, and its
//! clock runs only while the engine waits or reads.

pub mod backend;
mod world;

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Cancel, Node, NodeKey, Point, Rect, Result, Role};
use parking_lot::{Mutex, MutexGuard};
use proptest::test_runner::{Config, RngSeed};

pub use self::world::World;
use crate::control::{self, Access, Control, Permit};
use crate::model::view::Element;
use crate::observe::{self, Elements, SnapshotRequest};
use crate::watch::Clock;
use crate::{By, CallContext, ClientState, Engine, Locator, Settings, Trace};

pub const SCREEN: Rect = Rect::new(-400, -100, 1200, 800);

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// An element that is in no tree.
pub fn element(key: &str, role: Role, name: &str) -> Element {
    let node = Node { name: name.into(), ..Node::new(NodeKey::new(key), role) };
    Element::new(&world::window(1, "Fake", Rect::default()), node, None)
}

/// A target, in whichever window has the focus.
pub fn target(text: &str) -> Locator {
    Locator { by: Some(By::Target(text.parse().unwrap())), window: None }
}

pub fn label(label: u32) -> Locator {
    Locator { by: Some(By::Label(label)), window: None }
}

pub fn point(x: i32, y: i32) -> Locator {
    Locator { by: Some(By::Point(Point::new(x, y))), window: None }
}

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

struct WorldClock {
    start: Instant,
    world: Arc<Mutex<World>>,
}

impl Clock for WorldClock {
    fn now(&self) -> Instant {
        self.start + self.world.lock().time
    }

    fn sleep(&self, permit: &Permit, duration: Duration) -> Result<()> {
        self.world.lock().pass_until_event(duration);
        permit.check()
    }

    fn pause(&self, duration: Duration) {
        self.world.lock().pass(duration);
    }
}

/// An engine with the settings that are shipped on a fake desktop, and one client of it.
pub struct Bench {
    world: Arc<Mutex<World>>,
    engine: Engine,
    control: Control,
    pub client: ClientState,
    pub trace: Trace,
}

impl Bench {
    /// A desktop with one empty window called Orders.
    pub fn new() -> Self {
        Self::with(Settings::default())
    }

    pub fn with(settings: Settings) -> Self {
        let world = Arc::<Mutex<World>>::default();
        world.lock().open("Orders", Rect::new(0, 0, 600, 400));
        let backend = Arc::new(backend::of(&world));
        let unwatched = control::Settings { enabled: false, ..control::Settings::default() };
        let control = Control::start(Arc::clone(&backend), unwatched);
        let clock = Arc::new(WorldClock { start: Instant::now(), world: Arc::clone(&world) });
        let engine = Engine::with_clock(backend, backend::clipboard(&world), clock, settings);
        Self { world, engine, control, client: ClientState::default(), trace: Trace::default() }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock()
    }

    /// Makes one call, and checks that it leaves nothing down.
    pub fn call<T>(&self, call: impl FnOnce(&CallContext) -> Result<T>) -> Result<T> {
        self.call_as(|context| context, call)
    }

    /// Makes a call as a step of a batch that another follows.
    pub fn step<T>(&self, call: impl FnOnce(&CallContext) -> Result<T>) -> Result<T> {
        self.call_as(|context| context.without_element_diff(), call)
    }

    pub fn call_as<T>(
        &self,
        adapt: fn(CallContext) -> CallContext,
        call: impl FnOnce(&CallContext) -> Result<T>,
    ) -> Result<T> {
        // A model takes its time between calls.
        self.world().pass(ms(10));
        let permit = self.control.admit(Access::Input, &Cancel::default())?;
        let result =
            call(&adapt(CallContext::new(&self.engine, &self.client, &permit, &self.trace)));
        assert_eq!(self.world().held, []);
        result
    }

    /// The tree part of a snapshot.
    pub fn tree(&self, elements: Elements) -> String {
        let request = SnapshotRequest { elements: Some(elements), ..SnapshotRequest::default() };
        let (snapshot, _) = self.call(|context| observe::snapshot(context, &request)).unwrap();
        snapshot.tree.unwrap().to_string().trim_start().to_owned()
    }

    pub fn snapshot(&self) -> String {
        self.tree(Elements::default())
    }
}

#[test]
fn the_fake_keeps_the_contract_of_a_back_end() {
    let world = Arc::<Mutex<World>>::default();
    world.lock().open("Profile", Rect::new(0, 0, 600, 400));
    for (role, name) in [(Role::Edit, "City"), (Role::CheckBox, "Gift"), (Role::Button, "Save")] {
        world.lock().add(name, role, name);
    }
    contract::check(&backend::of(&world));
}
