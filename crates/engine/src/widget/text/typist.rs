//! Sends text a key at a time, at the app's own pace, for as long as the keys go where they should.

use std::time::Duration;

use desktop::{Abilities, Action, Code, Error, Key, Result, States};

use super::Caret;
use super::cell::{CellEdit, Sheet};
use super::field::Field;
use super::focus::is_selection_wider;
use crate::CallContext;
use crate::context::InputTarget;
use crate::input::Keyboard;
use crate::locate::Found;
use crate::model::outcome::{Doubt, Effect};
use crate::model::view::Element;
use crate::watch::Waited;
use crate::widget::control::PAGE_STEADY_TIME;

/// A page's text area gets its keys one by one up to here, and then a few at a time.
const SINGLE_KEYS: usize = 64;
const KEYS_A_STEP: usize = 8;
const INSERTED_A_STEP: usize = 256;

/// After this many keys that a page did not show, its keys are spaced by time alone.
const SILENT_KEYS: usize = 3;
const BLIND_PACE: Duration = Duration::from_millis(15);

/// How long a page may take to move the focus on from a box for one character.
const NEXT_BOX_TIMEOUT: Duration = Duration::from_millis(100);

pub(crate) struct Typist<'a> {
    pub keyboard: Keyboard<'a>,
    /// The element that gets the keys, if the app tells.
    pub focused: Option<Found>,
    /// Whether some of the text may have gone to a password field.
    pub is_secret: bool,
    /// Whether the caller named the element, so that the keys may go nowhere else.
    is_named: bool,
    /// Whether the app says when a field has the focus, so that its silence means a loss.
    tells_focus: bool,
    cell: Option<CellEdit>,
    /// The sheet that the text started in, where reading the whole window for each cell is too slow.
    sheet: Option<Sheet>,
    sent: usize,
    silent_keys: usize,
}

impl<'a> Typist<'a> {
    pub fn new(target: InputTarget<'a>, focused: Option<Found>, is_named: bool) -> Result<Self> {
        if focused.as_ref().is_some_and(|found| found.element.in_page) {
            // A script may answer the focus by selecting, clearing or formatting.
            target.context.waiter.pause(PAGE_STEADY_TIME)?;
        }
        let keyboard = Keyboard::new(target)?;
        let sheet = focused.as_ref().and_then(Sheet::around);
        Ok(Self {
            keyboard,
            focused,
            is_secret: false,
            is_named,
            tells_focus: false,
            cell: None,
            sheet,
            sent: 0,
            silent_keys: 0,
        })
    }

    pub fn context(&self) -> &'a CallContext<'a> {
        self.keyboard.target().context
    }

    fn element(&self) -> Option<&Element> {
        self.focused.as_ref().map(|found| &found.element)
    }

    pub(super) fn move_caret(&self, caret: Caret) -> Result<()> {
        let [to_start, to_end] = self.context().backend.input.caret_chords();
        self.keyboard.tap(if caret == Caret::Start { to_start } else { to_end })
    }

    pub(super) fn selected_text(&self) -> Option<String> {
        let field = self.element().filter(|element| element.is_field())?;
        self.context().reader.selection(field).filter(|text| !text.is_empty())
    }

    /// Whether more is selected than the paragraph that has the focus holds.
    pub(super) fn is_selection_wide(&self) -> bool {
        self.focused.as_ref().is_some_and(|found| is_selection_wider(self.context(), found))
    }

    /// Refuses words whose spaces would press what has the focus. A space by itself is meant to.
    pub(super) fn check_spaces(&self, text: &str) -> Result<()> {
        let words = text.split(['\n', '\t']).next().unwrap_or_default();
        match self.element().filter(|element| element.is_pressed_by_space()) {
            Some(element) if words.contains(' ') && words != " " => {
                Err(Code::Unsupported.because(format!(
                    "{} has the focus, and a space in the text would press it; name a field",
                    element.title()
                )))
            }
            _ => Ok(()),
        }
    }

    /// Types `text`, and reads each part back before the Enter or Tab that ends it.
    pub(super) fn write(&mut self, text: &str, replaces: bool) -> Result<Effect> {
        let total = text.chars().count();
        self.write_parts(text, replaces).map_err(|error| match error.code {
            Code::Mismatch if self.sent == total => error,
            _ => error.after(self.sent, total, "characters"),
        })
    }

