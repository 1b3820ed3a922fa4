//! Operating a control through its own interface, and reading the result back.

use std::ops::Range;

use desktop::{
    Abilities, Action, Code, Error, Expansion, Result, Role, Scope, States, Toggle, WindowKind,
};

use super::reach::{self, perform};
use super::typing::{self, Typing};
use super::{Effect, Outcome, Watch, menu};
use crate::locate::{self, Found, Need};
use crate::model::view::{Element, View};
use crate::model::window;
use crate::text::{loose, quoted, with_line_feeds};
use crate::{CallContext, Locator, Target};

const OPTIONS_SHOWN: usize = 20;

/// What to do to a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb<'a> {
    /// Do its default action.
    Press,
    /// Replace its text or number, or choose among its options.
    SetValue(&'a str),
    /// Leave it checked, or not.
    Check(bool),
    /// Select it, or else its option of this name.
    Select(Option<&'a str>),
    /// Leave it open, or not.
    Expand(bool),
    /// Give it the keyboard focus.
    Focus,
    /// Scroll until it shows.
    ScrollIntoView,
    /// Select this part of its text, or else all.
    SelectText(Option<&'a str>),
    /// Follow a menu path, such as `File > Save As`.
    Menu(&'a str),
}

/// Does `verb`, and returns the role and name of what it was done to.
pub fn act(
    context: &CallContext,
    locator: &Locator,
    verb: Verb,
    background: bool,
) -> Result<(String, Outcome)> {
    let need = match verb {
        Verb::Menu(path) => return menu::follow(context, locator, path, background),
        Verb::ScrollIntoView | Verb::SelectText(_) => Need::Present,
        _ => Need::Enabled,
    };
    let found = locate::element(context, locator, need)?;
    context.authorize_input(&found.window)?;
    let (title, watch) = (found.element.title(), Watch::element(context, &found)?);
    let mut control = Control { context, found, background };
    let effect = match verb {
        Verb::Press | Verb::Menu(_) => control.press().map(|()| None),
        Verb::SetValue(value) => control.set_value(value).map(Some),
        Verb::Check(checked) => control.check(checked).map(Some),
        Verb::Select(None) => control.select().map(Some),
        Verb::Select(Some(option)) => control.choose(option).map(Some),
        Verb::Expand(open) => control.expand(open).map(Some),
        Verb::Focus => control.focus().map(Some),
        Verb::ScrollIntoView => control.scroll_into_view().map(Some),
        Verb::SelectText(part) => control.select_text(part).map(Some),
    };
    let outcome = match effect {
        Ok(None) => watch.settle(context)?,
        Ok(Some(effect)) => watch.report(context, effect)?,
        Err(error) if error.code == Code::Unresponsive => {
            watch.report(context, Effect::unknown())?
        }
        Err(error) => return Err(error),
    };
    Ok((title.to_string(), outcome))
}

struct Control<'a> {
    context: &'a CallContext<'a>,
    found: Found,
    background: bool,
}

impl Control<'_> {
    fn perform(&self, action: &Action) -> Result<()> {
        perform(self.context, &self.found.element, action, self.background)
    }

    /// Does `action`, or clicks where the control has no interface for it.
    fn perform_or_click(&mut self, action: &Action) -> Result<()> {
        match self.perform(action) {
            Err(error) if error.code == Code::Unsupported && !self.background => {
                let clicked = reach::click_element(self.context, &mut self.found)?;
                clicked.map(drop).ok_or_else(|| reach::out_of_reach(&self.found.element))
            }
            result => result,
        }
    }

    /// Waits for the control to pass `test`, and says what it is like if it does not.
    fn confirm(&self, test: impl Fn(&Element) -> bool) -> Result<Effect> {
        let (context, mut last) = (self.context, self.found.element.clone());
        let passed = context.until(context.settings.reaction_timeout(), || {
            last = self.found.again(context)?;
            Ok(test(&last))
        });
        match passed {
            Ok(true) => Ok(Effect::Confirmed),
            Ok(false) => Ok(Effect::doubt(format!(
                "It reads {}",
                last.summary(None, Some(Default::default()))
            ))),
            Err(error) if error.code == Code::Stale => Ok(Effect::doubt("It is gone now.")),
            Err(error) => Err(error),
        }
    }

    fn cannot(&self, what: &str) -> Error {
        Code::Unsupported.because(format!("{} {what}", self.found.element.title()))
    }

    fn press(&mut self) -> Result<()> {
        self.perform_or_click(&Action::Press)
    }

    fn set_value(&mut self, value: &str) -> Result<Effect> {
        let (context, element) = (self.context, &self.found.element);
        let is_editable = element.node.is(States::EDITABLE);
        if element.node.range.is_some() && !element.is_password() {
            context.trace.text_goes_to(true);
            return self.set_number(value);
        }
        if element.node.role == Role::ComboBox && !is_editable {
            return self.choose(value);
        }
        // A page's script sees keys, but may not see a value that was set behind its back.
        if element.node.can(Abilities::SET_VALUE) && (self.background || !element.in_page) {
            typing::note_secrecy(context, Some(&self.found), "");
            self.perform(&Action::SetText(value.into()))?;
            return self.confirm_text(value);
        }
        if self.background {
            return Err(reach::needs_foreground(element));
        }
        if !is_editable {
            return Err(self.cannot("has no value that can be set"));
        }
        let typing = Typing { text: &value.replace('\r', ""), clear: true, ..Typing::default() };
        let quietly = CallContext { lists_changes: false, ..*context };
        Ok(typing::type_into(&quietly, self.found.clone(), typing)?.outcome.effect)
    }

    fn confirm_text(&self, value: &str) -> Result<Effect> {
        let element = &self.found.element;
        if element.in_page {
            return Ok(Effect::doubt("A page's own state may differ from its field."));
        }
        if element.is_password() {
            return Ok(Effect::Sent(None));
        }
        let lines = |text: &str| with_line_feeds(text).trim_end_matches('\n').to_owned();
        self.confirm(|now| {
            self.context.reader.contents(now).is_some_and(|now| lines(&now) == lines(value))
        })
    }

    fn set_number(&self, value: &str) -> Result<Effect> {
        let range = self.found.element.node.range.expect("only ranges are set to numbers");
        let is_bounded = range.min < range.max;
        let fits = |number: &f64| {
            number.is_finite() && (!is_bounded || (range.min..=range.max).contains(number))
        };
        let number = value.trim().parse().ok().filter(fits).ok_or_else(|| {
            let (min, max) = (range.min, range.max);
            Code::InvalidArgument.because(format!("`value` has to be a number from {min} to {max}"))
        })?;
        self.perform(&Action::SetNumber(number))?;
        self.confirm(|now| {
            let now = now.node.value.as_ref().and_then(|value| value.trim().parse::<f64>().ok());
            now.is_some_and(|now| (now - number).abs() <= 1e-6 * number.abs().max(1.0))
        })
    }

    fn check(&mut self, checked: bool) -> Result<Effect> {
        let wanted = Some(if checked { Toggle::On } else { Toggle::Off });
        let mut state = self.found.element.node.toggle;
        if state.is_none() {
            return Err(self.cannot("cannot be checked; try press or select"));
        }
        if state != wanted && !checked && self.found.element.node.role == Role::RadioButton {
            return Err(self.cannot("is unchecked by checking another of its group"));
        }
        // A box with three states may need two presses; the second follows only a seen change.
        for _ in 0..2 {
            if state == wanted {
                break;
            }
            self.press()?;
            let moved = self.confirm(|now| now.node.toggle != state)?;
            if moved != Effect::Confirmed {
                return Ok(moved);
            }
            state = self.found.again(self.context)?.node.toggle;
        }
        Ok(Effect::confirmed_if(state == wanted))
    }

    fn select(&mut self) -> Result<Effect> {
        let is_selected =
            |now: &Element| now.node.is(States::SELECTED) || now.node.toggle == Some(Toggle::On);
        if !is_selected(&self.found.element) {
            self.perform_or_click(&Action::Select)?;
        }
        self.confirm(is_selected)
    }

    fn expand(&mut self, open: bool) -> Result<Effect> {
        let is_open = |now: &Element| now.node.expansion.map(|state| state != Expansion::Collapsed);
        match is_open(&self.found.element) {
            Some(state) if state == open => return Ok(Effect::Confirmed),
            None if self.found.element.node.role != Role::ComboBox => {
                return Err(self.cannot("does not open or close"));
            }
            _ => self.perform_or_click(if open { &Action::Expand } else { &Action::Collapse })?,
        }
        self.confirm(|now| is_open(now) == Some(open))
    }

    fn focus(&self) -> Result<Effect> {
        if self.background {
            return Err(reach::needs_foreground(&self.found.element));
        }
        crate::input::bring_forward(self.context, &self.found.window)?;
        self.perform(&Action::Focus)?;
        *self.context.client.editing.lock() = Some(self.found.element.id());
        self.confirm(|now| now.node.is(States::FOCUSED))
    }

    fn scroll_into_view(&mut self) -> Result<Effect> {
        let (accessibility, element) = (&self.context.backend.accessibility, &self.found.element);
        if self.background
            && !accessibility.acts_in_background(&element.id(), &Action::ScrollIntoView)
        {
            return Err(reach::needs_foreground(element));
        }
        match reach::scroll_into_view(self.context, &mut self.found)? {
            true => Ok(Effect::Confirmed),
            false => Err(reach::out_of_reach(&self.found.element)),
        }
    }

    fn select_text(&self, part: Option<&str>) -> Result<Effect> {
        let (context, element) = (self.context, &self.found.element);
        let text =
            context.reader.contents(element).ok_or_else(|| self.cannot("has no text to select"))?;
        context.trace.text_goes_to(true);
        let range =
            part.map_or_else(|| Ok(0..text.chars().count()), |part| range_of(&text, part))?;
        // Some fields select all on taking the focus, so that comes first.
        if !self.background && element.node.is(States::FOCUSABLE) {
            self.focus().map(drop).or_else(typing::ignore_unsupported)?;
        }
        self.perform(&Action::SelectText(range))?;
        *context.client.editing.lock() = Some(element.id());
        let wanted = with_line_feeds(part.unwrap_or(&text));
        self.confirm(|now| {
            context.reader.selection(now).is_some_and(|now| with_line_feeds(&now) == wanted)
        })
    }

    /// Selects the option called `name` of a combo box, list, tree or tab strip.
    fn choose(&mut self, name: &str) -> Result<Effect> {
        let context = self.context;
        context.trace.text_goes_to(!self.found.element.is_password());
        let is_combo = self.found.element.node.role == Role::ComboBox;
        let shows_it = |now: &Element| {
            let shown = [Some(&now.name), now.node.value.as_ref()];
            shown.into_iter().flatten().any(|shown| loose(shown) == loose(name))
        };
        if is_combo && self.found.element.node.value.as_deref() == Some(name) {
            return Ok(Effect::Confirmed);
        }
        let closed_option = self.option(name, false);
        let background = self.background;
        let option = match closed_option {
            Ok(found) if !is_combo => return Control { context, found, background }.select(),
            Ok(found) => Some(found),
            Err(error) if is_combo && !background && error.details.get("near_misses").is_none() => {
                None
            }
            Err(error) => return Err(error),
        };
        let selected =
            option.map(|option| perform(context, &option.element, &Action::Select, background));
        match selected {
            Some(Err(error)) if error.code != Code::Unsupported || background => return Err(error),
            Some(Ok(())) => {}
            _ => self.choose_from_open_list(name)?,
        }
        self.confirm(shows_it)
    }

    /// For a combo box that makes its options, or lets them be chosen, only while it is open.
    fn choose_from_open_list(&mut self, name: &str) -> Result<()> {
        let context = self.context;
        self.perform_or_click(&Action::Expand)?;
        // Firefox lists its options in the page too, where they never show and cannot be chosen.
        let listed = || Ok(self.option(name, true).ok().filter(|it| it.element.visible.is_some()));
        let option = context.poll(context.settings.reaction_timeout(), listed)?;
        let option = option.map_or_else(|| self.option(name, true), Ok);
        let chosen =
            option.and_then(|mut option| match reach::click_element(context, &mut option)? {
                Some(_) => Ok(()),
                None => perform(context, &option.element, &Action::Press, false),
            });
        chosen.inspect_err(|_| menu::dismiss(context, &self.found.window))
    }

    /// The option called `name`: inside the control or, once it `is_open`, in a list that it dropped.
    fn option(&self, name: &str, is_open: bool) -> Result<Found> {
        let (context, Found { window, element, .. }) = (self.context, &self.found);
        let mut views = Vec::new();
        if is_open {
            let windows = context.windows()?;
            let popups = window::family(&windows, &[window])
                .into_iter()
                .filter(|each| each.kind == WindowKind::Popup);
            views.extend(
                popups.flat_map(|popup| context.reader.part(popup, None, Scope::Everything)),
            );
        }
        views.push(context.reader.part(window, Some(&element.node.key), Scope::Everything)?);
        let target = Target::named([name]);
        let is_option = |each: &Element| each.is_item() || each.node.role == Role::RadioButton;
        for view in &views {
            if let Some(&position) = target.select(view, is_option).first() {
                let element = view.elements[position].clone();
                let mut found = Found { window: view.window.clone(), element, view: None };
                found.element = found.again(context)?;
                found.element.in_page |= self.found.element.in_page;
                return Ok(found);
            }
        }
        if element.node.is(States::VIRTUAL_ITEMS)
            && let Some(node) =
                context.backend.accessibility.find_item(&element.id(), name, context.deadline())?
        {
            let element = Element::alone(window, node, name, element.in_page);
            return Ok(Found { window: window.clone(), element, view: None });
        }
        let names = |view: &View| {
            let options = view.elements.iter().skip(1).filter(|each| is_option(each));
            options.take(OPTIONS_SHOWN).map(|each| each.name.clone()).collect::<Vec<_>>()
        };
        let miss =
            Code::NotFound.because(format!("{} has no option {}", element.title(), quoted(name)));
        Err(match views.iter().map(|view| names(view)).find(|names| !names.is_empty()) {
            Some(names) => miss.with("near_misses", names),
            None => miss,
        })
    }
}

/// The characters of `text` that are `part`, whichever line ends each of them has.
fn range_of(text: &str, part: &str) -> Result<Range<usize>> {
    let (lines, part) = (with_line_feeds(text), with_line_feeds(part));
    if part.is_empty() {
        return Err(Code::InvalidArgument.because("`value` is empty; leave it out to select all"));
    }
    let Some(start) = lines.find(&part) else {
        let message = format!("the text does not hold {}; Read shows it exactly", quoted(&part));
        return Err(Code::NotFound.because(message));
    };
    if lines.rfind(&part) != Some(start) {
        let message =
            format!("{} occurs more than once; give more of the text around it", quoted(&part));
        return Err(Code::Ambiguous.because(message));
    }
    // Where each character of `lines` starts in `text`, and then where `text` ends.
    let characters: Vec<_> = text.chars().collect();
    let is_second_half = |at: usize| at > 0 && characters.get(at - 1..=at) == Some(&['\r', '\n']);
    let starts: Vec<_> = (0..=characters.len()).filter(|&at| !is_second_half(at)).collect();
    let first = lines[..start].chars().count();
    Ok(starts[first]..starts[first + part.chars().count()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_counts_the_apps_own_characters() {
        assert_eq!(range_of("é🦊\r\none\r\ntwo", "one\ntw"), Ok(4..11));
        assert_eq!(range_of("one\rtwo", "two"), Ok(4..7));
    }

    #[test]
    fn text_that_occurs_twice_or_never_is_not_guessed() {
        assert_eq!(range_of("aaa", "aa").unwrap_err().code, Code::Ambiguous);
        assert_eq!(range_of("aaa", "b").unwrap_err().code, Code::NotFound);
    }
}
