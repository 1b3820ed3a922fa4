//! Accessibility trees over AT-SPI.
//!
//! Every fact about an element is asked of its app when it is wanted, so nothing can be stale.
//! Speed comes from sending many calls at once, and from asking only what each role needs.
//!
//! The calling thread drives its own calls. Dropping them at the deadline is all it takes to walk
//! away from a frozen app, and no thread runs between calls. Events have a thread of their own, which
//! sleeps unless a call is waiting.

mod act;
mod alignment;
mod aria;
mod basic;
mod bulk;
mod describe;
mod document;
mod element;
mod events;
mod fit;
mod flow;
mod format;
mod formula;
mod frames;
mod gtk4;
mod hit;
mod listing;
mod object;
mod office_combo;
mod page;
mod pagination;
mod placement;
mod popup;
mod registry;
mod renderers;
mod scroll;
mod sheet;
mod sheet_extent;
mod shell;
mod space;
mod table;
mod terminal;
mod text;
mod viewport_search;
mod vocabulary;
mod walk;

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    Accessibility, Action, Block, CellAddress, CellPart, CellRange, Cells, ChangeSink, Code,
    Details, Error, Gap, Hit, Node, NodeId, Point, Result, Run, Subscription, Table, TextPart,
    Tree, TreeRequest, Window, WindowId,
};
use tokio::runtime::Runtime;

use element::{Element, Part};
use events::Events;
use frames::{Pairing, Pairings};
pub use listing::{FrameList, Framed};
use object::{Answer, Fault};
use placement::{Placement, Zone};
use registry::Registry;
pub use shell::{Actor, Stage};
use vocabulary::Kind;
use walk::Walk;

use crate::surface::Surfaces;

/// How long putting the desktop's setting back may hold up an exit.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);

/// The desktop's accessibility bus. It connects on first use.
#[derive(Clone)]
pub struct Atspi(Arc<Shared>);

struct Shared {
    /// `None` while it is being dropped, or if the process has no descriptors left for one.
    runtime: Option<Runtime>,
    registry: Registry,
    pairings: Pairings,
    events: Events,
}

impl Atspi {
    pub fn new(surfaces: Box<dyn Surfaces>) -> Self {
        Self(Arc::new(Shared {
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build().ok(),
            registry: Registry::default(),
            pairings: Pairings::new(surfaces),
            events: Events::default(),
        }))
    }

    /// Whether the app of `window` answers by the deadline. One that has not been read is not asked.
    pub fn ping(&self, window: WindowId, deadline: Instant) -> bool {
        let Ok(pairing) = self.0.pairings.get(window) else { return true };
        self.0.until(deadline, pairing.root.state()).is_some()
    }

    /// Runs `work` on the element that `node` names. `doing` completes "this element cannot …".
    fn with<T>(
        &self,
        node: &NodeId,
        doing: &str,
        deadline: Instant,
        work: impl AsyncFnOnce(&Pairing, Element) -> Answer<T>,
    ) -> Result<T> {
        let answer = self.0.until(deadline, async {
            let pairing = self.0.pairings.get(node.window)?;
            work(&pairing, Element::in_app(&pairing.app, &node.key).await?).await
        });
        answer.ok_or_else(|| unresponsive("the app"))?.map_err(|fault| match fault {
            Fault::Gone => gone(),
            Fault::Refused => Code::Unsupported.because(format!("this element cannot {doing}")),
        })
    }

    async fn placement_of(
        &self,
        pairing: &Pairing,
        element: &Element,
    ) -> Answer<(Placement, Zone)> {
        let placement = self.0.pairings.placement(pairing).await?;
        Ok((placement, placement.zone(&element.object).await))
    }

    async fn placed(&self, pairing: &Pairing, element: &Element) -> Answer<Node> {
        let (node, (placement, zone)) = futures_util::try_join!(
            describe::element(element),
            self.placement_of(pairing, element)
        )?;
        Ok(placement.place(node, zone))
    }

