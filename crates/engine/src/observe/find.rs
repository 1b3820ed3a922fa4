//! Lists the elements that match a target, on screen or not.

use desktop::{Code, Error, Result, Role, States};

use crate::locate::{self, Found, Search, pixels};
use crate::model::observation::{Match, Matches};
use crate::model::view::Element;
use crate::model::window;
use crate::text::{REPLY_BYTES, excerpts};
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
    let (in_text, text_total) = match target.cells() {
        None => in_contents(context, &mut search, limit)?,
        Some(_) => Default::default(),
    };
    // A cell or a paragraph that holds the words has been found by its contents too.
    let is_repeated = |found: &Found| {
        let element = &found.element;
        element.address().is_some() || element.is_field() && found.document().is_some()
    };
    matches.retain(|found| text_total == 0 || !is_repeated(found));
    let near_misses = match matches.is_empty() && text_total == 0 {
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
    let has_room = |found: &Match| {
        bytes += found.element.to_string().len();
        bytes <= REPLY_BYTES
    };
    listed.extend(in_text.into_iter().take(limit - listed.len()).take_while(has_room));
    Ok(Matches {
        target: target.to_string(),
        total: matches.len() + text_total,
        matches: listed,
        complete: search.gap().is_none() && search.undrawn().is_empty(),
        near_misses,
    })
}

/// Up to `limit` of the cells and of the lines in documents that have the target's words, in view or
/// not, and how many there are.
fn in_contents(
    context: &CallContext,
    search: &mut Search,
    limit: usize,
) -> Result<(Vec<Match>, usize)> {
    let show = |found: &Found| Match {
        element: context.show(&found.element),
        window: context.title(&found.window),
    };
    let (cells, mut total) = search.in_sheets(limit)?;
    let mut matches: Vec<_> = cells.iter().map(show).collect();
    let target = search.target;
    let Some((words, None | Some(Role::Document | Role::Edit | Role::Text), _)) = target.words()
    else {
        return Ok((matches, total));
    };
    for view in search.views() {
        let is_text = |it: &&Element| {
            let parts = view.descendants(&it.node.key);
            it.is_document() && !parts.iter().any(|part| part.node.is(States::SHEET))
        };
        for document in
            target.containers(view).into_iter().map(|at| &view.elements[at]).filter(is_text)
        {
            let text = context.reader.contents(document).unwrap_or_default();
            let lines: Vec<_> = excerpts(&text, words).collect();
            total += lines.len();
            matches.extend(lines.into_iter().take(limit).map(|line| {
                let mut found = show(&Found::in_view(view, document));
                (found.element.value, found.element.loc) = (Some(line), None);
                found
            }));
        }
    }
    Ok((matches, total))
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
