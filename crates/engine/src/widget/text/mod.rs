//! Fields, cells and whatever else takes text.

mod cell;
mod field;
mod focus;
mod paste;
mod replace;
mod select;
mod substitute;
mod typist;

use desktop::{Abilities, Action, Code, Point, Result, States};

use self::field::Field;
pub(crate) use self::focus::focus_after_click;
pub(crate) use self::replace::check_replaceable;
pub(crate) use self::select::select_part;
pub(crate) use self::substitute::{places_of, substitute};
pub(crate) use self::typist::Typist;
use super::Control;
use crate::context::InputTarget;
use crate::locate::Found;
use crate::model::outcome::{Doubt, Effect, with_old_value};

/// The most characters in one call.
const LENGTH_LIMIT: usize = 100_000;

/// What to type, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Typing<'a> {
    /// A line feed is Enter, a tab is Tab, and a carriage return is dropped.
    pub text: &'a str,
    /// Whether it replaces the field's text.
    pub clear: bool,
    /// Where to put the caret first.
    pub caret: Option<Caret>,
    /// Whether to press Enter afterwards.
    pub press_enter: bool,
    /// Whether to leave the keyboard and the focus alone.
    pub background: bool,
    /// How it goes in.
    pub method: Method,
}

/// How text goes in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Pasted where that is exact and much quicker, or where keys would be corrected.
    #[default]
    Auto,
    /// A key at a time.
    Keys,
    /// Through the clipboard, which is put back.
    Paste,
}

/// An end of the text in a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caret {
    /// Before it.
    Start,
    /// After it.
    End,
}

/// Text that has gone into a control.
pub(crate) struct Entered {
    pub point: Option<Point>,
    pub effect: Effect,
    /// Whether some of it may have gone to a password field.
    pub is_secret: bool,
    /// The selected text that it took the place of, unasked.
    pub replaced: Option<String>,
}

impl Entered {
    pub fn plain(point: Option<Point>, effect: Effect) -> Self {
        Self { point, effect, is_secret: false, replaced: None }
    }
}

/// `text` as it will be typed, if it can be.
pub fn typeable(text: &str) -> Result<String> {
    if text.chars().count() > LENGTH_LIMIT {
        return Err(Code::TooLarge.because(format!("the text is over {LENGTH_LIMIT} characters")));
    }
    let text = text.replace('\r', "");
    match text.chars().position(|c| c.is_control() && c != '\n' && c != '\t') {
        None => Ok(text),
        Some(at) => Err(Code::InvalidArgument.because(format!(
            "character {} of the text is a control code; Shortcut presses such keys",
            at + 1
        ))),
    }
}

/// Lets the one field inside a table's cell or a compound control stand for it.
pub(crate) fn descend_to_only_field(control: &mut Control) -> Result<()> {
    let element = control.element();
    let is_wrapper = element.is_cell() && element.address().is_none()
        || element.is_field()
            && !element.is_date
            && !element.node.is(States::EDITABLE)
            && element.node.range.is_none();
    let fields: Vec<_> = control
        .found
        .descendants()
        .filter(|inner| inner.is_field() && inner.node.is(States::EDITABLE))
        .collect();
    if let ([only], true) = (&fields[..], is_wrapper) {
        control.found.element = (*only).clone();
    }
    control.found.obstacle().map_or(Ok(()), Err)
}

/// Refuses an element that keys would press, or that would drop them.
pub(crate) fn check_takes_text(control: &Control) -> Result<()> {
    let element = control.element();
    if element.is_pressed_by_space() {
        return Err(control.cannot(
            "takes no text, and keys could press it; name a field, or use Click, Act or Shortcut",
        ));
    }
    if element.in_page
        && element.node.role == desktop::Role::Edit
        && !element.node.is(States::EDITABLE)
    {
        return Err(control.cannot("is read-only"));
    }
    Ok(())
}

/// Gives the control the focus, and types into it. The typist is returned for any further key.
pub(crate) fn type_into<'a>(
    control: &mut Control<'a>,
    typing: Typing,
) -> Result<(Entered, Typist<'a>)> {
    check_takes_text(control)?;
    if typing.clear {
        check_replaceable(Some(control.element()))?;
    }
    let focused = focus::take(control, typing.clear)?;
    let mut typist = Typist::new(focused.target, focused.element, true)?;
    let entered = enter(&mut typist, typing)?;
    Ok((Entered { point: focused.clicked.or(control.place()), ..entered }, typist))
}

