use desktop::Code;
use desktop::InputEvent::{Down, Up};

use super::{CTRL, LEFT, Recorder, SHIFT};
use crate::control::ledger::Ledger;

#[test]
fn a_shared_key_is_released_only_after_the_person_lets_go() {
    let (mut ledger, input) = (Ledger::default(), Recorder::default());
    ledger.send(&input, &[Down(SHIFT), Down(CTRL), Down(LEFT)]).unwrap();
    input.take();
    ledger.release(&input, &[CTRL]);
    assert_eq!(input.take(), [Up(LEFT), Up(SHIFT)]);
    ledger.release(&input, &[]);
    assert_eq!(input.take(), [Up(CTRL)]);
}

#[test]
fn what_a_failed_send_may_have_pressed_is_released_once_that_works() {
    let (mut ledger, input) = (Ledger::default(), Recorder::default());
    *input.failure.lock() = Some(Code::Io);
    ledger.send(&input, &[Down(CTRL), Up(CTRL)]).unwrap_err();
    ledger.release(&input, &[]);
    *input.failure.lock() = None;
    ledger.release(&input, &[]);
    assert_eq!(input.take(), [Up(CTRL)]);
}

#[test]
fn a_chord_that_the_system_cannot_express_leaves_nothing_to_release() {
    let (mut ledger, input) = (Ledger::default(), Recorder::default());
    *input.failure.lock() = Some(Code::Unsupported);
    ledger.send(&input, &[Down(CTRL), Down(SHIFT)]).unwrap_err();
    assert!(ledger.is_empty());
}
