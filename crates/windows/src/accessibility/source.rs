//! Choosing a source for each native window, by what the window answers.
//!
//! A classic control is read by its messages. Any other window is read through UI Automation if it
//! has a provider, else through MSAA if it has an object, else as a plain holder of windows. Java
//! draws a whole window itself, and only its bridge knows what is in it.

use desktop::{Action, Code, Hit, Node, Point, Result, Role, Scope, States, TextPart};
use windows::Win32::UI::WindowsAndMessaging::{WS_CHILD, WS_VISIBLE};

use super::browser;
use super::{Call, Children, Element, Found, plain_text, unsupported};
use crate::win32::{self, Control, Hwnd, Kind, Menu};
use crate::{java, msaa, uia};

/// A window that is no control: a frame, a dialog's page, a splitter, a canvas.
struct Pane(Hwnd);

/// The root of a top-level window's tree.
pub fn root(call: &Call) -> Result<Found> {
    let class = call.window.class();
    match Kind::named(&class) {
        _ if class == "#32768" => Found::read(Menu::popup(call.window), call),
        Some(kind) => Found::read(Control::new(call.window, kind), call),
        None => Found::read(Pane(call.window), call),
    }
}

/// The windows directly inside `parent`, with those inside a group box under that box.
pub fn child_windows(parent: Hwnd, call: &Call) -> Result<Vec<Found>> {
    // Hidden pages and dialogs hold controls that the person cannot reach in any way.
    let shown =
        parent.children().filter(|child| child.has_style(WS_VISIBLE.0) && !child.is_back_tab());
    call.gather(shown.map(|child| adopt(child, call))).map(nest_in_groups)
}

/// Any native window of the call's top-level window, under the key that a tree gives it.
pub fn window_element(window: Hwnd, call: &Call) -> Result<Found> {
    if window == call.window { root(call) } else { adopt(window, call) }
}

fn adopt(window: Hwnd, call: &Call) -> Result<Found> {
    let class = window.class();
    let named = Kind::named(&class).map(|kind| Control::new(window, kind));
    let control = match named {
        None => Kind::underlying(window, call.deadline)?.map(|kind| Control::derived(window, kind)),
        named => named,
    };
    // A toolkit draws its buttons, labels and checked lists itself, so only it knows what they are.
    let is_drawn = |control: &Control| {
        named.is_none() && matches!(control.kind(), Kind::Button | Kind::Label)
            || control.draws_own_items()
    };
    if let Some(control) = control.filter(|control| !is_drawn(control)) {
        return Found::read(control, call);
    }
    if let Some(found) = through_uia(window, call)? {
        return Ok(found);
    }
    // The system has objects of its own for links, calendars, hot keys and scroll bars.
    let system_knows =
        ["SysLink", "SysDateTimePick32", "SysMonthCal32", "msctls_hotkey32", "ScrollBar"];
    let object = if system_knows.contains(&class.as_str()) {
        msaa::Object::any(window)
    } else {
        msaa::Object::own(window, call)?
    };
    let lists_items = |object: &msaa::Object| {
        control.is_none_or(|it| !it.draws_own_items()) || object.has_children()
    };
    match (object.filter(lists_items), control) {
        (Some(object), _) => Found::read(object, call),
        (None, Some(control)) => Found::read(control, call),
        (None, None) => {
            let pane = Pane(window);
            let children = Children::Known(child_windows(window, call)?);
            Ok(Found { children, ..Found::read(pane, call)? })
        }
    }
}

/// `None` if the window has no provider, or one that fails.
fn through_uia(window: Hwnd, call: &Call) -> Result<Option<Found>> {
    if call.avoids_uia
        || call.pages_in_msaa.get() && browser::is_browsers(window)
        || !call.memory.uia.has_provider(window, call.deadline)?
    {
        return Ok(None);
    }
    unless_failed(uia::Client::shared().and_then(|client| uia::root(client, window, call)))
}