    fn write_parts(&mut self, text: &str, mut replaces: bool) -> Result<Effect> {
        let takes_insertions = self.element().is_some_and(|element| {
            let leaves_field = text.contains(['\n', '\t']) && !element.node.is(States::MULTILINE);
            element.node.is(States::DROPS_KEYS)
                && element.node.can(Abilities::INSERT_TEXT)
                && !leaves_field
        });
        if takes_insertions || text.is_empty() {
            return self.write_words(text, replaces, takes_insertions);
        }
        let mut effect = Effect::CONFIRMED;
        let mut parts = text.split_inclusive(['\n', '\t']).peekable();
        while let Some(part) = parts.next() {
            let words = part.trim_end_matches(['\n', '\t']);
            if !words.is_empty() {
                self.check_spaces(words)?;
                effect = effect.and(self.write_words(words, replaces, false)?);
            }
            replaces = false;
            if words.len() < part.len() {
                let key = if part.ends_with('\n') { Key::Enter } else { Key::Tab };
                effect = effect.and(self.press(key, parts.peek().is_some())?);
            }
        }
        Ok(if text.trim_matches(['\n', '\t']).is_empty() {
            Effect::Sent(Doubt::Consumed)
        } else {
            effect
        })
    }

    fn write_words(&mut self, words: &str, replaces: bool, inserts: bool) -> Result<Effect> {
        let context = self.context();
        let mut field = self
            .focused
            .as_ref()
            .filter(|found| !found.element.is_cell())
            .and_then(|found| Field::read(context, found))
            .map(|field| field.replacing(replaces));
        self.cell = self
            .focused
            .clone()
            .filter(|found| found.element.is_cell())
            .map(|cell| CellEdit { cell, text: words.into() });
        // What the keyboard cannot type goes in through the field's own interface, or is pasted.
        let is_beyond_keys = !inserts && !context.backend.input.can_type(words);
        let inserts = inserts || is_beyond_keys && self.element().is_some_and(takes_insertion);
        let mut rest = words;
        if is_beyond_keys && !inserts {
            super::paste::in_place_of_keys(self, words)?;
            (rest, self.sent) = ("", self.sent + words.chars().count());
        }
        while !rest.is_empty() {
            let is_first = rest.len() == words.len();
            let step;
            (step, rest) = rest.split_at(self.step_length(rest, inserts));
            if !is_first {
                self.check_focus(&mut field, words.len() - rest.len() - step.len(), step)?;
            }
            self.is_secret |= self.element().is_some_and(Element::is_password);
            match self.element().filter(|_| inserts) {
                Some(element) => {
                    self.keyboard.target().perform(element, &Action::InsertText(step.into()))?
                }
                None => self.keyboard.type_text(step)?,
            }
            self.sent += step.chars().count();
            self.keyboard.target().await_input_taken()?;
            self.await_echo(field.as_mut(), step)?;
        }
        if field.is_none() && self.cell.is_some() && !words.is_empty() {
            self.follow_focus(&mut field)?;
        }
        match (field, self.element()) {
            (Some(field), _) => field.confirm(context, words, Some(&self.keyboard)),
            (None, Some(element)) if element.is_password() => Ok(Effect::Sent(Doubt::Secret)),
            (None, Some(element))
                if !element.is_field() && !element.is_cell()
                    || element.node.is(States::TERMINAL) =>
            {
                Ok(Effect::Sent(Doubt::Consumed))
            }
            (None, _) => Ok(Effect::Sent(Doubt::Unreadable)),
        }
    }

    /// How many bytes of `rest` go out together. A space only ever starts a step, so it follows a
    /// check of the focus.
    fn step_length(&self, rest: &str, inserts: bool) -> usize {
        let is_text_area =
            self.element().is_some_and(|it| it.in_page && it.node.is(States::MULTILINE));
        let limit = match (inserts, is_text_area && self.sent >= SINGLE_KEYS) {
            (true, _) => INSERTED_A_STEP,
            (false, true) => KEYS_A_STEP,
            (false, false) => 1,
        };
        let mut later = rest.char_indices().enumerate().skip(1);
        later
            .find(|(count, (_, next))| *count == limit || *next == ' ' && !inserts)
            .map_or(rest.len(), |(_, (at, _))| at)
    }

