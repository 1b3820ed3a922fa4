//! The state of the desktop as data, and as an image if one is wanted.

use std::sync::Arc;

use desktop::{Code, Display, NodeKey, Rect, Result, Scope, Window, WindowKind};

use super::Area;
use super::listing::Lister;
use crate::locate::capture::{capture, exposed_parts, uncover, whole};
use crate::locate::{self, Found, Need, front};
use crate::model::change;
use crate::model::snapshot::{DisplayInfo, ImageInfo, Note, Overview, Snapshot, WindowRow};
use crate::model::view::{Element, View};
use crate::model::window;
use crate::picture::{self, Encoded};
use crate::text::shortened;
use crate::{CallContext, Locator};

const WINDOWS_SHOWN: usize = 60;

/// What to take a snapshot of.
#[derive(Clone, Debug, Default)]
pub struct SnapshotRequest {
    /// One window, or one element of it, instead of what is in front.
    pub locator: Locator,
    /// A part of the desktop instead of all.
    pub area: Area,
    /// How to list elements, if at all.
    pub elements: Option<Elements>,
    /// How to draw the image, if there is to be one.
    pub picture: Option<Picture>,
}

/// How to list elements.
#[derive(Clone, Copy, Debug, Default)]
pub struct Elements {
    /// Only web pages, without the browser around them.
    pub pages_only: bool,
    /// Only what changed since this client's last snapshot.
    pub diff: bool,
    /// How many to pass over.
    pub offset: usize,
    /// The most to list, instead of the setting.
    pub limit: Option<usize>,
}

/// How to draw the image.
#[derive(Clone, Copy, Debug, Default)]
pub struct Picture {
    /// Whether to box the listed controls and mark the pointer.
    pub annotated: bool,
    /// How many columns and rows to rule it into.
    pub grid: (Option<u32>, Option<u32>),
}

type Reading<'a> = (&'a Window, Result<Arc<View>>);

/// Takes a snapshot.
pub fn snapshot(
    context: &CallContext,
    request: &SnapshotRequest,
) -> Result<(Snapshot, Option<Encoded>)> {
    let subject = request
        .locator
        .by
        .as_ref()
        .map(|_| locate::element(context, &request.locator, Need::Present));
    let subject = subject.transpose()?;
    let windows = context.windows()?;
    // A system that keeps its screen to itself still has trees to read.
    let displays = match context.backend.screen.displays() {
        Err(error) if error.code == Code::Unsupported && request.picture.is_none() => Vec::new(),
        displays => displays?,
    };
    let region = request.area.bounds(&displays)?;
    let named = match (&subject, &request.locator.window) {
        (Some(found), _) => Some(vec![&found.window]),
        (None, Some(name)) => {
            Some(window::family(&windows, &locate::window::matching(context, &windows, name)?))
        }
        (None, None) => None,
    };

    let front = if named.is_none() { front::look(context, &windows)? } else { None };

    let (mut tree, mut boxes) = (None, Vec::new());
    if let Some(elements) = request.elements {
        let mut lister = Lister::new(context, elements.offset, elements.limit, region);
        let chosen =
            named.clone().unwrap_or_else(|| in_front(&windows, front, region, elements.pages_only));
        let readings = read(context, &chosen, subject.as_ref());
        let root = subject.as_ref().map(|found| &found.element.node.key);
        list(context, &mut lister, &windows, readings, root, elements, region)?;
        (tree, boxes) = (Some(lister.listing), lister.boxes);
    }

    let cursor = context.backend.input.pointer().ok();
    let (mut image, mut encoded, mut region) = (None, None, region);
    if let Some(style) = request.picture {
        region = region.map_or_else(
            || around(context, named.as_deref(), &displays),
            |region| Ok(Some(region)),
        )?;
        let area = region.unwrap_or_else(|| whole(&displays));
        // Reading trees took time, so what has to be blanked is listed again.
        let mut pixels = capture(context, &context.windows()?, area)?;
        let covers =
            uncover(context, &windows, named.as_deref().unwrap_or_default(), &mut pixels, area);
        let drawn = named
            .as_deref()
            .filter(|_| covers.remaining.is_none())
            .map_or_else(|| windows.iter().collect(), <[_]>::to_vec);
        let options = picture::Options {
            scale: context.settings.screenshot_scale,
            boxes: if style.annotated { exposed_boxes(&drawn, &boxes) } else { Vec::new() },
            cursor: cursor.filter(|_| style.annotated),
            grid: style.grid,
        };
        let picture = encoded.insert(picture::render(pixels, area, &options)?);
        image = Some(ImageInfo {
            area,
            scale: f64::from(area.width()) / f64::from(picture.width),
            method: context.backend.screen.capture_method(),
            cover: covers.remaining.map(|cover| context.title(cover)),
            behind: covers.removed.map(|cover| context.title(cover)),
        });
    }
    let is_sequel = request.elements.is_some_and(|elements| elements.diff || elements.offset > 0);
    let describe =
        |Display { device, bounds, primary, .. }| DisplayInfo { device, bounds, primary };
    let snapshot = Snapshot {
        cursor,
        image,
        displays: displays.into_iter().map(describe).collect(),
        selected_displays: if request.area.region.is_none() {
            request.area.displays.clone()
        } else {
            Vec::new()
        },
        region,
        overview: (!is_sequel && named.is_none()).then(|| overview(context, &windows)),
        tree,
    };
    Ok((snapshot, encoded))
}

