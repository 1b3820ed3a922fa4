//! Reading a field's text, to learn what an action did to it.

use desktop::{Result, States};

use super::{Effect, Typing};
use crate::CallContext;
use crate::model::view::Element;
use crate::text::{quoted, with_line_feeds};

/// Waits for the text to show in the field, for as long as the field keeps changing.
pub(super) fn read_back(
    context: &CallContext,
    element: &Element,
    before: &str,
    typing: Typing,
) -> Result<Effect> {
    // Enter or Tab leaves a one-line field, and the rest of the text goes on from there.
    let stays = |c: &char| element.node.is(States::MULTILINE) || !c.is_control();
    let expected: String = typing.text.chars().take_while(stays).collect();
    let is_whole =
        expected.len() == typing.text.trim_end_matches(['\n', '\t']).len().max(expected.len());
    let has_arrived = |now: &str| match with_line_feeds(now) {
        now if typing.clear => now.trim_end_matches('\n') == expected.trim_end_matches('\n'),
        lines => lines.contains(&expected) && (now != before || expected.is_empty()),
    };
    let mut last = before.to_owned();
    loop {
        let news = context.poll(context.settings.short_timeout(), || {
            let now = context.reader.contents(element);
            Ok(match now {
                Some(now) if now == last && !has_arrived(&now) => None,
                now => Some(now),
            })
        })?;
        match news {
            Some(Some(now)) if has_arrived(&now) => return Ok(Effect::confirmed_if(is_whole)),
            Some(Some(now)) if now.len() > last.len() => last = now,
            Some(Some(now)) if now.len() < last.len() && typing.clear && last == before => {
                last = now
            }
            Some(None) => return Ok(Effect::Sent(None)),
            now => {
                let now = now.flatten().unwrap_or(last);
                return Ok(Effect::doubt(format!("The field reads {}.", quoted(&now))));
            }
        }
    }
}