    /// Makes sure that `step`, which comes after `done` bytes, goes where the keys before it went.
    fn check_focus(&mut self, field: &mut Option<Field>, done: usize, step: &str) -> Result<()> {
        let context = self.context();
        let Some(found) = &self.focused else { return Ok(()) };
        let node = &found.element.node;
        let is_in_place = match found.element.is_field() {
            true => {
                let has_focus = found.again(context).is_ok_and(|now| now.node.is(States::FOCUSED));
                self.tells_focus |= has_focus
                    || node.is(States::FOCUSED)
                    || found.element.in_page && node.is(States::EDITABLE);
                has_focus || !self.tells_focus
            }
            // The first key may open an editor or a search box.
            false => done > 4 && !step.starts_with(' ') || node.is(States::TERMINAL),
        };
        if !is_in_place {
            self.keyboard.check_focus()?;
            self.follow_focus(field)?;
        }
        self.check_spaces(if step.starts_with(' ') { "  " } else { "" })
    }

    /// Accepts the moves of the focus that belong to typing, and fails at any other.
    fn follow_focus(&mut self, field: &mut Option<Field>) -> Result<()> {
        let context = self.context();
        let (Some(old), Some(new)) = (self.focused.clone(), self.await_focus()?) else {
            return Ok(());
        };
        let (from, to) = (&old.element, &new.element);
        let overlaps = from.node.bounds.touches(to.node.bounds);
        let is_suggestion = || {
            let is_shut_out = from.in_page && from.is_field() && old.again(context).is_err();
            to.may_be_suggestion() && !is_shut_out
        };
        match field {
            _ if from.node.key == to.node.key => return Ok(()),
            None if !from.is_field() && (to.is_field() || !self.is_named || to.is_item()) => {
                *field =
                    Field::read(context, &new).filter(|_| from.is_cell()).map(Field::into_editor);
            }
            // A list of suggestions marks one as focused, while the field keeps the keys.
            _ if is_suggestion() => return Ok(()),
            Some(field) if to.is_field() && overlaps && old.again(context).is_err() => {
                field.found = new.clone()
            }
            Some(field) if is_next_box(from, to) => field.continue_in(context, new.clone()),
            None if to.is_field() && overlaps || is_next_box(from, to) => {}
            _ => return Err(lost_focus(from, to)),
        }
        self.focused = Some(new);
        Ok(())
    }

    /// A page tells that a field has lost the focus before it tells what has it. Only an open list
    /// may keep that to itself.
    fn await_focus(&self) -> Result<Option<Found>> {
        let (context, now) = (self.context(), self.read_focus());
        let in_page = |old: &&Found| old.element.in_page && old.element.is_field();
        let Some(old) = self.focused.as_ref().filter(in_page) else { return Ok(now) };
        let keeps_keys =
            || old.again(context).is_ok_and(|it| it.is_open() || it.node.is(States::FOCUSED));
        if now.is_some() || keeps_keys() {
            return Ok(now);
        }
        let told = || Ok(self.read_focus().or_else(|| keeps_keys().then(|| old.clone())));
        context.wait(context.settings.reaction_timeout(), told)?.map(Some).ok_or_else(|| {
            let field = old.element.title();
            Code::NotForeground.because(format!("{field} lost the focus, so typing stopped"))
        })
    }

    fn read_focus(&self) -> Option<Found> {
        let (context, old) = (self.context(), self.focused.as_ref()?);
        let editor = self
            .sheet
            .as_ref()
            .filter(|_| old.element.is_cell())
            .and_then(|sheet| sheet.editor(context));
        if editor.is_some() {
            return editor;
        }
        let view = context.reader.visible(&old.window).ok()?;
        Some(Found::in_view(&view, view.focused()?))
    }