fn overview(context: &CallContext, windows: &[Window]) -> Overview {
    let row = |each: &Window| WindowRow {
        handle: each.id,
        title: shortened(context.caption(each)),
        state: window::state_name(each.state),
        rect: each.bounds,
        focused: each.focused,
    };
    let open: Vec<_> =
        windows.iter().filter(|each| each.focused || window::is_app_window(each)).collect();
    let shown =
        open.iter().enumerate().filter(|(depth, each)| each.focused || *depth <= WINDOWS_SHOWN);
    let windows: Vec<_> = shown.map(|(_, each)| row(each)).collect();
    let desktops =
        context.backend.screen.workspaces().into_iter().map(|each| (each.name, each.active));
    Overview { desktops: desktops.collect(), more_windows: open.len() - windows.len(), windows }
}

/// The windows that a snapshot reads when none is named: menus, the one in `front`, then the rest.
fn in_front<'w>(
    windows: &'w [Window],
    front: Option<&Window>,
    region: Option<Rect>,
    any_app: bool,
) -> Vec<&'w Window> {
    let is_front = |window: &Window| front.is_some_and(|front| front.id == window.id);
    let is_wanted = |window: &&Window| match (window.kind, region) {
        (WindowKind::Hint, _) => false,
        (_, Some(region)) => exposed_parts(windows, window).iter().any(|part| part.touches(region)),
        (WindowKind::Main, None) => is_front(window) || any_app || front.is_none(),
        (WindowKind::Desktop, None) => is_front(window),
        (WindowKind::Dialog | WindowKind::Popup | WindowKind::Panel | WindowKind::Menus, None) => {
            true
        }
    };
    let mut chosen: Vec<_> =
        windows.iter().filter(|window| window.state.is_shown()).filter(is_wanted).collect();
    chosen.sort_by_key(|window| (window.kind != WindowKind::Popup, !is_front(window)));
    chosen
}

fn read<'a>(
    context: &CallContext,
    windows: &[&'a Window],
    subject: Option<&Found>,
) -> Vec<Reading<'a>> {
    let results = match subject {
        Some(Found { window, element, .. }) => {
            let scope = if element.visible.is_some() { Scope::Visible } else { Scope::Everything };
            vec![context.reader.part(window, Some(&element.node.key), scope)]
        }
        None => context.reader.each_to_show(windows),
    };
    windows.iter().copied().zip(results).collect()
}

