//! Menus that belong to no window: status items, and the menu bar of an app that has no window.
//!
//! The engine reaches everything through windows, so each of these is listed as one. Its handle is
//! made up, since no surface of the app's own stands for it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Rect, Window, WindowId, WindowKind, WindowState};
use parking_lot::Mutex;

use super::poller::Poller;
use super::server::{Process, RunningApp, WindowServer};
use super::{REQUEST_TIMEOUT, Root};
use crate::ax::{Answer, Element, Fault};

/// How long apps are not asked for their status items again, while the bar looks the same.
const SURVEY_INTERVAL: Duration = Duration::from_secs(2);

/// The most status items taken from one app.
const ITEM_LIMIT: usize = 64;

/// What a made-up handle stands for. The window server's own have 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub pid: u32,
    /// Which of the app's status items, or else its menu bar.
    pub item: Option<u8>,
}

impl Handle {
    pub fn of(window: WindowId) -> Option<Self> {
        let slot = u8::try_from(window.0 >> 32).ok()?.checked_sub(1)?;
        Some(Self { pid: window.0 as u32, item: slot.checked_sub(1) })
    }

    pub fn id(self) -> WindowId {
        let slot = self.item.map_or(1, |item| u64::from(item) + 2);
        WindowId(slot << 32 | u64::from(self.pid))
    }

    /// It counts as put away unless it has `bounds` on the screen.
    pub fn window(self, process: &Process, bounds: Option<Rect>) -> Window {
        let (what, class) = match self.item {
            Some(_) => ("status item", "AXMenuExtra"),
            None => ("menu bar", "AXMenuBar"),
        };
        Window {
            id: self.id(),
            title: format!("{} {what}", process.name()),
            class: class.into(),
            app: process.app.clone(),
            bounds: bounds.unwrap_or_default(),
            state: if bounds.is_some() { WindowState::Normal } else { WindowState::Minimized },
            kind: WindowKind::Menus,
            owner: None,
            focused: self.item.is_none() && bounds.is_some(),
            enabled: true,
            elevated: false,
        }
    }

    pub fn root<E: Element>(
        self,
        app: E,
        process: Process,
        deadline: Instant,
    ) -> Answer<Option<Root<E>>> {
        let name = if self.item.is_some() { "AXExtrasMenuBar" } else { "AXMenuBar" };
        let Some(element) = app.related(name, deadline)? else { return Ok(None) };
        let mut siblings = Vec::new();
        if let Some(item) = self.item.map(usize::from) {
            siblings = element.list("AXChildren", deadline)?;
            if item >= siblings.len() {
                return Ok(None);
            }
            siblings.remove(item);
        }
        let (is_key, yields_to_another, is_file_panel) = (false, false, false);
        Ok(Some(Root { app, process, element, siblings, is_key, yields_to_another, is_file_panel }))
    }
}

/// Where each app has its status items. Since macOS 26 the system draws them all, so only the apps
/// can tell whose they are.
pub struct StatusItems {
    poller: Poller<Vec<Rect>>,
    latest: Mutex<Option<Survey>>,
}

struct Survey {
    taken: Instant,
    /// The apps that ran, and the surfaces that the bar had.
    setting: (Vec<RunningApp>, Vec<Rect>),
    items: Arc<[(Handle, Rect)]>,
}

impl StatusItems {
    pub fn new(timeout: Duration) -> Self {
        Self { poller: Poller::new(timeout), latest: Mutex::default() }
    }

    /// From left to right. `bar` has the bounds of the menu bar's surfaces.
    pub fn list(&self, server: &impl WindowServer, bar: Vec<Rect>) -> Arc<[(Handle, Rect)]> {
        let setting = (server.running_apps(), bar);
        let mut latest = self.latest.lock();
        let holds = |it: &&Survey| it.setting == setting && it.taken.elapsed() < SURVEY_INTERVAL;
        if let Some(survey) = latest.as_ref().filter(holds) {
            return Arc::clone(&survey.items);
        }
        let question = |pid| {
            let app = server.app_element(pid);
            (pid, move || match places(&app, Instant::now() + REQUEST_TIMEOUT) {
                Err(Fault::Unsupported) => Some(Vec::new()),
                // A busy app's icons stay in the bar, so its last answer stands.
                answer => answer.ok(),
            })
        };
        let others = setting.0.iter().map(|app| app.pid).filter(|&pid| pid != std::process::id());
        let mut items = Vec::new();
        for (pid, places) in self.poller.poll(others.map(question).collect::<HashMap<_, _>>()) {
            let shown = (0..).zip(places.iter()).filter(|(_, place)| !place.is_empty());
            items.extend(shown.map(|(item, &place)| (Handle { pid, item: Some(item) }, place)));
        }
        items.sort_by_key(|(handle, place)| (place.left, handle.id()));
        Arc::clone(
            &latest.insert(Survey { taken: Instant::now(), setting, items: items.into() }).items,
        )
    }
}

fn places<E: Element>(app: &E, deadline: Instant) -> Answer<Vec<Rect>> {
    let Some(bar) = app.related("AXExtrasMenuBar", deadline)? else { return Ok(Vec::new()) };
    let items = bar.list("AXChildren", deadline)?;
    items.iter().take(ITEM_LIMIT).map(|item| item.bounds(deadline)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_made_up_handle_is_told_from_a_real_one() {
        for item in [None, Some(0), Some(63)] {
            let handle = Handle { pid: u32::MAX, item };
            assert_eq!(Handle::of(handle.id()), Some(handle));
        }
        assert_eq!(Handle::of(WindowId(u32::MAX.into())), None);
    }
}
