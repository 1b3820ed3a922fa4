use std::time::{Duration, Instant};

use desktop::{Code, Motion, PersonEvent};
use serde_json::json;

use super::CTRL;
use crate::control::client::Recipient;
use crate::control::lease::Lease;
use crate::control::{Access, Policy, Settings, State};

/// A lease with the default settings, and its clock.
struct Scene {
    lease: Lease,
    now: Instant,
}

impl Scene {
    fn ready() -> Self {
        Self { lease: Lease::new(Settings::default()), now: Instant::now() }
    }

    fn mid_call() -> Self {
        let mut scene = Self::ready();
        scene.lease.begin(scene.now).unwrap();
        scene
    }

    fn after(&mut self, milliseconds: u64) -> State {
        self.now += Duration::from_millis(milliseconds);
        self.lease.advance(self.now);
        self.lease.state()
    }

    fn see(&mut self, event: PersonEvent) -> State {
        self.lease.observe(event, self.now);
        self.lease.state()
    }

    fn mouse(&mut self, device: u64, units: f64) -> State {
        self.see(PersonEvent::Moved { device, motion: Motion::Units(units) })
    }

    fn refusal(&mut self) -> Option<Code> {
        self.lease.begin(self.now).err().map(|error| error.code)
    }

    fn tap(&mut self) {
        self.see(PersonEvent::Pressed(Some(CTRL)));
        self.see(PersonEvent::Released(Some(CTRL)));
    }

    /// Does what the monitor does, on a desktop where all input goes to the client.
    fn in_client_after(&mut self, milliseconds: u64) -> State {
        self.after(milliseconds);
        if let Some((input, Duration::ZERO)) = self.lease.input_to_check(self.now) {
            self.lease.note_recipient(input, true, self.now);
        }
        self.lease.state()
    }

    fn recipient(&self) -> Option<Recipient> {
        self.lease.passing_input(self.now).map(|input| input.recipient)
    }

    fn events(&mut self) -> Vec<serde_json::Value> {
        self.lease.take_notices().iter().map(|notice| notice.to_json()["event"].take()).collect()
    }
}

#[test]
fn each_policy_gates_what_the_one_before_does_and_more() {
    use Access::{Background, Change, Disturb, Input, Observe, Status};
    let gated = |policy: Policy| {
        let all = [Status, Observe, Change, Disturb, Background, Input];
        all.into_iter().filter(|access| policy.gates(*access)).collect::<Vec<_>>()
    };
    assert_eq!(gated(Policy::Relaxed), [Input]);
    assert_eq!(gated(Policy::Balanced), [Disturb, Background, Input]);
    assert_eq!(gated(Policy::Strict), [Observe, Change, Disturb, Background, Input]);
}

#[test]
fn the_person_keeps_the_desktop_for_the_idle_time_and_clients_hear_of_both_changes() {
    let mut scene = Scene::ready();
    assert_eq!(scene.mouse(1, 20.0), State::Person);
    scene.after(5_850);
    let refusal = scene.lease.begin(scene.now).unwrap_err().to_json();
    assert_eq!(refusal["code"], "USER_CONTROL");
    assert_eq!(
        refusal["status"],
        json!({"state": "user", "generation": 1, "wait_seconds": 4.2, "enabled": true,
            "policy": "relaxed", "idle_timeout_seconds": 10.0})
    );
    assert_eq!([scene.after(4_149), scene.after(1)], [State::Person, State::Ready]);
    assert_eq!(scene.events(), ["USER_CONTROL", "AI_CONTROL_AVAILABLE"]);
    assert_eq!(scene.lease.next_change(scene.now), None);
}

#[test]
fn the_lease_lasts_as_long_as_the_call_and_fifteen_seconds_more() {
    let mut scene = Scene::mid_call();
    assert_eq!(scene.after(600_000), State::Agent);
    scene.lease.end(scene.now);
    assert_eq!([scene.after(14_999), scene.after(1)], [State::Agent, State::Ready]);
    assert!(scene.events().is_empty());
}

#[test]
fn a_lease_that_runs_out_after_recent_movement_goes_to_the_person() {
    let mut scene = Scene::mid_call();
    scene.lease.end(scene.now);
    scene.after(12_000);
    scene.mouse(1, 50.0);
    assert_eq!([scene.after(3_000), scene.after(7_000)], [State::Person, State::Ready]);
}

#[test]
fn a_key_a_click_the_wheel_and_the_chord_each_take_over_at_once() {
    use PersonEvent::{Pressed, Scrolled, TakeoverChord};
    for event in [Pressed(Some(CTRL)), Pressed(None), Scrolled, TakeoverChord] {
        assert_eq!(Scene::mid_call().see(event), State::Person, "{event:?}");
    }
}

#[test]
fn shaking_takes_over_by_the_length_of_its_path() {
    let mut scene = Scene::mid_call();
    for _ in 0..9 {
        assert_eq!(scene.mouse(1, 50.0), State::TakeoverPending);
        scene.after(499);
    }
    assert_eq!(scene.mouse(1, 50.0), State::Person);

    let tablet = PersonEvent::Moved { device: 2, motion: Motion::Pixels(60.0) };
    let mut scene = Scene::mid_call();
    assert_eq!([scene.see(tablet), scene.see(tablet)], [State::TakeoverPending, State::Person]);
}