fn list(
    context: &CallContext,
    lister: &mut Lister,
    windows: &[Window],
    mut readings: Vec<Reading>,
    root: Option<&NodeKey>,
    elements: Elements,
    region: Option<Rect>,
) -> Result<()> {
    let is_open = |id| windows.iter().any(|window| window.id == id);
    for closed in context.client.take_closed(is_open).iter().filter(|_| elements.diff) {
        lister.listing.closed.push(context.title(&closed.window));
    }
    if elements.pages_only && root.is_none() {
        keep_browsers(&mut readings)?;
    }
    let mut menu_items: Vec<Element> = Vec::new();
    for (window, result) in readings {
        // A window that closed while it was being read is simply not there.
        if result.as_ref().is_err_and(|error| error.code == Code::Stale) {
            continue;
        }
        lister.window(window);
        let view = match result {
            Ok(view) => view,
            Err(error) => {
                lister.failure(error);
                continue;
            }
        };
        if !window.state.is_shown() {
            lister.note(Note::Minimized);
        }
        let shows_hidden = root.is_some() && view.elements[0].visible.is_none();
        let is_wanted = |element: &Element| {
            let in_region = |area: Rect| region.is_none_or(|region| region.touches(area));
            (shows_hidden || element.visible.is_some_and(in_region))
                && (element.in_page || !elements.pages_only || root.is_some())
                && !menu_items.iter().any(|item| item.mirrors(element))
        };
        let outline = view.outline(is_wanted);
        match context.client.remember(root, &view).filter(|_| elements.diff) {
            None => lister.outline(&outline),
            Some(earlier) => {
                let changes = change::between(&earlier.outline(is_wanted), &outline);
                if changes.is_empty() {
                    lister.note(Note::NoChanges);
                }
                changes.into_iter().for_each(|change| lister.change(change));
            }
        }
        if root.is_none() && !elements.diff
            || view.gap.is_some()
            || root.is_none() && view.is_bare()
        {
            lister.shortfall(&view);
        }
        if window.kind == WindowKind::Popup {
            menu_items.extend(outline.iter().map(|(_, element)| (*element).clone()));
        }
    }
    Ok(())
}

/// Keeps the windows with a page: the focused one alone, if it has one.
fn keep_browsers(readings: &mut Vec<Reading>) -> Result<()> {
    let has_page = |(_, result): &Reading| {
        result
            .as_ref()
            .is_ok_and(|view| view.has_page() || view.gap == Some(desktop::Gap::DormantPage))
    };
    if !readings.iter().any(has_page) {
        let hung = readings.iter().find_map(|(_, result)| {
            result.as_ref().err().filter(|error| error.code == Code::Unresponsive)
        });
        let none = || {
            Code::NotFound
                .because("`use_dom` needs a browser window with a page, and none is showing")
        };
        return Err(hung.cloned().unwrap_or_else(none));
    }
    readings.retain(has_page);
    if readings.iter().any(|(window, _)| window.focused) {
        readings.retain(|(window, _)| window.focused);
    }
    Ok(())
}

/// A box over a covered control would seem to mark what covers it.
fn exposed_boxes(windows: &[&Window], boxes: &[(u32, Element, Rect)]) -> Vec<(u32, Rect)> {
    let is_exposed = |element: &Element, area: Rect| {
        let mut in_front = windows.iter().take_while(|window| window.id != element.window);
        !in_front.any(|window| window::is_solid(window) && window.bounds.contains(area.centre()))
    };
    let exposed = boxes.iter().filter(|(_, element, area)| is_exposed(element, *area));
    exposed.map(|(label, _, area)| (*label, *area)).collect()
}

/// The part of the desktop that holds the windows that were named.
fn around(
    context: &CallContext,
    named: Option<&[&Window]>,
    displays: &[Display],
) -> Result<Option<Rect>> {
    let Some(named) = named else { return Ok(None) };
    let shown = named.iter().filter(|window| window.state.is_shown());
    let bounds = shown.map(|window| window.bounds).reduce(Rect::union);
    bounds.and_then(|bounds| bounds.intersection(whole(displays))).map(Some).ok_or_else(|| {
        let title = context.title(named[0]);
        Code::Covered.because(format!("{title} is not on screen; Window mode=focus shows it"))
    })
}
