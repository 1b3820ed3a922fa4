//! `Control` with its real threads, in the cases that a real desktop cannot be made to show.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use desktop::InputEvent::Down;
use desktop::{Backend, Cancel, Code, Overlay, PersonEvent, Presence, Rect, Result, Sprite};
use parking_lot::Mutex;

use super::{CTRL, LEFT, SHIFT};
use crate::control::{Access, Control, Permit, Settings, State};
use crate::fake::{World, backend};

const PATIENCE: Duration = Duration::from_secs(60);

type Sink = Arc<OnceLock<Box<dyn Fn(PersonEvent) + Send + Sync>>>;

/// Gives the sink to the test, or cannot watch if there is nowhere to put it.
struct Watch(Option<Sink>);

impl Presence for Watch {
    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        let slot = self.0.as_ref().ok_or_else(|| Code::Io.because("no hooks"))?;
        assert!(slot.set(sink).is_ok());
        Ok(())
    }

    fn anything_held(&self) -> bool {
        false
    }
}

struct Painted(Sender<&'static str>);

impl Overlay for Painted {
    fn show(&self, sprites: Vec<Sprite>) {
        _ = self.0.send(if sprites.is_empty() { "nothing" } else { "glow" });
    }

    fn flash(&self, _: Vec<Sprite>, _: Duration) {
        _ = self.0.send("flash");
    }
}

struct Scene {
    control: Control,
    world: Arc<Mutex<World>>,
    sink: Sink,
    painted: Receiver<&'static str>,
}

impl Scene {
    fn new(settings: Settings, can_watch: bool) -> Self {
        let (world, sink, (painter, painted)) = (Arc::default(), Sink::default(), mpsc::channel());
        let backend = Backend {
            presence: Box::new(Watch(can_watch.then(|| Arc::clone(&sink)))),
            overlay: Box::new(Painted(painter)),
            ..backend::of(&world)
        };
        Self { control: Control::start(Arc::new(backend), settings), world, sink, painted }
    }

    fn admit(&self, access: Access) -> Result<Permit> {
        self.control.admit(access, &Cancel::default())
    }

    fn person(&self, event: PersonEvent) {
        self.sink.get().unwrap()(event);
    }
}

#[track_caller]
fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "waited in vain");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_takeover_releases_keys_without_waiting_for_the_call_that_holds_them() {
    let scene = Scene::new(Settings::default(), true);
    let permit = scene.admit(Access::Input).unwrap();
    let input = permit.input().unwrap();
    input.send(&[Down(CTRL), Down(LEFT)]).unwrap();
    scene.person(PersonEvent::Pressed(Some(CTRL)));
    eventually(|| scene.world.lock().held == [CTRL]);
    scene.person(PersonEvent::Released(Some(CTRL)));
    eventually(|| scene.world.lock().held.is_empty());
    assert_eq!(input.send(&[Down(SHIFT)]).unwrap_err().details["status"]["executed_steps"], 1);
}

#[test]
fn a_missed_release_is_made_up_for_but_the_stopped_call_stays_stopped() {
    let settings = Settings { idle_timeout: Duration::from_millis(1), ..Settings::default() };
    let scene = Scene::new(settings, true);
    let permit = scene.admit(Access::Input).unwrap();
    scene.person(PersonEvent::Pressed(Some(SHIFT)));
    eventually(|| scene.control.status().state == State::Ready);
    assert_eq!(permit.pause(PATIENCE).unwrap_err().code, Code::ControlPreempted);
}

#[test]
fn closing_releases_everything_and_stops_the_call() {
    let scene = Scene::new(Settings::default(), true);
    let permit = scene.admit(Access::Input).unwrap();
    let input = permit.input().unwrap();
    input.send(&[Down(CTRL)]).unwrap();
    scene.control.close();
    assert_eq!(input.send(&[Down(SHIFT)]).unwrap_err().code, Code::Cancelled);
    assert_eq!(scene.world.lock().held, []);
}

#[test]
fn a_queued_call_fails_at_a_takeover_without_waiting_for_its_turn() {
    let scene = Scene::new(Settings::default(), true);
    let (_running, control) = (scene.admit(Access::Input).unwrap(), &scene.control);
    std::thread::scope(|threads| {
        let queued = threads.spawn(|| control.admit(Access::Input, &Cancel::default()).err());
        eventually(|| control.shared.desk.lock().queue.len() == 2);
        scene.person(PersonEvent::TakeoverChord);
        assert_eq!(queued.join().unwrap().unwrap().code, Code::UserControl);
    });
}

#[test]
fn without_a_watch_observing_works_and_nothing_gets_hands() {
    let scene = Scene::new(Settings::default(), false);
    assert_eq!(scene.admit(Access::Input).err().unwrap().code, Code::ControlUnavailable);
    for access in [Access::Observe, Access::Background] {
        assert_eq!(scene.admit(access).unwrap().input().err().unwrap().code, Code::PolicyDenied);
    }
}

#[test]
fn the_flash_can_be_turned_off_by_itself() {
    for (flash, expected) in [(true, &["flash", "glow"][..]), (false, &["glow"])] {
        let scene = Scene::new(Settings { flash, ..Settings::default() }, true);
        scene.admit(Access::Observe).unwrap().flash(Rect::new(0, 0, 9, 9));
        let _lease = scene.admit(Access::Input).unwrap();
        let next = || scene.painted.recv_timeout(PATIENCE).unwrap();
        let mut painted: Vec<_> = expected.iter().map(|_| next()).collect();
        painted.sort_unstable();
        assert_eq!(painted, expected);
        scene.control.close();
        assert_eq!(next(), "nothing");
    }
}
