//! Which AT-SPI frame is which window. The two share no handle, so they are matched by process,
//! title and place.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use desktop::{Code, Error, Rect, Result, Role, Scope, Tree, Window, WindowId, WindowKind};
use futures_util::future::{join_all, select_ok};
use futures_util::join;
use parking_lot::Mutex;

use super::element::Element;
use super::object::{Answer, Fault, Object};
use super::registry::{App, Registry};
use super::space::Space;
use super::vocabulary::{Kind, State, Toolkit};
use super::walk::{self, Walk};
use crate::x11::Surfaces;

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
    /// The window and frame that its positions count from: its own, or for a menu those of the
    /// window that it drops from.
    anchor: Option<(WindowId, Object)>,
}

/// The windows that have been read.
pub struct Pairings {
    known: Mutex<HashMap<WindowId, Pairing>>,
    /// `None` on Wayland.
    surfaces: Option<Surfaces>,
}

impl Pairings {
    pub fn new(surfaces: Option<Surfaces>) -> Self {
        Self { known: Mutex::default(), surfaces }
    }

    /// Whether open menus are windows of their own.
    pub fn has_popups(&self) -> bool {
        self.surfaces.is_some()
    }

    pub fn get(&self, window: WindowId) -> Answer<Pairing> {
        self.known.lock().get(&window).cloned().ok_or(Fault::Gone)
    }

    /// Takes `windows` as all that there are, where windows are nothing but frames.
    pub fn replace(&self, windows: impl Iterator<Item = (WindowId, Arc<App>, Object)>) {
        *self.known.lock() =
            windows.map(|(id, app, root)| (id, Pairing { app, root, anchor: None })).collect();
    }

    /// How the positions in a window lie on the desktop now.
    pub async fn space(&self, pairing: &Pairing) -> Answer<Space> {
        let Some(surfaces) = &self.surfaces else { return Ok(Space::Unknown) };
        match &pairing.anchor {
            Some((window, frame)) => {
                let extents = frame.extents().await;
                Ok(Space::of(frame.toolkit(), extents, surfaces.get(*window).ok_or(Fault::Gone)?))
            }
            None if pairing.root.toolkit() == Toolkit::Gtk4 => Ok(Space::Unknown),
            None => Ok(Space::DESKTOP),
        }
    }

