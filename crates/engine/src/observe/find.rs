//! Lists the elements that match a target, on screen or not.

use desktop::{Code, Result};

use crate::locate::Search;
use crate::model::window;
use crate::text::REPLY_BYTES;
use crate::{CallContext, Target};

/// Up to `limit` matches in the window called `name`, or in every window that shows.
pub fn find(
    context: &CallContext,
    target: &Target,
    name: Option<&str>,
    limit: usize,
) -> Result<String> {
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

    let (mut lines, mut last_window, mut bytes, mut listed) = (Vec::new(), None, 0, 0);
    for found in matches.iter_mut().take(limit) {
        match search.complete(found) {
            Err(error) if error.code == Code::Stale => continue,
            other => other?,
        }
        if last_window.replace(found.window.id) != Some(found.window.id) {
            lines.push(context.title(&found.window).to_string());
        }
        let line = context.show(&found.element).to_string();
        (bytes, listed) = (bytes + line.len(), listed + 1);
        lines.push(format!("  {line}"));
        if bytes > REPLY_BYTES {
            break;
        }
    }
    let total = matches.len();
    if listed < total {
        lines.push(format!(
            "... [truncated: {listed} of {total} shown; raise `limit`, or narrow the target]"
        ));
    }
    if search.is_partial() {
        lines.push("[a window could not be read to its end, so there may be more]".into());
    }
    Ok(format!("Found {total} matching {target}:\n{}", lines.join("\n")))
}
