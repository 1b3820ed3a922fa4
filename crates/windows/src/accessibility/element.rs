//! What the sources have in common.

use std::cell::{Cell, OnceCell, RefCell};
use std::iter::once;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use desktop::{
    Action, Block, CellPart, CellRange, Cells, Code, Details, Error, Hit, Node, NodeKey, Point,
    Result, Role, Run, Scope, States, Table, TextPart, Tree,
};

use super::{Background, Memory};
use crate::win32::{Hwnd, Remote};
use crate::{error, wide};

/// A live element of any source. Its methods are those of [`desktop::Accessibility`], and all but
/// `background` may block, so they run on a worker.
pub trait Element: Send + Sync {
    /// Reads it afresh, or gives `STALE`.
    fn describe(&self, call: &Call) -> Result<Node>;

    fn children(&self, _: &Call) -> Result<Vec<Found>> {
        Ok(Vec::new())
    }

    fn details(&self, _: &Call) -> Result<Details> {
        Ok(Details::default())
    }

    fn hit(&self, _: Point, _: &Call) -> Result<Hit> {
        Ok(Hit::Unknown)
    }

    fn act(&self, action: &Action, call: &Call) -> Result<()>;

    fn background(&self, _: &Action) -> Background {
        Background::Never
    }

    fn text(&self, part: TextPart, limit: usize, call: &Call) -> Result<String> {
        plain_text(self.describe(call)?, part, limit)
    }

    fn table(&self, _: Cells, _: &Call) -> Result<Table> {
        Err(not_a_table())
    }

    fn cells(&self, _: CellRange, _: CellPart, _: &Call) -> Result<Vec<String>> {
        Err(not_a_table())
    }

    fn blocks(&self, _: &Call) -> Result<Vec<Block>> {
        Err(only_text())
    }

    fn runs(&self, _: TextPart, _: &Call) -> Result<Vec<Run>> {
        Err(only_text())
    }

    fn find_item(&self, _name: &str, _: &Call) -> Result<Option<Found>> {
        Ok(None)
    }
}

/// An element as a walk meets it.
pub struct Found {
    pub node: Node,
    pub element: Arc<dyn Element>,
    pub children: Children,
}

/// Whether learning an element's children takes another call.
pub enum Children {
    Known(Vec<Found>),
    Unread,
}

impl Found {
    /// One that has no children.
    pub fn leaf(node: Node, element: impl Element + 'static) -> Self {
        Self { node, element: Arc::new(element), children: Children::Known(Vec::new()) }
    }

    /// One that may have children.
    pub fn branch(node: Node, element: impl Element + 'static) -> Self {
        Self { node, element: Arc::new(element), children: Children::Unread }
    }

    /// Describes `element`, which may have children.
    pub fn read(element: impl Element + 'static, call: &Call) -> Result<Self> {
        Ok(Self::branch(element.describe(call)?, element))
    }

    /// Its children, which are read if they have to be.
    pub fn into_children(self, call: &Call) -> Result<Vec<Self>> {
        match self.children {
            Children::Known(children) => Ok(children),
            Children::Unread => self.element.children(call),
        }
    }

    /// The known children of the element with `key`, wherever among or under `elements` it is.
    pub fn children_of(key: &NodeKey, mut elements: Vec<Self>) -> Vec<Self> {
        while let Some(found) = elements.pop() {
            match found.children {
                Children::Known(children) if found.node.key == *key => return children,
                Children::Known(children) => elements.extend(children),
                Children::Unread => {}
            }
        }
        Vec::new()
    }
}

/// One request about one top-level window.
pub struct Call<'a> {
    pub window: Hwnd,
    pub memory: &'a Memory,
    pub deadline: Instant,
    pub scope: Scope,
    /// The most nodes that the request can use.
    pub node_limit: usize,
    /// Whether UI Automation would not answer now.
    pub avoids_uia: bool,
    /// Whether a browser's windows are read through MSAA.
    pub pages_in_msaa: Cell<bool>,
    focus: OnceCell<Option<Hwnd>>,
    remote: RefCell<Option<Rc<Remote>>>,
}

impl<'a> Call<'a> {
    /// A request for full detail.
    pub fn new(window: Hwnd, memory: &'a Memory, deadline: Instant) -> Self {
        let (focus, remote) = Default::default();
        Self {
            window,
            memory,
            deadline,
            scope: Scope::Visible,
            node_limit: usize::MAX,
            avoids_uia: false,
            pages_in_msaa: Cell::new(memory.msaa_title.lock().is_some()),
            focus,
            remote,
        }
    }

