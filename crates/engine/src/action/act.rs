//! Operating a control through its own interface, and reading the result back.

use desktop::{Action, Code, Result};

use super::cells;
use super::choose_file::choose_file;
use super::tracker::{Input, Tracker};
use crate::context::InputTarget;
use crate::input::{self, check_not_behind_modal};
use crate::locate::sheet::Block;
use crate::locate::{self, Need};
use crate::model::outcome::Effect;
use crate::model::report::{Deed, Report, VerbName};
use crate::widget::value::{self, Preference};
use crate::widget::{Control, branch, choice, menu, seek, state, text};
use crate::{CallContext, Locator};

const MENU_DEPTH_LIMIT: usize = 10;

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
    /// Put other words in place of some of its text.
    ReplaceText {
        /// The words that are there.
        old: &'a str,
        /// What takes their place.
        new: &'a str,
        /// Whether they may occur more than once.
        all: bool,
    },
    /// Answer a file dialog with this absolute path, after pressing the element that opens it.
    ChooseFile(&'a str),
    /// Follow a menu path, such as `File > Save As`.
    Menu(&'a str),
}

/// Does `verb` to the element of `locator`.
pub fn act(
    context: &CallContext,
    locator: &Locator,
    verb: Verb,
    background: bool,
) -> Result<Report> {
    let need = match verb {
        Verb::Menu(path) => return follow_menu(context, locator, path, background),
        Verb::ChooseFile(path) => return choose_file(context, locator, path, background),
        Verb::ScrollIntoView | Verb::SelectText(_) => Need::Present,
        _ => Need::Enabled,
    };
    if matches!(verb, Verb::SetValue(_) | Verb::Select(_))
        && let Some(block) = Block::named(context, locator)?
    {
        return cells::act(context, block, verb, background);
    }
    let found = seek::element(context, locator, need)?;
    if let (Verb::ReplaceText { old, new, all }, Some(cell)) = (verb, Block::of_cell(&found)) {
        let text = cells::substituted(context, &cell, old, new, all)?;
        return cells::act(context, cell, Verb::SetValue(&text), background);
    }
    if let Some(block) = cells::meant(&found, verb) {
        return cells::act(context, block, verb, background);
    }
    let mut control = Control::new(context, found, background)?;
    if need == Need::Enabled {
        // Only what shows can be tested for a cover.
        if control.element().in_page
            && control.element().visible.is_none()
            && !control.element().is_item()
        {
            input::scroll_into_view(&control.target, &mut control.found)?;
        }
        check_not_behind_modal(context, &control.found)?;
    }
    let mut tracker = Tracker::of_element(context, &control.found, Input::Press)?;
    let named = control.found.clone();
    let (name, effect) = drive(&mut control, verb);
    // A driver may have turned from a label to its control, or read the control again since.
    let is_same = (named.element.node.role, &named.element.node.identifier)
        == (control.element().node.role, &control.element().node.identifier);
    let element = if is_same { &named.element } else { control.element() }.title();
    if !is_same {
        tracker.set_subject(Some(control.found.clone()));
    }
    let option = if let Verb::Select(option) = verb { option.map(str::to_owned) } else { None };
    Ok(Deed::Act { verb: name, element, option }.with(tracker.conclude(effect)?))
}

/// The verb's effect, unless it has none of its own to read back.
fn drive(control: &mut Control, verb: Verb) -> (VerbName, Result<Option<Effect>>) {
    let (name, effect) = match verb {
        Verb::Press | Verb::Menu(_) | Verb::ChooseFile(_) => {
            return (VerbName::Press, control.perform_or_click(&Action::Press).map(|()| None));
        }
        Verb::SetValue(text) => (
            VerbName::SetValue,
            value::set(control, text, Preference::Interface).map(|entered| entered.effect),
        ),
        Verb::Check(true) => (VerbName::Check, state::check(control, true)),
        Verb::Check(false) => (VerbName::Uncheck, state::check(control, false)),
        Verb::Select(None) => (VerbName::Select, state::select(control)),
        Verb::Select(Some(option)) => return (VerbName::Select, choice::choose(control, option)),
        Verb::Expand(true) => (VerbName::Expand, branch::expand(control, true)),
        Verb::Expand(false) => (VerbName::Collapse, branch::expand(control, false)),
        Verb::Focus => (VerbName::Focus, state::focus(control)),
        Verb::ScrollIntoView => (VerbName::ScrollIntoView, state::scroll_into_view(control)),
        Verb::SelectText(part) => (VerbName::SelectText, text::select_part(control, part)),
        Verb::ReplaceText { old, new, all } => {
            let new = text::typeable(new);
            (VerbName::ReplaceText, new.and_then(|new| text::substitute(control, old, &new, all)))
        }
    };
    (name, effect.map(Some))
}

/// Runs the item at `path` in the menus of an element, or of a window.
fn follow_menu(
    context: &CallContext,
    locator: &Locator,
    path: &str,
    background: bool,
) -> Result<Report> {
    let names: Vec<_> = path.split('>').map(str::trim).collect();
    if names.contains(&"") || names.len() > MENU_DEPTH_LIMIT {
        return Err(Code::InvalidArgument.because(format!(
            "`value` is a menu path of up to {MENU_DEPTH_LIMIT} names, such as File > Save As"
        )));
    }
    let owner =
        locator.by.as_ref().map(|_| seek::element(context, locator, Need::Present)).transpose()?;
    let window = match &owner {
        Some(owner) => owner.window.clone(),
        None => {
            locate::window::one(context, &context.windows()?, locator.window.as_deref())?.clone()
        }
    };
    let target = InputTarget::new(context, &window)?;
    if !window.enabled {
        let title = context.title(&window);
        return Err(Code::Disabled.because(format!("a dialog blocks {title}; answer that first")));
    }
    let mut tracker = Tracker::of_window(&target, Input::Press)?;
    let pressed = match owner {
        Some(owner) => menu::follow_from(Control::new(context, owner, background)?, &names),
        None => menu::follow(context, &window, &names, background),
    };
    // A dialog that was on its way out had the focus, so the menu meant is its owner's.
    if pressed.as_ref().is_err_and(|error| error.code == Code::Stale)
        && locator.by.is_none()
        && locator.window.is_none()
        && let Some(owner) = window.owner
        && context.windows()?.iter().all(|open| open.id != window.id)
    {
        let locator = Locator { by: None, window: Some(owner.0.to_string()) };
        return follow_menu(context, &locator, path, background);
    }
    tracker.set_subject(pressed.as_ref().ok().cloned());
    Ok(Deed::Menu { path: names.join(" > ") }.with(tracker.conclude(pressed.map(|_| None))?))
}
