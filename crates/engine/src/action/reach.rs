//! Gets the pointer a clear way to an element or a point, or has the element act by itself.

use std::time::{Duration, Instant};

use desktop::{
    Action, Button, Code, Error, Held, Hit, InputEvent, Point, Rect, Result, Role, Window,
    WindowCommand, WindowKind,
};

use super::{Effect, Outcome, Watch};
use crate::control::InputGuard;
use crate::locate::{self, Found, Need};
use crate::model::view::Element;
use crate::{By, CallContext, Locator};

/// Two clicks this close in time and place are one double click to most systems.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(500);
const DOUBLE_CLICK_REACH: u32 = 5;

/// The window that input at `point` goes to, once it is known that it may.
pub(super) fn window_at(context: &CallContext, point: Point) -> Result<Option<Window>> {
    let windows = context.windows()?;
    let displays = context.backend.screen.areas()?;
    if !displays.iter().any(|display| display.contains(point)) {
        let areas: Vec<_> = displays.iter().map(Rect::to_string).collect();
        let message = format!("`loc` {point} is on no display; they cover {}", areas.join(" and "));
        return Err(Code::InvalidArgument.because(message));
    }
    let id = context.backend.windows.at(point)?;
    let window = windows.into_iter().find(|window| Some(window.id) == id);
    check_input_goes_to(context, window.as_ref())?;
    Ok(window)
}

/// The window that input aimed at `locator` goes to, once it is known that it may.
pub(super) fn window_of(context: &CallContext, locator: &Locator) -> Result<Option<Window>> {
    match locator.by {
        Some(By::Point(point)) => window_at(context, point),
        _ => Ok(Some(locate::element(context, locator, Need::Enabled)?.window)),
    }
}

/// Refuses input that would go to a denied or elevated app, or past an allow list to no known one.
pub(super) fn check_input_goes_to(context: &CallContext, window: Option<&Window>) -> Result<()> {
    window.map_or_else(
        || context.authorize(&Default::default()),
        |window| context.authorize_input(window),
    )
}

/// Scrolls and raises until a click would land on the element, and says where to click.
pub(super) fn expose(context: &CallContext, found: &mut Found) -> Result<Option<Point>> {
    context.authorize_input(&found.window)?;
    if !found.window.state.is_shown() {
        crate::input::bring_forward(context, &found.window)?;
        reread(context, found)?;
    }
    // An item of a closed menu cannot be scrolled to.
    if found.element.visible.is_none() && found.element.node.role != Role::MenuItem {
        scroll_into_view(context, found)?;
    }
    let Some(mut point) = uncovered_point(context, found)? else { return Ok(None) };
    if approach(context, found, point)? {
        if found.again(context)?.node.bounds != found.element.node.bounds {
            reread(context, found)?;
        }
        let Some(now) = uncovered_point(context, found)? else { return Ok(None) };
        point = now;
    }
    let hit = context.backend.accessibility.hit(&found.element.id(), point, context.deadline());
    Ok((!matches!(hit, Ok(Hit::Cover(_)))).then_some(point))
}

/// A point of the element that no other window covers, once its own is raised.
fn uncovered_point(context: &CallContext, found: &Found) -> Result<Option<Point>> {
    let Some(area) = found.element.visible else { return Ok(None) };
    let Some(point) = aiming_point(context, area)? else { return Ok(None) };
    if !is_uncovered(context, found, point)? {
        context.pointer.lock().window = None;
        // A window can have the focus and still lie under another.
        if found.window.focused && found.window.kind != WindowKind::Popup {
            context.permit.check()?;
            context.backend.windows.command(found.window.id, WindowCommand::Focus)?;
        }
        match crate::input::bring_forward(context, &found.window) {
            Err(error) if error.code != Code::NotForeground => return Err(error),
            _ => {}
        }
        if !context
            .until(context.settings.short_timeout(), || is_uncovered(context, found, point))?
        {
            return Ok(None);
        }
    }
    Ok(Some(point))
}

/// Brings the pointer to a window if it is new to it, and says whether it was. Its arrival can shift
/// controls and raise windows, and LibreOffice only learns from it where its own window is.
fn approach(context: &CallContext, found: &Found, point: Point) -> Result<bool> {
    let window = Some((found.window.id, found.window.bounds));
    if std::mem::replace(&mut context.pointer.lock().window, window) == window {
        return Ok(false);
    }
    context.permit.input()?.send(&[InputEvent::MoveTo(point)])?;
    context.backend.windows.await_input_taken(found.window.id, context.deadline())?;
    Ok(true)
}

/// Like [`expose`], for an action that only the pointer can do.
pub(super) fn point_of(context: &CallContext, found: &mut Found) -> Result<Point> {
    expose(context, found)?.ok_or_else(|| out_of_reach(&found.element))
}

pub(super) fn out_of_reach(element: &Element) -> Error {
    let why = match element.visible {
        Some(_) => "is covered by something else; close or move that",
        None => "is not on screen and cannot be scrolled to; open the menu, tab or branch it is in",
    };
    Code::Covered.because(format!("{} {why}", element.title()))
}

