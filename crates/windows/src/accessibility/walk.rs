//! Filling a tree level by level, so that the budget or the deadline can stop it anywhere.

use std::collections::VecDeque;
use std::sync::Arc;

use desktop::{Code, Gap, Point, Rect, Result, Scope, States, Tree};
use parking_lot::Mutex;

use super::{Call, Children, Element, Found};

/// A tree as far as it has been read. A caller whose deadline comes takes it from its worker.
pub type Progress = Mutex<Option<Tree>>;

/// Reads all that is under `root` into `progress`, and keeps the elements for later calls.
pub fn walk(root: Found, call: &Call, progress: &Progress) -> Result<()> {
    call.memory.age();
    call.memory.keep(root.node.key.clone(), root.element.clone());
    *progress.lock() = Some(Tree::new(root.node, call.node_limit));
    let mark = |gap| progress.lock().iter_mut().for_each(|tree| tree.mark(gap));

    let mut pending = VecDeque::from([(Tree::ROOT, root.element, root.children)]);
    let mut page = None;
    // What is pinned to a page's edges is looked for last, when it shows what else is missing.
    while let Some((parent, element, children)) = pending.pop_front().or_else(|| {
        let (index, element, bounds): (_, Arc<dyn Element>, _) = page.take()?;
        let pinned = Children::Known(pinned(&*element, bounds, call, progress));
        Some((index, element, pinned))
    }) {
        let children = match children {
            Children::Known(children) => Ok(children),
            Children::Unread => call.check_time().and_then(|()| {
                let children = element.children(call);
                // A source that runs out of time gives what it has.
                call.check_time().unwrap_or_else(|_| mark(Gap::Deadline));
                children
            }),
        };
        let children = match children {
            Ok(children) => children,
            Err(error) if parent == Tree::ROOT => return Err(error),
            Err(error) if error.code == Code::Unresponsive => {
                mark(Gap::Deadline);
                continue;
            }
            Err(error) => {
                tracing::debug!(%error, "a branch is left out");
                continue;
            }
        };
        for Found { node, element, children } in children {
            if call.scope == Scope::Visible && node.is(States::OFFSCREEN) {
                continue;
            }
            let (key, is_page, bounds) = (node.key.clone(), node.is(States::WEB), node.bounds);
            let index =
                match progress.lock().as_mut().map(|tree| (tree.push(parent, node), tree.room())) {
                    Some((Some(index), _)) => index,
                    // Seen before, or too deep.
                    Some((None, 1..)) => continue,
                    Some((None, 0)) | None => return Ok(()),
                };
            call.memory.keep(key, element.clone());
            if is_page && call.scope == Scope::Visible {
                page.get_or_insert((index, element.clone(), bounds));
            }
            pending.push_back((index, element, children));
        }
    }
    Ok(())
}

/// The bars that stay at the edges of `page` while what holds them has scrolled away, and so has
/// been left out with all in it.
fn pinned(page: &dyn Element, bounds: Rect, call: &Call, progress: &Progress) -> Vec<Found> {
    /// Clear of scroll bars, and within the thinnest bar.
    const INSET: i32 = 20;
    let Point { x, y } = bounds.centre();
    let edges = [
        (x, bounds.top + INSET),
        (x, bounds.bottom - INSET),
        (bounds.left + INSET, y),
        (bounds.right - INSET, y),
    ];
    let is_missing = |found: &Found| {
        progress.lock().as_ref().is_some_and(|tree| tree.find(&found.node.key).is_none())
    };
    let bar_at = |(x, y)| {
        let mut bar = None;
        for found in
            page.stack_at(Point::new(x, y), call).take(Tree::DEPTH_LIMIT).take_while(is_missing)
        {
            if found.node.is(States::OFFSCREEN) {
                return bar;
            }
            bar = Some(found);
        }
        None
    };
    edges.into_iter().filter_map(bar_at).collect()
}
