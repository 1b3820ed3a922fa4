//! Telling an app's real window from a splash screen or a launcher's console.

use std::time::Duration;

use desktop::{Code, Result, Role, States, Window, WindowKind};

use crate::CallContext;
use crate::model::window::is_app_window;
use crate::watch::Waited;

/// How many timeouts an app gets while it shows a splash screen or is at work behind a first window.
const STARTING_TIMEOUTS: u32 = 10;

/// How many a window that has nothing to operate is waited on for a better one.
const SPLASH_TIMEOUTS: u32 = 3;

/// The wait for an app that has just been started.
pub(super) struct Arrival<'a> {
    pub context: &'a CallContext<'a>,
    pub before: &'a [Window],
    /// Whether a window is known to be the app's.
    pub is_its: &'a dyn Fn(&Window) -> bool,
}

impl Arrival<'_> {
    /// Its window, if one opens within `timeout` or after a splash screen.
    pub fn wait(&self, timeout: Duration) -> Result<Option<Window>> {
        let (context, started) = (self.context, self.context.now());
        let end = started + context.settings.app_timeout * STARTING_TIMEOUTS;
        let left = || end.saturating_duration_since(context.now());
        let mut timeout = timeout;
        while !left().is_zero() {
            let Some(first) =
                context.wait(timeout, || Ok(self.candidates()?.into_iter().next()))?
            else {
                timeout = context.settings.app_timeout;
                if self.shows_splash()? { continue } else { break }
            };
            let Some(grace) = self.grace(&first) else { return Ok(Some(first)) };
            let real = || Ok(self.candidates()?.into_iter().find(|it| self.grace(it).is_none()));
            if let Waited::Answered(window) =
                context.waiter.wait_on(&first.app, [grace, left()], real)?
            {
                return Ok(Some(window));
            }
            let mut now = self.candidates()?;
            if now.iter().any(|window| window.id == first.id) {
                return Ok(Some(now.remove(0)));
            }
            timeout = left();
        }
        Ok(self.candidates()?.into_iter().next())
    }

    /// Front to back.
    fn candidates(&self) -> Result<Vec<Window>> {
        let is_candidate = |now: &Window| match self.before.iter().find(|old| old.id == now.id) {
            // A stub starts a process that had no window before, whatever it is called.
            // One process may also serve several apps, and then brings the new window up.
            None => self.is_newcomers(now) || now.focused && now.kind == WindowKind::Main,
            // An app that runs only once brings up the window that it has.
            Some(old) => {
                (self.is_its)(now) && (now.title != old.title || now.focused && !old.focused)
            }
        };
        let mut windows = self.context.backend.windows.list()?;
        windows.retain(|now| is_app_window(now) && now.state.is_shown() && is_candidate(now));
        Ok(windows)
    }

    fn is_newcomers(&self, window: &Window) -> bool {
        (self.is_its)(window) || self.before.iter().all(|old| old.app.pid != window.app.pid)
    }

    fn shows_splash(&self) -> Result<bool> {
        let windows = self.context.backend.windows.list()?;
        Ok(windows.iter().any(|it| it.kind == WindowKind::Hint && self.is_newcomers(it)))
    }

    /// How long to wait for another window before settling for this one. `None` if it is the real one.
    fn grace(&self, window: &Window) -> Option<Duration> {
        let settings = self.context.settings;
        let (short, long) = (settings.reaction_timeout(), settings.app_timeout * SPLASH_TIMEOUTS);
        let view = match self.context.reader.visible(window) {
            Ok(view) if !view.is_bare() => view,
            Err(error) if matches!(error.code, Code::PermissionDenied | Code::PolicyDenied) => {
                return None;
            }
            _ => return Some(if window.title.is_empty() { long } else { short }),
        };
        let is_in_frame =
            |at: usize| view.ancestors(at).any(|over| over.node.role == Role::TitleBar);
        let controls =
            view.inside(0).filter(|&at| view.elements[at].is_control() && !is_in_frame(at));
        let (terminals, others): (Vec<_>, Vec<_>) =
            controls.partition(|&at| view.elements[at].node.is(States::TERMINAL));
        match (terminals.is_empty(), others.is_empty()) {
            (true, true) => Some(long),
            (true, false) => None,
            (false, is_alone) => (is_alone || !(self.is_its)(window)).then_some(short),
        }
    }
}
