//! Typing into a field, with keys or through its own interface.

use desktop::{Abilities, Action, Button, Code, Key, Point, Result, States, Window};

use super::field::read_back;
use super::reach::{self, perform};
use super::{Effect, Outcome, Position, Watch};
use crate::control::InputGuard;
use crate::locate::{self, Found, Need};
use crate::model::chord::tap;
use crate::model::view::Element;
use crate::{By, CallContext, Locator};

/// The most characters in one call.
const LENGTH_LIMIT: usize = 100_000;

/// How many characters go out between checks of the lease and the focus, as keys and as insertions.
const KEYS_A_STEP: usize = 16;
const INSERTED_A_STEP: usize = 256;

/// What to type, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Typing<'a> {
    /// A line feed is Enter, a tab is Tab, and a carriage return is dropped.
    pub text: &'a str,
    /// Whether to empty the field first.
    pub clear: bool,
    /// Where to put the caret first.
    pub caret: Option<Caret>,
    /// Whether to press Enter afterwards.
    pub press_enter: bool,
    /// Whether to leave the keyboard and the focus alone.
    pub background: bool,
}

/// An end of the text in a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caret {
    /// Before it.
    Start,
    /// After it.
    End,
}

/// Text that was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typed {
    /// Where.
    pub point: Position,
    /// Whether some of it may have gone to a password field, so that it must not be repeated.
    pub is_secret: bool,
    /// What came of it.
    pub outcome: Outcome,
}

/// Types into an element, at a point, or into what has the focus in a window.
pub fn type_text(context: &CallContext, locator: &Locator, typing: Typing) -> Result<Typed> {
    let text = typeable(typing.text)?;
    let typing = Typing { text: &text, ..typing };
    match &locator.by {
        None if locator.window.is_none() => {
            Err(Code::InvalidArgument.because("give `loc`, `label`, `target` or `window`"))
        }
        _ if typing.background => insert(context, &locate::control(context, locator)?, typing),
        Some(By::Label(_) | By::Target(_)) => {
            type_into(context, locate::element(context, locator, Need::Enabled)?, typing)
        }
        Some(By::Point(point)) => {
            let window = reach::window_at(context, *point)?.ok_or_else(|| {
                Code::NotFound.because(format!("no window is at {point} to type into"))
            })?;
            reach::apart_from_last_click(context, *point, None, None)?;
            let watch = Watch::window(context, Some(&window))?;
            // Reading the window took time, in which another may have come over the point.
            reach::window_at(context, *point)?;
            reach::click_at(context, &context.permit.input()?, *point, Button::Left, 1)?;
            type_at_focus(context, watch, &window, *point, typing)
        }
        None => {
            let windows = context.windows()?;
            let window = locate::window::one(context, &windows, locator.window.as_deref())?;
            context.authorize_input(window)?;
            let holder = crate::input::bring_forward(context, window)?;
            let watch = Watch::window(context, Some(&holder))?;
            type_at_focus(context, watch, &holder, holder.bounds.centre(), typing)
        }
    }
}

/// Replaces the text of each of `fields`. Only the last lists changes.
pub fn fill_each(
    context: &CallContext,
    fields: &[(Locator, String)],
) -> Result<(Vec<Typed>, Outcome)> {
    // Nothing is typed unless all of it can be.
    for (locator, text) in fields {
        typeable(text)?;
        reach::window_of(context, locator)?;
    }
    let mut typed = Vec::new();
    for (locator, text) in fields {
        let lists_changes = context.lists_changes && typed.len() + 1 == fields.len();
        let typing = Typing { text, clear: true, ..Typing::default() };
        let result = type_text(&CallContext { lists_changes, ..*context }, locator, typing);
        typed.push(result.map_err(|error| error.after(typed.len(), fields.len(), "fields"))?);
    }
    let mut effects = typed.iter().map(|each| each.outcome.effect.clone());
    let effect = effects.find(|effect| *effect != Effect::Confirmed).unwrap_or(Effect::Confirmed);
    let changes = typed.last().map(|last| last.outcome.changes.clone()).unwrap_or_default();
    Ok((typed, Outcome { effect, changes }))
}

/// `text` as it will be typed, if it can be.
pub fn typeable(text: &str) -> Result<String> {
    if text.chars().count() > LENGTH_LIMIT {
        return Err(Code::TooLarge.because(format!("`text` is over {LENGTH_LIMIT} characters")));
    }
    let text = text.replace('\r', "");
    match text.chars().position(|c| c.is_control() && c != '\n' && c != '\t') {
        None => Ok(text),
        Some(at) => Err(Code::InvalidArgument.because(format!(
            "character {} of `text` is a control code; Shortcut presses such keys",
            at + 1
        ))),
    }
}