    /// Reads into `read`, which keeps the latest tree if this is cut short.
    async fn read_into(
        &self,
        read: &mut Option<Tree>,
        window: &Window,
        request: &TreeRequest,
    ) -> Result<()> {
        let Shared { registry, pairings, .. } = &*self.0;
        let pairing = pairings.pair(registry, window).await?;
        let attempt = async {
            let root = match &request.root {
                Some(key) => Element::in_app(&pairing.app, key).await?,
                None => pairing.root.clone().into(),
            };
            let (placement, popovers) =
                (pairings.placement(&pairing).await?, pairings.popovers(&pairing));
            let walk = Walk {
                scope: request.scope,
                placement,
                popovers: &popovers,
                enters_menus: placement.holds_popups,
                with_cells: request.with_cells,
                with_identifiers: request.with_identifiers,
            };
            let object = pairing.app.ready_to_walk(&root.object, request.scope).await;
            let start = Element { object: object.clone(), part: root.part };
            let (tree, jobs) = walk.start(start, request.node_limit).await?;
            let tree = read.insert(tree);
            walk.finish(tree, jobs).await;
            pairing.app.note_walk(&object);
            // Calls to an app that quits midway fail one by one, and leave a hollow tree.
            root.object.state().await?;
            if request.root.is_none() {
                page::wake_if_dormant(&pairing, tree, window).await;
            }
            Ok::<_, Fault>(())
        };
        attempt.await.map_err(|_| gone())
    }
}

