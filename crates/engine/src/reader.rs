//! Reads windows into views: the one place that asks a back end for a tree.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    Backend, Code, NodeKey, Rect, Result, Scope, TextPart, TreeRequest, Window, WindowId,
};
use parking_lot::Mutex;

use crate::Settings;
use crate::model::view::{Element, View};
use crate::text::escaped;

/// The most nodes visited for what is on screen, and in a search.
const VISIBLE_NODES: usize = 20_000;
const SEARCH_NODES: usize = 100_000;

/// A search covers far more than a snapshot, so it gets this many timeouts.
const SEARCH_TIMEOUTS: u32 = 5;

/// The most characters read from one control.
pub(crate) const TEXT_LIMIT: usize = 4_000_000;

const WINDOWS_AT_ONCE: usize = 16;
const SLOW_WINDOWS_KEPT: usize = 8;

pub(crate) struct Reader {
    backend: Arc<Backend>,
    settings: Settings,
    slow: Mutex<VecDeque<Slow>>,
}

/// A window that takes too long to be read again before each action.
#[derive(Clone)]
pub(crate) struct Slow {
    window: WindowId,
    /// Its last whole reading, which is only ever used as the "before" of a list of changes.
    pub last_view: Option<Arc<View>>,
}

impl Reader {
    pub fn new(backend: Arc<Backend>, settings: Settings) -> Self {
        Self { backend, settings, slow: Mutex::default() }
    }

    /// What `window` shows now.
    pub fn visible(&self, window: &Window) -> Result<Arc<View>> {
        self.timed(window, self.settings.app_timeout)
    }

    /// What `window` shows now, if that can be had quickly.
    pub fn try_quick_read(&self, window: &Window) -> Option<Arc<View>> {
        self.timed(window, self.settings.short_timeout()).ok().filter(|view| !view.is_interrupted())
    }

    /// [`Self::visible`] for each of `windows`, side by side so that a hung one delays no other.
    pub fn each(&self, windows: &[&Window]) -> Vec<Result<Arc<View>>> {
        in_parallel(windows, |window| self.visible(window))
    }

    /// Any part of `window`.
    pub fn part(&self, window: &Window, root: Option<&NodeKey>, scope: Scope) -> Result<Arc<View>> {
        let (node_limit, timeouts) = match scope {
            Scope::Visible => (VISIBLE_NODES, 1),
            Scope::Everything => (SEARCH_NODES, SEARCH_TIMEOUTS),
        };
        let request = TreeRequest { root: root.cloned(), scope, node_limit };
        self.read(window, &request, self.settings.app_timeout * timeouts)
    }

    /// Whether each of `windows` has more than a frame, judged by its first few nodes.
    pub fn have_trees(&self, windows: &[&Window]) -> Vec<bool> {
        let request = TreeRequest { root: None, scope: Scope::Visible, node_limit: 40 };
        in_parallel(windows, |window| {
            let view = self.read(window, &request, self.settings.app_timeout);
            view.is_ok_and(|view| !view.is_bare() || view.gap == Some(desktop::Gap::Budget))
        })
    }

    /// All the text of a field, if it tells.
    pub fn contents(&self, element: &Element) -> Option<String> {
        match self.text(element, TextPart::Whole)? {
            Err(error) if error.code == Code::Unsupported => {
                self.backend.accessibility.refresh(&element.id(), self.deadline()).ok()?.value
            }
            text => text.ok(),
        }
    }

    /// The selected text of a field, if it tells.
    pub fn selection(&self, element: &Element) -> Option<String> {
        self.text(element, TextPart::Selection)?.ok()
    }

    fn text(&self, element: &Element, part: TextPart) -> Option<Result<String>> {
        let accessibility = &self.backend.accessibility;
        (!element.is_password())
            .then(|| accessibility.text(&element.id(), part, TEXT_LIMIT, self.deadline()))
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.settings.app_timeout
    }

    pub fn slow(&self, window: WindowId) -> Option<Slow> {
        self.slow.lock().iter().find(|slow| slow.window == window).cloned()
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

    fn timed(&self, window: &Window, timeout: Duration) -> Result<Arc<View>> {
        let started = Instant::now();
        let request = TreeRequest { root: None, scope: Scope::Visible, node_limit: VISIBLE_NODES };
        let result = self.read(window, &request, timeout);
        let mut slow = self.slow.lock();
        slow.retain(|slow| slow.window != window.id);
        if started.elapsed() >= self.settings.short_timeout() {
            let last_view = result.clone().ok().filter(|view| !view.is_interrupted());
            slow.push_front(Slow { window: window.id, last_view });
            slow.truncate(SLOW_WINDOWS_KEPT);
        }
        result
    }

    fn read(&self, window: &Window, request: &TreeRequest, timeout: Duration) -> Result<Arc<View>> {
        self.check(window)?;
        let started = Instant::now();
        let tree = self.backend.accessibility.read(window, request, started + timeout)?;
        let areas = self.backend.screen.areas().unwrap_or_default();
        let view = View::new(window, &tree, areas.into_iter().reduce(Rect::union));
        let nodes = view.elements.len();
        tracing::debug!("read {nodes} nodes of window {} in {:?}", window.id, started.elapsed());
        Ok(Arc::new(view))
    }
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
