//! One tree for each window, merged from UI Automation, MSAA, window messages and Java's bridge.
//!
//! The sources (`uia`, `msaa`, `win32`, `java`) each implement [`Element`]. This module picks among them,
//! walks them, keeps their elements, and holds every call to its deadline.

mod acting;
mod browser;
mod element;
mod memory;
mod source;
mod walk;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use desktop::{
    Accessibility, Action, Block, CellPart, CellRange, Cells, ChangeSink, Code, Details, Gap, Hit,
    Node, NodeId, Point, Result, Run, Subscription, Table, TextPart, Tree, TreeRequest, Window,
};
use windows::Win32::UI::WindowsAndMessaging::WM_NULL;

pub use self::acting::Background;
use self::acting::HeldActions;
pub use self::browser::is_browsers;
pub use self::element::{
    Call, Children, Element, Found, judge_hit, not_a_table, only_text, outcome, plain_text, secret,
    unsupported,
};
use self::memory::Memories;
pub use self::memory::Memory;
pub use self::source::{child_windows, window_element};
pub use self::walk::{Progress, walk};
use crate::win32::Hwnd;
use crate::workers::{Pending, Workers};
use crate::{error, events, java, manager};

/// A provider takes about 1 ms an element, so a tree or a table gets this many timeouts.
const READING_TIMEOUTS: u32 = 3;

/// The controls of every app.
#[derive(Default)]
pub struct Controls {
    workers: Workers,
    memories: Memories,
    held: HeldActions,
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

    fn background(&self, node: &NodeId, action: &Action) -> Background {
        let Some(memory) = self.memories.get(node.window.into()) else { return Background::Never };
        match memory.element(&node.key).map(|element| element.background(action)) {
            Some(Background::Mostly)
                if memory.takes_foreground.load(Ordering::Relaxed)
                    || browser::is_asleep(memory.window) =>
            {
                Background::Never
            }
            known => known.unwrap_or(Background::Never),
        }
    }
}

impl Accessibility for Controls {
    fn reading_timeouts(&self) -> u32 {
        READING_TIMEOUTS
    }

    fn read(&self, window: &Window, request: &TreeRequest, deadline: Instant) -> Result<Tree> {
        if window.elevated {
            return Err(error::elevated());
        }
        let handle = Hwnd::from(window.id).alive()?;
        // Unlike a COM call, this can be given up, so a hung app seldom costs a worker.
        let time = deadline.saturating_duration_since(Instant::now());
        handle.send(WM_NULL, 0, 0, Instant::now() + time / READING_TIMEOUTS)?;

        let memory = self.memories.visit(handle, window.app.pid, &self.workers);
        let progress = Arc::new(Progress::default());
        let job = {
            let (request, progress) = (request.clone(), Arc::clone(&progress));
            let is_held = self.held.holds(handle.pid());
            move || {
                // The worker stops a little early, to hand over the level that it was reading.
                let mut call = Call::new(handle, &memory, deadline - time / 20);
                call.avoids_uia = is_held;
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
        let front =
            manager::foreground().filter(|_| self.background(node, action) == Background::Mostly);
        let action = action.clone();
        let start = || self.start(node, deadline, move |element, call| element.act(&action, call));
        let result = self.held.run(node.window.into(), deadline, start);
        if let Some((front, memory)) = front.zip(self.memories.get(node.window.into())) {
            acting::keep_in_front(front, &memory);
        }
        result
    }

    fn acts_in_background(&self, node: &NodeId, action: &Action) -> bool {
        self.background(node, action) != Background::Never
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
        // The worker stops early, to hand over the rows that it has.
        let early = deadline - deadline.saturating_duration_since(Instant::now()) / 5;
        self.start(node, early, move |element, call| element.table(wanted, call))?.finish(deadline)
    }

    fn cells(
        &self,
        sheet: &NodeId,
        range: CellRange,
        part: CellPart,
        deadline: Instant,
    ) -> Result<Vec<String>> {
        self.ask(sheet, deadline, move |element, call| element.cells(range, part, call))
    }

    fn blocks(&self, node: &NodeId, _: bool, deadline: Instant) -> Result<Vec<Block>> {
        self.ask(node, deadline, |element, call| element.blocks(call))
    }

    fn runs(&self, node: &NodeId, part: TextPart, deadline: Instant) -> Result<Vec<Run>> {
        self.ask(node, deadline, move |element, call| element.runs(part, call))
    }

    fn subscribe(&self, window: &Window, sink: ChangeSink) -> Result<Subscription> {
        match java::is_window(window.id.into()) {
            true => Ok(java::subscribe(sink)),
            false => events::subscribe_to_content(window, sink),
        }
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
    if browser::has_pages(call.window) {
        return browser::read(call, progress);
    }
    walk(source::root(call)?, call, progress)?;
    progress.lock().iter().for_each(|tree| call.memory.uia.learn_size(tree));
    Ok(())
}
