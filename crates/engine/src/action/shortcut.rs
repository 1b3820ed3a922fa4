//! Pressing keys.

use desktop::{Held, InputEvent, Result};

use super::reach::check_input_goes_to;
use super::{Outcome, Watch};
use crate::chord::{Stroke, tap};
use crate::{Chord, Operator, window};

/// Presses `chord` in the window called `name`, or in the focused one.
pub fn press(operator: &Operator, chord: &Chord, name: Option<&str>) -> Result<Outcome> {
    let windows = operator.windows()?;
    let holder = match name {
        Some(_) => {
            let window = window::one(operator, &windows, name)?;
            operator.aim_input_at(window)?;
            Some(window::bring_forward(operator, window)?)
        }
        None => windows.into_iter().find(|window| window.focused),
    };
    check_input_goes_to(operator, holder.as_ref())?;
    let watch = Watch::window(operator, holder.as_ref())?;
    let hands = operator.permit.hands()?;
    // One stroke can move the focus to another app, where the next must not go if that is denied.
    let check_focus = || {
        if !operator.settings.apps.restricts() {
            return Ok(());
        }
        if let Some(holder) = &holder {
            operator.backend.windows.await_input_taken(holder.id, operator.deadline())?;
        }
        check_input_goes_to(operator, operator.windows()?.iter().find(|window| window.focused))
    };
    for stroke in &chord.0 {
        check_focus()?;
        match stroke {
            Stroke::Character(character) => hands.type_text(&character.to_string())?,
            Stroke::Keys { keys, times: 1 } => hands.send(&tap(keys))?,
            Stroke::Keys { keys, times } => {
                let (key, modifiers) = keys.split_last().expect("a stroke has a key");
                let held = || modifiers.iter().copied().map(Held::Key);
                hands.send(&held().map(InputEvent::Down).collect::<Vec<_>>())?;
                for done in 0..*times {
                    let tapped = check_focus().and_then(|()| hands.send(&tap(&[*key])));
                    tapped.map_err(|error| error.after(done, *times, "presses"))?;
                }
                hands.send(&held().rev().map(InputEvent::Up).collect::<Vec<_>>())?;
            }
        }
    }
    drop(hands);
    watch.settle(operator)
}
