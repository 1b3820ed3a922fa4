//! The engine, and what one call may use of it.

mod input_target;
mod trace;

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    App, Backend, Clipboard, Code, Coverage, Point, Rect, Result, Window, WindowId, WindowKind,
};
use parking_lot::Mutex;

use crate::control::Permit;
use crate::model::change::{Change, Difference};
use crate::model::labels::Labels;
use crate::model::summary::{ElementName, ElementSummary, WindowSummary};
use crate::model::view::Element;
use crate::reader::Reader;
use crate::text::shortened;
use crate::watch::{Clock, SystemClock, Waiter};
use crate::{ClientState, Settings};

pub(crate) use input_target::{Devices, InputTarget};
pub use trace::{Keep, Trace};

/// Scrolling through a list gets this many timeouts.
const SCROLL_TIMEOUTS: u32 = 10;

/// One desktop, and what is known about it across calls.
pub struct Engine {
    backend: Arc<Backend>,
    clipboard: Box<dyn Clipboard>,
    clock: Arc<dyn Clock>,
    settings: Settings,
    reader: Reader,
    labels: Mutex<Labels>,
    last: Mutex<Whereabouts>,
}

/// Where the agent was last.
#[derive(Default)]
pub(crate) struct Whereabouts {
    /// The window that it worked in or looked at.
    pub window: Option<WindowId>,
    /// How many presses the person had made when the agent last knew where the focus was.
    pub person_presses: u64,
    pub pointer: Option<Point>,
    /// The window that the pointer was brought to, and where that was.
    pub hovered: Option<(WindowId, Rect)>,
    pub click: Option<(Point, Instant)>,
    /// When it last scrolled something.
    pub scrolled: Option<Instant>,
}

impl Engine {
    /// An engine that has seen nothing yet.
    pub fn new(backend: Arc<Backend>, clipboard: Box<dyn Clipboard>, settings: Settings) -> Self {
        Self::with_clock(backend, clipboard, Arc::new(SystemClock), settings)
    }

    pub(crate) fn with_clock(
        backend: Arc<Backend>,
        clipboard: Box<dyn Clipboard>,
        clock: Arc<dyn Clock>,
        settings: Settings,
    ) -> Self {
        let reader = Reader::new(Arc::clone(&backend), Arc::clone(&clock), settings.clone());
        Self {
            backend,
            clipboard,
            clock,
            settings,
            reader,
            labels: Mutex::default(),
            last: Mutex::default(),
        }
    }
}

/// What a line says of its element, beyond or short of the usual.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    /// Its box too.
    pub bounds: bool,
    /// Neither its point nor its usual action, which a client that uses labels does not need.
    pub brief: bool,
}

/// What one call may use: the engine, its client's memory and its permit.
pub struct CallContext<'a> {
    pub(crate) backend: &'a Backend,
    pub(crate) clipboard: &'a dyn Clipboard,
    pub(crate) settings: &'a Settings,
    pub(crate) reader: &'a Reader,
    pub(crate) labels: &'a Mutex<Labels>,
    pub(crate) last: &'a Mutex<Whereabouts>,
    pub(crate) client: &'a ClientState,
    permit: &'a Permit,
    pub(crate) trace: &'a Trace,
    pub(crate) waiter: Waiter<'a>,
    pub(crate) lists_changes: bool,
    detail: Detail,
    /// How long the caller lets us look for a target or an option.
    timeout: Option<Duration>,
    has_acted: Cell<bool>,
}

impl<'a> CallContext<'a> {
    /// A context whose actions list what they changed.
    pub fn new(
        engine: &'a Engine,
        client: &'a ClientState,
        permit: &'a Permit,
        trace: &'a Trace,
    ) -> Self {
        Self {
            backend: &engine.backend,
            clipboard: &*engine.clipboard,
            settings: &engine.settings,
            reader: &engine.reader,
            labels: &engine.labels,
            last: &engine.last,
            client,
            permit,
            trace,
            waiter: Waiter::new(&engine.backend, &*engine.clock, permit),
            lists_changes: true,
            detail: Detail::default(),
            timeout: None,
            has_acted: Cell::new(false),
        }
    }

    /// The same context for a step that another follows at once. It settles as any other, and
    /// lists only the changes among windows.
    #[must_use]
    pub fn without_element_diff(mut self) -> Self {
        self.lists_changes = false;
        self
    }

    /// The same context, which says this much of each element that it lists.
    #[must_use]
    pub fn with_detail(mut self, detail: Detail) -> Self {
        self.detail = detail;
        self
    }