impl Shared {
    /// `None` if the deadline comes first.
    fn until<T>(&self, deadline: Instant, work: impl Future<Output = T>) -> Option<T> {
        let work = Box::pin(work);
        let bounded = async { tokio::time::timeout_at(deadline.into(), work).await };
        self.runtime.as_ref()?.block_on(bounded).ok()
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // The last owner may be an async task, where dropping a runtime the usual way panics.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Accessibility for Atspi {
    fn read(&self, window: &Window, request: &TreeRequest, deadline: Instant) -> Result<Tree> {
        self.0.pairings.surfaces.refresh();
        let mut read = None;
        let finished = self.0.until(deadline, self.read_into(&mut read, window, request));
        let finished = finished.transpose()?.is_some();
        let mut tree = read.ok_or_else(|| unresponsive(&window.app.executable))?;
        if !finished {
            tree.mark(Gap::Deadline);
        }
        Ok(tree)
    }

    fn refresh(&self, node: &NodeId, deadline: Instant) -> Result<Node> {
        self.0.pairings.surfaces.refresh();
        self.with(node, "be read", deadline, async |pairing, element| {
            let mut node = self.placed(pairing, &element).await.map_err(|_| Fault::Gone)?;
            if element.object == pairing.root && node.role == desktop::Role::Pane {
                node.role = desktop::Role::Window;
            }
            Ok(node)
        })
    }

    fn details(&self, node: &NodeId, deadline: Instant) -> Result<Details> {
        self.with(node, "be read", deadline, async |_, element| {
            let is_sheet = element.part == Part::Whole && sheet::is_one(&element.object).await;
            let selected_cells =
                basic::when(is_sheet, sheet::selection(&element.object)).await.flatten();
            Ok(Details { selected_cells, ..aria::details(&element.object).await })
        })
    }

    fn hit(&self, node: &NodeId, point: Point, deadline: Instant) -> Result<Hit> {
        self.with(node, "be located", deadline, async |pairing, element| {
            let (placement, zone) = self.placement_of(pairing, &element).await?;
            match placement.space(zone).to_app(point) {
                Some(point) => hit::test(pairing, &element, point).await,
                None => Ok(Hit::Unknown),
            }
        })
    }

    fn act(&self, node: &NodeId, action: &Action, deadline: Instant) -> Result<()> {
        let doing = match action {
            Action::Press => "be pressed through its own interface; click it instead",
            Action::SetText(_) | Action::InsertText(_) => "be given text directly; type it instead",
            Action::SetNumber(_) => "be given a number directly",
            Action::SelectText(_) => {
                "select that text; try a part of one paragraph, or Read and set_value"
            }
            Action::SelectCells(_) => "select cells without its Name Box",
            Action::Select => "be selected through its own interface; click it instead",
            Action::Expand | Action::Collapse => "be opened or closed directly; click it instead",
            Action::ShowMenu | Action::CancelMenu => "work its menu directly; click it instead",
            Action::Focus => "be given the focus directly; click it instead",
            Action::ScrollIntoView | Action::ScrollTo(_) | Action::ScrollPages(_) => {
                "be scrolled to directly; use Scroll instead"
            }
        };
        let is_wayland =
            || self.0.pairings.surfaces.get(node.window).is_some_and(|it| it.wayland.is_some());
        let needs_click = *action == Action::Expand && is_wayland();
        self.with(node, doing, deadline, async |_, element| {
            // Wayland grants a popup only in answer to input. Without that, Qt opens a stray window.
            let Element { object, .. } = &element;
            if needs_click
                && !object.toolkit().is_browser()
                && object.kind().await? == Kind::COMBO_BOX
            {
                return Err(Fault::Refused);
            }
            act::perform(&element, action).await
        })
    }

    fn acts_in_background(&self, _: &NodeId, action: &Action) -> bool {
        // Toolkits raise a window to focus something in it, and an open list grabs the keyboard.
        !matches!(action, Action::Focus | Action::Expand)
    }

    fn text(
        &self,
        node: &NodeId,
        part: TextPart,
        limit: usize,
        deadline: Instant,
    ) -> Result<String> {
        let text = self.with(node, "give its text", deadline, async |_, element| {
            let object = element.target().await?;
            object.state().await?;
            let kind = object.kind().await?;
            match part {
                _ if kind == Kind::PASSWORD_TEXT => Ok(None),
                // Its own text would be that of all its items.
                TextPart::Whole if kind == Kind::COMBO_BOX => {
                    describe::element(&element).await?.value.ok_or(Fault::Refused).map(Some)
                }
                TextPart::Whole if matches!(element.part, Part::Words(_)) => {
                    Ok(Some(describe::element(&element).await?.name.chars().take(limit).collect()))
                }
                TextPart::Whole if kind == Kind::TERMINAL => {
                    Ok(Some(terminal::screen(&object).await?.chars().take(limit).collect()))
                }
                TextPart::Whole => text::whole(&object, limit).await.map(Some),
                TextPart::Selection => text::selection(&object, limit).await.map(Some),
            }
        });
        text?.ok_or_else(|| Code::PermissionDenied.because("a password field is never read"))
    }

    fn table(&self, node: &NodeId, wanted: Cells, deadline: Instant) -> Result<Table> {
        self.with(node, "be read by rows; read it as text", deadline, async |_, element| {
            element.object.state().await?;
            table::read(&element.object, wanted).await
        })
    }

    fn cells(
        &self,
        sheet: &NodeId,
        range: CellRange,
        part: CellPart,
        deadline: Instant,
    ) -> Result<Vec<String>> {
        self.with(sheet, "give those cells", deadline, async |_, Element { object, .. }| match part
        {
            CellPart::Shown => sheet::each(&object, range, sheet::content).await,
            CellPart::Formula { may_move } => formula::read(&object, range, may_move).await,
        })
    }

    fn blocks(&self, node: &NodeId, may_scroll: bool, deadline: Instant) -> Result<Vec<Block>> {
        // Scrolling stops in time to put the view back.
        let scroll_until = may_scroll.then(|| deadline - (deadline - Instant::now()) / 2);
        self.with(node, "be read in blocks", deadline, async |_, element| {
            document::blocks(&element.object, scroll_until).await
        })
    }

    fn runs(&self, node: &NodeId, part: TextPart, deadline: Instant) -> Result<Vec<Run>> {
        self.with(node, "tell its format", deadline, async |_, element| {
            format::runs(&element.target().await?, part).await
        })
    }

    fn find_item(&self, container: &NodeId, name: &str, deadline: Instant) -> Result<Option<Node>> {
        let Some(CellAddress { row, column }) = CellAddress::parse(name) else { return Ok(None) };
        self.0.pairings.surfaces.refresh();
        self.with(container, "find items", deadline, async |pairing, sheet| {
            let cell = Element { part: Part::Cell { row, column }, ..sheet };
            match self.placed(pairing, &cell).await {
                Err(Fault::Refused) => Ok(None),
                node => node.map(Some),
            }
        })
    }

    fn subscribe(&self, window: &Window, sink: ChangeSink) -> Result<Subscription> {
        let unknown = || Code::Unsupported.because("this window has not been read");
        let app = self.0.pairings.get(window.id).map_err(|_| unknown())?.app;
        self.0.events.subscribe(
            self.0.registry.address().ok_or_else(unknown)?,
            app.bus_name(),
            sink,
        )
    }

    fn close(&self) {
        // The caller may be an async task, which cannot block on another runtime.
        std::thread::scope(|scope| {
            scope.spawn(|| self.0.until(Instant::now() + EXIT_TIMEOUT, self.0.registry.restore()));
        });
    }
}

fn gone() -> Error {
    Code::Stale.because("the element is gone; take a new Snapshot")
}

fn unresponsive(app: &str) -> Error {
    Code::Unresponsive.because(format!("{app} is not answering; wait and retry, or use Screenshot"))
}
