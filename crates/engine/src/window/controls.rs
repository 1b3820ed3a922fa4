//! Native child windows and window messages, for apps whose tree falls short.

use std::collections::HashMap;

use desktop::{Code, Message, Result, Window, WindowId};
use serde_json::json;

use super::list::{edges, json_lines};
use super::search::{handle, one};
use crate::Operator;
use crate::action::{Effect, Outcome, Watch};
use crate::observe::{Page, paged};
use crate::text::{quoted, shortened, with_line_feeds};

/// The native windows inside a window, of one `class` if that is given, as a JSON array.
pub fn children(operator: &Operator, name: Option<&str>, class: Option<&str>) -> Result<String> {
    let (id, _) = resolve(operator, name)?;
    let (mut depths, mut counts) = (HashMap::from([(id, 0)]), HashMap::new());
    let children = operator.backend.windows.children(id, operator.deadline())?;
    json_lines(children.into_iter().filter_map(|child| {
        let depth = depths.get(&child.parent).map_or(1, |depth| depth + 1);
        depths.insert(child.id, depth);
        let index: usize = *counts.entry(child.parent).and_modify(|count| *count += 1).or_default();
        class.is_none_or(|class| class.eq_ignore_ascii_case(&child.class)).then(|| {
            json!({
                "handle": child.id.0,
                "depth": depth,
                "parent": child.parent.0,
                "index": index,
                "class": child.class,
                "text": shortened(&child.text),
                "rect": edges(child.bounds),
                "visible": child.visible,
                "enabled": child.enabled,
            })
        })
    }))
}

/// The text of a top-level or child window.
pub fn text(operator: &Operator, name: Option<&str>, page: Page) -> Result<String> {
    let (id, _) = resolve(operator, name)?;
    paged(&operator.backend.windows.text(id, operator.deadline())?, page)
}

/// Replaces the text of a top-level or child window, and reads it back.
pub fn set_text(
    operator: &Operator,
    name: Option<&str>,
    text: &str,
) -> Result<(WindowId, Outcome)> {
    let (id, top_level) = resolve(operator, name)?;
    operator.aim_input_at(&top_level)?;
    let (watch, windows) = (Watch::window(operator, Some(&top_level))?, &operator.backend.windows);
    windows.set_text(id, text, operator.deadline())?;
    let read_back = windows.text(id, operator.deadline());
    operator.trace.text_goes_to(read_back.is_ok());
    let effect = match read_back {
        Ok(now) if with_line_feeds(&now) == with_line_feeds(text) => Effect::Confirmed,
        Ok(now) => Effect::doubt(format!("It reads {}.", quoted(&now))),
        Err(_) => Effect::Sent(None),
    };
    Ok((id, watch.report(operator, effect)?))
}

/// Delivers a message to a top-level or child window, and returns the answer to one that was sent.
pub fn message(
    operator: &Operator,
    name: Option<&str>,
    message: Message,
) -> Result<(Option<i64>, Outcome)> {
    let (id, top_level) = resolve(operator, name)?;
    operator.aim_input_at(&top_level)?;
    let watch = Watch::window(operator, Some(&top_level))?;
    match operator.backend.windows.message(id, message, operator.deadline()) {
        Ok(answer) => Ok((answer, watch.settle(operator)?)),
        Err(error) if error.code == Code::Unresponsive => {
            Ok((None, watch.report(operator, Effect::unknown())?))
        }
        Err(error) => Err(error),
    }
}

/// The window that `name` means, which a handle lets be a child, and the top-level one around it.
fn resolve(operator: &Operator, name: Option<&str>) -> Result<(WindowId, Window)> {
    let windows = operator.windows()?;
    if let Some(id) = name.and_then(handle).map(WindowId)
        && let Some(top_level) = operator.backend.windows.top_level(id)?
        && let Some(window) =
            operator.backend.windows.list_all()?.into_iter().find(|each| each.id == top_level)
    {
        operator.aim_at(&window.app)?;
        return Ok((id, window));
    }
    one(operator, &windows, name).map(|window| (window.id, window.clone()))
}
