//! Answering a dialog that opens or saves a file, or picks a folder.

mod path_sheet;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use desktop::{Code, FileDialogs, Key, Result, Role, States, Window, WindowKind};

use super::Control;
use super::text::{self, Method, Typing};
use super::value::{self, Preference};
use crate::CallContext;
use crate::input::{Keyboard, bring_forward};
use crate::locate::Found;
use crate::model::outcome::{Doubt, Effect};
use crate::model::view::{Element, View};
use crate::model::window::{is_app_window, is_related};
use crate::text::quoted;
use crate::watch::Waited;

/// How many timeouts an app that is at work gets to close its dialog.
const CLOSING_TIMEOUTS: u32 = 5;

/// Whether `window` is one, as far as can be told: a dialog with a list and a choice of buttons.
pub(crate) fn is_one(context: &CallContext, window: &Window) -> bool {
    let has_parts = |view: Arc<View>| {
        let buttons = view.elements.iter().filter(|it| it.node.role == Role::Button);
        files(&view).is_some() && buttons.count() >= 2
    };
    window.enabled
        && (context.backend.windows.is_file_dialog(window.id)
            || window.kind == WindowKind::Dialog
                && context.reader.visible(window).is_ok_and(has_parts))
}

/// Gives `path` to `window`, and waits until it closes or asks something.
pub(crate) fn answer(context: &CallContext, window: &Window, path: &str) -> Result<Effect> {
    let (habits, before) = (context.backend.windows.file_dialogs(), context.reader.windows()?);
    let dialog = Dialog { context, window, path, habits, before };
    let existed = Path::new(path).exists();
    bring_forward(context, window)?;
    let effect = match (dialog.look(), habits.name_field) {
        (Some(view), Some(name_field)) => dialog.answer_by_sheet(&view, name_field)?,
        (Some(view), None) => dialog.answer_by_tree(&view)?,
        (None, Some(_)) => {
            let title = context.title(window);
            return Err(
                Code::NoTree.because(format!("{title} tells of no controls, so no key was sent"))
            );
        }
        (None, None) => dialog.answer_blind()?,
    };
    if !existed && effect.as_ref().is_some_and(Effect::is_confirmed) {
        // An app writes the file after its dialog has closed, and perhaps under another name.
        let is_there = || Ok(Path::new(path).exists().then_some(()));
        let timeout = context.settings.app_timeout;
        let bounds = [timeout, timeout * CLOSING_TIMEOUTS];
        if !matches!(context.waiter.wait_on(&window.app, bounds, is_there)?, Waited::Answered(())) {
            return Ok(Effect::Sent(Doubt::NoFile));
        }
    }
    effect.ok_or_else(|| {
        Code::Mismatch
            .because(format!(
                "{} is still open, so it did not take {}; it may want a file where that is a folder, \
                 or one that exists. Look before going on",
                context.title(window),
                quoted(path)
            ))
            .with("wanted", path)
            .with("saw", "the dialog is still open")
    })
}

struct Dialog<'a> {
    context: &'a CallContext<'a>,
    window: &'a Window,
    path: &'a str,
    habits: FileDialogs,
    /// The windows that were open at the start.
    before: Vec<Window>,
}

