//! How well a frame fits a window. The two share no handle, and a wrong match would send every
//! later action to another document.

use desktop::{Rect, Window, WindowId, WindowKind};

use super::alignment::size_likeness;
use super::frames::Frame;
use super::space::Space;
use super::vocabulary::{Kind, State, Toolkit};
use crate::surface::Surface;

/// The greater, the better. `None` for a frame that cannot be the window's. `paired_with` is the
/// open window that the frame was matched with before.
pub fn rank(
    frame: &Frame,
    window: &Window,
    surface: Surface,
    paired_with: Option<WindowId>,
    is_proxied: bool,
) -> Option<impl Ord + use<>> {
    let toolkit = frame.object.toolkit();
    let place = Space::of(toolkit, frame.extents, surface).to_desktop(frame.extents);
    let overlap = match surface.wayland {
        Some(_) => size_likeness(frame.extents, surface),
        None => likeness(place, window.bounds).max(likeness(place, surface.whole)),
    };
    let has_title = !frame.title.is_empty() && frame.title == window.title;
    // GTK 4 calls a dialog only visible.
    let is_showing = frame.state.contains(State::SHOWING)
        || toolkit == Toolkit::Gtk4 && frame.state.contains(State::VISIBLE);
    let is_active_alike = frame.state.contains(State::ACTIVE) == window.focused;
    let (is_own, is_taken) =
        (paired_with == Some(window.id), paired_with.is_some_and(|id| id != window.id));
    let is_alike = || match (window.kind == WindowKind::Dialog, frame.kind == Kind::FRAME) {
        _ if document(&frame.title) == document(&window.title) => true,
        // A message box is named after its kind, and not by its title.
        (true, is_main) => !is_main || frame.title.is_empty(),
        (false, _) => {
            frame.title.is_empty()
                || window.title.is_empty()
                || window.focused && is_active_alike && !toolkit.is_browser()
        }
    };
    let is_plausible = match window.kind {
        // A GTK 4 popover is never a frame, and a frame can be made to fit any place.
        WindowKind::Popup | WindowKind::Hint => {
            // A long list may cover most of the small window that it drops from.
            let is_main = is_taken
                || frame.kind == Kind::FRAME
                    && !frame.title.is_empty()
                    && !has_title
                    && overlap < 0.9;
            // On Wayland sizes are all there is to go by, so a main window must never pass.
            let is_main = is_main || surface.wayland.is_some() && overlap < 0.85;
            is_own && surface.wayland.is_some()
                || is_showing && overlap > 0.5 && toolkit != Toolkit::Gtk4 && !is_main
        }
        _ if is_proxied => has_title && overlap > 0.5,
        _ => is_own || !is_taken && (has_title || is_showing && overlap > 0.5 && is_alike()),
    };
    is_plausible.then_some((
        is_showing == window.state.is_shown(),
        is_own,
        has_title,
        (overlap * 50.0).round() as u8,
        is_active_alike,
    ))
}

/// A title without what apps append to it, which may differ between a window and its frame.
fn document(title: &str) -> &str {
    [" - ", " — ", " – "]
        .into_iter()
        .fold(title, |title, dash| title.split(dash).next().unwrap_or(title))
}

/// The share of their joint area that two rectangles have in common.
pub fn likeness(a: Rect, b: Rect) -> f64 {
    let shared = a.intersection(b).map_or(0, Rect::area) as f64;
    if shared == 0.0 { 0.0 } else { shared / (a.area() as f64 + b.area() as f64 - shared) }
}
