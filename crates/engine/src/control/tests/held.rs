use desktop::Code;
use desktop::InputEvent::{Down, Up};

use super::{CTRL, LEFT, Recorder, SHIFT};
use crate::control::held::HeldInput;

#[test]
fn a_shared_key_is_released_only_after_the_person_lets_go() {
    let (mut held, input) = (HeldInput::default(), Recorder::default());
    held.send(&input, &[Down(SHIFT), Down(CTRL), Down(LEFT)]).unwrap();
    input.take();
    held.release(&input, &[CTRL]);
    assert_eq!(input.take(), [Up(LEFT), Up(SHIFT)]);
    held.release(&input, &[]);
    assert_eq!(input.take(), [Up(CTRL)]);
}

#[test]
fn what_a_failed_send_may_have_pressed_is_released_once_that_works() {
    let (mut held, input) = (HeldInput::default(), Recorder::default());
    *input.failure.lock() = Some(Code::Io);
    held.send(&input, &[Down(CTRL), Up(CTRL)]).unwrap_err();
    held.release(&input, &[]);
    *input.failure.lock() = None;
    held.release(&input, &[]);
    assert_eq!(input.take(), [Up(CTRL)]);
}

#[test]
fn a_chord_that_the_system_cannot_express_leaves_nothing_to_release() {
    let (mut held, input) = (HeldInput::default(), Recorder::default());
    *input.failure.lock() = Some(Code::Unsupported);
    held.send(&input, &[Down(CTRL), Down(SHIFT)]).unwrap_err();
    assert!(held.is_empty());
}