/// Passes on a hang, which the next source would meet too, and hides any other failure.
fn unless_failed<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.code != Code::Unresponsive => {
            tracing::debug!(%error, "the next source is tried");
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// What the first source that has anything finds in a top-level window.
fn content(window: Hwnd, call: &Call) -> Result<Vec<Found>> {
    let inside = |host: Option<Found>| -> Result<_> {
        let children = host.map(|host| unless_failed(host.into_children(call))).transpose()?;
        Ok(children.flatten().filter(|children| !children.is_empty()))
    };
    if java::is_window(window) {
        // AWT's own controls are native windows, which need no bridge.
        return java::content(window, call).or_else(|error| {
            let native = child_windows(window, call)?;
            native.iter().any(|found| found.node.role != Role::Pane).then_some(native).ok_or(error)
        });
    }
    if let Some(mut children) = inside(through_uia(window, call)?)? {
        // A host keeps its own provider when its web view's page is in MSAA alone.
        if call.pages_in_msaa.get() {
            children.extend(
                call.gather(
                    browser::page_windows(window).into_iter().map(|page| adopt(page, call)),
                )?,
            );
        }
        return Ok(children);
    }
    let object = msaa::Object::own(window, call)?.map(|object| Found::read(object, call));
    match inside(object.map(unless_failed).transpose()?.flatten())? {
        Some(children) => Ok(children),
        None => child_windows(window, call),
    }
}

/// Moves each element into the smallest group box around it.
fn nest_in_groups(siblings: Vec<Found>) -> Vec<Found> {
    let frames: Vec<_> = siblings
        .iter()
        .map(|found| &found.node)
        .enumerate()
        .filter(|(_, node)| node.role == Role::Group)
        .map(|(at, node)| (at, node.bounds))
        .collect();
    let homes: Vec<_> = siblings
        .iter()
        .map(|found| {
            let bounds = found.node.bounds;
            let around = frames
                .iter()
                .filter(|(_, frame)| *frame != bounds && frame.union(bounds) == *frame);
            around
                .min_by_key(|(_, frame)| frame.width().saturating_add(frame.height()))
                .map(|&(at, _)| at)
        })
        .collect();
    residents(None, &homes, &mut siblings.into_iter().map(Some).collect::<Vec<_>>())
}

fn residents(
    home: Option<usize>,
    homes: &[Option<usize>],
    siblings: &mut [Option<Found>],
) -> Vec<Found> {
    let here = (0..homes.len()).filter(|&at| homes[at] == home);
    here.filter_map(|at| {
        let mut found = siblings[at].take()?;
        if homes.contains(&Some(at)) {
            found.children = Children::Known(residents(Some(at), homes, siblings));
        }
        Some(found)
    })
    .collect()
}

impl Element for Pane {
    fn describe(&self, call: &Call) -> Result<Node> {
        let mut node = win32::window_node(self.0, call)?;
        node.name = self.0.title();
        if !self.0.has_style(WS_CHILD.0) {
            node.role = if self.0.class() == "#32770" { Role::Dialog } else { Role::Window };
        }
        // Some hosts are windows of no size around content that is drawn elsewhere.
        node.states.set(States::CLIPS, node.role == Role::Pane && !node.bounds.is_empty());
        Ok(node)
    }

    fn children(&self, call: &Call) -> Result<Vec<Found>> {
        if self.0 != call.window {
            return child_windows(self.0, call);
        }
        let mut children = content(self.0, call)?;
        if let Some(bar) = Menu::bar(self.0, call) {
            let bar = Found::read(bar, call)?;
            // UI Automation has the same bar, without its closed menus.
            children.retain(|child| child.node.identifier.as_deref() != Some("MenuBar"));
            if call.scope == Scope::Everything || !bar.node.bounds.is_empty() {
                children.insert(0, bar);
            }
        }
        Ok(children)
    }

    fn hit(&self, point: Point, call: &Call) -> Result<Hit> {
        win32::hit(self.0, point, call)
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()> {
        match action {
            Action::Focus => win32::operate(self.0, action, call, || win32::focus(self.0)),
            _ => Err(unsupported(action)),
        }
    }

    /// Editors of their own make, such as Scintilla, still answer `WM_GETTEXT`.
    fn text(&self, part: TextPart, limit: usize, call: &Call) -> Result<String> {
        match part {
            TextPart::Whole => self.0.text(limit, call.deadline),
            TextPart::Selection => plain_text(self.describe(call)?, part, limit),
        }
    }
}
