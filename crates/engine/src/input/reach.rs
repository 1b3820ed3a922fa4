//! Finds a point at which a click lands on an element: one that shows, is still, is enabled and
//! has nothing over it.

use std::time::Duration;

use desktop::{
    Action, Alignment, Code, Coverage, Error, Point, Rect, Result, Role, States, WindowCommand,
    WindowKind,
};

use super::cover::{self, Cover};
use super::{Pointer, bring_forward};
use crate::context::InputTarget;
use crate::locate::Found;
use crate::model::view::Element;

/// Where to scroll an element to, to get it clear of headers and banners.
const ALIGNMENTS: [Alignment; 3] = [Alignment::Centre, Alignment::Top, Alignment::Bottom];

/// Where to point, in eighths of the element's width and height.
const SPOTS: [(i32, i32); 7] = [(4, 4), (1, 4), (7, 4), (1, 1), (7, 7), (7, 1), (1, 7)];

/// How long a page takes to notice the pointer, and between two looks at something that moves.
const FRAME: Duration = Duration::from_millis(20);

/// A page's list that draws few rows may ignore the pointer for this long after it has scrolled.
const SCROLL_REST: Duration = Duration::from_millis(350);

/// Whether the pointer can get to an element.
pub(crate) enum Aim {
    At(Point),
    /// It cannot, and nothing in the app keeps the element from acting by itself.
    OutOfReach(Error),
}

impl Aim {
    /// For what only the pointer can do.
    pub fn point(self) -> Result<Point> {
        match self {
            Self::At(point) => Ok(point),
            Self::OutOfReach(error) => Err(error),
        }
    }
}

enum Attempt {
    Done(Aim),
    Moved,
    Covered(Cover),
}

/// Raises, scrolls and waits until a click would land on the element. It is `COVERED` if something
/// in its own window stays in the way.
pub(crate) fn aim(target: &InputTarget, found: &mut Found) -> Result<Aim> {
    let context = target.context;
    if !found.window.state.is_shown() {
        bring_forward(context, &found.window)?;
        found.reread(context)?;
    }
    // An item of a closed menu cannot be scrolled to.
    if is_mostly_hidden(&found.element) && found.element.node.role != Role::MenuItem {
        scroll_into_view(target, found)?;
    }
    let (mut alignments, mut deadline) = (ALIGNMENTS.into_iter(), None);
    loop {
        let refusal = match attempt(target, found)? {
            Attempt::Done(aim) => return Ok(aim),
            Attempt::Moved => Code::Timeout.because(format!(
                "{} keeps moving, so it was not clicked; Act press needs no pointer",
                found.element.title()
            )),
            Attempt::Covered(cover) => {
                // Pages hide the real check box, and draw one in its label.
                let may_act = matches!(cover, Cover::Nameless) && !cover.is_modal(context, found);
                let is_styled_box = may_act && found.element.node.toggle.is_some();
                if !cover.fills_page(found)
                    && !is_styled_box
                    // A menu floats over its page, and may close when that scrolls.
                    && found.element.node.role != Role::MenuItem
                    && let Some(alignment) = alignments.next()
                {
                    scroll(target, found, &Action::ScrollTo(alignment))?;
                    continue;
                }
                if may_act {
                    return Ok(Aim::OutOfReach(cover.refusal(found)));
                }
                cover.refusal(found)
            }
        };
        // A cover may be fading out.
        if context.now()
            >= *deadline.get_or_insert(context.now() + context.settings.reaction_timeout())
        {
            return Err(refusal);
        }
        context.waiter.pause(FRAME)?;
        found.reread(context)?;
    }
}

/// Whether so little of it shows that a scroll bar or a border may lie over the rest.
fn is_mostly_hidden(element: &Element) -> bool {
    let is_sliver = |shown: i32, whole: i32| shown * 2 < whole.min(60);
    let whole = element.node.bounds;
    element.visible.is_none_or(|shown| {
        is_sliver(shown.height(), whole.height()) || is_sliver(shown.width(), whole.width())
    })
}