    /// Gives `UNRESPONSIVE` once the deadline has come.
    pub fn check_time(&self) -> Result<()> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(error::unresponsive()) }
    }

    /// The window that has the keyboard focus within this one.
    pub fn focus(&self) -> Option<Hwnd> {
        *self.focus.get_or_init(|| Hwnd::new(self.window.thread_info().hwndFocus))
    }

    /// Memory in the process of `control`, shared by the whole request.
    pub fn remote(&self, control: Hwnd) -> Result<Rc<Remote>> {
        let pid = control.pid();
        let mut kept = self.remote.borrow_mut();
        let remote = match kept.take().filter(|remote| remote.serves(pid)) {
            Some(remote) => remote,
            None => Rc::new(Remote::new(pid)?),
        };
        Ok(Rc::clone(kept.insert(remote)))
    }

    /// Reads siblings for as long as there is room and time. One that cannot be read is left out,
    /// since elements vanish all the time.
    pub fn gather(&self, siblings: impl Iterator<Item = Result<Found>>) -> Result<Vec<Found>> {
        let mut gathered = Vec::new();
        for sibling in siblings.take(self.node_limit) {
            match sibling {
                Ok(found) => gathered.push(found),
                Err(_) if self.check_time().is_err() => break,
                Err(error) if error.code == Code::Unresponsive => return Err(error),
                Err(error) => tracing::debug!(%error, "an element is left out"),
            }
        }
        Ok(gathered)
    }
}

/// The text of an element that has no more than its value or name.
pub fn plain_text(node: Node, part: TextPart, limit: usize) -> Result<String> {
    match part {
        _ if node.is(States::PASSWORD) => Err(secret()),
        // A field's name is its label, and must not pass for its text.
        TextPart::Whole
            if node.value.is_none()
                && matches!(
                    node.role,
                    Role::Edit | Role::ComboBox | Role::Spinner | Role::Document
                ) =>
        {
            Err(Code::Unsupported.because("this element does not tell its text"))
        }
        TextPart::Whole => Ok(wide::cut(node.value.unwrap_or(node.name), limit)),
        TextPart::Selection => {
            Err(Code::Unsupported.because("this element does not tell its selection"))
        }
    }
}

/// Compares the element at a point with the one that is meant. `around` gives the keys of the
/// ancestors of `reached`, and `meant` those of the element and its ancestors, innermost first.
/// Both ask the app at each step, so they are walked only as far as needed.
pub fn judge_hit(
    reached: Found,
    around: impl Iterator<Item = NodeKey>,
    mut meant: impl Iterator<Item = NodeKey>,
    call: &Call,
) -> Hit {
    let Some(element) = meant.next() else { return Hit::Unknown };
    let top = reached.node.key;
    if top == element || around.take(Tree::DEPTH_LIMIT).any(|key| key == element) {
        return Hit::Element;
    }
    // The caller may want to read what is in the way.
    call.memory.keep(top.clone(), reached.element);
    let meant: Vec<_> = once(element).chain(meant.take(Tree::DEPTH_LIMIT)).collect();
    Hit::judge(&[top], &meant)
}

/// The outcome of a COM call that acts. Only a refusal shows that nothing was done.
pub fn outcome(result: windows_core::Result<()>) -> Result<()> {
    let Err(source) = result else { return Ok(()) };
    let failure = error::describe("operate the element", &source);
    match failure.code {
        // It was there a moment ago, so the action removed it. Qt then reports a failure.
        Code::Stale => Ok(()),
        Code::Io if !error::is_busy(source.code()) => Err(Code::Unresponsive.because(format!(
            "the app reported {source} and may have acted; take a Snapshot to see"
        ))),
        _ => Err(failure),
    }
}

/// The element has no interface for `action`.
pub fn unsupported(action: &Action) -> Error {
    let (what, instead) = match action {
        Action::Press => ("be pressed", "Click it"),
        Action::SetText(_) | Action::InsertText(_) => ("be given text", "Type into it"),
        Action::SetNumber(_) => ("be given a number", "use its keys or drag it"),
        Action::SelectText(_) => ("have its text selected", "select with Shortcut"),
        Action::Select | Action::SelectCells(_) => ("be selected", "Click it"),
        Action::Expand | Action::Collapse => ("be opened or closed", "Click it"),
        Action::ShowMenu | Action::CancelMenu => ("work its menu", "Click it"),
        Action::Focus => ("take the focus", "Click it"),
        Action::ScrollIntoView => ("scroll itself into view", "Scroll to it"),
        Action::ScrollTo(_) => ("choose its place in the view", "Scroll to it"),
        Action::ScrollPages(_) => ("scroll its list", "use Scroll"),
    };
    Code::Unsupported
        .because(format!("this element cannot {what} through its own interface; {instead}"))
}

pub fn not_a_table() -> Error {
    Code::Unsupported.because("this element has no rows and columns; Read it as text")
}

pub fn only_text() -> Error {
    Code::Unsupported.because("this element tells its text, but not its structure or format")
}

pub fn secret() -> Error {
    Code::PermissionDenied.because("a password field is never read")
}