/// Gives an element the focus, and types into it.
pub(super) fn type_into(context: &CallContext, mut found: Found, typing: Typing) -> Result<Typed> {
    context.authorize_input(&found.window)?;
    context.backend.input.pointer()?;
    let watch = Watch::element(context, &found)?;
    // A click would move a caret that was put there on purpose.
    let keeps_caret = context.client.editing.lock().as_ref() == Some(&found.element.id())
        || found.element.node.is(States::MULTILINE);
    let is_focused = |found: &Found| Ok(found.again(context)?.node.is(States::FOCUSED));
    if keeps_caret {
        let holder = crate::input::bring_forward(context, &found.window)?;
        context.backend.windows.await_input_taken(holder.id, context.deadline())?;
    }
    let mut clicked = None;
    if !(keeps_caret && is_focused(&found)?) {
        clicked = reach::click_element(context, &mut found)?;
        if clicked.is_none() {
            crate::input::bring_forward(context, &found.window)?;
            let focused = perform(context, &found.element, &Action::Focus, false).is_ok()
                && context.until(context.settings.reaction_timeout(), || is_focused(&found))?;
            if !focused {
                return Err(reach::out_of_reach(&found.element));
            }
        }
    }
    let point = clicked.unwrap_or_else(|| found.centre());
    if found.element.is_field() {
        let holder = await_keys(context, &found.window)?;
        return send_keys(context, watch, &holder, Some(&found), point, typing);
    }
    type_at_focus(context, watch, &found.window, point, typing)
}

fn type_at_focus(
    context: &CallContext,
    watch: Watch,
    window: &Window,
    point: Point,
    typing: Typing,
) -> Result<Typed> {
    let holder = await_keys(context, window)?;
    // A page tells of its focus late, so what lies under the click is the better witness there.
    let field = context.reader.visible(&holder).ok().and_then(|view| {
        let under = view.control_at(point).filter(|under| under.in_page && under.is_field());
        let element = under.or_else(|| view.focused())?.clone();
        Some(Found { window: holder.clone(), element, view: Some(view) })
    });
    send_keys(context, watch, &holder, field.as_ref(), point, typing)
}

/// Waits until `window` has handled the click and has the keys, and returns who exactly has them.
fn await_keys(context: &CallContext, window: &Window) -> Result<Window> {
    context.backend.windows.await_input_taken(window.id, context.deadline())?;
    let holder = crate::input::bring_forward(context, window)?;
    context.authorize_input(&holder)?;
    Ok(holder)
}

fn send_keys(
    context: &CallContext,
    watch: Watch,
    holder: &Window,
    field: Option<&Found>,
    point: Point,
    typing: Typing,
) -> Result<Typed> {
    let is_secret = note_secrecy(context, field, typing.text);
    let readable = field.map(|found| &found.element).filter(|element| !element.is_password());
    let before = readable.and_then(|element| context.reader.contents(element));

    let keyboard = Keyboard { context, input: context.permit.input()?, holder };
    let [to_start, to_end] = context.backend.input.caret_chords();
    match typing.caret {
        Some(Caret::Start) => keyboard.tap(to_start)?,
        Some(Caret::End) => keyboard.tap(to_end)?,
        None => {}
    }
    if typing.clear {
        keyboard.select_all(readable.zip(before.as_deref()))?;
        keyboard.tap(&[Key::Backspace])?;
    }
    keyboard.write(typing.text, readable)?;
    let effect = match readable.zip(before) {
        Some((element, before)) => read_back(context, element, &before, typing)?,
        None => Effect::Sent(None),
    };
    *context.client.editing.lock() = field.map(|found| found.element.id());
    if !typing.press_enter {
        return Ok(Typed {
            point: point.into(),
            is_secret,
            outcome: watch.report(context, effect)?,
        });
    }
    keyboard.tap(&[Key::Enter])?;
    Ok(Typed {
        point: point.into(),
        is_secret,
        outcome: Outcome { effect, ..watch.settle(context)? },
    })
}

/// Records where `text` is going, and says whether that is, or may become, a password field.
pub(super) fn note_secrecy(context: &CallContext, field: Option<&Found>, text: &str) -> bool {
    let is_secret = field.is_some_and(|found| {
        let multiline = found.element.node.is(States::MULTILINE);
        let leaves_field = text.contains('\t') || text.contains('\n') && !multiline;
        let has_password = || {
            found.view.as_ref().is_none_or(|view| view.elements.iter().any(Element::is_password))
        };
        found.element.is_password() || leaves_field && has_password()
    });
    let is_known = field.is_some_and(|found| found.element.is_field() || found.element.is_item());
    context.trace.text_goes_to(is_known && !is_secret);
    is_secret
}

/// The keys of one window's app.
struct Keyboard<'a> {
    context: &'a CallContext<'a>,
    input: InputGuard<'a>,
    holder: &'a Window,
}