fn attempt(target: &InputTarget, found: &mut Found) -> Result<Attempt> {
    let context = target.context;
    let spots = spots(target, found)?;
    let Some(&first) = spots.first() else {
        return Ok(Attempt::Done(Aim::OutOfReach(hidden(&found.element))));
    };
    if !found.element.in_page
        && let Some(modal) = cover::modal_dialog(found)
    {
        return Ok(Attempt::Covered(modal));
    }
    if let Some(menu) = cover::unplaced_menu(found) {
        return Ok(Attempt::Covered(menu));
    }
    raise(target, found, first)?;
    await_rest(target, found)?;
    let mut miss = None;
    for point in spots {
        if is_on_top(target, found, point)? {
            let has_hovered = hover(target, found, point)?;
            let now = found.again(context)?;
            if now.node.bounds != found.element.node.bounds
                || has_hovered && !is_on_top(target, found, point)?
            {
                return Ok(Attempt::Moved);
            }
            if found.element.is_enabled() && !now.is_enabled() {
                return Err(Code::Disabled.because(format!("{} is disabled", now.title())));
            }
            match cover::at(context, found, point)? {
                None => return Ok(Attempt::Done(Aim::At(point))),
                Some(cover) => miss = miss.or(Some(cover)),
            }
        }
    }
    let Some(cover) = miss else {
        let other = context
            .backend
            .windows
            .at(first)?
            .map_or(Ok(None), |id| context.backend.windows.describe(id))?;
        let other =
            other.map_or("another window".into(), |other| context.title(&other).to_string());
        let message =
            format!("{} is covered by {other}; close or move that", found.element.title());
        return Ok(Attempt::Done(Aim::OutOfReach(
            Code::Covered.because(message).with("cover", other),
        )));
    };
    Ok(Attempt::Covered(cover))
}

fn await_rest(target: &InputTarget, found: &Found) -> Result<()> {
    let (context, scrolled) = (target.context, target.context.last.lock().scrolled);
    let may_ignore_pointer =
        found.element.in_page && found.lineage().any(|over| over.node.is(States::PARTIAL));
    scrolled.filter(|_| may_ignore_pointer).map_or(Ok(()), |time| {
        context.waiter.pause((time + SCROLL_REST).saturating_duration_since(context.now()))
    })
}

pub(crate) fn hidden(element: &Element) -> Error {
    if element.visible.is_some_and(Rect::is_empty) {
        return Code::Unsupported.because(format!(
            "this desktop does not tell where {} is; use Act, `background` or the keyboard",
            element.title()
        ));
    }
    Code::Covered.because(format!(
        "{} is not on screen and cannot be scrolled to; open the menu, tab or branch it is in",
        element.title()
    ))
}

/// The points of the element that are worth trying, best first.
fn spots(target: &InputTarget, found: &Found) -> Result<Vec<Point>> {
    let (context, element) = (target.context, &found.element);
    let Some(area) = element.visible else { return Ok(Vec::new()) };
    let displays = context.backend.screen.areas()?;
    let holding = displays.iter().find(|display| display.contains(area.centre()));
    let Some(area) =
        holding.into_iter().chain(&displays).find_map(|display| display.intersection(area))
    else {
        return Ok(Vec::new());
    };
    let spot = |(x, y): (i32, i32)| {
        Point::new(area.left + area.width() * x / 8, area.top + area.height() * y / 8)
    };
    let is_tiny = area.width().max(area.height()) < 8;
    let mut spots: Vec<_> =
        SPOTS.into_iter().take(if is_tiny { 1 } else { SPOTS.len() }).map(spot).collect();
    // A button takes both clicks of a double click. Anything else is clicked a little aside.
    let is_button = matches!(element.node.role, Role::Button | Role::CheckBox);
    if !is_button && !Pointer::double_click_wait(context, spots[0]).is_zero() {
        let aside = Pointer::beside(spots[0]);
        if area.contains(Pointer::beside(aside)) {
            spots[0] = aside;
        }
    }
    // A click on a row must not land on its Delete button.
    let rivals: Vec<Rect> = rivals(found).filter_map(|rival| rival.visible).collect();
    let is_free = |point: &Point| !rivals.iter().any(|rival| rival.contains(*point));
    if spots.iter().any(is_free) {
        spots.retain(is_free);
    }
    Ok(spots)
}

