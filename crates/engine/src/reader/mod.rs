//! Reads windows into views: the one place that asks a back end for a tree.

mod pages;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    Backend, Code, Node, NodeId, NodeKey, Rect, Result, Role, Scope, TextPart, TreeRequest, Window,
    WindowId,
};
use parking_lot::Mutex;

use self::pages::Pages;
use crate::Settings;
use crate::model::facts::facts;
use crate::model::history::History;
use crate::model::view::{Element, View};
use crate::text::escaped;
use crate::watch::Clock;

/// The most nodes visited for what is on screen, and in a search.
const VISIBLE_NODES: usize = 20_000;
const SEARCH_NODES: usize = 250_000;
const FEW_NODES: usize = 40;

/// A search covers far more than a snapshot, so it gets this many timeouts.
const SEARCH_TIMEOUTS: u32 = 5;

/// The most characters read from one control.
pub(crate) const TEXT_LIMIT: usize = 4_000_000;

const WINDOWS_AT_ONCE: usize = 16;
const SLOW_WINDOWS_KEPT: usize = 8;

pub(crate) struct Reader {
    backend: Arc<Backend>,
    clock: Arc<dyn Clock>,
    settings: Settings,
    /// The windows whose last reads were slow, and how many in a row were.
    slow: Mutex<VecDeque<(WindowId, usize)>>,
    pages: Pages,
    pub history: Mutex<History>,
}

impl Reader {
    pub fn new(backend: Arc<Backend>, clock: Arc<dyn Clock>, settings: Settings) -> Self {
        let (slow, pages, history) = Default::default();
        Self { backend, clock, settings, slow, pages, history }
    }

    /// How long the reading of a window or a table may take.
    pub fn reading_timeout(&self) -> Duration {
        self.settings.app_timeout * self.backend.accessibility.reading_timeouts()
    }

    /// How long a search may take.
    pub fn search_timeout(&self) -> Duration {
        self.settings.app_timeout * SEARCH_TIMEOUTS
    }

    /// The windows of this virtual desktop, front to back.
    pub fn windows(&self) -> Result<Vec<Window>> {
        let windows = self.backend.windows.list()?;
        self.history.lock().note_windows(&windows, self.clock.now());
        self.pages.retain(&windows);
        Ok(windows)
    }

    /// What `window` shows now. Of a sheet's cells, it may have only the one with the cursor.
    pub fn visible(&self, window: &Window) -> Result<Arc<View>> {
        self.timed(window, &without_cells(), self.reading_timeout())
    }

    /// What `window` shows now, if that can be had quickly.
    pub fn try_quick_read(&self, window: &Window) -> Option<Arc<View>> {
        self.timed(window, &without_cells(), self.settings.short_timeout())
            .ok()
            .filter(|view| !view.is_interrupted())
    }

    /// [`Self::visible`] for each of `windows`, side by side so that a hung one delays no other.
    pub fn each(&self, windows: &[&Window]) -> Vec<Result<Arc<View>>> {
        in_parallel(windows, |window| self.visible(window))
    }

    /// The same, with all the cells that their sheets show.
    pub fn each_with_cells(&self, windows: &[&Window]) -> Vec<Result<Arc<View>>> {
        let request = request(None, Scope::Visible);
        in_parallel(windows, |window| self.timed(window, &request, self.reading_timeout()))
    }

    /// The same for a snapshot, which shows no identifier beside a name.
    pub fn each_to_show(&self, windows: &[&Window]) -> Vec<Result<Arc<View>>> {
        let request = TreeRequest { with_identifiers: false, ..request(None, Scope::Visible) };
        in_parallel(windows, |window| self.timed(window, &request, self.reading_timeout()))
    }

    /// Any part of `window`.
    pub fn part(&self, window: &Window, root: Option<&NodeKey>, scope: Scope) -> Result<Arc<View>> {
        let timeout = match scope {
            Scope::Visible => self.reading_timeout(),
            Scope::Everything => self.search_timeout(),
        };
        self.read(window, &request(root, scope), timeout)
    }

    /// All of any part of `window`, where elements that have a name may lack their identifiers.
    pub fn words(&self, window: &Window, root: Option<&NodeKey>) -> Result<Arc<View>> {
        let request = TreeRequest { with_identifiers: false, ..request(root, Scope::Everything) };
        self.read(window, &request, self.search_timeout())
    }

    /// The first levels under `root`, where an editor that has just opened is found quickly.
    pub fn top_of(&self, window: &Window, root: &NodeKey) -> Result<Arc<View>> {
        self.read(window, &first_nodes(Some(root)), self.settings.app_timeout)
    }

    /// Whether each of `windows` has more than a frame, judged by its first few nodes.
    /// `None` for one whose app does not answer.
    pub fn have_trees(&self, windows: &[&Window]) -> Vec<Option<bool>> {
        let request = first_nodes(None);
        in_parallel(windows, |window| {
            match self.read(window, &request, self.settings.app_timeout) {
                Ok(view) if view.is_bare() && view.is_interrupted() => None,
                Ok(view) => Some(!view.is_bare() || view.gap.is_some()),
                Err(error) => (error.code != Code::Unresponsive).then_some(false),
            }
        })
    }