    /// The same context, which looks for a target or an option for this long, if it is given.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Option<Duration>) -> Self {
        self.timeout = timeout;
        self
    }

    /// How long a target or an option is awaited.
    pub(crate) fn target_timeout(&self) -> Duration {
        self.timeout.unwrap_or(self.settings.app_timeout)
    }

    /// How long a list is scrolled through.
    pub(crate) fn scroll_timeout(&self) -> Duration {
        self.timeout.unwrap_or(self.settings.app_timeout * SCROLL_TIMEOUTS)
    }

    /// Whether a list may be scrolled. A reading does not move one under the person's eyes.
    pub(crate) fn may_scroll(&self) -> bool {
        self.may_change() || !self.settings.read_only && !self.permit.is_persons_turn()
    }

    pub(crate) fn now(&self) -> Instant {
        self.waiter.now()
    }

    /// When an app has to have answered a request made now.
    pub(crate) fn deadline(&self) -> Instant {
        self.now() + self.settings.app_timeout
    }

    /// The same for a request that covers a whole document or many cells.
    pub(crate) fn long_deadline(&self) -> Instant {
        self.now() + self.reader.search_timeout()
    }

    /// The windows of a desktop that is there to be used, front to back.
    pub(crate) fn windows(&self) -> Result<Vec<Window>> {
        self.permit.check()?;
        self.backend.screen.check_available()?;
        let windows = self.reader.windows()?;
        self.trace.note(|seen| {
            if !seen.has_begun {
                seen.windows = Some(windows.clone());
            }
        });
        Ok(windows)
    }

    /// Fails once the call is cancelled or the person has taken over.
    pub(crate) fn check(&self) -> Result<()> {
        self.permit.check()
    }

    /// Whether the call was admitted to change something.
    pub(crate) fn may_change(&self) -> bool {
        self.permit.changes()
    }

    /// See [`Permit::person_presses`].
    pub(crate) fn person_presses(&self) -> u64 {
        self.permit.person_presses()
    }

    /// See [`Permit::is_client`].
    pub(crate) fn is_client(&self, app: &App) -> bool {
        self.permit.is_client(app)
    }

    /// See [`Permit::flash`].
    pub(crate) fn flash(&self, area: Rect) {
        self.permit.flash(area);
    }

    pub(crate) fn permits(&self, window: &Window) -> bool {
        self.settings.apps.permits(&window.app)
    }

    /// Records that the call is aimed at `app`, and refuses if the settings deny it.
    pub(crate) fn authorize(&self, app: &App) -> Result<()> {
        *self.trace.app.lock() = Some(app.executable.clone()).filter(|name| !name.is_empty());
        self.settings.apps.check(app)
    }

    /// Refuses if a denied app may have a window that is not listed as its own. `risk` says what
    /// would happen to that.
    pub(crate) fn check_all_apps_are_known(&self, risk: &str) -> Result<()> {
        if self.settings.apps.restricts() && self.backend.windows.coverage() == Coverage::Partial {
            return Err(Code::PolicyDenied.because(format!(
                "this desktop does not tell whose each window is, so one may be off limits by \
                 --allow-apps or --deny-apps, and {risk}; `deskhand doctor` says what would help"
            )));
        }
        Ok(())
    }

    /// `element` as it is about to be shown, which gives it a label.
    pub(crate) fn show(&self, element: &Element) -> ElementSummary {
        self.show_part(element, element.visible)
    }

    /// The same, where only `area` of it counts.
    pub(crate) fn show_part(&self, element: &Element, area: Option<Rect>) -> ElementSummary {
        let summary = element.summary(Some(self.labels.lock().assign(element)), area);
        ElementSummary {
            bounds: area.filter(|area| self.detail.bounds && !area.is_empty()),
            loc: summary.loc.filter(|_| !self.detail.brief),
            action: summary.action.filter(|_| !self.detail.brief),
            ..summary
        }
    }

    /// `difference` as it is about to be shown. A client is not told that something has gone unless
    /// it was told that it was there.
    pub(crate) fn show_change(&self, difference: Difference) -> Option<Change> {
        Some(match difference {
            Difference::Added(element) => Change::Added(self.show(element)),
            Difference::Altered(element) => Change::Altered(self.show(element)),
            Difference::Removed(element) => {
                let label = Some(self.labels.lock().number(element)?);
                Change::Removed(ElementName { label, ..element.title() })
            }
        })
    }

    /// A window's caption, unless its app is denied.
    pub(crate) fn caption<'w>(&self, window: &'w Window) -> &'w str {
        if self.permits(window) { &window.title } else { "(denied app)" }
    }

    /// How a window is named to a client.
    pub(crate) fn title(&self, window: &Window) -> WindowSummary {
        WindowSummary {
            handle: window.id,
            title: shortened(self.caption(window)),
            pid: window.app.pid,
            popup: window.kind == WindowKind::Popup,
        }
    }

    /// See [`Waiter::wait`].
    pub(crate) fn wait<T>(
        &self,
        timeout: Duration,
        probe: impl FnMut() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.waiter.wait(timeout, probe)
    }

    /// Whether `condition` comes to hold within `timeout`.
    pub(crate) fn until(
        &self,
        timeout: Duration,
        mut condition: impl FnMut() -> Result<bool>,
    ) -> Result<bool> {
        Ok(self.wait(timeout, || Ok(condition()?.then_some(())))?.is_some())
    }
}

impl Drop for CallContext<'_> {
    fn drop(&mut self) {
        if self.has_acted.get() {
            self.reader.history.lock().end_action();
        }
    }
}
