//! Pressing keys.

use desktop::{Held, InputEvent, Result};

use super::reach::check_input_goes_to;
use super::{Outcome, Watch};
use crate::model::chord::{Stroke, tap};
use crate::{CallContext, Chord};

/// Presses `chord` in the window called `name`, or in the focused one.
pub fn press(context: &CallContext, chord: &Chord, name: Option<&str>) -> Result<Outcome> {
    let windows = context.windows()?;
    let holder = match name {
        Some(_) => {
            let window = crate::locate::window::one(context, &windows, name)?;
            context.authorize_input(window)?;
            Some(crate::input::bring_forward(context, window)?)
        }
        None => windows.into_iter().find(|window| window.focused),
    };
    check_input_goes_to(context, holder.as_ref())?;
    let watch = Watch::window(context, holder.as_ref())?;
    let input = context.permit.input()?;
    // One stroke can move the focus to another app, where the next must not go if that is denied.
    let check_focus = || {
        if !context.settings.apps.restricts() {
            return Ok(());
        }
        if let Some(holder) = &holder {
            context.backend.windows.await_input_taken(holder.id, context.deadline())?;
        }
        check_input_goes_to(context, context.windows()?.iter().find(|window| window.focused))
    };
    for stroke in &chord.0 {
        check_focus()?;
        match stroke {
            Stroke::Character(character) => input.type_text(&character.to_string())?,
            Stroke::Keys { keys, times: 1 } => input.send(&tap(keys))?,
            Stroke::Keys { keys, times } => {
                let (key, modifiers) = keys.split_last().expect("a stroke has a key");
                let held = || modifiers.iter().copied().map(Held::Key);
                input.send(&held().map(InputEvent::Down).collect::<Vec<_>>())?;
                for done in 0..*times {
                    let tapped = check_focus().and_then(|()| input.send(&tap(&[*key])));
                    tapped.map_err(|error| error.after(done, *times, "presses"))?;
                }
                input.send(&held().rev().map(InputEvent::Up).collect::<Vec<_>>())?;
            }
        }
    }
    drop(input);
    watch.settle(context)
}
