//! One tree for each window, merged from UI Automation, MSAA and window messages.
//!
//! The sources (`uia`, `msaa`, `win32`) each implement [`Element`]. This module picks among them,
//! walks them, keeps their elements, and holds every call to its deadline.

mod browser;
mod element;
mod memory;
mod source;
mod walk;

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    Accessibility, Action, Cells, ChangeSink, Code, Details, Gap, Hit, Node, NodeId, Point, Result,
    Subscription, Table, TextPart, Tree, TreeRequest, Window,
};
use windows::Win32::UI::WindowsAndMessaging::{GUI_INMENUMODE, WM_NULL};

pub use self::element::{
    Call, Children, Element, Found, judge_hit, not_a_table, outcome, plain_text, secret,
    unsupported,
};
use self::memory::Memories;
pub use self::memory::Memory;
pub use self::source::{child_windows, window_element};
pub use self::walk::{Progress, walk};
use crate::win32::Hwnd;
use crate::workers::{Pending, Workers};
use crate::{error, events};

/// How often an action that has not returned is checked for a dialog that holds it.
const MODAL_CHECK: Duration = Duration::from_millis(10);

/// The controls of every app.
#[derive(Default)]
pub struct Controls {
    workers: Workers,
    memories: Memories,
}

impl Controls {
    /// Starts `job` on the element that `node` names.
    fn start<T: Send + 'static>(
        &self,
        node: &NodeId,
        deadline: Instant,
        job: impl FnOnce(&dyn Element, &Call) -> Result<T> + Send + 'static,
    ) -> Result<Pending<T>> {
        let window = Hwnd::from(node.window).alive()?;
        let memory = self.memories.get(window).ok_or_else(error::gone)?;
        let key = node.key.clone();
        self.workers.start(memory.app, deadline, move || {
            let element = memory.element(&key).ok_or_else(error::gone)?;
            job(&*element, &Call::new(window, &memory, deadline))
        })
    }

    fn ask<T: Send + 'static>(
        &self,
        node: &NodeId,
        deadline: Instant,
        job: impl FnOnce(&dyn Element, &Call) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.start(node, deadline, job)?.finish(deadline)
    }
}

impl Accessibility for Controls {
    fn read(&self, window: &Window, request: &TreeRequest, deadline: Instant) -> Result<Tree> {
        if window.elevated {
            return Err(error::elevated());
        }
        let handle = Hwnd::from(window.id).alive()?;
        // Unlike a COM call, this can be given up, so a hung app seldom costs a worker.
        handle.send(WM_NULL, 0, 0, deadline)?;

        let memory = self.memories.visit(handle, window.app.pid, &self.workers);
        let progress = Arc::new(Progress::default());
        let job = {
            let (request, progress) = (request.clone(), Arc::clone(&progress));
            move || {
                // The worker stops a little early, to hand over the level that it was reading.
                let margin = deadline.saturating_duration_since(Instant::now()) / 20;
                let mut call = Call::new(handle, &memory, deadline - margin);
                (call.scope, call.node_limit) = (request.scope, request.node_limit);
                fill(&request, &call, &progress)
            }
        };
        let ended = self.workers.start(window.app.pid, deadline, job)?.finish(deadline);
        let tree = progress.lock().take();
        let has_content = |tree: &Tree| !tree.children(Tree::ROOT).is_empty();
        match (ended, tree) {
            (Ok(()), Some(tree)) if has_content(&tree) => Ok(tree),
            (Ok(()), Some(tree)) => match tree.gap() {
                Some(Gap::Deadline) => Err(error::unresponsive()),
                None if request.root.is_none() => {
                    Err(Code::NoTree.because("the app offers only the pixels of this window"))
                }
                _ => Ok(tree),
            },
            (Err(error), Some(mut tree))
                if error.code == Code::Unresponsive && has_content(&tree) =>
            {
                tree.mark(Gap::Deadline);
                Ok(tree)
            }
            (ended, _) => Err(ended.err().unwrap_or_else(error::gone)),
        }
    }

    fn refresh(&self, node: &NodeId, deadline: Instant) -> Result<Node> {
        self.ask(node, deadline, |element, call| element.describe(call))
    }

    fn details(&self, node: &NodeId, deadline: Instant) -> Result<Details> {
        self.ask(node, deadline, |element, call| element.details(call))
    }

    fn hit(&self, node: &NodeId, point: Point, deadline: Instant) -> Result<Hit> {
        self.ask(node, deadline, move |element, call| element.hit(point, call))
    }

    fn act(&self, node: &NodeId, action: &Action, deadline: Instant) -> Result<()> {
        let window = Hwnd::from(node.window);
        let is_held =
            || !window.is_enabled() || window.thread_info().flags.contains(GUI_INMENUMODE);
        let was_held = is_held();
        let action = action.clone();
        let pending =
            self.start(node, deadline, move |element, call| element.act(&action, call))?;
        // Some providers return from a press only when the dialog or menu that it opened closes.
        loop {
            match pending.wait(deadline.min(Instant::now() + MODAL_CHECK)) {
                Some(result) => return result,
                None if !was_held && is_held() => return Ok(()),
                None if Instant::now() >= deadline => return Err(error::unresponsive()),
                None => {}
            }
        }
    }

    fn acts_in_background(&self, node: &NodeId, action: &Action) -> bool {
        let memory = self.memories.get(node.window.into());
        memory
            .and_then(|memory| memory.element(&node.key))
            .is_some_and(|element| element.acts_in_background(action))
    }

    fn text(
        &self,
        node: &NodeId,
        part: TextPart,
        limit: usize,
        deadline: Instant,
    ) -> Result<String> {
        self.ask(node, deadline, move |element, call| element.text(part, limit, call))
    }

    fn table(&self, node: &NodeId, wanted: Cells, deadline: Instant) -> Result<Table> {
        self.ask(node, deadline, move |element, call| element.table(wanted, call))
    }

    fn subscribe(&self, window: &Window, sink: ChangeSink) -> Result<Subscription> {
        events::subscribe_to_content(window, sink)
    }

    fn find_item(&self, container: &NodeId, name: &str, deadline: Instant) -> Result<Option<Node>> {
        let name = name.to_owned();
        self.ask(container, deadline, move |element, call| {
            Ok(element.find_item(&name, call)?.map(|Found { node, element, .. }| {
                call.memory.keep(node.key.clone(), element);
                node
            }))
        })
    }
}

fn fill(request: &TreeRequest, call: &Call, progress: &Progress) -> Result<()> {
    if let Some(key) = &request.root {
        let element = call.memory.element(key).ok_or_else(error::gone)?;
        let root = Found { node: element.describe(call)?, element, children: Children::Unread };
        return walk(root, call, progress);
    }
    let pages = browser::page_windows(call.window);
    if !pages.is_empty() {
        return browser::read(&pages, call, progress);
    }
    walk(source::root(call)?, call, progress)?;
    progress.lock().iter().for_each(|tree| call.memory.uia.learn_size(tree));
    Ok(())
}