/// Scrolls until the element shows, and says whether it does.
pub(super) fn scroll_into_view(context: &CallContext, found: &mut Found) -> Result<bool> {
    let accessibility = &context.backend.accessibility;
    context.permit.check()?;
    match accessibility.act(&found.element.id(), &Action::ScrollIntoView, context.deadline()) {
        Err(error) if error.code == Code::Unsupported => {
            return Ok(found.element.visible.is_some());
        }
        other => other?,
    }
    // Scrolling may be animated, so the element has to be seen in one place twice.
    context.until(context.settings.reaction_timeout(), || {
        let before = found.element.visible;
        reread(context, found)?;
        Ok(before.is_some() && before == found.element.visible)
    })
}

fn reread(context: &CallContext, found: &mut Found) -> Result<()> {
    if let Some(window) = context.windows()?.into_iter().find(|now| now.id == found.window.id) {
        found.window = window;
    }
    found.view = context.reader.visible(&found.window).ok();
    let shown = found.view.as_ref().and_then(|view| view.get(&found.element.node.key));
    let now = shown.map_or_else(|| found.again(context), |element| Ok(element.clone()))?;
    if now.is_item() && now.name != found.element.name {
        let title = found.element.title();
        return Err(Code::Stale.because(format!("{title} was replaced while scrolling to it")));
    }
    found.element = now;
    Ok(())
}

/// The centre of the part of `area` that a display shows.
fn aiming_point(context: &CallContext, area: Rect) -> Result<Option<Point>> {
    let displays = context.backend.screen.areas()?;
    if displays.iter().any(|display| display.contains(area.centre())) {
        return Ok(Some(area.centre()));
    }
    Ok(displays.iter().find_map(|display| display.intersection(area)).map(Rect::centre))
}

fn is_uncovered(context: &CallContext, found: &Found, point: Point) -> Result<bool> {
    let Some(id) = context.backend.windows.at(point)? else { return Ok(false) };
    // Some toolkits keep an open menu's items in the tree of the window that it dropped from.
    let drops_down = matches!(found.element.node.role, Role::MenuItem | Role::ListItem);
    let is_its_menu = |window: &Window| {
        window.id == id
            && window.kind == WindowKind::Popup
            && window.app.pid == found.window.app.pid
    };
    Ok(id == found.window.id
        || drops_down && context.backend.windows.list()?.iter().any(is_its_menu))
}

/// Keeps a click from joining the one before into a double click: by stepping aside within `room`
/// if there is any, and else by letting the time pass. A button takes both clicks either way.
pub(super) fn apart_from_last_click(
    context: &CallContext,
    point: Point,
    under: Option<&Element>,
    room: Option<Rect>,
) -> Result<Point> {
    let Some((last, time)) = context.pointer.lock().click else { return Ok(point) };
    let is_near =
        |point: Point| point.x.abs_diff(last.x).max(point.y.abs_diff(last.y)) <= DOUBLE_CLICK_REACH;
    let wait = DOUBLE_CLICK_TIME.saturating_sub(time.elapsed());
    let is_button =
        under.is_some_and(|under| matches!(under.node.role, Role::Button | Role::CheckBox));
    if wait.is_zero() || is_button || !is_near(point) {
        return Ok(point);
    }
    let aside = Point::new(last.x + DOUBLE_CLICK_REACH.cast_signed() + 1, point.y);
    if room.is_some_and(|room| room.contains(Point::new(aside.x + 2, aside.y))) {
        return Ok(aside);
    }
    context.permit.pause(wait).map(|()| point)
}

/// Moves to `point` and clicks there `count` times, as one step.
pub(super) fn click_at(
    context: &CallContext,
    input: &InputGuard,
    point: Point,
    button: Button,
    count: usize,
) -> Result<()> {
    let click = [InputEvent::Down(Held::Button(button)), InputEvent::Up(Held::Button(button))];
    input.send(&[&[InputEvent::MoveTo(point)], &click.repeat(count)[..]].concat())?;
    if count > 0 {
        context.pointer.lock().click = Some((point, Instant::now()));
        *context.client.editing.lock() = None;
    }
    Ok(())
}

/// Clicks an element once with the primary button, if it can be reached.
pub(super) fn click_element(context: &CallContext, found: &mut Found) -> Result<Option<Point>> {
    let Some(point) = expose(context, found)? else { return Ok(None) };
    let point = apart_from_last_click(context, point, Some(&found.element), found.element.visible)?;
    click_at(context, &context.permit.input()?, point, Button::Left, 1)?;
    Ok(Some(point))
}

/// Asks an element to do `action` by itself, if that cannot disturb the person.
pub(super) fn perform(
    context: &CallContext,
    element: &Element,
    action: &Action,
    background: bool,
) -> Result<()> {
    let (accessibility, id) = (&context.backend.accessibility, element.id());
    if background && !accessibility.acts_in_background(&id, action) {
        return Err(needs_foreground(element));
    }
    context.permit.check()?;
    accessibility.act(&id, action, context.deadline())
}

/// Like [`perform`], and waits to see what comes of it.
pub(super) fn perform_and_settle(
    context: &CallContext,
    found: &Found,
    action: &Action,
    background: bool,
) -> Result<Outcome> {
    let watch = Watch::element(context, found)?;
    match perform(context, &found.element, action, background) {
        Ok(()) => watch.settle(context),
        Err(error) if error.code == Code::Unresponsive => watch.report(context, Effect::unknown()),
        Err(error) => Err(error),
    }
}

pub(super) fn needs_foreground(element: &Element) -> Error {
    Code::Unsupported.because(format!(
        "this cannot be done to {} without the pointer, keyboard or focus; retry without \
         `background`",
        element.title()
    ))
}
