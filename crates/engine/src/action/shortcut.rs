//! Pressing keys.

use desktop::{Held, InputEvent, Key, Result};

use super::tracker::{Input, Tracker};
use crate::context::InputTarget;
use crate::input::keys_target;
use crate::locate::Found;
use crate::model::chord::{Stroke, tap};
use crate::model::report::{Deed, Report};
use crate::{CallContext, Chord};

/// Presses `shortcut` in the window called `name`, or in the focused one.
pub fn press(context: &CallContext, shortcut: &str, name: Option<&str>) -> Result<Report> {
    let chord: Chord = shortcut.parse()?;
    let target = keys_target(context, name)?;
    let mut tracker = Tracker::of_window(&target, kind_of(&chord))?;
    let focused = tracker.view().and_then(|view| Some(Found::in_view(view, view.focused()?)));
    tracker.set_subject(focused);
    let devices = target.devices()?;
    // One stroke can move the focus to another app, where the next must not go if that is denied.
    let check_focus = || match context.settings.apps.restricts() {
        true => {
            target.await_input_taken().and_then(|()| InputTarget::foreground(context).map(drop))
        }
        false => Ok(()),
    };
    for stroke in &chord.0 {
        check_focus()?;
        match stroke {
            Stroke::Character(character) => devices.type_text(&character.to_string())?,
            Stroke::Keys { keys, times: 1 } => devices.send(&tap(keys))?,
            Stroke::Keys { keys, times } => {
                let (key, modifiers) = keys.split_last().expect("a stroke has a key");
                let held = || modifiers.iter().copied().map(Held::Key);
                devices.send(&held().map(InputEvent::Down).collect::<Vec<_>>())?;
                for done in 0..*times {
                    let tapped = check_focus().and_then(|()| devices.send(&tap(&[*key])));
                    tapped.map_err(|error| error.after(done, *times, "presses"))?;
                }
                devices.send(&held().rev().map(InputEvent::Up).collect::<Vec<_>>())?;
            }
        }
    }
    drop(devices);
    Ok(Deed::Shortcut { shortcut: shortcut.into() }.with(tracker.settle()?))
}

fn kind_of(chord: &Chord) -> Input {
    let Some(Stroke::Keys { keys, .. }) = chord.0.last() else { return Input::Keys };
    match keys[..] {
        [Key::Enter | Key::Escape] | [Key::Alt, Key::Character(_)] => Input::Answer,
        [Key::Meta | Key::RightMeta, ..]
        | [Key::Alt, .., Key::Tab]
        | [Key::Control, .., Key::Escape]
        | [Key::Control, Key::Alt, ..] => Input::System,
        [Key::PageDown | Key::PageUp] => Input::Movement,
        _ => Input::Keys,
    }
}