#[test]
fn the_path_starts_again_after_a_pause_or_on_another_device() {
    let mut scene = Scene::mid_call();
    scene.mouse(1, 400.0);
    assert_eq!(scene.after(500), State::Agent);
    assert_eq!([scene.mouse(1, 400.0), scene.mouse(2, 400.0)], [State::TakeoverPending; 2]);
}

#[test]
fn jitter_refuses_no_call_but_a_deliberate_movement_does() {
    let mut scene = Scene::ready();
    assert_eq!([scene.mouse(1, 2.0), scene.mouse(1, f64::NAN)], [State::Ready; 2]);
    assert_eq!(scene.refusal(), None);
    scene.mouse(1, 100.0);
    assert_eq!(scene.refusal(), None);
    scene.mouse(1, 200.0);
    assert_eq!(scene.refusal(), Some(Code::TakeoverPending));
    scene.after(300);
    assert_eq!(scene.refusal(), None);
}

#[test]
fn a_held_key_keeps_the_desktop_until_it_is_released_or_found_not_to_be_down() {
    let mut scene = Scene::ready();
    scene.see(PersonEvent::Pressed(Some(CTRL)));
    assert_eq!(scene.after(60_000), State::Person);
    scene.see(PersonEvent::Released(Some(CTRL)));
    assert_eq!([scene.after(9_999), scene.after(1)], [State::Person, State::Ready]);

    scene.see(PersonEvent::Pressed(Some(CTRL)));
    scene.after(10_000);
    scene.lease.forget_held(scene.now);
    assert_eq!(scene.after(0), State::Ready);
}

#[test]
fn releasing_the_key_that_started_the_server_is_no_takeover() {
    assert_eq!(Scene::mid_call().see(PersonEvent::Released(None)), State::Agent);
}

#[test]
fn only_the_chord_stops_background_work_and_only_for_the_idle_time() {
    let mut scene = Scene::ready();
    scene.see(PersonEvent::Scrolled);
    assert!(scene.lease.check_not_stopped(scene.now).is_ok());
    scene.see(PersonEvent::TakeoverChord);
    scene.after(9_999);
    scene.see(PersonEvent::Scrolled);
    assert_eq!(scene.lease.check_not_stopped(scene.now).unwrap_err().code, Code::UserControl);
    scene.after(1);
    assert!(scene.lease.check_not_stopped(scene.now).is_ok());
}

#[test]
fn a_locked_desktop_is_unavailable_and_comes_back_as_the_persons() {
    let mut scene = Scene::mid_call();
    assert_eq!(scene.see(PersonEvent::Lost), State::Unavailable);
    assert_eq!(scene.refusal(), Some(Code::ControlUnavailable));
    assert_eq!(scene.see(PersonEvent::Restored), State::Person);
    assert_eq!(scene.after(10_000), State::Ready);
    assert_eq!(scene.events(), ["AI_CONTROL_AVAILABLE"]);
}

#[test]
fn input_to_the_client_between_calls_keeps_the_desktop_for_a_second() {
    let mut scene = Scene::mid_call();
    scene.lease.end(scene.now);
    scene.see(PersonEvent::Pressed(Some(CTRL)));
    assert_eq!(scene.in_client_after(3_000), State::Person, "the key is still down");
    scene.see(PersonEvent::Released(Some(CTRL)));
    assert_eq!([999, 1].map(|time| scene.in_client_after(time)), [State::Person, State::Ready]);
    assert_eq!(scene.events(), ["USER_CONTROL", "AI_CONTROL_AVAILABLE"]);
}

#[test]
fn each_input_is_checked_once_and_a_late_answer_frees_nothing() {
    let mut scene = Scene::ready();
    scene.tap();
    scene.after(1_000);
    let (first, _) = scene.lease.input_to_check(scene.now).unwrap();
    scene.lease.note_recipient(first, false, scene.now);
    assert_eq!(scene.lease.input_to_check(scene.now), None);
    scene.tap();
    scene.after(1_000);
    scene.lease.note_recipient(first, true, scene.now);
    assert_eq!([scene.after(0), scene.in_client_after(0)], [State::Person, State::Ready]);
}

#[test]
fn a_press_or_a_scroll_decides_the_recipient_and_later_movement_does_not() {
    let mut scene = Scene::ready();
    scene.tap();
    scene.mouse(1, 300.0);
    assert_eq!(scene.recipient(), Some(Recipient::Foreground));
    scene.see(PersonEvent::Scrolled);
    assert_eq!(scene.recipient(), Some(Recipient::UnderPointer));
    scene.tap();
    scene.after(10_000);
    scene.mouse(1, 300.0);
    assert_eq!(scene.recipient(), Some(Recipient::UnderPointer));
}

#[test]
fn the_chord_and_a_takeover_of_a_running_call_hold_for_the_idle_time_even_in_the_client() {
    let stops =
        [(Scene::ready(), PersonEvent::TakeoverChord), (Scene::mid_call(), PersonEvent::Scrolled)];
    for (mut scene, stop) in stops {
        scene.see(stop);
        scene.after(5_000);
        scene.tap();
        assert_eq!(scene.in_client_after(4_999), State::Person);
        assert_eq!(scene.recipient(), None, "a call would wait");
        assert_eq!(scene.in_client_after(1), State::Ready);
    }
}