/// Gives the control the focus, as for typing.
pub(crate) fn take_focus(control: &mut Control) -> Result<()> {
    focus::take(control, true).map(drop)
}

/// Types into whatever has the focus in the window of `target`, which has the keys.
pub(crate) fn type_at_focus<'a>(
    target: InputTarget<'a>,
    focused: Option<Found>,
    typing: Typing,
) -> Result<(Entered, Typist<'a>)> {
    let mut typist = Typist::new(target, focused, false)?;
    Ok((enter(&mut typist, typing)?, typist))
}

fn enter(typist: &mut Typist, typing: Typing) -> Result<Entered> {
    let context = typist.context();
    typist.check_spaces(typing.text)?;
    let pastes = paste::is_chosen(typing.method, typist.focused.as_ref(), typing.text)?;
    let (mut was, mut replaced) = (String::new(), None);
    match typing.caret {
        _ if typing.clear => was = replace::select_all(typist, typing.text)?,
        Some(caret) => typist.move_caret(caret)?,
        None => replaced = typist.selected_text(),
    }
    let pasted = match pastes {
        true => paste::write(typist, typing.text, typing.clear, typing.method).transpose(),
        false => None,
    };
    typist.is_secret |=
        typist.focused.as_ref().is_some_and(|it| it.element.is_password()) && pasted.is_some();
    let written = pasted.unwrap_or_else(|| typist.write(typing.text, typing.clear));
    context.trace.note_text(written.as_ref().is_ok_and(Effect::is_confirmed) && !typist.is_secret);
    context.trace.note(|seen| seen.has_met_password |= typist.is_secret);
    let effect = written.map_err(|error| {
        let error = replace::put_back(typist, &was, error);
        with_old_value(error, replaced.as_deref().unwrap_or(&was))
    })?;
    let replaced = replaced.filter(|_| !typing.text.is_empty() && effect.is_confirmed());
    Ok(Entered { point: None, effect, is_secret: typist.is_secret, replaced })
}

/// Puts text in through the field's own interface.
pub(crate) fn insert(control: &Control, typing: Typing) -> Result<Entered> {
    let (context, element) = (control.context(), control.element());
    let needs_keys = typing.text.contains(['\n', '\t']) && !element.node.is(States::MULTILINE);
    let ability = if typing.clear { Abilities::SET_VALUE } else { Abilities::INSERT_TEXT };
    if typing.press_enter || needs_keys || !element.node.can(ability) {
        return Err(control.needs_foreground());
    }
    let field = Field::read(context, &control.found).filter(|_| !element.in_page);
    let was = field
        .as_ref()
        .filter(|_| typing.clear)
        .map(|field| field.before.clone())
        .unwrap_or_default();
    if let Some(caret) = typing.caret.filter(|_| !typing.clear) {
        let length = context
            .reader
            .contents(element)
            .ok_or_else(|| control.needs_foreground())?
            .chars()
            .count();
        let at = if caret == Caret::Start { 0 } else { length };
        control.perform(&Action::SelectText(at..at))?;
    }
    let replaced =
        context.reader.selection(element).filter(|text| !typing.clear && !text.is_empty());
    let text = typing.text.to_owned();
    control.perform(&if typing.clear {
        Action::SetText(text)
    } else {
        Action::InsertText(text)
    })?;
    let effect = match field {
        _ if element.is_password() => Ok(Effect::Sent(Doubt::Secret)),
        _ if element.in_page => Ok(Effect::Sent(Doubt::PageState)),
        Some(field) => field.replacing(typing.clear).confirm(context, typing.text, None),
        None => Ok(Effect::Sent(Doubt::Unreadable)),
    };
    context.trace.note_text(effect.as_ref().is_ok_and(Effect::is_confirmed));
    let effect = effect.map_err(|error| {
        with_old_value(replace::restore(&control.target, element, &was, error), &was)
    })?;
    let effect = doubt_unnoticed(control, effect);
    Ok(Entered { point: control.place(), effect, is_secret: element.is_password(), replaced })
}

/// What reading back proves of text that went in through the control's interface.
fn doubt_unnoticed(control: &Control, read_back: Effect) -> Effect {
    match control.element() {
        element if element.in_page && read_back.is_confirmed() => Effect::Sent(Doubt::PageState),
        element if element.needs_keys() && read_back.is_confirmed() => {
            Effect::Sent(Doubt::AppState)
        }
        _ => read_back,
    }
}