    /// One element as it is now, without what is in it.
    pub fn node(&self, id: &NodeId) -> Result<Node> {
        self.backend.accessibility.refresh(id, self.deadline())
    }

    /// All the text of a field, if it tells.
    pub fn contents(&self, element: &Element) -> Option<String> {
        match self.text(element, TextPart::Whole)? {
            Err(error) if error.code == Code::Unsupported => self.node(&element.id()).ok()?.value,
            text => text.ok(),
        }
    }

    /// The selected text of a field, if it tells.
    pub fn selection(&self, element: &Element) -> Option<String> {
        self.text(element, TextPart::Selection)?.ok()
    }

    fn text(&self, element: &Element, part: TextPart) -> Option<Result<String>> {
        let accessibility = &self.backend.accessibility;
        let deadline = match element.node.role {
            Role::Document => self.clock.now() + self.search_timeout(),
            _ => self.deadline(),
        };
        (!element.is_password())
            .then(|| accessibility.text(&element.id(), part, TEXT_LIMIT, deadline))
    }

    fn deadline(&self) -> Instant {
        self.clock.now() + self.settings.app_timeout
    }

    /// Whether `text`, which was read from one control, stops at the limit.
    pub fn is_cut(text: &str) -> bool {
        text.len() >= TEXT_LIMIT && text.chars().count() >= TEXT_LIMIT
    }

    /// Whether `window` takes too long to be read before and after each action.
    pub fn is_slow(&self, window: WindowId) -> bool {
        // One slow read may be an app that is starting.
        self.slow.lock().iter().any(|&(id, reads)| id == window && reads > 1)
    }

    /// Refuses a window whose tree must not or cannot be entered.
    pub fn check(&self, window: &Window) -> Result<()> {
        self.settings.apps.check(&window.app)?;
        let executable = escaped(&window.app.executable);
        if self.settings.excludes(&window.app) {
            return Err(Code::PolicyDenied.because(format!(
                "{executable} is excluded from tree reading by EXCLUDE_PROCESSES; use Screenshot \
                 and `loc`"
            )));
        }
        if window.elevated {
            return Err(Code::PermissionDenied.because(format!(
                "{executable} is elevated (it runs as administrator) and deskhand is not; \
                 Screenshot still shows it"
            )));
        }
        Ok(())
    }

    fn timed(
        &self,
        window: &Window,
        request: &TreeRequest,
        timeout: Duration,
    ) -> Result<Arc<View>> {
        let started = self.clock.now();
        let result = self.read(window, request, timeout);
        let now = self.clock.now();
        let mut slow = self.slow.lock();
        let position = slow.iter().position(|&(id, _)| id == window.id);
        let earlier = position.and_then(|at| slow.remove(at)).map_or(0, |(_, reads)| reads);
        if now - started >= self.reading_timeout() / 2 {
            slow.push_front((window.id, earlier + 1));
            slow.truncate(SLOW_WINDOWS_KEPT);
        }
        drop(slow);
        let facts = match &result {
            Ok(view) if !view.is_interrupted() => facts(window, Some(view)),
            Err(error) if error.code == Code::NoTree => facts(window, None),
            _ => return result,
        };
        self.history.lock().note_reading(window.id, &facts, now);
        result
    }

    fn read(&self, window: &Window, request: &TreeRequest, timeout: Duration) -> Result<Arc<View>> {
        self.check(window)?;
        let started = self.clock.now();
        let deadline = started + timeout;
        let read = || self.backend.accessibility.read(window, request, deadline);
        let tree = self.pages.await_tree(window, &*self.clock, deadline, read)?;
        let areas = self.backend.screen.areas().unwrap_or_default();
        let view = View::new(window, &tree, areas.into_iter().reduce(Rect::union));
        let nodes = view.elements.len();
        tracing::debug!(
            "read {nodes} nodes of window {} in {:?}",
            window.id,
            self.clock.now() - started
        );
        Ok(Arc::new(view))
    }
}

fn request(root: Option<&NodeKey>, scope: Scope) -> TreeRequest {
    let node_limit = if scope == Scope::Visible { VISIBLE_NODES } else { SEARCH_NODES };
    let with_cells = scope == Scope::Visible || root.is_some();
    TreeRequest { root: root.cloned(), scope, node_limit, with_cells, with_identifiers: true }
}

fn without_cells() -> TreeRequest {
    TreeRequest { with_cells: false, ..request(None, Scope::Visible) }
}

fn first_nodes(root: Option<&NodeKey>) -> TreeRequest {
    TreeRequest { node_limit: FEW_NODES, with_cells: false, ..request(root, Scope::Visible) }
}

fn in_parallel<T: Send>(windows: &[&Window], read: impl Fn(&Window) -> T + Sync) -> Vec<T> {
    if let [window] = windows {
        return vec![read(window)];
    }
    let at_once = |windows: &[&Window]| {
        std::thread::scope(|scope| {
            let threads: Vec<_> =
                windows.iter().map(|window| scope.spawn(|| read(window))).collect();
            let results = threads.into_iter().map(|thread| thread.join());
            let resumed = results
                .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            resumed.collect::<Vec<_>>()
        })
    };
    windows.chunks(WINDOWS_AT_ONCE).flat_map(at_once).collect()
}