impl Keyboard<'_> {
    /// Runs `send` while the app still has the focus, and waits until it has taken the keys, so
    /// that few are on their way when the person takes over.
    fn step(&self, send: impl FnOnce() -> Result<()>) -> Result<()> {
        let (context, windows) = (self.context, &self.context.backend.windows);
        let mut focused = windows.foreground()?;
        if focused != Some(self.holder.id) {
            let is_its = |now: &Window| now.focused && now.app.pid == self.holder.app.pid;
            let own_window = || Ok(windows.list()?.into_iter().find(is_its).map(|now| now.id));
            focused = context.poll(context.settings.short_timeout(), own_window)?;
        }
        let focused = focused.ok_or_else(|| {
            let title = context.title(self.holder);
            Code::NotForeground.because(format!("{title} lost the focus, so typing stopped"))
        })?;
        send()?;
        windows.await_input_taken(focused, context.deadline())
    }

    fn tap(&self, keys: &[Key]) -> Result<()> {
        self.step(|| self.input.send(&tap(keys)))
    }

    fn select_all(&self, field: Option<(&Element, &str)>) -> Result<()> {
        let context = self.context;
        self.tap(&[context.backend.input.command_key(), Key::Character('a')])?;
        // Classic edit controls ignore that shortcut.
        if let Some((element, text)) =
            field.filter(|(element, text)| !element.in_page && !text.is_empty())
            && context.reader.selection(element).is_some_and(|selected| selected != text)
        {
            let everything = Action::SelectText(0..text.chars().count());
            perform(context, element, &everything, false).or_else(ignore_unsupported)?;
        }
        Ok(())
    }

    fn write(&self, text: &str, field: Option<&Element>) -> Result<()> {
        let characters: Vec<_> = text.chars().collect();
        let inserts_into = field.filter(|field| {
            let leaves_field = text.contains(['\n', '\t']) && !field.node.is(States::MULTILINE);
            field.node.is(States::DROPS_KEYS)
                && field.node.can(Abilities::INSERT_TEXT)
                && !leaves_field
        });
        let pieces: Vec<&[char]> = match inserts_into {
            Some(_) => characters.chunks(INSERTED_A_STEP).collect(),
            None => (characters.chunk_by(|a, b| !a.is_control() && !b.is_control()))
                .flat_map(|run| run.chunks(KEYS_A_STEP))
                .collect(),
        };
        let mut done = 0;
        for piece in pieces {
            let sent = self.step(|| {
                let text = piece.iter().collect::<String>();
                match (inserts_into, piece) {
                    (Some(field), _) => {
                        perform(self.context, field, &Action::InsertText(text), false)
                    }
                    (None, ['\n']) => self.input.send(&tap(&[Key::Enter])),
                    (None, ['\t']) => self.input.send(&tap(&[Key::Tab])),
                    (None, _) => self.input.type_text(&text),
                }?;
                done += piece.len();
                Ok(())
            });
            sent.map_err(|error| error.after(done, characters.len(), "characters"))?;
        }
        Ok(())
    }
}

pub(super) fn ignore_unsupported(error: desktop::Error) -> Result<()> {
    if error.code == Code::Unsupported { Ok(()) } else { Err(error) }
}

/// Puts text in through the field's own interface.
fn insert(context: &CallContext, found: &Found, typing: Typing) -> Result<Typed> {
    let element = &found.element;
    context.authorize_input(&found.window)?;
    let needs_keys = typing.text.contains(['\n', '\t']) && !element.node.is(States::MULTILINE);
    let ability = if typing.clear { Abilities::SET_VALUE } else { Abilities::INSERT_TEXT };
    if typing.press_enter || needs_keys || !element.node.can(ability) {
        return Err(reach::needs_foreground(element));
    }
    let is_secret = note_secrecy(context, Some(found), typing.text);
    let watch = Watch::element(context, found)?;
    let before = context.reader.contents(element);
    if typing.clear {
        perform(context, element, &Action::SetText(typing.text.into()), true)?;
    } else {
        if let Some(caret) = typing.caret {
            let length =
                before.as_ref().ok_or_else(|| reach::needs_foreground(element))?.chars().count();
            let at = if caret == Caret::Start { 0 } else { length };
            perform(context, element, &Action::SelectText(at..at), true)?;
        }
        perform(context, element, &Action::InsertText(typing.text.into()), true)?;
    }
    let effect = match before {
        _ if element.in_page => Effect::doubt("A page's own state may differ from its field."),
        Some(before) => read_back(context, element, &before, typing)?,
        None => Effect::Sent(None),
    };
    Ok(Typed { point: Position::of(found), is_secret, outcome: watch.report(context, effect)? })
}
