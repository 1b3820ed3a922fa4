//! Wakes apps that build their page's tree only on demand.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use desktop::{App, States, Tree};
use parking_lot::Mutex;

use super::element::{Answer, Element, Value, optional};

/// Electron's switch, which does nothing else.
const MANUAL: &str = "AXManualAccessibility";

/// VoiceOver's switch. It also makes windows animate every move, so only browsers get it.
const ENHANCED: &str = "AXEnhancedUserInterface";

const BROWSERS: [&str; 8] = [
    "com.brave.Browser",
    "com.google.Chrome",
    "com.microsoft.edgemac",
    "com.operasoftware.Opera",
    "com.vivaldi.Vivaldi",
    "company.thebrowser.Browser",
    "org.chromium.Chromium",
    "org.mozilla.firefox",
];

/// How long an app gets to take its switch back.
const PUTTING_BACK: Duration = Duration::from_millis(250);

pub struct Browsers<E> {
    /// Each app that was tried, and whether a page of its has yet to show.
    awaited: Mutex<HashMap<E, bool>>,
    enhanced: Mutex<Vec<E>>,
}

impl<E: Element> Browsers<E> {
    pub fn new() -> Self {
        Self { awaited: Mutex::default(), enhanced: Mutex::default() }
    }

    /// Wakes an app the first time, and says whether a page of its has yet to show.
    pub fn wake(&self, element: &E, app: &App, deadline: Instant) -> Answer<bool> {
        if let Some(&is_awaited) = self.awaited.lock().get(element) {
            return Ok(is_awaited);
        }
        // Being asked for its role is what tells Firefox, and newer Chromium, that it is being read.
        let was_enhanced = element.read(&["AXRole", ENHANCED], deadline)?.is(ENHANCED);
        let is_electron = optional(element.set(MANUAL, Value::Flag(true), deadline))?.is_some();
        let is_browser =
            app.id.as_ref().is_some_and(|id| BROWSERS.iter().any(|family| id.starts_with(family)));
        if is_browser && !was_enhanced {
            self.enhanced.lock().push(element.clone());
            // Chromium obeys, and then reports that it cannot.
            optional(element.set(ENHANCED, Value::Flag(true), deadline))?;
        }
        let is_awaited = is_electron || is_browser;
        self.awaited.lock().insert(element.clone(), is_awaited);
        Ok(is_awaited)
    }

    pub fn note_awake(&self, element: &E) {
        self.awaited.lock().insert(element.clone(), false);
    }

    /// Runs `moves` with VoiceOver's switch off, or each would cut the animation of the last short.
    pub fn without_animation(
        &self,
        app: &E,
        deadline: Instant,
        moves: impl FnOnce() -> Answer<()>,
    ) -> Answer<()> {
        if !optional(app.read(&[ENHANCED], deadline))?.is_some_and(|about| about.is(ENHANCED)) {
            return moves();
        }
        let outcome =
            optional(app.set(ENHANCED, Value::Flag(false), deadline)).and_then(|_| moves());
        _ = app.set(ENHANCED, Value::Flag(true), Instant::now() + PUTTING_BACK);
        // Chromium drops its page at once, and is as slow to bring it back as at first.
        if self.enhanced.lock().contains(app) {
            self.awaited.lock().insert(app.clone(), true);
        }
        outcome
    }

    /// Turns VoiceOver's switch off wherever we turned it on.
    pub fn put_back(&self) {
        for app in std::mem::take(&mut *self.enhanced.lock()) {
            _ = app.set(ENHANCED, Value::Flag(false), Instant::now() + PUTTING_BACK);
        }
    }
}

pub fn has_page(tree: &Tree) -> bool {
    tree.walk(Tree::ROOT).any(|index| tree[index].is(States::WEB))
}