/// The other controls that would act on a click within the element's box.
fn rivals(found: &Found) -> impl Iterator<Item = &Element> {
    let element = &found.element;
    let acts = |other: &&Element| {
        other.is_control()
            && (!other.is_item() || other.node.role == Role::Link || other.node.toggle.is_some())
    };
    let overlaps =
        |other: &&Element| other.visible.zip(element.visible).is_some_and(|(a, b)| a.touches(b));
    let is_around = |other: &Element| found.lineage().any(|over| over.node.key == other.node.key);
    // The field inside a combo box or a document is the place to click.
    let is_its_field = |other: &Element| {
        other.is_field() && (element.is_field() || element.node.role == Role::Document)
    };
    (found.view.iter().flat_map(|view| &view.elements))
        .filter(acts)
        .filter(overlaps)
        .filter(move |other| !is_around(other) && !is_its_field(other))
}

/// Brings the element's window over any other at `point`, if the system allows.
fn raise(target: &InputTarget, found: &Found, point: Point) -> Result<()> {
    let context = target.context;
    let may_be_under_menu =
        !found.window.focused && context.backend.windows.coverage() == Coverage::WithoutMenus;
    if !may_be_under_menu && is_on_top(target, found, point)? {
        return Ok(());
    }
    context.last.lock().hovered = None;
    // A window can have the focus and still lie under another.
    if found.window.kind != WindowKind::Popup {
        match target.command(WindowCommand::Focus) {
            Err(error) if error.code == Code::Unsupported => return Ok(()),
            asked => asked?,
        }
    }
    context.until(context.settings.reaction_timeout(), || is_on_top(target, found, point)).map(drop)
}

fn is_on_top(target: &InputTarget, found: &Found, point: Point) -> Result<bool> {
    let windows = &target.context.backend.windows;
    let Some(id) = windows.at(point)? else { return Ok(false) };
    // Some toolkits keep an open menu's items in the tree of the window that it dropped from.
    let drops_down = matches!(found.element.node.role, Role::MenuItem | Role::ListItem);
    let is_its_menu =
        |it: desktop::Window| it.kind == WindowKind::Popup && it.app.pid == found.window.app.pid;
    Ok(id == found.window.id || drops_down && windows.describe(id)?.is_some_and(is_its_menu))
}

/// Brings the pointer to `point` ahead of the click where its arrival may change things, and says
/// whether it did. Pages react to it, and LibreOffice learns from it where its own window is.
fn hover(target: &InputTarget, found: &Found, point: Point) -> Result<bool> {
    let (context, window) = (target.context, Some((found.window.id, found.window.bounds)));
    let is_new_window = std::mem::replace(&mut context.last.lock().hovered, window) != window;
    if !is_new_window && !found.element.in_page {
        return Ok(false);
    }
    Pointer::new(target)?.move_to(point)?;
    target.await_input_taken()?;
    if found.element.in_page {
        // Chromium answers a hit test from its last one, so this one only sets up the next.
        cover::at(context, found, point)?;
        context.waiter.pause(FRAME)?;
    }
    Ok(true)
}

/// Scrolls until the element shows, and says whether it does.
pub(crate) fn scroll_into_view(target: &InputTarget, found: &mut Found) -> Result<bool> {
    scroll(target, found, &Action::ScrollIntoView)?;
    Ok(found.element.visible.is_some())
}

/// Scrolling may be animated, so the element has to be seen to move, and then in one place twice.
fn scroll(target: &InputTarget, found: &mut Found, action: &Action) -> Result<()> {
    let (context, start) = (target.context, found.element.visible);
    match target.perform(&found.element, action) {
        Err(error) if error.code == Code::Unsupported => return Ok(()),
        other => other?,
    }
    let settings = context.settings;
    let timeout =
        if start.is_some() { settings.short_timeout() } else { settings.reaction_timeout() };
    let has_moved = context.until(timeout, || {
        found.reread(context)?;
        Ok(found.element.visible.is_some() && found.element.visible != start)
    })?;
    if has_moved {
        context.until(settings.reaction_timeout(), || {
            let before = found.element.visible;
            context.waiter.pause(if found.element.in_page { FRAME } else { Duration::ZERO })?;
            found.reread(context)?;
            Ok(before == found.element.visible)
        })?;
        target.note_scrolled();
    }
    Ok(())
}
