//! File dialogs that take a path on a sheet of their own, and the name of a new file apart from it.

use std::path::Path;
use std::sync::Arc;

use desktop::{Code, Key, Result};

use super::{Dialog, accept_button, awaits_enter, is_field};
use crate::input::{Keyboard, bring_forward};
use crate::locate::Found;
use crate::model::outcome::Effect;
use crate::model::view::{Element, View};
use crate::model::window::family;
use crate::text::quoted;
use crate::widget::Control;
use crate::widget::value::{self, Preference};

impl Dialog<'_> {
    pub(super) fn answer_by_sheet(
        &self,
        view: &Arc<View>,
        name_field: &str,
    ) -> Result<Option<Effect>> {
        let (context, path) = (self.context, Path::new(self.path));
        let is_for_name = |it: &&Element| it.node.identifier.as_deref() == Some(name_field);
        match (view.elements.iter().find(is_for_name), path.parent().zip(path.file_name())) {
            (Some(field), Some((folder, name))) if !path.is_dir() => {
                self.go_to(&folder.to_string_lossy(), view)?;
                let mut field = Control::new(context, Found::in_view(view, field), false)?;
                field.found.reread(context)?;
                value::set(&mut field, &name.to_string_lossy(), Preference::Keys)?;
            }
            (Some(_), _) => return Err(self.refusal(Code::InvalidArgument, "is a folder")),
            // The sheet would go to the nearest thing that exists.
            (None, _) if !path.exists() => {
                return Err(self.refusal(Code::NotFound, "does not exist"));
            }
            (None, _) => self.go_to(self.path, view)?,
        }
        // It is enabled once the dialog has got there, and never for a file of the wrong kind.
        let enabled = || {
            let button = self.look().and_then(|now| accept_button(&now, self.habits));
            Ok(button.filter(|button| button.element.is_enabled()))
        };
        if let Some(button) = context.wait(context.settings.app_timeout, enabled)? {
            Control::new(context, button, false)?.click_or_press()?;
        }
        self.outcome(context.settings.app_timeout)
    }

    /// Has the dialog, which shows `view`, go to `place`.
    fn go_to(&self, place: &str, view: &View) -> Result<()> {
        let (context, settings) = (self.context, self.context.settings);
        self.press(self.habits.path_chord)?;
        let field = context.wait(settings.app_timeout, || self.new_field(view))?;
        let field =
            field.ok_or_else(|| self.refusal(Code::Unsupported, "has no field to go in"))?;
        let mut field = Control::new(context, field, false)?;
        value::set(&mut field, place, Preference::Keys)?;
        let has_closed = || {
            let is_free = context.windows()?.iter().all(|it| it.id != self.window.id || it.enabled);
            Ok(is_free && self.new_field(view)?.is_none())
        };
        // Its suggestions may take the first Enter.
        for _ in 0..2 {
            if awaits_enter(&field, place) {
                Keyboard::new(bring_forward(context, &field.found.window)?)?.tap(&[Key::Enter])?;
            }
            if context.until(settings.app_timeout, has_closed)? {
                return Ok(());
            }
        }
        Err(self.refusal(Code::Timeout, "was typed, but the dialog has not gone there"))
    }

    /// The field that has the keys, on the dialog or over it, unless `view` had it.
    fn new_field(&self, view: &View) -> Result<Option<Found>> {
        let windows = self.context.windows()?;
        let front = family(&windows, &[self.window]).into_iter().find(|it| it.focused);
        let now = front.and_then(|front| self.context.reader.visible(front).ok());
        let is_new = |field: &&Element| view.get(&field.node.key).is_none();
        Ok(now.and_then(|now| {
            Some(Found::in_view(&now, now.focused().filter(is_field).filter(is_new)?))
        }))
    }

    fn refusal(&self, code: Code, why: &str) -> desktop::Error {
        let title = self.context.title(self.window);
        code.because(format!("{} {why}, so {title} is still open", quoted(self.path)))
    }
}
