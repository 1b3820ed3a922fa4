//! GNOME Shell's own tree, which has the true place of every window, though not whose it is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Rect, Result, WindowId};
use futures_util::future::{LocalBoxFuture, join_all};
use futures_util::{FutureExt as _, join};
use parking_lot::Mutex;

use super::listing::window_id;
use super::object::{Answer, Fault, Object};
use super::registry::App;
use super::vocabulary::State;
use super::{Atspi, unresponsive};

const TIMEOUT: Duration = Duration::from_secs(3);

/// Mutter's names for its actors, which are not translated.
const WINDOW_GROUPS: [&str; 2] = ["Window group", "Top window group"];
const WAYLAND_WINDOW: &str = "Wayland window";
const X11_WINDOW: &str = "X11 window";

/// How many containers may lie around a bar, a banner or a menu of the Shell's.
const CHROME_DEPTH: u8 = 3;

pub struct Stage {
    atspi: Atspi,
    pid: u32,
    parts: Mutex<Option<Parts>>,
}

#[derive(Clone)]
struct Parts {
    app: Arc<App>,
    stage: Object,
    /// The parent of the groups, and of all that the Shell draws over them.
    interface: Object,
    groups: Vec<Object>,
}

/// A window, as the Shell draws it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor {
    pub id: WindowId,
    /// With its shadow.
    pub area: Rect,
    pub is_showing: bool,
    pub is_x11: bool,
}

impl Stage {
    /// That of the Shell whose process is `pid`.
    pub fn new(atspi: Atspi, pid: u32) -> Self {
        Self { atspi, pid, parts: Mutex::default() }
    }

    /// The windows from front to back, and whether the Shell itself has the keys.
    pub fn actors(&self) -> Result<(Vec<Actor>, bool)> {
        self.with(async |Parts { stage, groups, .. }| {
            let actors = async {
                let children = join_all(groups.iter().map(Object::children)).await.concat();
                join_all(children.into_iter().rev().map(|child| self.actor(child))).await
            };
            let (actors, own, windows) = join!(actors, stage.state(), groups[0].state());
            // The overview hides the windows, and does not always make the stage active.
            let has_keys = own?.contains(State::ACTIVE) || !windows?.contains(State::SHOWING);
            Ok((actors.into_iter().flatten().collect(), has_keys))
        })
    }

    /// Where the Shell has drawn something of its own over the windows.
    pub fn chrome(&self) -> Result<Vec<Rect>> {
        self.with(async |Parts { interface, groups, .. }| {
            let (mut parts, screen) = join!(interface.children(), interface.extents());
            // What comes before the windows lies under them.
            parts.drain(..parts.iter().position(|part| *part == groups[0]).unwrap_or(0));
            parts.retain(|part| !groups.contains(part));
            Ok(drawn(parts, screen, CHROME_DEPTH).await)
        })
    }

    /// Makes the Shell's tree that of `window`.
    pub fn adopt(&self, window: WindowId) -> Result<()> {
        self.with(async |Parts { app, stage, .. }| {
            self.atspi.0.pairings.adopt(window, &app, &stage);
            Ok(())
        })
    }

    fn with<T>(&self, read: impl AsyncFnOnce(Parts) -> Answer<T>) -> Result<T> {
        let known = self.parts.lock().take_if(|it| !self.atspi.0.registry.holds(&it.app));
        drop(known);
        let answer = self.atspi.0.until(Instant::now() + TIMEOUT, async {
            let known = self.parts.lock().clone();
            let parts = match known {
                Some(parts) => parts,
                None => self.find().await?,
            };
            *self.parts.lock() = Some(parts.clone());
            read(parts).await
        });
        answer.and_then(Answer::ok).ok_or_else(|| unresponsive("GNOME Shell"))
    }

    async fn find(&self) -> Answer<Parts> {
        let apps = self.atspi.0.registry.apps().await.or(Err(Fault::Gone))?;
        let app = apps.into_iter().find(|app| app.pid == self.pid).ok_or(Fault::Gone)?;
        let stage = app.root().await?.child(0).await?;
        for interface in stage.children().await {
            let mut groups = Vec::new();
            for child in interface.children().await {
                groups.extend(WINDOW_GROUPS.contains(&&*child.name().await).then_some(child));
            }
            if !groups.is_empty() {
                return Ok(Parts { app, stage, interface, groups });
            }
        }
        Err(Fault::Refused)
    }

    async fn actor(&self, object: Object) -> Option<Actor> {
        let (name, state, area) = join!(object.name(), object.state(), object.extents());
        let (is_showing, is_x11) = (state.ok()?.contains(State::SHOWING), name == X11_WINDOW);
        let id = window_id(self.pid, &object);
        (is_x11 || name == WAYLAND_WINDOW).then_some(Actor { id, area, is_showing, is_x11 })
    }
}

/// The boxes of those `parts` that show. One with no size, or over half the screen, only holds others.
fn drawn(parts: Vec<Object>, screen: Rect, depth: u8) -> LocalBoxFuture<'static, Vec<Rect>> {
    let boxes = parts.into_iter().map(move |part| async move {
        if !part.state().await.is_ok_and(|state| state.contains(State::SHOWING)) {
            return Vec::new();
        }
        match part.extents().await {
            area if !area.is_empty() && area.area() * 2 < screen.area() => vec![area],
            _ if depth == 0 => Vec::new(),
            _ => drawn(part.children().await, screen, depth - 1).await,
        }
    });
    join_all(boxes).map(|boxes| boxes.concat()).boxed_local()
}
