//! Entering text at once, as it is, through the clipboard.

use desktop::{Code, Key, Result, States};

use super::field::Field;
use super::{Method, Typist};
use crate::input::Paste;
use crate::locate::Found;
use crate::model::outcome::{Doubt, Effect};
use crate::widget::control::{Control, Seen};

/// Pasting takes about as long as this many keys.
const WORTH_PASTING: usize = 200;

/// Whether `text` is to be pasted into what has the focus.
pub(super) fn is_chosen(method: Method, focused: Option<&Found>, text: &str) -> Result<bool> {
    match method {
        _ if text.is_empty() => Ok(false),
        Method::Keys => Ok(false),
        Method::Auto => Ok(focused.is_some_and(|found| is_better(found, text))),
        Method::Paste => match focused.map(|found| &found.element) {
            Some(field)
                if field.is_field()
                    && !field.node.states.intersects(States::MULTILINE | States::TERMINAL)
                    && text.contains(['\n', '\t']) =>
            {
                Err(Code::InvalidArgument.because(format!(
                    "{} holds one line, and the text has a line break or a tab; use method=keys",
                    field.title()
                )))
            }
            _ => Ok(true),
        },
    }
}

/// Only where Enter and Tab would do no more than add themselves, and the text can be read back.
fn is_better(found: &Found, text: &str) -> bool {
    let (element, node) = (&found.element, &found.element.node);
    let is_editor = node.is(States::MULTILINE) && !element.in_page;
    let only_indents = text.lines().all(|line| !line.trim_start_matches('\t').contains('\t'));
    let is_in_table = found.lineage().any(|over| over.is_cell());
    let is_plain = match is_editor {
        true => !text.contains('\t') || only_indents && !is_in_table && !is_corrected(found),
        false => !text.contains(['\n', '\t']),
    };
    let has_words = !text.trim_matches('\n').is_empty();
    element.is_field()
        && node.is(States::EDITABLE)
        && !node.states.intersects(States::PASSWORD | States::TERMINAL)
        && is_plain
        && (text.chars().count() >= WORTH_PASTING || is_editor && has_words && is_corrected(found))
}

/// A word processor rewrites what is typed, and leaves alone what is pasted.
fn is_corrected(found: &Found) -> bool {
    let is_beside_sheet = || {
        let document = found.document();
        document.is_some_and(|it| it.descendants().any(|part| part.node.is(States::SHEET)))
    };
    found.lineage().skip(1).any(|over| over.is_document()) && !is_beside_sheet()
}

/// Pastes `text`. `None` if the clipboard cannot be borrowed and `method` allows keys.
pub(super) fn write(
    typist: &Typist,
    text: &str,
    replaces: bool,
    method: Method,
) -> Result<Option<Effect>> {
    let (context, focused) = (typist.context(), typist.focused.as_ref());
    let is_paragraph =
        focused.is_some_and(|it| is_corrected(it) && !it.element.node.is(States::TEXT_BOX));
    // A word processor drops the line ends that a paste finishes with.
    let words = if is_paragraph { text.trim_end_matches('\n') } else { text };
    let paste = match Paste::prepare(&typist.keyboard, words) {
        Err(_) if method == Method::Auto => return Ok(None),
        paste => paste?,
    };
    // It may become several paragraphs, or one that a page's end splits.
    let outgrows = words.contains('\n')
        || words.len() >= WORTH_PASTING
        || is_paragraph && typist.is_selection_wide();
    let effect = match focused.and_then(Found::document).filter(|_| is_paragraph && outgrows) {
        Some(document) => into_document(paste, &Control::new(context, document, false)?, words),
        None => into_field(paste, typist, words, replaces),
    }?;
    (words.len()..text.len()).try_for_each(|_| typist.keyboard.tap(&[Key::Enter]))?;
    Ok(Some(effect))
}

/// Pastes `words` that the keyboard cannot type, and leaves the verdict to the typist.
pub(super) fn in_place_of_keys(typist: &Typist, words: &str) -> Result<()> {
    let (context, focused) = (typist.context(), typist.focused.as_ref());
    let is = |states| focused.is_some_and(|found| found.element.node.is(states));
    if is(States::PASSWORD) {
        return Err(Code::Unsupported.because(
            "the keyboard's layout lacks a character of the text, and a password goes through the \
             clipboard only with method=paste",
        ));
    }
    let field = focused.and_then(|found| Field::read(context, found));
    let mut watched = field.clone();
    let has_arrived = || watched.as_mut().is_some_and(|it| it.refresh(context) == Some(true));
    let await_text = || {
        let Some(mut field) = field else { return Ok(Effect::Sent(Doubt::Unreadable)) };
        let has_reacted = || Ok(field.has_reacted(context, words));
        Ok(match context.until(context.settings.app_timeout, has_reacted)? {
            true => Effect::CONFIRMED,
            false => Effect::Sent(Doubt::Consumed),
        })
    };
    let paste = Paste::prepare(&typist.keyboard, words)?;
    paste.send(is(States::TERMINAL), has_arrived, await_text).map(drop)
}

fn into_field(paste: Paste, typist: &Typist, text: &str, replaces: bool) -> Result<Effect> {
    let (context, focused) = (typist.context(), typist.focused.as_ref());
    let field =
        focused.and_then(|found| Field::read(context, found)).map(|it| it.replacing(replaces));
    let mut watched = field.clone();
    let has_arrived = || watched.as_mut().is_some_and(|it| it.refresh(context) == Some(true));
    let is = |states| focused.is_some_and(|found| found.element.node.is(states));
    paste.send(is(States::TERMINAL), has_arrived, || match field {
        Some(field) => field.confirm(context, text, None),
        None if is(States::PASSWORD) => Ok(Effect::Sent(Doubt::Secret)),
        None if is(States::TERMINAL) => Ok(Effect::Sent(Doubt::Consumed)),
        None => Ok(Effect::Sent(Doubt::Unreadable)),
    })
}

fn into_document(paste: Paste, document: &Control, text: &str) -> Result<Effect> {
    let (reader, element, wanted) = (document.context().reader, document.element(), letters(text));
    let count = |text: Option<String>| text.map(|text| letters(&text).matches(&wanted).count());
    let kept = count(reader.contents(element))
        .map(|all| all.saturating_sub(count(reader.selection(element)).unwrap_or(0)));
    paste.send(
        false,
        || false,
        || {
            document.confirm_by(text, || {
                Ok(match kept.zip(count(reader.contents(element))) {
                    Some((kept, now)) => Seen::compare(now > kept, "its text without that"),
                    None => Seen::Nothing,
                })
            })
        },
    )
}

/// A document's text without the breaks and bullets that its layout adds.
pub(super) fn letters(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || matches!(c, '•' | '\u{E000}'..='\u{F8FF}'), "")
}
