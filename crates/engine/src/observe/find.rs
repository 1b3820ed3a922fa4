//! Lists the elements that match a target, on screen or not.

use desktop::{Code, Result};

use crate::locate::Search;
use crate::model::observation::{Match, Matches};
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
    let windows = context.windows()?;
    let mut places = match name {
        Some(name) => {
            window::family(&windows, &crate::locate::window::matching(context, &windows, name)?)
        }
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
    if matches.is_empty() {
        return Err(search.miss());
    }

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
        complete: search.gap().is_none(),
    })
}
