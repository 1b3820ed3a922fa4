//! The proof that a window may be sent input, and the only way to send any.

use desktop::{
    Action, App, AppCommand, Code, InputEvent, Message, Point, Rect, Result, Window, WindowCommand,
    WindowId,
};

use super::CallContext;
use crate::control::InputGuard;
use crate::model::view::Element;
use crate::text::escaped;

/// A window that the settings and the system let this call operate.
pub(crate) struct InputTarget<'a> {
    pub context: &'a CallContext<'a>,
    window: Option<Window>,
}

/// The pointer and the keyboard, for one [`InputTarget`]. Dropping it releases what is held.
pub(crate) struct Devices<'a> {
    context: &'a CallContext<'a>,
    guard: InputGuard<'a>,
}

impl<'a> InputTarget<'a> {
    pub fn new(context: &'a CallContext<'a>, window: &Window) -> Result<Self> {
        Self::of(context, Some(window.clone()))
    }

    /// Whatever a click at `point` would reach.
    pub fn at(context: &'a CallContext<'a>, point: Point) -> Result<Self> {
        let displays = context.backend.screen.areas()?;
        if !displays.iter().any(|display| display.contains(point)) {
            let areas: Vec<_> = displays.iter().map(Rect::to_string).collect();
            let message =
                format!("`loc` {point} is on no display; they cover {}", areas.join(" and "));
            return Err(Code::InvalidArgument.because(message));
        }
        Self::surface(context, context.backend.windows.at(point)?)
    }

    /// Whatever has the keys.
    pub fn foreground(context: &'a CallContext<'a>) -> Result<Self> {
        Self::surface(context, context.backend.windows.foreground()?)
    }

    /// A surface that no list has, such as the Start menu, is still judged by its owner.
    fn surface(context: &'a CallContext<'a>, id: Option<WindowId>) -> Result<Self> {
        let listed = context.windows()?.into_iter().find(|window| Some(window.id) == id);
        match (listed, id) {
            (None, Some(id)) => Self::of(context, context.backend.windows.describe(id)?),
            (listed, _) => Self::of(context, listed),
        }
    }

    /// With no window there is no app, which only an allow list refuses.
    fn of(context: &'a CallContext<'a>, window: Option<Window>) -> Result<Self> {
        context.authorize(window.as_ref().map_or(&App::default(), |window| &window.app))?;
        if window.as_ref().is_none_or(|window| window.app.pid == 0) {
            context.check_all_apps_are_known("input could reach it")?;
        }
        let consent = context.backend.consent.as_ref();
        if consent.zip(window.as_ref()).is_some_and(|(it, window)| it.is_asking_in(window)) {
            return Err(Code::PermissionDenied
                .because("the desktop is asking the person for access; only they may answer"));
        }
        if let Some(elevated) = window.as_ref().filter(|window| window.elevated) {
            return Err(Code::PermissionDenied.because(format!(
                "{} runs as administrator and deskhand does not, so it takes no input from us",
                escaped(&elevated.app.executable)
            )));
        }
        Ok(Self { context, window })
    }

    /// `None` on the bare desktop.
    pub fn window(&self) -> Option<&Window> {
        self.window.as_ref()
    }

    pub fn devices(&self) -> Result<Devices<'a>> {
        Ok(Devices { context: self.context, guard: self.context.permit.input()? })
    }

    /// Returns once the app has taken the input sent so far.
    pub fn await_input_taken(&self) -> Result<()> {
        let (context, windows) = (self.context, &self.context.backend.windows);
        self.window()
            .map_or(Ok(()), |window| windows.await_input_taken(window.id, context.deadline()))
    }

    /// Asks an element to do `action` through its own interface.
    pub fn perform(&self, element: &Element, action: &Action) -> Result<()> {
        self.context.begin_input()?;
        self.context.backend.accessibility.act(&element.id(), action, self.context.deadline())
    }

    pub fn note_scrolled(&self) {
        self.context.last.lock().scrolled = Some(self.context.now());
    }

    pub fn command(&self, command: WindowCommand) -> Result<()> {
        self.context.begin_input()?;
        self.window()
            .map_or(Ok(()), |window| self.context.backend.windows.command(window.id, command))
    }

    pub fn command_app(&self, command: AppCommand) -> Result<()> {
        self.context.begin_input()?;
        let windows = &self.context.backend.windows;
        self.window().map_or(Ok(()), |window| windows.command_app(&window.app, command))
    }

    /// Replaces the text of the window, or of the child window `part`.
    pub fn set_text(&self, part: WindowId, text: &str) -> Result<()> {
        self.context.begin_input()?;
        self.context.backend.windows.set_text(part, text, self.context.deadline())
    }

    /// Delivers a message to the window, or to the child window `part`.
    pub fn message(&self, part: WindowId, message: Message) -> Result<Option<i64>> {
        self.context.begin_input()?;
        self.context.backend.windows.message(part, message, self.context.deadline())
    }
}

impl Devices<'_> {
    pub fn send(&self, events: &[InputEvent]) -> Result<()> {
        self.context.begin_input()?;
        self.guard.send(events)
    }

    pub fn type_text(&self, text: &str) -> Result<()> {
        self.context.begin_input()?;
        self.guard.type_text(text)
    }

    /// Types unless `window` has just lost the keys, and says whether it did.
    pub fn type_text_in(&self, window: WindowId, text: &str) -> Result<bool> {
        self.context.begin_input()?;
        self.guard.type_text_in(window, text)
    }
}

impl CallContext<'_> {
    /// Records that input is about to go out, so that what follows is not taken for an app's own
    /// doing.
    fn begin_input(&self) -> Result<()> {
        self.check()?;
        let mut history = self.reader.history.lock();
        if !self.has_acted.replace(true) {
            history.begin_action();
        }
        history.note_input(self.now());
        Ok(())
    }
}
