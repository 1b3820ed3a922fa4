//! Hiding and quitting an app: as a whole where the system can, or else window by window.

use desktop::{AppCommand, Code, Result, Window, WindowCommand, WindowKind, WindowState};

use super::arrange::every_window;
use super::tracker::{Input, Tracker};
use crate::CallContext;
use crate::context::InputTarget;
use crate::locate::window::{ambiguous, matching};
use crate::model::outcome::{Doubt, Effect};
use crate::model::report::{Deed, Report};
use crate::model::window::is_app_window;
use crate::watch::Waited;

/// How many timeouts an app that is at work gets to close a window.
const QUITTING_TIMEOUTS: u32 = 5;

/// Puts away every window of the app that `name` fits.
pub fn hide(context: &CallContext, name: &str) -> Result<Report> {
    let app = Running::named(context, name)?;
    let tracker = Tracker::of_windows(context, Some(&app.window), Input::Keys)?;
    let shown = || -> Result<Vec<_>> {
        Ok(app.open_windows()?.into_iter().filter(|window| window.state.is_shown()).collect())
    };
    let top_windows = app.top_windows()?;
    if !app.command(AppCommand::Hide)? {
        for window in top_windows.iter().filter(|window| window.state.is_shown()) {
            InputTarget::new(context, window)?.command(WindowCommand::Minimize)?;
        }
    }
    let is_hidden = context.until(context.settings.app_timeout, || Ok(shown()?.is_empty()))?;
    let outcome = tracker.report(Effect::confirmed_if(is_hidden, Doubt::StillOpen))?;
    Ok(Deed::Hide { app: app.window.app.executable }.with(outcome))
}

/// Asks the app that `name` fits to quit, and stops where it asks something back.
pub fn quit(context: &CallContext, name: &str) -> Result<Report> {
    let app = Running::named(context, name)?;
    let tracker = Tracker::of_windows(context, Some(&app.window), Input::Keys)?;
    let before = app.windows()?;
    // The desktop would end along with its file manager.
    let is_shell =
        before.iter().any(|it| matches!(it.kind, WindowKind::Desktop | WindowKind::Panel));
    let is_asking = before.iter().any(|it| it.state.is_shown() && !it.enabled);
    let effect = match !is_shell && !is_asking && app.command(AppCommand::Quit)? {
        true => app.await_end(&before)?,
        false => app.close_each(&before)?,
    };
    Ok(Deed::Quit { app: app.window.app.executable }.with(tracker.report(effect)?))
}

/// An app, known by one of its windows.
struct Running<'a> {
    context: &'a CallContext<'a>,
    window: Window,
}

impl<'a> Running<'a> {
    fn named(context: &'a CallContext<'a>, name: &str) -> Result<Self> {
        let windows = every_window(context, Some(name))?;
        let fits = matching(context, &windows, name)?;
        if fits.iter().any(|window| window.app.pid != fits[0].app.pid) {
            return Err(ambiguous(context, name, &fits));
        }
        Ok(Self { context, window: fits[0].clone() })
    }

    /// Says whether the system takes commands for a whole app.
    fn command(&self, command: AppCommand) -> Result<bool> {
        match InputTarget::new(self.context, &self.window)?.command_app(command) {
            Err(error) if error.code == Code::Unsupported => Ok(false),
            asked => asked.map(|()| true),
        }
    }

    /// Of every kind, on every virtual desktop.
    fn windows(&self) -> Result<Vec<Window>> {
        let (own, mut windows) = (&self.window, self.context.backend.windows.list_all()?);
        windows.retain(|it| it.id == own.id || own.app.pid != 0 && it.app.pid == own.app.pid);
        Ok(windows)
    }

    fn open_windows(&self) -> Result<Vec<Window>> {
        Ok(self.windows()?.into_iter().filter(is_open).collect())
    }

    /// Those that take the others with them. An app that is only a panel has none to give.
    fn top_windows(&self) -> Result<Vec<Window>> {
        let mut windows = self.open_windows()?;
        if windows.is_empty() {
            let title = self.context.title(&self.window);
            let message =
                format!("{title} is part of the desktop, and its app has no other window");
            return Err(Code::Unsupported.because(message));
        }
        windows.retain(|window| window.owner.is_none());
        Ok(windows)
    }

    fn close_each(&self, before: &[Window]) -> Result<Effect> {
        let context = self.context;
        for window in self.top_windows()? {
            // Closing the dialog that blocks it would answer that.
            if !window.enabled {
                return Ok(Effect::Sent(Doubt::Asks));
            }
            InputTarget::new(context, &window)?.command(WindowCommand::Close)?;
            let effect = self.await_closing(before, |now| {
                now.iter().all(|it| it.id != window.id || !is_open(it))
            })?;
            if !effect.is_confirmed() {
                return Ok(effect);
            }
        }
        let has_none = || Ok(self.open_windows()?.is_empty());
        let has_none = context.until(context.settings.reaction_timeout(), has_none)?;
        Ok(Effect::confirmed_if(has_none, Doubt::StillOpen))
    }

    /// An app that is busy may have nothing listed, and yet go on running.
    fn await_end(&self, before: &[Window]) -> Result<Effect> {
        let is_running = || self.context.backend.windows.is_running(&self.window.app);
        Ok(match self.await_closing(before, |now| now.is_empty() && !is_running())? {
            Effect::Sent(Doubt::StillOpen) if self.open_windows()?.is_empty() => {
                Effect::Sent(Doubt::StillRunning)
            }
            effect => effect,
        })
    }

    /// Waits until its windows are as `is_done` wants them, or one opens that was not open `before`.
    fn await_closing(
        &self,
        before: &[Window],
        is_done: impl Fn(&[Window]) -> bool,
    ) -> Result<Effect> {
        let timeout = self.context.settings.app_timeout;
        let is_new =
            |it: &Window| is_open(it) && !before.iter().any(|old| old.id == it.id && is_open(old));
        let bounds = [timeout, timeout * QUITTING_TIMEOUTS];
        let waited = self.context.waiter.wait_on(&self.window.app, bounds, || {
            let now = self.windows()?;
            let asks = now.iter().any(is_new).then_some(Effect::Sent(Doubt::Asks));
            Ok(asks.or(is_done(&now).then_some(Effect::CONFIRMED)))
        })?;
        Ok(match waited {
            Waited::Answered(effect) => effect,
            Waited::Idle | Waited::Busy => Effect::Sent(Doubt::StillOpen),
        })
    }
}

fn is_open(window: &Window) -> bool {
    is_app_window(window) && window.state != WindowState::Hidden
}
