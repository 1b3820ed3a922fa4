//! Which AT-SPI frame is which window. The two share no handle, so they are matched by process,
//! title and place.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use desktop::{Code, Error, Rect, Result, Scope, Window, WindowId, WindowKind};
use futures_util::future::{join_all, select_ok};
use futures_util::join;
use parking_lot::Mutex;

use super::basic::when;
use super::element::Element;
use super::object::{Answer, Fault, Object};
use super::placement::{Part, Placement};
use super::registry::{App, Registry};
use super::space::Space;
use super::vocabulary::{Kind, State, Toolkit};
use super::walk::Walk;
use super::{alignment, fit, popup};
use crate::surface::{Surface, Surfaces};

/// The most windows remembered. Past it, those that have closed are forgotten.
const PAIRING_LIMIT: usize = 256;

/// How long an app that may own a window, but is not its process, gets to say so.
const PROXIED_APP_TIMEOUT: Duration = Duration::from_millis(300);

/// The most nodes searched for the menu that a popup shows.
const POPUP_SEARCH_LIMIT: usize = 5_000;

/// A child of an app's root, as it is now.
pub struct Frame {
    pub object: Object,
    pub title: String,
    pub kind: Kind,
    pub state: State,
    pub extents: Rect,
}

/// The frames of `app`.
pub async fn frames(app: &App) -> Answer<Vec<Frame>> {
    let frames = app.root().await?.children().await.into_iter().map(|object| async {
        let (title, kind, state, extents) =
            join!(object.name(), object.kind(), object.state(), object.extents());
        Ok::<_, Fault>(Frame { object, title, kind: kind?, state: state?, extents })
    });
    Ok(join_all(frames).await.into_iter().flatten().collect())
}

/// A window's side of the accessibility bus.
#[derive(Clone)]
pub struct Pairing {
    pub app: Arc<App>,
    /// The root of its tree.
    pub root: Object,
    anchor: Option<(WindowId, Anchor)>,
    /// All of a LibreOffice window below its menu bar.
    office_pane: Option<Object>,
}

/// What ties an app's positions to a window.
#[derive(Clone)]
enum Anchor {
    /// Its frame. On X11 a menu counts from that of the window that it drops from.
    Frame(Object),
    /// On Wayland, something that a popup shows.
    Item(Object),
}

impl Pairing {
    fn new(app: Arc<App>, root: Object, anchor: Option<(WindowId, Anchor)>) -> Self {
        Self { app, root, anchor, office_pane: None }
    }

    fn of_frame(app: Arc<App>, frame: Object, window: WindowId) -> Self {
        Self::new(app, frame.clone(), Some((window, Anchor::Frame(frame))))
    }
}

/// Why a window has no frame.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unpaired {
    NoFrame,
    /// Several fit it equally well.
    Twins,
}

impl From<Fault> for Unpaired {
    fn from(_: Fault) -> Self {
        Self::NoFrame
    }
}

/// The windows that have been read.
pub struct Pairings {
    known: Mutex<HashMap<WindowId, Pairing>>,
    pub surfaces: Box<dyn Surfaces>,
}

impl Pairings {
    pub fn new(surfaces: Box<dyn Surfaces>) -> Self {
        Self { known: Mutex::default(), surfaces }
    }

    pub fn get(&self, window: WindowId) -> Answer<Pairing> {
        self.known.lock().get(&window).cloned().ok_or(Fault::Gone)
    }

    /// Records that `frame` is that of `window`, which was made from it.
    pub fn adopt(&self, window: WindowId, app: &Arc<App>, frame: &Object) {
        let pairing = || Pairing::of_frame(app.clone(), frame.clone(), window);
        self.known.lock().entry(window).or_insert_with(pairing);
    }

    /// How the positions in a window lie on the desktop now.
    pub async fn placement(&self, pairing: &Pairing) -> Answer<Placement> {
        let toolkit = pairing.root.toolkit();
        let Some((window, anchor)) = &pairing.anchor else {
            return Ok(
                if toolkit == Toolkit::Gtk4 { Space::Unknown } else { Space::DESKTOP }.into()
            );
        };
        let surface = self.surfaces.get(*window).ok_or(Fault::Gone)?;
        let space = match (anchor, surface.wayland) {
            (Anchor::Frame(frame), None) => Space::of(toolkit, frame.extents().await, surface),
            (Anchor::Frame(frame), Some(_)) => alignment::of_frame(frame, surface).await,
            (Anchor::Item(item), _) => alignment::of_item(item, surface).await,
        };
        let mut placement = match (&pairing.office_pane, space) {
            // Until the pointer has been there, LibreOffice leaves its menu bar out of its positions.
            (Some(pane), _) => Placement::split(
                space,
                Part::OfficeControls,
                space.aligning(pane.extents().await, surface.content),
            ),
            (None, Space::Placed { origin, .. }) if toolkit == Toolkit::Chromium => {
                let scale = surface.wayland.map_or(1.0, |composited| composited.pixel);
                Placement::split(space, Part::Page, Space::Placed { origin, scale })
            }
            _ => space.into(),
        };
        placement.holds_popups = surface.wayland.is_some() && self.surfaces.floating().is_none();
        Ok(placement)
    }

