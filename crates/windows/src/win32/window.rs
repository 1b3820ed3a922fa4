//! Describing, focusing, notifying and hit testing a native window, whatever its class.

use desktop::{Action, Code, Hit, Node, NodeKey, Point, Rect, Result, Role, Scroll, States};
use windows::Win32::Foundation::POINT;
use windows::Win32::Graphics::Gdi::ScreenToClient;
use windows::Win32::System::Threading::{AttachThreadInput, GetCurrentThreadId};
use windows::Win32::UI::Input::KeyboardAndMouse::SetFocus;
use windows::Win32::UI::WindowsAndMessaging::{
    GetScrollInfo, HTTRANSPARENT, RealChildWindowFromPoint, SB_HORZ, SB_VERT, SCROLLBAR_CONSTANTS,
    SCROLLINFO, SIF_ALL, WM_COMMAND, WM_LBUTTONDOWN, WM_LBUTTONUP, WM_NCHITTEST, WM_NEXTDLGCTL,
    WS_CHILD, WS_DISABLED, WS_HSCROLL, WS_TABSTOP, WS_VSCROLL,
};

use super::{Hwnd, await_idle};
use crate::accessibility::{Call, window_element};
use crate::error;

/// What any window tells without being asked, as a pane.
pub fn window_node(window: Hwnd, call: &Call) -> Result<Node> {
    let style = window.alive()?.style();
    let mut node = Node::new(NodeKey::new(format!("w{}", window.id())), Role::Pane);
    node.bounds = window.bounds();
    node.states.set(States::DISABLED, style & WS_DISABLED.0 != 0);
    node.states.set(States::OFFSCREEN, !window.is_visible());
    node.states.set(States::FOCUSED, call.focus() == Some(window));
    if style & WS_CHILD.0 != 0 {
        node.states.set(States::FOCUSABLE, style & WS_TABSTOP.0 != 0);
        let id = window.control_id();
        node.identifier = (1..0xFFFF).contains(&id).then(|| id.to_string());
    }
    let scrolled = |bar: u32, axis| (style & bar != 0).then(|| scroll_percent(window, axis))?;
    node.scroll = Scroll {
        vertical: scrolled(WS_VSCROLL.0, SB_VERT),
        horizontal: scrolled(WS_HSCROLL.0, SB_HORZ),
    };
    Ok(node)
}

fn scroll_percent(window: Hwnd, axis: SCROLLBAR_CONSTANTS) -> Option<f32> {
    let mut bar =
        SCROLLINFO { cbSize: size_of::<SCROLLINFO>() as u32, fMask: SIF_ALL, ..Default::default() };
    // SAFETY: `bar` states its size.
    unsafe { GetScrollInfo(window.raw(), axis, &mut bar) }.ok()?;
    let travel = bar.nMax as f32 - bar.nMin as f32 - bar.nPage.saturating_sub(1) as f32;
    (travel > 0.0).then(|| ((bar.nPos as f32 - bar.nMin as f32) / travel * 100.0).clamp(0.0, 100.0))
}

/// Runs `deed` if the person could, and waits until the app has handled what it posted.
pub fn operate(
    window: Hwnd,
    action: &Action,
    call: &Call,
    deed: impl FnOnce() -> Result<()>,
) -> Result<()> {
    if *action != Action::ScrollIntoView && !window.alive()?.lineage().all(Hwnd::is_enabled) {
        return Err(
            Code::Disabled.because("the control is disabled, or a dialog blocks its window")
        );
    }
    deed()?;
    await_idle(call.window, call.deadline)
}

/// Gives a window the keyboard focus.
pub fn focus(window: Hwnd) -> Result<()> {
    if let Some(dialog) = window.top_level().filter(|top| top.class() == "#32770") {
        return dialog.post(WM_NEXTDLGCTL, window.bits().cast_unsigned(), 1);
    }
    let (theirs, _) = window.owners();
    // SAFETY: no call takes a pointer. Only a thread that shares the input queue may move the
    // focus. A hung app would hold this one, which is a worker.
    unsafe {
        let ours = GetCurrentThreadId();
        let attached = AttachThreadInput(ours, theirs, true);
        let _ = SetFocus(Some(window.raw()));
        let _ = AttachThreadInput(ours, theirs, false);
        attached.ok().map_err(|source| error::describe("move the focus", &source))
    }
}

/// Tells a control's parent of a change, as the control does when the person makes it.
pub fn notify(control: Hwnd, notification: u32) -> Result<()> {
    let parent = control.parent().ok_or_else(error::gone)?;
    parent.post(WM_COMMAND, pair(control.control_id(), notification.cast_signed()), control.bits())
}

/// Posts a click on `area`, which is in the control's own coordinates. The pointer stays put.
pub fn post_click(control: Hwnd, area: Rect) -> Result<()> {
    const LEFT_BUTTON_HELD: usize = 1;
    if area.is_empty() {
        return Err(Code::Unsupported.because("the item is hidden; make the window larger"));
    }
    let place = pair(area.centre().x, area.centre().y).cast_signed();
    control.as_its_app(|| {
        control.post(WM_LBUTTONDOWN, LEFT_BUTTON_HELD, place)?;
        control.post(WM_LBUTTONUP, 0, place)
    })
}

/// Two 16-bit numbers in one message argument.
pub fn pair(low: i32, high: i32) -> usize {
    usize::from(low as u16) | usize::from(high as u16) << 16
}

/// Whether a click at `point` would reach `window`.
pub fn hit(window: Hwnd, point: Point, call: &Call) -> Result<Hit> {
    let found = deepest_at(call.window, point);
    // Labels, frames and tab bodies let clicks through to what is under them.
    let packed = ((point.y << 16) | (point.x & 0xFFFF)) as isize;
    let lets_through = || {
        found.send(WM_NCHITTEST, 0, packed, call.deadline).map(|part| part as i32 == HTTRANSPARENT)
    };
    Ok(if found.lineage().any(|around| around == window) {
        Hit::Element
    } else if window.lineage().any(|around| around == found) {
        Hit::Container(keep(found, call)?)
    } else if !found.is_enabled() || lets_through()? {
        Hit::Unknown
    } else {
        Hit::Cover(keep(found, call)?)
    })
}

/// Whether a click at `point` would reach the items of `control`, and not its header, say.
pub fn hit_item(control: Hwnd, point: Point, call: &Call) -> Result<Hit> {
    Ok(match (hit(control, point, call)?, deepest_at(control, point)) {
        (Hit::Element, inner) if inner != control => Hit::Cover(keep(inner, call)?),
        (hit, _) => hit,
    })
}

/// The key of `window`, which later calls can use.
fn keep(window: Hwnd, call: &Call) -> Result<NodeKey> {
    let found = window_element(window, call)?;
    call.memory.keep(found.node.key.clone(), found.element);
    Ok(found.node.key)
}

fn deepest_at(top: Hwnd, point: Point) -> Hwnd {
    let child_at = |&parent: &Hwnd| {
        let mut local = POINT { x: point.x, y: point.y };
        // SAFETY: `local` outlives the call.
        let child = unsafe {
            let _ = ScreenToClient(parent.raw(), &mut local);
            RealChildWindowFromPoint(parent.raw(), local)
        };
        Hwnd::new(child).filter(|&child| child != parent)
    };
    std::iter::successors(Some(top), child_at).last().unwrap_or(top)
}
