//! The real engine on the real back end, against a simulated Mac.

mod apps;
mod finder;
mod menus;
mod screen;
mod status_items;
mod text;

use std::sync::Arc;

use desktop::{Backend, Button, Cancel, Rect, Result};
use engine::action::{self, Click, Effect, Report, Typing, Verb};
use engine::control::{self, Access, Control};
use engine::observe::{self, Elements, SnapshotRequest};
use engine::{AppPolicy, By, CallContext, ClientState, Engine, Locator, Settings, Trace};

use crate::simulated::{AGES, Mac, controls};
use crate::system::backend;

/// One client of a server on `mac`.
struct Agent {
    backend: Arc<Backend>,
    engine: Engine,
    control: Control,
    client: ClientState,
}

impl Agent {
    fn on(mac: &Mac) -> Self {
        Self::with(mac, Settings::default())
    }

    fn denying(mac: &Mac, app: &str) -> Self {
        let apps = AppPolicy::new(Vec::new(), vec![app.into()]);
        Self::with(mac, Settings { apps, ..Settings::default() })
    }

    fn with(mac: &Mac, settings: Settings) -> Self {
        let backend = Arc::new(backend(mac.clone(), AGES));
        let unwatched = control::Settings { enabled: false, ..control::Settings::default() };
        Self {
            engine: Engine::new(Arc::clone(&backend), Box::new(mac.clone()), settings),
            control: Control::start(Arc::clone(&backend), unwatched),
            client: ClientState::default(),
            backend,
        }
    }

    fn call<T>(&self, call: impl FnOnce(&CallContext) -> Result<T>) -> Result<T> {
        let (permit, trace) =
            (self.control.admit(Access::Input, &Cancel::default())?, Trace::default());
        call(&CallContext::new(&self.engine, &self.client, &permit, &trace))
    }

    fn snapshot(&self, locator: Locator) -> Result<String> {
        let request = SnapshotRequest {
            locator,
            elements: Some(Elements::default()),
            ..SnapshotRequest::default()
        };
        let (snapshot, _) = self.call(|context| observe::snapshot(context, &request))?;
        Ok(snapshot.tree.unwrap().to_string())
    }

    fn act(&self, locator: Locator, verb: Verb) -> Result<Report> {
        self.call(|context| action::act(context, &locator, verb, false))
    }

    fn act_behind(&self, locator: Locator, verb: Verb) -> Result<Report> {
        self.call(|context| action::act(context, &locator, verb, true))
    }

    fn click(&self, locator: Locator, click: Click) -> Result<Report> {
        self.call(|context| action::click(context, &locator, click))
    }

    fn type_text(&self, locator: Locator, typing: Typing) -> Result<Report> {
        self.call(|context| action::type_text(context, &locator, typing))
    }
}

const CLICK: Click = Click { button: Button::Left, count: 1, modifiers: &[], background: false };

fn front() -> Locator {
    Locator::default()
}

fn window(name: &str) -> Locator {
    Locator { by: None, window: Some(name.into()) }
}

fn target(name: &str, target: &str) -> Locator {
    Locator { by: Some(By::Target(target.parse().unwrap())), ..window(name) }
}

fn typing(text: &str) -> Typing<'_> {
    Typing { text, ..Typing::default() }
}

#[track_caller]
fn effect(report: Result<Report>) -> Effect {
    report.unwrap().outcome.effect
}

#[track_caller]
fn assert_confirmed(report: Result<Report>) {
    let report = report.unwrap();
    assert!(report.outcome.effect.is_confirmed(), "{report}");
}

#[test]
fn the_back_end_keeps_the_contract() {
    let mac = Mac::new();
    let (_, window) =
        mac.start("Form", "com.example.Form").window("Profile", Rect::new(0, 50, 600, 400));
    let row = |row: i32| Rect::sized(20, 100 + 40 * row, 200, 24);
    let city = controls::field("City", "", row(0));
    window.holding(&[
        &city,
        &controls::check_box("Gift", row(1)),
        &controls::button("Save", row(2), |_| {}),
    ]);
    contract::check(&backend(mac, AGES));
    assert_eq!(city.string("kept"), "Ab é");
}