    /// Finds the root of `window`'s tree afresh.
    pub async fn pair(&self, registry: &Registry, window: &Window) -> Result<Pairing> {
        let Some(surfaces) = &self.surfaces else {
            return self.get(window.id).map_err(|_| closed(window));
        };
        let mut asked_again = false;
        let pairing = loop {
            let apps = registry.apps().await?;
            if let Some(pairing) = self.search(&apps, window, surfaces).await {
                break pairing;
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

    async fn search(&self, apps: &[Arc<App>], window: &Window, x: &Surfaces) -> Option<Pairing> {
        let own: Vec<_> = apps.iter().filter(|app| app.pid == window.app.pid).collect();
        if !own.is_empty() {
            let searches = own.into_iter().map(|app| Box::pin(self.search_app(app, window, x)));
            return select_ok(searches).await.ok().map(|(pairing, _)| pairing);
        }
        // A sandboxed app reaches the bus through a proxy, whose process is not the window's.
        let proxied = apps.iter().filter(|app| window.app.pid == 0 || is_proxy(app.pid));
        let searches: Vec<_> =
            proxied.map(|app| Box::pin(self.search_app(app, window, x))).collect();
        if searches.is_empty() {
            return None;
        }
        let found = tokio::time::timeout(PROXIED_APP_TIMEOUT, select_ok(searches)).await;
        Some(found.ok()?.ok()?.0)
    }

    async fn search_app(&self, app: &Arc<App>, window: &Window, x: &Surfaces) -> Answer<Pairing> {
        let frames = frames(app).await?;
        let surface = x.get(window.id).ok_or(Fault::Gone)?;
        let floats = matches!(window.kind, WindowKind::Popup | WindowKind::Hint);
        let ranked = frames.iter().filter_map(|frame| {
            let toolkit = frame.object.toolkit();
            let place = Space::of(toolkit, frame.extents, surface).to_desktop(frame.extents);
            let overlap = likeness(place, window.bounds);
            let titled = !frame.title.is_empty() && frame.title == window.title;
            let showing = frame.state.contains(State::SHOWING);
            let plausible = match () {
                // A GTK 4 popover is never a frame, and a frame can be made to fit any place.
                () if floats => showing && overlap > 0.5 && toolkit != Toolkit::Gtk4,
                () if app.pid != window.app.pid => titled && overlap > 0.5,
                () => titled || (showing && overlap > 0.5),
            };
            // Among twins, the one that is active as the window is, then the one paired before.
            let rank = (
                showing == window.state.is_shown(),
                titled,
                (overlap * 50.0).round() as u8,
                frame.state.contains(State::ACTIVE) == window.focused,
                self.window_of(&frame.object).map_or(1, |id| if id == window.id { 2 } else { 0 }),
            );
            plausible.then_some((rank, frame))
        });
        // Chromium shows the options of a page's list in a frame that it leaves empty.
        if let Some((_, frame)) = ranked.max_by_key(|(rank, _)| *rank)
            && !(floats && frame.object.child_count().await == 0)
        {
            let anchor = Some((window.id, frame.object.clone()));
            return Ok(Pairing { app: app.clone(), root: frame.object.clone(), anchor });
        }
        if window.kind == WindowKind::Popup {
            return self.search_inside(app, frames, window, x).await;
        }
        Err(Fault::Refused)
    }

    /// Most menus and drop-down lists are no frames: they hang in the tree of their window.
    async fn search_inside(
        &self,
        app: &Arc<App>,
        mut frames: Vec<Frame>,
        popup: &Window,
        x: &Surfaces,
    ) -> Answer<Pairing> {
        frames.retain(|frame| frame.state.contains(State::SHOWING));
        frames.sort_by_key(|frame| !frame.state.contains(State::ACTIVE));
        for frame in frames {
            let host = self.window_of(&frame.object).or(popup.owner);
            let anchor =
                host.filter(|&id| x.get(id).is_some()).map(|id| (id, frame.object.clone()));
            let pairing = Pairing { app: app.clone(), root: frame.object, anchor };
            let space = self.space(&pairing).await?;
            let walk = Walk { scope: Scope::Visible, space, enters_menus: true };
            let (mut tree, jobs) =
                walk.start(pairing.root.clone().into(), POPUP_SEARCH_LIMIT).await?;
            walk.finish(&mut tree, jobs).await;
            if let Some(index) = shown_in(&tree, popup.bounds, pairing.root.toolkit()) {
                let root = Element::in_app(app, &tree[index].key).await?.object;
                return Ok(Pairing { root, ..pairing });
            }
        }
        Err(Fault::Refused)
    }

    fn window_of(&self, frame: &Object) -> Option<WindowId> {
        self.known.lock().iter().find(|(_, pairing)| pairing.root == *frame).map(|(&id, _)| id)
    }
}

/// The node whose content fills a popup at `area`: one with the popup's own bounds, or else the
/// menu whose items lie there.
fn shown_in(tree: &Tree, area: Rect, toolkit: Toolkit) -> Option<desktop::NodeIndex> {
    let inner = || tree.walk(Tree::ROOT).skip(1);
    // GTK 4 places popovers only roughly, so what fits one may well be what lies under it.
    let fills = inner().filter(|_| toolkit != Toolkit::Gtk4).find(|&index| {
        likeness(tree[index].bounds, area) > 0.85 && !tree.children(index).is_empty()
    });
    let holds = inner().filter(|&index| {
        let mut items = tree.children(index).iter().map(|&item| tree[item].bounds);
        let span = items.next().map(|first| items.fold(first, Rect::union));
        walk::is_menu(tree[index].role) && span.is_some_and(|span| likeness(span, area) > 0.5)
    });
    holds.last().or(fills).filter(|&index| tree[index].role != Role::Document)
}

/// The share of their joint area that two rectangles have in common.
fn likeness(a: Rect, b: Rect) -> f64 {
    let area = |rect: Rect| f64::from(rect.width()) * f64::from(rect.height());
    a.intersection(b).map_or(0.0, |shared| area(shared) / (area(a) + area(b) - area(shared)))
}

fn is_proxy(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/comm"))
        .is_ok_and(|name| name.trim_end() == "xdg-dbus-proxy")
}

fn closed(window: &Window) -> Error {
    Code::Stale.because(format!("the window {:?} has closed", window.title))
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
