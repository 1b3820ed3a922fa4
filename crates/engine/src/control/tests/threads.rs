//! `Control` with its real threads, in the cases that a real desktop cannot be made to show.

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use desktop::InputEvent::Down;
use desktop::{Backend, Cancel, Code, Overlay, PersonEvent, Presence, Rect, Result, Sprite};

use super::scene::{Scene, TIMEOUT, eventually};
use super::{CTRL, LEFT, SHIFT};
use crate::control::{Access, Permit, Settings, State};

struct NoHooks;

impl Presence for NoHooks {
    fn watch(&self, _: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        Err(Code::Io.because("no hooks"))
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

#[test]
fn a_takeover_releases_keys_without_waiting_for_the_call_that_holds_them() {
    let scene = Scene::new(Settings::default());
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
fn a_missed_release_frees_the_desktop_but_the_stopped_call_stays_stopped() {
    let settings = Settings { idle_timeout: Duration::from_millis(1), ..Settings::default() };
    let scene = Scene::new(settings);
    let permit = scene.admit(Access::Input).unwrap();
    scene.person(PersonEvent::Pressed(Some(SHIFT)));
    eventually(|| scene.control.status().state == State::Ready);
    assert_eq!(permit.pause(TIMEOUT).unwrap_err().code, Code::ControlPreempted);
}

#[test]
fn closing_releases_everything_and_stops_the_call() {
    let scene = Scene::new(Settings::default());
    let permit = scene.admit(Access::Input).unwrap();
    let input = permit.input().unwrap();
    input.send(&[Down(CTRL)]).unwrap();
    scene.control.close();
    assert_eq!(input.send(&[Down(SHIFT)]).unwrap_err().code, Code::Cancelled);
    assert_eq!(scene.world.lock().held, []);
}

#[test]
fn a_queued_call_fails_at_a_takeover_without_waiting_for_the_call_before_it() {
    let scene = Scene::new(Settings::default());
    let (_running, control) = (scene.admit(Access::Input).unwrap(), &scene.control);
    thread::scope(|threads| {
        let queued = threads.spawn(|| control.admit(Access::Input, &Cancel::default()).err());
        scene.await_calls(2);
        scene.person(PersonEvent::TakeoverChord);
        assert_eq!(queued.join().unwrap().unwrap().code, Code::UserControl);
    });
}

#[test]
fn without_a_watch_observing_works_and_no_call_gets_input() {
    let scene =
        Scene::with(Settings::default(), |fake| Backend { presence: Box::new(NoHooks), ..fake });
    assert_eq!(scene.admit(Access::Input).err().unwrap().code, Code::ControlUnavailable);
    for access in [Access::Observe, Access::Background] {
        assert_eq!(scene.admit(access).unwrap().input().err().unwrap().code, Code::PolicyDenied);
    }
}

#[test]
fn the_flash_can_be_turned_off_by_itself() {
    for (flash, expected) in [(true, &["flash", "glow"][..]), (false, &["glow"])] {
        let (painter, painted) = mpsc::channel();
        let overlay = Box::new(Painted(painter));
        let settings = Settings { flash, ..Settings::default() };
        let scene = Scene::with(settings, |fake| Backend { overlay, ..fake });
        scene.admit(Access::Observe).unwrap().flash(Rect::new(0, 0, 9, 9));
        let _lease = scene.admit(Access::Input).unwrap();
        let next = || painted.recv_timeout(TIMEOUT).unwrap();
        let mut seen: Vec<_> = expected.iter().map(|_| next()).collect();
        seen.sort_unstable();
        assert_eq!(seen, expected);
        scene.control.close();
        assert_eq!(next(), "nothing");
    }
}

#[test]
fn a_takeover_a_cancellation_and_closing_each_end_a_pause_and_a_sleep() {
    type Interrupt = fn(&Scene, &Cancel);
    let interrupts: [(Access, Interrupt, Code); 4] = [
        (Access::Input, |scene, _| scene.person(PersonEvent::Scrolled), Code::ControlPreempted),
        (Access::Background, |it, _| it.person(PersonEvent::TakeoverChord), Code::ControlPreempted),
        (Access::Observe, |_, cancel| cancel.cancel(), Code::Cancelled),
        (Access::Observe, |scene, _| scene.control.close(), Code::Cancelled),
    ];
    for wait in [Permit::pause, Permit::sleep] {
        for (access, interrupt, code) in interrupts {
            let (scene, cancel) = (Scene::new(Settings::default()), Cancel::default());
            let (permit, start) = (scene.control.admit(access, &cancel).unwrap(), Instant::now());
            thread::scope(|threads| {
                threads.spawn(|| interrupt(&scene, &cancel));
                assert_eq!(wait(&permit, TIMEOUT).unwrap_err().code, code);
            });
            assert!(start.elapsed() < TIMEOUT, "{access:?} slept on");
        }
    }
}

#[test]
fn a_change_during_a_pause_ends_the_next_sleep_and_not_the_pause() {
    let scene = Scene::new(Settings::default());
    let (permit, start) = (scene.admit(Access::Input).unwrap(), Instant::now());
    permit.waker()();
    permit.pause(Duration::from_millis(20)).unwrap();
    permit.sleep(TIMEOUT).unwrap();
    assert!((Duration::from_millis(20)..TIMEOUT).contains(&start.elapsed()));
}

#[test]
fn a_call_waits_out_the_idle_time_though_the_key_comes_up_after_it_arrives() {
    let idle_timeout = Duration::from_secs(2);
    let scene = Scene::new(Settings { idle_timeout, ..Settings::default() });
    scene.person(PersonEvent::Pressed(Some(SHIFT)));
    thread::scope(|threads| {
        let call = threads.spawn(|| scene.admit(Access::Input).map(|_| Instant::now()));
        scene.await_calls(1);
        let released = Instant::now();
        scene.person(PersonEvent::Released(Some(SHIFT)));
        let admitted = call.join().unwrap().unwrap();
        assert!(admitted >= released + idle_timeout);
    });
}

#[test]
fn a_waiting_call_ends_when_the_person_acts_again_or_it_is_cancelled() {
    let idle_timeout = Duration::from_secs(30);
    let scene = Scene::new(Settings { idle_timeout, ..Settings::default() });
    scene.person(PersonEvent::Scrolled);
    for code in [Code::Cancelled, Code::UserControl] {
        let (cancel, start) = (Cancel::default(), Instant::now());
        thread::scope(|threads| {
            let call = threads.spawn(|| scene.control.admit(Access::Input, &cancel).err());
            scene.await_calls(1);
            match code {
                Code::Cancelled => cancel.cancel(),
                _ => scene.person(PersonEvent::Scrolled),
            }
            assert_eq!(call.join().unwrap().unwrap().code, code);
        });
        assert!(start.elapsed() < idle_timeout);
    }
}
