//! Sends text through the clipboard, and gives the clipboard back.

use desktop::{Code, Key, Loan, Result};

use super::Keyboard;
use crate::model::outcome::Effect;
use crate::watch::Waited;

/// How many timeouts an app that is at work or not answering gets to ask for the text.
const PASTE_TIMEOUTS: u32 = 5;

/// Text that is on the clipboard, ready to be pasted.
pub(crate) struct Paste<'a> {
    keyboard: &'a Keyboard<'a>,
    loan: Box<dyn Loan>,
}

impl<'a> Paste<'a> {
    /// If it fails, nothing has changed.
    pub fn prepare(keyboard: &'a Keyboard<'a>, text: &str) -> Result<Self> {
        let target = keyboard.target();
        let reader = target.window().map_or(0, |window| window.app.pid);
        Ok(Self { keyboard, loan: target.context.clipboard.lend(text, reader)? })
    }

    /// Presses the keys that paste, waits until the app has the text or `has_arrived` says so, and
    /// gives what `read_back` then makes of it.
    pub fn send(
        self,
        into_terminal: bool,
        mut has_arrived: impl FnMut() -> bool,
        read_back: impl FnOnce() -> Result<Effect>,
    ) -> Result<Effect> {
        let (target, Self { keyboard, loan }) = (self.keyboard.target(), self);
        let (context, command) = (target.context, target.context.backend.input.command_key());
        // In a terminal, Ctrl+V goes to the program.
        let shift = (into_terminal && command == Key::Control).then_some(Key::Shift);
        let keys: Vec<_> =
            [command].into_iter().chain(shift).chain([Key::Character('v')]).collect();
        if let Err(error) = keyboard.tap_last(&keys) {
            return loan.end().and(Err(error));
        }
        let timeout = context.settings.app_timeout;
        let end = context.now() + timeout * PASTE_TIMEOUTS;
        let await_answer = || {
            let is_silent =
                || target.await_input_taken().is_err_and(|it| it.code == Code::Unresponsive);
            while is_silent() && context.now() < end && context.check().is_ok() {}
        };
        await_answer();
        let app = target.window().map(|window| window.app.clone()).unwrap_or_default();
        let is_done = || Ok((loan.is_taken() == Some(true) || has_arrived()).then_some(()));
        let waited = context.waiter.wait_on(&app, [timeout, timeout * PASTE_TIMEOUTS], is_done)?;
        if waited == Waited::Busy || waited == Waited::Idle && loan.is_taken() == Some(false) {
            return Err(Code::Timeout.because(
                "the app has not pasted, though it still may: the text stays on the clipboard for up \
                 to 60 s. Look, and use method=keys if it does not paste there",
            ));
        }
        await_answer();
        let result = read_back();
        // Whoever asked may have been a clipboard manager, and a browser asks more than once.
        if matches!(result, Ok(Effect::Sent(_))) {
            let limits = [context.settings.short_timeout(), timeout];
            context.waiter.wait_on(&app, limits, || Ok(None::<()>))?;
        }
        loan.end().and(result)
    }
}
