//! Runs calls, the person, the keeper and the clock in every sort of order.

use std::time::{Duration, Instant};

use desktop::{Held, InputEvent, Motion, PersonEvent};
use proptest::prelude::*;
use proptest::sample::select;

use super::{CTRL, LEFT, Recorder, SHIFT};
use crate::control::lease::{Interruptions, Lease};
use crate::control::ledger::Ledger;
use crate::control::{Settings, State};

#[derive(Clone, Debug)]
enum Step {
    Begin,
    Send(Vec<InputEvent>),
    End,
    Keep,
    Person(PersonEvent),
    Wait(u64),
}

fn any_step() -> impl Strategy<Value = Step> {
    let held = || select(&[CTRL, SHIFT, LEFT][..]);
    let event = prop_oneof![held().prop_map(InputEvent::Down), held().prop_map(InputEvent::Up)];
    let moved = |(device, units)| PersonEvent::Moved { device, motion: Motion::Units(units) };
    let rare = [PersonEvent::TakeoverChord, PersonEvent::Lost, PersonEvent::Scrolled];
    let person = prop_oneof![
        4 => (0..2_u64, 0.0..400.0).prop_map(moved),
        2 => held().prop_map(|held| PersonEvent::Pressed(Some(held))),
        6 => held().prop_map(|held| PersonEvent::Released(Some(held))),
        2 => Just(PersonEvent::Restored),
        1 => select(rare.to_vec()),
    ];
    prop_oneof![
        3 => Just(Step::Begin),
        5 => prop::collection::vec(event, 1..4).prop_map(Step::Send),
        1 => Just(Step::End),
        2 => Just(Step::Keep),
        4 => person.prop_map(Step::Person),
        3 => select(&[100, 400, 600, 10_000, 16_000][..]).prop_map(Step::Wait),
    ]
}

/// The lease and the ledger joined as `Control` joins them, beside what the desktop would see.
struct World {
    lease: Lease,
    ledger: Ledger,
    input: Recorder,
    now: Instant,
    call: Option<Interruptions>,
    /// Whether the running call should have been stopped, going by the person's events alone.
    interrupted: bool,
    down: Vec<Held>,
}

impl World {
    fn take(&mut self, step: &Step) {
        match step {
            Step::Begin if self.call.is_none() => {
                self.call = self.lease.begin(self.now).ok().map(|()| self.lease.interruptions());
                self.interrupted = false;
            }
            Step::Send(events) if self.call == Some(self.lease.interruptions()) => {
                assert!(self.lease.state().is_leased() && !self.interrupted, "input without lease");
                self.ledger.send(&self.input, events).unwrap();
            }
            Step::End if self.call.is_some() => {
                self.release();
                self.lease.end(self.now);
                self.call = None;
            }
            Step::Keep if !self.lease.state().is_leased() => self.release(),
            Step::Person(event) => {
                use PersonEvent::{Lost, Pressed, Scrolled, TakeoverChord};
                self.interrupted |= matches!(event, Lost | Pressed(_) | Scrolled | TakeoverChord);
                self.lease.observe(*event, self.now);
            }
            Step::Wait(milliseconds) => {
                self.now += Duration::from_millis(*milliseconds);
                self.lease.advance(self.now);
            }
            _ => {}
        }
        self.deliver();
    }

    fn release(&mut self) {
        self.ledger.release(&self.input, self.lease.held());
        self.deliver();
        assert!(self.down.iter().all(|held| self.lease.held().contains(held)), "left down");
    }

    fn deliver(&mut self) {
        for event in self.input.take() {
            match event {
                InputEvent::Down(held) => {
                    assert!(!self.down.contains(&held), "pressed twice");
                    self.down.push(held);
                }
                InputEvent::Up(held) => {
                    assert!(self.down.contains(&held), "released twice");
                    assert!(!self.lease.held().contains(&held), "released under the person");
                    self.down.retain(|down| *down != held);
                }
                InputEvent::MoveTo(_) | InputEvent::Wheel(..) => {}
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..crate::fake::seeded() })]

    #[test]
    fn no_input_goes_without_the_lease_and_every_press_has_exactly_one_release(
        steps in prop::collection::vec(any_step(), 0..80),
    ) {
        let mut world = World {
            lease: Lease::new(Settings::default()),
            ledger: Ledger::default(),
            input: Recorder::default(),
            now: Instant::now(),
            call: None,
            interrupted: false,
            down: Vec::new(),
        };
        for step in &steps {
            let before = world.lease.status(world.now);
            world.take(step);
            let after = world.lease.status(world.now);
            prop_assert!(after.state == before.state || after.generation > before.generation);
        }

        // Whatever came before, the desktop comes free once everyone leaves it alone.
        let releases = [CTRL, SHIFT, LEFT].map(|held| PersonEvent::Released(Some(held)));
        let leaving = releases.into_iter().chain([PersonEvent::Restored]).map(Step::Person);
        for step in leaving.chain([Step::End, Step::Wait(15_000), Step::Keep]) {
            world.take(&step);
        }
        prop_assert_eq!(world.lease.state(), State::Ready);
        prop_assert_eq!(world.down, []);
    }
}
