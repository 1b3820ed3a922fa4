//! Looking for an option in an open drop-down: among those shown, those scrolled away, those that
//! typing brings, and those not yet drawn.

use std::time::Duration;

use desktop::{Action, Axis, Code, Rect, Result, Role, Scope, States};

use super::named;
use crate::context::InputTarget;
use crate::input::{self, Pointer, bring_forward};
use crate::locate::Found;
use crate::model::view::{Element, View};
use crate::widget::Control;
use crate::widget::pager::Pager;
use crate::widget::popup::{Popup, is_option};
use crate::widget::text::{self, Typing};
use crate::{CallContext, Target};

/// The most guesses at how far the wheel has to turn.
const WHEEL_ROUNDS: usize = 4;

pub(super) struct OptionSearch<'p, 'a> {
    popup: &'p mut Popup<'a>,
    /// The names of the options that have shown, in their order.
    pub seen: Vec<String>,
    /// The field that was typed into.
    filter: Option<Found>,
}

impl<'p, 'a> OptionSearch<'p, 'a> {
    pub fn new(popup: &'p mut Popup<'a>) -> Self {
        Self { popup, seen: Vec::new(), filter: None }
    }

    pub fn find(&mut self, name: &str) -> Result<Option<Found>> {
        let context = self.popup.context();
        let end = context.now() + context.target_timeout();
        if self.popup.entries.is_empty() && (self.popup.is_open() || self.field().is_none()) {
            // A list that can be searched may stay empty until it is.
            let timeout = if self.field().is_some() {
                context.settings.short_timeout()
            } else {
                context.target_timeout()
            };
            context
                .until(timeout, || self.popup.read().map(|()| !self.popup.entries.is_empty()))?;
        }
        if let Some(option) =
            self.shown(name).map_or_else(|| self.scrolled_away(name), |it| Ok(Some(it)))?
        {
            return Ok(Some(option));
        }
        // A line break would be typed as Enter.
        if let Some(field) = self.field().filter(|_| !name.contains(char::is_control)) {
            self.filter = Some(field.clone());
            self.replace(field, name)?;
            return self.await_shown(name, context.target_timeout());
        }
        match self.page_through(name)? {
            // The list may have said only that it is loading.
            None => self.await_shown(name, end.saturating_duration_since(context.now())),
            option => Ok(option),
        }
    }

    /// Gives the opener the text that it `had`, which typing or even opening may have replaced.
    pub fn undo(&mut self, had: &str) -> Result<()> {
        let (context, opener) = (self.popup.context(), &self.popup.opener.found);
        let is_own = |field: &Found| field.element.node.key == opener.element.node.key;
        match self.filter.take().or_else(|| self.field()).filter(is_own) {
            Some(field)
                if context.reader.contents(&field.element).is_some_and(|now| now != had) =>
            {
                self.replace(field, had)
            }
            _ => Ok(()),
        }
    }

    fn shown(&mut self, name: &str) -> Option<Found> {
        for entry in self.popup.options() {
            if !self.seen.contains(&entry.element.name) {
                self.seen.push(entry.element.name.clone());
            }
        }
        named(&self.popup.entries, name)
    }

    fn await_shown(&mut self, name: &str, timeout: Duration) -> Result<Option<Found>> {
        self.popup.context().wait(timeout, || {
            self.popup.read()?;
            Ok(self.shown(name))
        })
    }

    /// The innermost element around all the options that show.
    fn holder(&self) -> Option<Found> {
        let mut entries = self.popup.options();
        let first = entries.next()?;
        let (view, last) = (
            first.view.as_ref()?,
            entries.rfind(|it| it.window.id == first.window.id).unwrap_or(first),
        );
        let holds_both = |over: &&Element| view.is_within(&last.element.node.key, &over.node.key);
        let list = first
            .lineage()
            .skip(1)
            .filter(holds_both)
            .find(|over| over.is_collection() || over.node.role == Role::Menu);
        let list = list
            .filter(|_| is_option(&first.element))
            .or_else(|| first.lineage().skip(1).find(holds_both))?;
        Some(Found::in_view(view, list))
    }

    fn scrolled_away(&self, name: &str) -> Result<Option<Found>> {
        let (context, Some(holder)) = (self.popup.context(), self.holder()) else {
            return Ok(None);
        };
        match context.reader.part(&holder.window, Some(&holder.element.node.key), Scope::Everything)
        {
            Err(error) if error.code == Code::Stale => Ok(None),
            whole => {
                let option = self.option_in(&*whole?, &holder, name).transpose()?;
                option.map(|option| wheel_to(context, &holder, option)).transpose()
            }
        }
    }

    fn option_in(&self, whole: &View, holder: &Found, name: &str) -> Option<Result<Found>> {
        let position = *Target::named([name])
            .select(whole, |each| {
                self.popup.entries.iter().any(|it| it.element.node.role == each.node.role)
            })
            .first()?;
        let mut option = whole.elements[position].clone();
        option.in_page = holder.element.in_page;
        Some(Found::completed(self.popup.context(), whole, &option))
    }

    fn page_through(&mut self, name: &str) -> Result<Option<Found>> {
        let Some(holder) = self.holder().filter(|_| self.popup.entries.len() > 1) else {
            return Ok(None);
        };
        let mut pager = Pager::new(self.popup.context(), holder.clone())?.by_wheel();
        if !pager.may_hide_rows() {
            return Ok(None);
        }
        pager.seek(Some(name), |view| self.option_in(view, &holder, name))?.transpose()
    }

    /// The field that narrows the list: the opener itself, or one that has opened with it.
    fn field(&self) -> Option<Found> {
        let takes_text =
            |found: &&Found| found.element.is_field() && found.element.node.is(States::EDITABLE);
        let own = Some(&self.popup.opener.found)
            .filter(|opener| self.popup.shows_opener && opener.element.in_page);
        self.popup.extras.iter().chain(own).find(takes_text).cloned()
    }

    fn replace(&self, field: Found, text: &str) -> Result<()> {
        let context = self.popup.context();
        let control = Control::new(context, field, false)?;
        if !control.element().node.is(States::FOCUSED) && control.element().is_open() {
            control.try_perform(&Action::Focus)?;
        }
        if control.keyboard()?.is_none() {
            return Err(control.refused_focus());
        }
        let target = bring_forward(context, &control.found.window)?;
        match text::type_at_focus(
            target,
            Some(control.found),
            Typing { text, clear: true, ..Typing::default() },
        ) {
            // What counts is the list that the text brings.
            Err(error) if error.code == Code::Mismatch => Ok(()),
            typed => typed.map(drop),
        }
    }
}

/// Some toolkits have no call that scrolls a list, and only highlight an option that is out of view.
fn wheel_to(context: &CallContext, list: &Found, mut option: Found) -> Result<Found> {
    let target = InputTarget::new(context, &list.window)?;
    let Some(view) = list.element.visible.filter(|_| !list.element.in_page) else {
        return Ok(option);
    };
    input::scroll_into_view(&target, &mut option)?;
    let is_away = |bounds: Rect| !bounds.is_empty() && !view.contains(bounds.centre());
    for _ in 0..WHEEL_ROUNDS {
        let bounds = option.element.node.bounds;
        if !is_away(bounds) {
            break;
        }
        // A notch is three rows.
        let notches = (bounds.centre().y - view.centre().y) / (3 * bounds.height());
        Pointer::new(&target)?.scroll(view.centre(), Axis::Vertical, notches)?;
        target.await_input_taken()?;
        option.reread(context)?;
    }
    Ok(option)
}