    /// The popups that may be popovers in the tree of `pairing`.
    pub fn popovers(&self, pairing: &Pairing) -> Vec<Rect> {
        if pairing.root.toolkit() != Toolkit::Gtk4 {
            return Vec::new();
        }
        let own = pairing.anchor.as_ref().and_then(|(window, _)| self.surfaces.get(*window));
        let others = self.surfaces.floating().into_iter().flatten();
        others.filter(|it| own.is_none_or(|own| own.whole != it.whole)).map(|it| it.whole).collect()
    }

    /// Finds the root of `window`'s tree afresh.
    pub async fn pair(&self, registry: &Registry, window: &Window) -> Result<Pairing> {
        let surfaces = &*self.surfaces;
        let mut asked_again = false;
        let pairing = loop {
            let apps = registry.apps().await?;
            match self.search(&apps, window).await {
                Ok(pairing) => break pairing,
                Err(Unpaired::Twins) => return Err(twins(window)),
                Err(Unpaired::NoFrame) => {}
            }
            surfaces.get(window.id).ok_or_else(|| closed(window))?;
            let registered = apps.iter().any(|app| app.pid == window.app.pid);
            if !registered && !std::mem::replace(&mut asked_again, true) {
                registry.keep_switched_on().await;
            }
            if !registry.apps_are_joining() {
                return Err(no_tree(window, registered));
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        };
        let mut known = self.known.lock();
        // A pairing keeps its app's sockets open.
        known.retain(|_, pairing| registry.holds(&pairing.app));
        if known.len() >= PAIRING_LIMIT {
            known.retain(|&id, _| surfaces.get(id).is_some());
        }
        known.insert(window.id, pairing.clone());
        Ok(pairing)
    }

    async fn search(&self, apps: &[Arc<App>], window: &Window) -> Result<Pairing, Unpaired> {
        let own: Vec<_> = apps.iter().filter(|app| app.pid == window.app.pid).collect();
        if !own.is_empty() {
            let searches = own.into_iter().map(|app| Box::pin(self.search_app(app, window)));
            return select_ok(searches).await.map(|(pairing, _)| pairing);
        }
        // A sandboxed app reaches the bus through a proxy, whose process is not the window's.
        let proxied = apps.iter().filter(|app| window.app.pid == 0 || is_proxy(app.pid));
        let searches: Vec<_> = proxied.map(|app| Box::pin(self.search_app(app, window))).collect();
        if searches.is_empty() {
            return Err(Unpaired::NoFrame);
        }
        let found = tokio::time::timeout(PROXIED_APP_TIMEOUT, select_ok(searches)).await;
        Ok(found.map_err(|_| Unpaired::NoFrame)??.0)
    }

    async fn search_app(&self, app: &Arc<App>, window: &Window) -> Result<Pairing, Unpaired> {
        let frames = frames(app).await?;
        let surface = self.surfaces.get(window.id).ok_or(Fault::Gone)?;
        let rank = |frame: &Frame| {
            let paired_with =
                self.window_of(&frame.object).filter(|&id| self.surfaces.get(id).is_some());
            fit::rank(frame, window, surface, paired_with, app.pid != window.app.pid)
        };
        let ranked: Vec<_> =
            frames.iter().filter_map(|frame| Some((rank(frame)?, frame))).collect();
        let best = ranked.iter().map(|(rank, _)| rank).max();
        let floats = matches!(window.kind, WindowKind::Popup | WindowKind::Hint);
        match ranked.iter().filter(|(rank, _)| Some(rank) == best).collect::<Vec<_>>()[..] {
            [_, _, ..] if !floats => return Err(Unpaired::Twins),
            // Chromium shows the options of a page's list in a frame that it leaves empty.
            [.., (_, frame)] if !floats || frame.object.child_count().await > 0 => {
                let is_office =
                    window.kind == WindowKind::Main && window.app.executable == "soffice.bin";
                let office_pane = when(is_office, office_pane(&frame.object)).await.flatten();
                let pairing = Pairing::of_frame(app.clone(), frame.object.clone(), window.id);
                return Ok(Pairing { office_pane, ..pairing });
            }
            _ => {}
        }
        if window.kind != WindowKind::Popup {
            return Err(Unpaired::NoFrame);
        }
        Ok(self.search_inside(app, frames, window, surface).await?)
    }

    /// Most menus and drop-down lists are no frames: they hang in the tree of their window.
    async fn search_inside(
        &self,
        app: &Arc<App>,
        mut frames: Vec<Frame>,
        popup: &Window,
        surface: Surface,
    ) -> Answer<Pairing> {
        frames.retain(|frame| frame.state.contains(State::SHOWING));
        frames.sort_by_key(|frame| !frame.state.contains(State::ACTIVE));
        for frame in frames {
            let host = self.window_of(&frame.object).or(popup.owner);
            let pairing = match host.filter(|&id| self.surfaces.get(id).is_some()) {
                Some(host) => Pairing::of_frame(app.clone(), frame.object, host),
                None => Pairing::new(app.clone(), frame.object, None),
            };
            let toolkit = pairing.root.toolkit();
            // GTK counts from the wrong corner there, and sizes are all that is needed of it.
            let is_misplaced =
                surface.wayland.is_some() && matches!(toolkit, Toolkit::Atk | Toolkit::Gtk4);
            let placement = match is_misplaced {
                true => Space::DESKTOP.into(),
                false => self.placement(&pairing).await?,
            };
            let walk = Walk {
                with_identifiers: true,
                with_cells: false,
                scope: Scope::Visible,
                placement,
                popovers: &[],
                enters_menus: true,
            };
            let (mut tree, jobs) =
                walk.start(pairing.root.clone().into(), POPUP_SEARCH_LIMIT).await?;
            walk.finish(&mut tree, jobs).await;
            let placed = popup::by_place(&tree, popup.bounds, toolkit).filter(|&index| {
                surface.wayland.is_none() || !is_misplaced && popup::lies_in(&tree, index, surface)
            });
            let by_size = || {
                let all = surface.wayland.and(self.surfaces.floating())?;
                let below = all.split(|other| *other == surface).nth(1).unwrap_or_default();
                popup::by_size(&tree, surface, below, toolkit)
            };
            let Some(index) = placed.or_else(by_size) else { continue };
            let object =
                async |index| Element::in_app(app, &tree[index].key).await.map(|it| it.object);
            let root = object(index).await?;
            let anchor = match tree.children(index) {
                // A GTK 4 popover's positions are right only against one another.
                _ if toolkit == Toolkit::Gtk4 => Some((popup.id, Anchor::Frame(root.clone()))),
                [first, ..] if placed.is_none() => {
                    Some((popup.id, Anchor::Item(object(*first).await?)))
                }
                _ => pairing.anchor,
            };
            return Ok(Pairing { root, anchor, ..pairing });
        }
        Err(Fault::Refused)
    }

    fn window_of(&self, frame: &Object) -> Option<WindowId> {
        self.known.lock().iter().find(|(_, pairing)| pairing.root == *frame).map(|(&id, _)| id)
    }
}

/// LibreOffice puts its own controls in the box under its menu bar.
async fn office_pane(frame: &Object) -> Option<Object> {
    let boxes = frame.child(0).await.ok()?.children().await;
    let panes = join_all(boxes.iter().map(|each| each.child(0))).await.into_iter().flatten();
    let kinds = join_all(panes.map(|pane| async move { (pane.kind().await, pane) })).await;
    kinds.into_iter().find(|(kind, _)| *kind == Ok(Kind::ROOT_PANE)).map(|(_, pane)| pane)
}

pub fn is_proxy(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/comm"))
        .is_ok_and(|name| name.trim_end() == "xdg-dbus-proxy")
}

fn closed(window: &Window) -> Error {
    Code::Stale.because(format!("the window {:?} has closed", window.title))
}

fn twins(window: &Window) -> Error {
    Code::Ambiguous.because(format!(
        "the tree of window {} cannot be told from those of its twins, which have the same title and \
         place; after Window mode=focus it can",
        window.id
    ))
}

fn no_tree(window: &Window, registered: bool) -> Error {
    let app = &window.app.executable;
    Code::NoTree.because(if registered {
        format!("{app} offers no tree for this window; use Screenshot or Read mode=ocr")
    } else {
        format!(
            "{app} is not on the accessibility bus; use Screenshot or Read mode=ocr, or restart it \
             (Chromium and Electron with ACCESSIBILITY_ENABLED=1, GTK without NO_AT_BRIDGE)"
        )
    })
}