    /// A browser takes keys faster than its page deals with them, so the page has to show each.
    fn await_echo(&mut self, field: Option<&mut Field>, step: &str) -> Result<()> {
        let (context, Some(found)) =
            (self.context(), self.focused.as_ref().filter(|found| found.element.in_page))
        else {
            return Ok(());
        };
        let Some(field) = field else {
            return context.waiter.pause(BLIND_PACE * step.chars().count() as u32);
        };
        let has_echoed =
            || Ok(field.refresh(context).is_none_or(|has_changed| has_changed).then_some(()));
        let settings = context.settings;
        let waited = match self.silent_keys < SILENT_KEYS {
            true => context.waiter.wait_on(
                &found.window.app,
                [settings.short_timeout(), settings.app_timeout],
                has_echoed,
            )?,
            false => context.wait(BLIND_PACE, has_echoed)?.map_or(Waited::Idle, Waited::Answered),
        };
        self.silent_keys = if waited == Waited::Answered(()) { 0 } else { self.silent_keys + 1 };
        if waited == Waited::Busy && step.contains(char::is_alphanumeric) {
            return Err(Code::Unresponsive.because(
                "the page is too busy to take keys, so typing stopped; look before going on",
            ));
        }
        let bounds = found.element.node.bounds;
        if field.latest.chars().count() == 1 && bounds.width() < 2 * bounds.height() {
            context.until(NEXT_BOX_TIMEOUT, || {
                Ok(!found.again(context).is_ok_and(|now| now.node.is(States::FOCUSED)))
            })?;
        }
        Ok(())
    }

    /// Presses Enter or Tab, and finds out where the text goes on if it `continues`.
    fn press(&mut self, key: Key, continues: bool) -> Result<Effect> {
        let context = self.context();
        let mut field = self
            .focused
            .as_ref()
            .filter(|_| continues)
            .and_then(|found| Field::read(context, found));
        self.keyboard.tap_last(&[key])?;
        self.sent += 1;
        if continues {
            self.keyboard.target().await_input_taken()?;
        }
        let effect = self.read_cell()?;
        let Some(old) = self.focused.clone().filter(|_| continues) else { return Ok(effect) };
        let has_focus = || old.again(context).is_ok_and(|now| now.node.is(States::FOCUSED));
        if old.element.in_page {
            let mut has_changed =
                || field.as_mut().is_some_and(|field| field.refresh(context) != Some(false));
            context
                .until(context.settings.short_timeout(), || Ok(!has_focus() || has_changed()))?;
        }
        let has_password =
            old.view.as_ref().is_none_or(|view| view.elements.iter().any(Element::is_password));
        let stays = old.element.is_field() || old.element.node.is(States::TERMINAL);
        if !stays || !has_focus() {
            self.keyboard.check_focus()?;
            self.focused = self
                .sheet
                .as_mut()
                .and_then(|sheet| sheet.step(context, key))
                .or_else(|| self.read_focus());
            self.is_secret |= self.focused.is_none() && has_password;
        } else {
            // What follows a Tab that went nowhere may have been meant for the password field.
            self.is_secret |= key == Key::Tab && has_password;
        }
        (self.is_named, self.tells_focus, self.silent_keys) = (false, false, 0);
        Ok(effect)
    }

    /// Stores what was typed into a cell, without Enter where that can be done.
    pub fn commit_cell(mut self, typed: Effect) -> Result<Effect> {
        let Some(cell) = &self.cell else { return Ok(typed) };
        let is_in_editor = self.element().is_some_and(Element::is_field);
        cell.keys_to_commit(is_in_editor).iter().try_for_each(|&key| self.keyboard.tap(&[key]))?;
        self.read_cell()
    }

    /// What the cell that was being edited has made of its text.
    pub fn read_cell(&mut self) -> Result<Effect> {
        let Some(cell) = self.cell.take() else { return Ok(Effect::CONFIRMED) };
        self.keyboard.target().await_input_taken()?;
        cell.confirm(self.context(), self.focused.as_ref())
    }
}

/// A page's script would not notice, and a cell has no editor until a key opens one.
fn takes_insertion(element: &Element) -> bool {
    element.is_field() && element.node.can(Abilities::INSERT_TEXT) && !element.in_page
}

/// Whether `to` is the empty box just after `from`, as in a card number or a one-time code.
fn is_next_box(from: &Element, to: &Element) -> bool {
    let (a, b) = (from.node.bounds, to.node.bounds);
    let is_level = (a.top..a.bottom).contains(&b.centre().y);
    let is_adjacent = (-2..=3 * a.height()).contains(&(b.left - a.right));
    to.is_field() && is_level && is_adjacent && to.node.value.as_ref().is_none_or(String::is_empty)
}

fn lost_focus(from: &Element, to: &Element) -> Error {
    Code::NotForeground.because(format!(
        "{} took the focus from {}, so typing stopped",
        to.title(),
        from.title()
    ))
}
