//! Choosing an option with the arrow keys, in a list whose place nothing tells.

use desktop::{Key, Result, States};

use crate::input::{Keyboard, bring_forward};
use crate::model::view::Element;
use crate::widget::Control;
use crate::widget::popup::Popup;

/// Moves the highlight to `option`, and presses Enter only once it is seen there.
pub(super) fn choose(popup: &Popup, option: &Control) -> Result<()> {
    let context = option.context();
    let is_highlighted = |it: &Element| it.node.is(States::FOCUSED);
    let options = Vec::from_iter(popup.options().map(|found| &found.element));
    let place = options.iter().position(|it| it.node.key == option.element().node.key);
    let highlight = options.iter().position(|it| is_highlighted(it));
    let key = if place < highlight { Key::Up } else { Key::Down };

    let keyboard = Keyboard::new(bring_forward(context, &popup.opener.found.window)?)?;
    let has_arrived = || option.found.again(context).map(|now| is_highlighted(&now));
    let distance =
        place.unwrap_or(0).abs_diff(highlight.unwrap_or(0)) + usize::from(highlight.is_none());
    for _ in 0..distance {
        // The keys skip what is disabled, and so get there sooner.
        if has_arrived()? {
            break;
        }
        keyboard.tap(&[key])?;
    }
    match option.reacts(has_arrived)? {
        true => keyboard.tap(&[Key::Enter]),
        false => {
            Err(option
                .cannot("is out of the pointer's reach, and the arrow keys did not get to it"))
        }
    }
}
