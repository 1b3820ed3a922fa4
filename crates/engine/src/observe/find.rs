//! Lists the elements that match a target, on screen or not.

use desktop::{Code, Error, Result};

use crate::locate::{self, Search, pixels};
use crate::model::observation::{Match, Matches};
use crate::model::view::Element;
use crate::model::window;
use crate::text::REPLY_BYTES;
use crate::{CallContext, Target};

/// Up to `limit` matches in the window called `name`, or in every window that shows.
pub fn find(
    context: &CallContext,
    target: &Target,
    name: Option<&str>,
    limit: usize,
) -> Result<Matches> {
    if let Some((words, _)) = target.ocr_words() {
        return in_pixels(context, target, words, name, limit);
    }
    let windows = context.windows()?;
    let mut places = match name {
        Some(name) => window::family(&windows, &locate::window::matching(context, &windows, name)?),
        None => (windows.iter())
            .filter(|each| window::is_solid(each) && context.permits(each))
            .collect(),
    };
    places.sort_by_key(|window| !window.focused);
    let mut search = Search::new(context, target);
    let on_screen = search.on_screen(&places);
    let mut matches = search.anywhere(&places)?;
    // A position counts what shows first, as it does for an action, and a label may name only that.
    if matches.is_empty() || target.has_ordinal() && !on_screen.is_empty() {
        matches = on_screen;
    }
    let near_misses = match matches.is_empty() {
        true => near_misses(search.miss())?,
        false => Vec::new(),
    };

    let (mut listed, mut bytes) = (Vec::new(), 0);
    for found in matches.iter_mut().take(limit) {
        match search.complete(found) {
            Err(error) if error.code == Code::Stale => continue,
            other => other?,
        }
        let element = context.show(&found.element);
        bytes += element.to_string().len();
        listed.push(Match { element, window: context.title(&found.window) });
        if bytes > REPLY_BYTES {
            break;
        }
    }
    Ok(Matches {
        target: target.to_string(),
        total: matches.len(),
        matches: listed,
        complete: search.gap().is_none() && search.undrawn().is_empty(),
        near_misses,
    })
}

/// That nothing matches is an answer, but only after a complete look.
fn near_misses(miss: Error) -> Result<Vec<String>> {
    if miss.code != Code::NotFound {
        return Err(miss);
    }
    let names = miss.details.get("near_misses").and_then(|names| names.as_array());
    Ok(names.into_iter().flatten().filter_map(|name| Some(name.as_str()?.to_owned())).collect())
}

fn in_pixels(
    context: &CallContext,
    target: &Target,
    words: &str,
    name: Option<&str>,
    limit: usize,
) -> Result<Matches> {
    let window = locate::window::one(context, &context.windows()?, name)?.clone();
    let pixels = pixels::read(context, &window, None)?;
    let places = pixels.elements(&window, target);
    let at = |words: &Element| Match {
        element: words.summary(None, words.visible),
        window: context.title(&window),
    };
    Ok(Matches {
        target: target.to_string(),
        total: places.len(),
        matches: places.iter().take(limit).map(at).collect(),
        complete: pixels.cover.is_none(),
        near_misses: if places.is_empty() { pixels.near_misses(words) } else { Vec::new() },
    })
}
