//! The engine, and one call's hold on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{App, Backend, Code, Point, Rect, Result, Window, WindowId, WindowKind};
use parking_lot::Mutex;

use crate::control::Permit;
use crate::model::change::{Change, Difference};
use crate::model::labels::Labels;
use crate::model::summary::{ElementName, ElementSummary, WindowSummary};
use crate::model::view::Element;
use crate::reader::Reader;
use crate::text::{escaped, shortened};
use crate::{ClientState, Settings};

const FIRST_POLL: Duration = Duration::from_millis(1);
const SLOWEST_POLL: Duration = Duration::from_millis(100);

/// One desktop, and what is known about it across calls.
pub struct Engine {
    backend: Arc<Backend>,
    settings: Settings,
    reader: Reader,
    labels: Mutex<Labels>,
    pointer: Mutex<PointerPast>,
}

/// What the pointer did last.
#[derive(Default)]
pub(crate) struct PointerPast {
    pub click: Option<(Point, Instant)>,
    /// The window that it was brought to, and where that was.
    pub window: Option<(WindowId, Rect)>,
}

impl Engine {
    /// An engine that has seen nothing yet.
    pub fn new(backend: Arc<Backend>, settings: Settings) -> Self {
        let reader = Reader::new(Arc::clone(&backend), settings.clone());
        Self { backend, settings, reader, labels: Mutex::default(), pointer: Mutex::default() }
    }
}

/// What a call touched, for the audit log.
#[derive(Debug, Default)]
pub struct Trace {
    app: Mutex<Option<String>>,
    /// `None` until text has gone somewhere.
    text_is_public: Mutex<Option<bool>>,
}

impl Trace {
    /// The executable of the app that the call was aimed at.
    pub fn app(&self) -> Option<String> {
        self.app.lock().clone()
    }

    /// Whether all the text that the call entered is known to have missed every password field.
    pub fn may_show_text(&self) -> bool {
        *self.text_is_public.lock() == Some(true)
    }

    pub(crate) fn text_goes_to(&self, public_field: bool) {
        *self.text_is_public.lock().get_or_insert(true) &= public_field;
    }
}

/// What one call may use: the engine, its client's memory and its permit.
pub struct CallContext<'a> {
    pub(crate) backend: &'a Backend,
    pub(crate) settings: &'a Settings,
    pub(crate) reader: &'a Reader,
    pub(crate) labels: &'a Mutex<Labels>,
    pub(crate) pointer: &'a Mutex<PointerPast>,
    pub(crate) client: &'a ClientState,
    pub(crate) permit: &'a Permit,
    pub(crate) trace: &'a Trace,
    pub(crate) lists_changes: bool,
}

impl<'a> CallContext<'a> {
    /// An context whose actions list what they changed.
    pub fn new(
        engine: &'a Engine,
        client: &'a ClientState,
        permit: &'a Permit,
        trace: &'a Trace,
    ) -> Self {
        Self {
            backend: &engine.backend,
            settings: &engine.settings,
            reader: &engine.reader,
            labels: &engine.labels,
            pointer: &engine.pointer,
            client,
            permit,
            trace,
            lists_changes: true,
        }
    }

    /// The same context for a step that another follows at once, which lists only the changes
    /// among windows.
    #[must_use]
    pub fn without_element_diff(self) -> Self {
        Self { lists_changes: false, ..self }
    }

    /// When an app has to have answered a request made now.
    pub(crate) fn deadline(&self) -> Instant {
        Instant::now() + self.settings.app_timeout
    }

    /// The windows of a desktop that is there to be used, front to back.
    pub(crate) fn windows(&self) -> Result<Vec<Window>> {
        self.permit.check()?;
        self.backend.screen.check_available()?;
        self.backend.windows.list()
    }

    pub(crate) fn permits(&self, window: &Window) -> bool {
        self.settings.apps.permits(&window.app)
    }

    /// Records that the call is aimed at `app`, and refuses if the settings deny it.
    pub(crate) fn authorize(&self, app: &App) -> Result<()> {
        *self.trace.app.lock() = Some(app.executable.clone()).filter(|name| !name.is_empty());
        self.settings.apps.check(app)
    }

    /// Like [`Self::authorize`], for input, which the system drops on its way to an elevated window.
    pub(crate) fn authorize_input(&self, window: &Window) -> Result<()> {
        self.authorize(&window.app)?;
        if window.elevated {
            return Err(Code::PermissionDenied.because(format!(
                "{} runs as administrator and deskhand does not, so it takes no input from us",
                escaped(&window.app.executable)
            )));
        }
        Ok(())
    }

    /// `element` as it is about to be shown, which gives it a label.
    pub(crate) fn show(&self, element: &Element) -> ElementSummary {
        element.summary(Some(self.labels.lock().assign(element)), element.visible)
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

    /// Asks `probe` until it has an answer, and once more when `timeout` has passed.
    pub(crate) fn poll<T>(
        &self,
        timeout: Duration,
        mut probe: impl FnMut() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let (end, mut interval) = (Instant::now() + timeout, FIRST_POLL);
        loop {
            if let Some(answer) = probe()? {
                return Ok(Some(answer));
            }
            let Some(left) = end.checked_duration_since(Instant::now()) else { return Ok(None) };
            self.permit.pause(interval.min(left))?;
            interval = (interval * 2).min(SLOWEST_POLL);
        }
    }

    /// Whether `condition` comes to hold within `timeout`.
    pub(crate) fn until(
        &self,
        timeout: Duration,
        mut condition: impl FnMut() -> Result<bool>,
    ) -> Result<bool> {
        Ok(self.poll(timeout, || Ok(condition()?.then_some(())))?.is_some())
    }
}
