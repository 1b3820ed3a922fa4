//! Trees and their actions, through the Accessibility API.
//!
//! Requests are made on the caller's thread. The system ends each at its deadline, so a hung app
//! holds no thread and no lock that another app needs.

pub mod act;
mod browser;
mod decode;
mod describe;
mod details;
mod element;
mod naming;
mod number;
mod registry;
mod role;
mod scroll;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod walk;

use std::time::Instant;

use desktop::{
    Accessibility, Action, Cells, ChangeSink, Code, Details, Gap, Hit, Node, NodeId, NodeKey,
    Point, Result, Role, Scope, Subscription, Table, TextPart, Tree, TreeRequest, Window, WindowId,
    WindowKind,
};
use parking_lot::Mutex;

pub use browser::Browsers;
use describe::{Describer, Outline};
pub use element::{Answer, Element, Fault, Span, Value, optional};
use registry::{Known, Registry};
use walk::Walk;

use crate::windows::{Manager, Root, WindowServer};

pub struct Trees<S: WindowServer> {
    windows: Manager<S>,
    registry: Mutex<Registry<S::Element>>,
}

impl<S: WindowServer> Trees<S> {
    pub fn new(windows: Manager<S>) -> Self {
        Self { windows, registry: Mutex::default() }
    }

    fn known(&self, key: &NodeKey) -> Result<Known<S::Element>> {
        if key.as_str() == walk::TITLE_BAR {
            return Err(Code::Unsupported.because("name one of the title bar's buttons or menus"));
        }
        Ok(self.registry.lock().get(key).ok_or(Fault::Gone)?)
    }

    fn outline(&self, key: &NodeKey, deadline: Instant) -> Result<Outline<S::Element>> {
        let known = self.known(key)?;
        Ok(Outline::read(&known.element, known.role == Role::ListItem, deadline)?)
    }

    fn describer(
        &self,
        window: WindowId,
        scope: Scope,
        deadline: Instant,
    ) -> Describer<'_, S::Element> {
        let is_in_terminal = self.is_terminal(window);
        Describer { registry: &self.registry, scope, is_in_terminal, deadline }
    }

    fn is_terminal(&self, window: WindowId) -> bool {
        self.windows.listed_root(window).is_some_and(|root| text::is_terminal(&root.process.app))
    }

    fn walk(
        &self,
        window: &Window,
        root: &Root<S::Element>,
        request: &TreeRequest,
        deadline: Instant,
    ) -> Result<Tree> {
        let start = match &request.root {
            Some(key) => self.outline(key, deadline)?,
            None => Outline::read(&root.element, false, deadline)?,
        };
        let has_menus = request.root.is_none()
            && (root.shows_menu_bar(window) || root.is_key && request.scope == Scope::Everything);
        let menu_bar = has_menus.then(|| optional(root.app.related("AXMenuBar", deadline)));
        let walk = Walk {
            describer: self.describer(window.id, request.scope, deadline),
            separate: &root.siblings,
            menu_bar: menu_bar.transpose()?.flatten().flatten(),
            node_limit: request.node_limit,
        };
        let mut tree = walk.from(start)?;
        naming::name_rows(&mut tree);
        if window.kind == WindowKind::Menus {
            naming::name_status_item(&mut tree, root.process.name());
        }
        Ok(tree)
    }
}

impl<S: WindowServer> Accessibility for Trees<S> {
    fn read(&self, window: &Window, request: &TreeRequest, deadline: Instant) -> Result<Tree> {
        let root = self.windows.root(window.id, deadline)?;
        // Menus hold no page, and every snapshot reads those of each app with a status item.
        let is_awaited = window.kind != WindowKind::Menus
            && self.windows.browsers().wake(&root.app, &window.app, deadline)?;
        let mut tree = self.walk(window, &root, request, deadline)?;
        if is_awaited && request.root.is_none() && window.kind == WindowKind::Main {
            match browser::has_page(&tree) {
                true => self.windows.browsers().note_awake(&root.app),
                false => tree.mark(Gap::DormantPage),
            }
        }
        Ok(tree)
    }

    fn refresh(&self, node: &NodeId, deadline: Instant) -> Result<Node> {
        let outline = self.outline(&node.key, deadline)?;
        // What a view has dropped may linger, with nothing left to tell.
        if outline.attributes.role().is_empty() {
            return Err(Fault::Gone.into());
        }
        Ok(self.describer(node.window, Scope::Visible, deadline).describe(outline)?.0)
    }

    fn details(&self, node: &NodeId, deadline: Instant) -> Result<Details> {
        Ok(details::read(&self.known(&node.key)?.element, &self.registry, deadline)?)
    }

    fn hit(&self, node: &NodeId, point: Point, deadline: Instant) -> Result<Hit> {
        let element = self.known(&node.key)?.element;
        let app = self.windows.app(node.window)?;
        let Some(found) = optional(app.element_at(point, deadline))? else {
            return Ok(Hit::Unknown);
        };
        if found.lineage(deadline).any(|around| around == element) {
            return Ok(Hit::Element);
        }
        // Describing it lets the caller read what is in the way.
        let outline = Outline::read(&found, false, deadline)?;
        let describer = self.describer(node.window, Scope::Everything, deadline);
        let top = describer.describe(outline)?.0.key;
        let meant = element.lineage(deadline).map(|around| self.registry.lock().key(&around));
        Ok(Hit::judge(&[top], &meant.collect::<Vec<_>>()))
    }

    fn act(&self, node: &NodeId, action: &Action, deadline: Instant) -> Result<()> {
        let (known, root) = (self.known(&node.key)?, self.windows.root(node.window, deadline)?);
        if runs_a_command(&known, action) && root.yields_to_another {
            // A command goes to the app's main window, whichever window it was found under.
            act::set(&root.element, "AXMain", Value::Flag(true), deadline)?;
        }
        Ok(act::act(&root, &known, action, deadline)?)
    }

    fn acts_in_background(&self, node: &NodeId, action: &Action) -> bool {
        let Ok(known) = self.known(&node.key) else { return true };
        match action {
            Action::Focus | Action::ShowMenu => false,
            Action::Press | Action::Select | Action::Expand if known.opens_a_menu => false,
            _ if runs_a_command(&known, action) => self.windows.gets_menu_commands(node.window),
            _ => true,
        }
    }

    fn text(
        &self,
        node: &NodeId,
        part: TextPart,
        limit: usize,
        deadline: Instant,
    ) -> Result<String> {
        text::read(&self.known(&node.key)?.element, part, limit, deadline)
    }

    fn table(&self, node: &NodeId, wanted: Cells, deadline: Instant) -> Result<Table> {
        Ok(table::read(&self.known(&node.key)?.element, &wanted, deadline)?)
    }

    /// A table lists all its rows, drawn or not, so no container here has virtual items.
    fn find_item(&self, _: &NodeId, _: &str, _: Instant) -> Result<Option<Node>> {
        Ok(None)
    }

    fn subscribe(&self, window: &Window, sink: ChangeSink) -> Result<Subscription> {
        Ok(self.windows.app(window.id)?.observe(sink)?)
    }

    fn close(&self) {
        self.windows.browsers().put_back();
    }
}

fn runs_a_command<E>(known: &Known<E>, action: &Action) -> bool {
    known.role == Role::MenuItem && matches!(action, Action::Press | Action::Select)
}
