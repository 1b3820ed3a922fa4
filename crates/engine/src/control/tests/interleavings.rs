//! Runs calls and the person against one `Control`, each on a thread of its own.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::{Duration, Instant};

use desktop::{Backend, Code, Held, Input, InputEvent, Motion, PersonEvent, Point, Result};
use parking_lot::Mutex;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::scene::{Scene, eventually};
use super::{CTRL, LEFT, SHIFT};
use crate::control::{Access, Settings, State};

/// Each step of one call's input.
type Call = Vec<Vec<InputEvent>>;

fn any_call() -> impl Strategy<Value = Call> {
    let held = || select(&[CTRL, SHIFT, LEFT][..]);
    let event = prop_oneof![held().prop_map(InputEvent::Down), held().prop_map(InputEvent::Up)];
    vec(vec(event, 1..4), 1..6)
}

/// Something that takes the desktop, and then what ends it.
fn any_interruption() -> impl Strategy<Value = Vec<PersonEvent>> {
    use PersonEvent::{Lost, Moved, Pressed, Released, Restored, Scrolled, TakeoverChord};
    let tap = |held| vec![Pressed(Some(held)), Released(Some(held))];
    let shake = Moved { device: 1, motion: Motion::Units(600.0) };
    let others = [vec![shake], vec![Scrolled], vec![TakeoverChord], vec![Lost, Restored]];
    select([CTRL, SHIFT, LEFT].map(tap).into_iter().chain(others).collect::<Vec<_>>())
}

/// What the desktop has seen.
#[derive(Default)]
struct Record {
    down: Vec<Held>,
    /// A panic on the monitor's thread would fail no test.
    faults: Vec<String>,
}

struct CheckedInput(Arc<Mutex<Record>>);

impl Input for CheckedInput {
    fn pointer(&self) -> Result<Point> {
        Ok(Point::default())
    }

    fn send(&self, events: &[InputEvent]) -> Result<()> {
        // Gives the other threads a chance between the permit's check and the input.
        thread::sleep(Duration::from_micros(50));
        let Record { down, faults } = &mut *self.0.lock();
        for &event in events {
            match event {
                InputEvent::Down(held) if !down.contains(&held) => down.push(held),
                InputEvent::Up(held) if down.contains(&held) => down.retain(|it| *it != held),
                _ => faults.push(format!("{event:?} twice")),
            }
        }
        Ok(())
    }

    fn type_text(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn exclusive(&self, _: Instant) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }
}

struct Run {
    scene: Scene,
    started_interruptions: AtomicU64,
    seen_interruptions: AtomicU64,
    call_is_running: AtomicBool,
}

impl Run {
    fn call(&self, steps: &Call) {
        let permit = match self.scene.admit(Access::Input) {
            Ok(permit) => permit,
            Err(error) => {
                let refusals = [Code::UserControl, Code::ControlUnavailable];
                return assert!(refusals.contains(&error.code), "{error}");
            }
        };
        let before_admission = self.started_interruptions.load(SeqCst);
        assert!(!self.call_is_running.swap(true, SeqCst), "two calls have the lease");
        if let Ok(input) = permit.input() {
            for events in steps {
                let interrupted = self.seen_interruptions.load(SeqCst) > before_admission;
                let sent = input.send(events);
                assert!(!(interrupted && sent.is_ok()), "input after a takeover");
            }
        }
        self.call_is_running.store(false, SeqCst);
    }

    fn interrupt(&self, events: &[PersonEvent]) {
        self.started_interruptions.fetch_add(1, SeqCst);
        self.scene.person(events[0]);
        self.seen_interruptions.fetch_add(1, SeqCst);
        events[1..].iter().for_each(|&event| self.scene.person(event));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, max_shrink_iters: 0, ..crate::fake::seeded() })]

    #[test]
    fn no_input_goes_without_the_lease_and_every_press_has_exactly_one_release(
        clients in vec(vec(any_call(), 1..6), 2..4),
        interruptions in vec((0..1500_u64, any_interruption()), 0..6),
    ) {
        let record = Arc::<Mutex<Record>>::default();
        let input = Box::new(CheckedInput(Arc::clone(&record)));
        let settings = Settings { idle_timeout: Duration::from_micros(100), ..Settings::default() };
        let run = &Run {
            scene: Scene::with(settings, |backend| Backend { input, ..backend }),
            started_interruptions: AtomicU64::new(0),
            seen_interruptions: AtomicU64::new(0),
            call_is_running: AtomicBool::new(false),
        };
        let start = &Barrier::new(clients.len() + 1);
        thread::scope(|threads| {
            for calls in &clients {
                threads.spawn(move || {
                    start.wait();
                    calls.iter().for_each(|call| run.call(call));
                });
            }
            start.wait();
            for (delay, events) in &interruptions {
                thread::sleep(Duration::from_micros(*delay));
                run.interrupt(events);
            }
        });

        eventually(|| record.lock().down.is_empty());
        eventually(|| matches!(run.scene.control.status().state, State::Ready | State::Agent));
        prop_assert_eq!(&record.lock().faults, &[""; 0]);
    }
}