impl Dialog<'_> {
    fn answer_by_tree(&self, view: &Arc<View>) -> Result<Option<Effect>> {
        let (context, settings) = (self.context, self.context.settings);
        let mut field = Control::new(context, self.path_field(view)?, false)?;
        // Enter has to go to it, and a field may select or complete its text as it takes the focus.
        text::take_focus(&mut field)?;
        value::set(&mut field, self.path, Preference::Interface)?;
        match accept_button(view, self.habits).filter(|_| Path::new(self.path).is_dir()) {
            Some(button) => Control::new(context, button, false)?.click_or_press()?,
            None => self.press(&[Key::Enter])?,
        }
        // GTK ignores Enter until it has looked the path up, and its completions may take another.
        for timeout in [settings.short_timeout() * 2, settings.app_timeout] {
            if let Some(effect) = self.outcome(timeout)? {
                return Ok(Some(effect));
            }
            if awaits_enter(&field, self.path) {
                self.press(&[Key::Enter])?;
            }
        }
        self.outcome(settings.reaction_timeout())
    }

    fn path_field(&self, view: &Arc<View>) -> Result<Found> {
        let (context, chord) = (self.context, self.habits.path_chord);
        let focused =
            |view: &Arc<View>| Some(Found::in_view(view, view.focused().filter(is_field)?));
        let shown = under_files(view).or_else(|| focused(view).filter(|_| !chord.is_empty()));
        let field = match shown {
            None if !chord.is_empty() => {
                self.bring_up_field()?;
                let is_new = |it: &Found| {
                    view.focused().is_none_or(|old| old.node.key != it.element.node.key)
                };
                let new_field = || Ok(self.look().and_then(|now| focused(&now)).filter(is_new));
                context.wait(context.settings.app_timeout, new_field)?
            }
            shown => shown,
        };
        let title = context.title(self.window);
        field.ok_or_else(|| Code::Unsupported.because(format!("{title} has no field for a path")))
    }

    fn answer_blind(&self) -> Result<Option<Effect>> {
        let (context, file) = (self.context, Path::new(self.path));
        // The chord brings up the field, or selects the name that it holds without its extension.
        self.bring_up_field()?;
        self.press(&[context.backend.input.command_key(), Key::Character('a')])?;
        let typing = Typing { text: self.path, method: Method::Paste, ..Typing::default() };
        text::type_at_focus(bring_forward(context, self.window)?, None, typing)?;
        let (existed, reaction) = (file.exists(), context.settings.reaction_timeout());
        if existed {
            // The second is for a dialog that was still looking the path up.
            for _ in 0..2 {
                self.press(self.habits.open_chord)?;
                if let Some(effect) = self.outcome(reaction / 2)? {
                    return Ok(Some(effect));
                }
            }
        }
        self.press(&[Key::Enter])?;
        // Enter may have cancelled it, and only a new file shows that it did not.
        let is_saved = || context.until(context.settings.app_timeout, || Ok(file.exists()));
        match self.outcome(context.settings.app_timeout)? {
            Some(effect) if effect.is_confirmed() && (existed || !is_saved()?) => {
                Ok(Some(Effect::Sent(Doubt::Unreadable)))
            }
            outcome => Ok(outcome),
        }
    }

    fn bring_up_field(&self) -> Result<()> {
        if Path::new(self.path).is_dir() && !self.habits.home_chord.is_empty() {
            self.press(self.habits.home_chord)?;
        }
        self.press(self.habits.path_chord)
    }

    fn look(&self) -> Option<Arc<View>> {
        self.context.reader.visible(self.window).ok().filter(|view| !view.is_bare())
    }

    fn press(&self, keys: &[Key]) -> Result<()> {
        Keyboard::new(bring_forward(self.context, self.window)?)?.tap(keys)
    }

    /// `None` if it is still open after `least`, and its app has nothing left to do.
    fn outcome(&self, least: Duration) -> Result<Option<Effect>> {
        let (context, own) = (self.context, self.window);
        let most = context.settings.app_timeout * CLOSING_TIMEOUTS;
        let waited = context.waiter.wait_on(&own.app, [least, most], || {
            let now = context.reader.windows()?;
            let is_new = |it: &Window| self.before.iter().all(|old| old.id != it.id);
            let is_question =
                |it: &Window| is_app_window(it) && is_related(&now, it, own) && is_new(it);
            Ok(match now.iter().any(|it| it.id == own.id && it.state.is_shown()) {
                false => Some(Effect::CONFIRMED),
                true => now.iter().any(is_question).then_some(Effect::Sent(Doubt::Asks)),
            })
        })?;
        Ok(match waited {
            Waited::Answered(effect) => Some(effect),
            Waited::Busy => Some(Effect::Sent(Doubt::Unanswered)),
            Waited::Idle => None,
        })
    }
}

/// Whether `field` still has the keys, and holds `path`.
fn awaits_enter(field: &Control, path: &str) -> bool {
    let now = field.found.again(field.context()).map(|now| now.node);
    now.is_ok_and(|now| now.is(States::FOCUSED) && now.value.as_deref() == Some(path))
}

fn is_field(element: &&Element) -> bool {
    matches!(element.node.role, Role::ComboBox | Role::Edit)
        && element.node.is(States::EDITABLE)
        && element.is_enabled()
        && element.visible.is_some()
}

/// The largest list.
fn files(view: &View) -> Option<&Element> {
    let lists = view.elements.iter().filter(|it| it.is_collection() && it.visible.is_some());
    lists.max_by_key(|list| list.node.bounds.area())
}

/// The first field under the files. Those over them are for searching, and for addresses.
fn under_files(view: &Arc<View>) -> Option<Found> {
    let bottom = files(view)?.visible?.bottom;
    let fields =
        view.elements.iter().filter(is_field).filter(|it| it.node.bounds.centre().y > bottom);
    // Of a combo box and the field inside it, the field is the lower.
    let first = fields.min_by_key(|it| (it.node.bounds.bottom, it.node.role == Role::ComboBox))?;
    Some(Found::in_view(view, first))
}

fn accept_button(view: &Arc<View>, habits: FileDialogs) -> Option<Found> {
    let identifier = habits.accept_button?;
    let is_it = |it: &&Element| {
        matches!(it.node.role, Role::Button | Role::SplitButton)
            && it.node.identifier.as_deref() == Some(identifier)
    };
    Some(Found::in_view(view, view.elements.iter().find(is_it)?))
}
