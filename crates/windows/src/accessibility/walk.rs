//! Filling a tree level by level, so that the budget or the deadline can stop it anywhere.

use std::collections::VecDeque;

use desktop::{Code, Gap, Result, Scope, States, Tree};
use parking_lot::Mutex;

use super::{Call, Children, Found};

/// A tree as far as it has been read. A caller whose deadline comes takes it from its worker.
pub type Progress = Mutex<Option<Tree>>;

/// Reads all that is under `root` into `progress`, and keeps the elements for later calls.
pub fn walk(root: Found, call: &Call, progress: &Progress) -> Result<()> {
    call.memory.age();
    call.memory.keep(root.node.key.clone(), root.element.clone());
    *progress.lock() = Some(Tree::new(root.node, call.node_limit));
    let mark = |gap| progress.lock().iter_mut().for_each(|tree| tree.mark(gap));

    let mut pending = VecDeque::from([(Tree::ROOT, root.element, root.children)]);
    while let Some((parent, element, children)) = pending.pop_front() {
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
            let key = node.key.clone();
            let index =
                match progress.lock().as_mut().map(|tree| (tree.push(parent, node), tree.room())) {
                    Some((Some(index), _)) => index,
                    // Seen before, or too deep.
                    Some((None, 1..)) => continue,
                    Some((None, 0)) | None => return Ok(()),
                };
            call.memory.keep(key, element.clone());
            pending.push_back((index, element, children));
        }
    }
    Ok(())
}
