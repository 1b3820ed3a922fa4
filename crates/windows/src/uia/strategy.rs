//! What earlier reads of a window have taught about reading it through UI Automation.

use std::collections::HashMap;
use std::time::Instant;

use desktop::{Node, NodeKey, Result, Role, States, Tree};
use parking_lot::Mutex;
use windows::Win32::UI::Accessibility::{UiaHasServerSideProvider, UiaRootObjectId};
use windows::Win32::UI::WindowsAndMessaging::WM_GETOBJECT;

use crate::win32::Hwnd;

/// A window with no more elements than this is read in one call.
const SMALL: usize = 300;
/// If that call brings more than this, it is never made again.
pub const SUBTREE_LIMIT: usize = 1_000;

const LISTS_KEPT: usize = 1_000;

/// Knowledge of one top-level window.
#[derive(Default)]
pub struct ReadStrategyCache {
    providers: Mutex<HashMap<Hwnd, bool>>,
    size: Mutex<Size>,
    /// For each list that was read with the contents of its rows, whether that went well.
    lists: Mutex<HashMap<NodeKey, bool>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Size {
    /// Not known to be small.
    #[default]
    Open,
    Small,
    /// A call for the whole of it is running, or one went badly.
    Distrusted,
}

impl ReadStrategyCache {
    /// Whether `window` has a provider of its own.
    pub fn has_provider(&self, window: Hwnd, deadline: Instant) -> Result<bool> {
        let known = self.providers.lock().get(&window).copied();
        // A provider can come late. The bare message is a far cheaper way to see that none has.
        let answer = || window.send(WM_GETOBJECT, 0, UiaRootObjectId as isize, deadline);
        match known {
            Some(true) => return Ok(true),
            Some(false) if answer()? == 0 => return Ok(false),
            _ => {}
        }
        // SAFETY: the call takes only the handle.
        let has_one = unsafe { UiaHasServerSideProvider(window.raw()) }.as_bool();
        let mut providers = self.providers.lock();
        if providers.len() == providers.capacity() {
            providers.retain(|known, _| known.exists());
        }
        providers.insert(window, has_one);
        Ok(has_one)
    }

    /// Whether any window that was asked has had one.
    pub fn has_any_provider(&self) -> bool {
        self.providers.lock().values().any(|&has_one| has_one)
    }

    /// Judges from a read of the whole window whether the next can be one call. No budget can cut
    /// such a call short, and a grid or page can hold far more than it shows.
    pub fn learn_size(&self, tree: &Tree) {
        let hides_much = |node: &Node| {
            matches!(node.role, Role::Table | Role::DataGrid)
                || node.is(States::WEB)
                || node.row_count > Some(SMALL)
        };
        let small = tree.gap().is_none()
            && tree
                .walk(Tree::ROOT)
                .enumerate()
                .all(|(seen, index)| seen < SMALL && !hides_much(&tree[index]));
        let mut size = self.size.lock();
        if *size != Size::Distrusted {
            *size = if small { Size::Small } else { Size::Open };
        }
    }

    pub(super) fn holds_rows(&self, list: &NodeKey) -> Option<bool> {
        self.lists.lock().get(list).copied()
    }

    pub(super) fn note_rows(&self, list: &NodeKey, went_well: bool) {
        let mut lists = self.lists.lock();
        if lists.len() >= LISTS_KEPT {
            lists.clear();
        }
        lists.insert(list.clone(), went_well);
    }

    /// Runs `read_whole` if the window is known to be small, and never again once that fails.
    pub(super) fn if_small<T>(&self, read_whole: impl FnOnce() -> Option<T>) -> Option<T> {
        {
            let mut size = self.size.lock();
            if *size != Size::Small {
                return None;
            }
            *size = Size::Distrusted;
        }
        read_whole().inspect(|_| *self.size.lock() = Size::Small)
    }
}
