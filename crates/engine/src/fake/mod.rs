//! A desktop made of plain data, for tests. Its controls react to input as real ones do.

pub mod backend;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use desktop::{
    Abilities, App, Cancel, Held, Node, NodeKey, Point, Rect, Result, Role, States, Toggle, Window,
    WindowId, WindowKind, WindowState,
};
use parking_lot::{Mutex, MutexGuard};
use proptest::test_runner::{Config, RngSeed};

use crate::control::{self, Access, Control};
use crate::model::view::Element;
use crate::observe::{self, Elements, Snapshot};
use crate::{By, CallContext, ClientState, Engine, Locator, Settings, Trace};

pub const SCREEN: Rect = Rect::new(-400, -100, 1200, 800);

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// An element that is in no tree.
pub fn element(key: &str, role: Role, name: &str) -> Element {
    let node = Node { name: name.into(), ..Node::new(NodeKey::new(key), role) };
    Element::new(&window(1, "Fake", Rect::default()), node, None)
}

/// A target, in whichever window has the focus.
pub fn target(text: &str) -> Locator {
    Locator { by: Some(By::Target(text.parse().unwrap())), window: None }
}

pub fn label(label: u32) -> Locator {
    Locator { by: Some(By::Label(label)), window: None }
}

pub fn point(x: i32, y: i32) -> Locator {
    Locator { by: Some(By::Point(Point::new(x, y))), window: None }
}

fn window(id: u32, title: &str, bounds: Rect) -> Window {
    Window {
        id: WindowId(id.into()),
        title: title.into(),
        class: "Fake".into(),
        app: App { pid: id, executable: format!("{}.exe", title.to_lowercase()), id: None },
        bounds,
        state: WindowState::Normal,
        kind: WindowKind::Main,
        owner: None,
        focused: false,
        enabled: true,
        elevated: false,
    }
}

/// A node, and where it hangs.
pub struct Widget {
    pub window: WindowId,
    pub parent: Option<NodeKey>,
    pub node: Node,
}

type Reaction = Arc<dyn Fn(&mut World) + Send + Sync>;

/// The apps' own state, by which tests judge.
#[derive(Default)]
pub struct World {
    /// Front to back.
    pub windows: Vec<Window>,
    pub widgets: Vec<Widget>,
    pub hung: Vec<WindowId>,
    pub locked: bool,
    pub keeps_foreground: bool,
    pub pointer: Point,
    pub held: Vec<Held>,
    /// The keys of the controls that were clicked or pressed, in order.
    pub pressed: Vec<String>,
    /// Where each click landed.
    pub clicks: Vec<Point>,
    reactions: HashMap<String, Reaction>,
    has_selected_all: bool,
    opened: u32,
}

impl World {
    /// Opens a window in front, with the focus.
    pub fn open(&mut self, title: &str, bounds: Rect) -> &mut Window {
        self.opened += 1;
        self.windows.insert(0, window(self.opened, title, bounds));
        self.raise(WindowId(self.opened.into()));
        &mut self.windows[0]
    }

    /// Adds a control to the front window, under those before it. Its key is `key`.
    pub fn add(&mut self, key: &str, role: Role, name: &str) -> &mut Widget {
        let window = &self.windows[0];
        let row = self.widgets.iter().filter(|widget| widget.window == window.id).count() as i32;
        let mut node = Node { name: name.into(), ..Node::new(NodeKey::new(key), role) };
        node.bounds = Rect::sized(window.bounds.left + 100, window.bounds.top + 20 * row, 100, 20);
        match role {
            Role::Edit => {
                node.value = Some(String::new());
                node.states = States::EDITABLE | States::FOCUSABLE;
                node.abilities = Abilities::SET_VALUE | Abilities::INSERT_TEXT;
            }
            Role::CheckBox => (node.toggle, node.abilities) = (Some(Toggle::Off), Abilities::PRESS),
            Role::Button | Role::MenuItem => node.abilities = Abilities::PRESS,
            _ => {}
        }
        self.widgets.push(Widget { window: window.id, parent: None, node });
        self.widgets.last_mut().unwrap()
    }

    pub fn node(&mut self, key: &str) -> &mut Node {
        &mut self.widgets.iter_mut().find(|widget| widget.node.key.as_str() == key).unwrap().node
    }

    pub fn remove(&mut self, key: &str) {
        self.widgets.retain(|widget| widget.node.key.as_str() != key);
    }

    /// Has the app react when the control `key` is pressed, or the character `key` is typed. The
    /// key `hover` stands for a move of the pointer.
    pub fn on(&mut self, key: &str, reaction: impl Fn(&mut Self) + Send + Sync + 'static) {
        self.reactions.insert(key.into(), Arc::new(reaction));
    }

    fn react(&mut self, key: &str) {
        if let Some(reaction) = self.reactions.get(key).cloned() {
            reaction(self);
        }
    }

    fn raise(&mut self, id: WindowId) {
        self.windows.iter_mut().for_each(|window| window.focused = window.id == id);
        self.windows.sort_by_key(|window| !window.focused);
    }

    fn focus(&mut self, key: &str) {
        for Widget { node, .. } in &mut self.widgets {
            node.states.set(States::FOCUSED, node.key.as_str() == key);
        }
    }

    fn press(&mut self, key: &str) {
        self.pressed.push(key.into());
        let toggle = &mut self.node(key).toggle;
        *toggle = toggle.map(|state| if state == Toggle::Off { Toggle::On } else { Toggle::Off });
        self.react(key);
    }

    fn window_at(&self, point: Point) -> Option<WindowId> {
        self.windows.iter().find(|window| window.bounds.contains(point)).map(|window| window.id)
    }

    fn click(&mut self) {
        self.clicks.push(self.pointer);
        let Some(id) = self.window_at(self.pointer) else { return };
        if !self.keeps_foreground {
            self.raise(id);
        }
        let is_hit =
            |widget: &&Widget| widget.window == id && widget.node.bounds.contains(self.pointer);
        if let Some(key) = self.widgets.iter().rfind(is_hit).map(|widget| widget.node.key.clone()) {
            self.focus(key.as_str());
            self.press(key.as_str());
        }
    }

    /// The text of the field that gets the keys.
    fn focused_text(&mut self) -> Option<&mut String> {
        let front = self.windows.iter().find(|window| window.focused)?.id;
        let has_keys =
            |widget: &&mut Widget| widget.window == front && widget.node.is(States::FOCUSED);
        self.widgets.iter_mut().find(has_keys)?.node.value.as_mut()
    }
}

/// An engine on a fake desktop, and one client of it.
pub struct Bench {
    world: Arc<Mutex<World>>,
    engine: Engine,
    control: Control,
    pub client: ClientState,
    pub trace: Trace,
}

impl Bench {
    /// A desktop with one empty window called Orders.
    pub fn new() -> Self {
        Self::with(Settings::default())
    }

    pub fn with(settings: Settings) -> Self {
        let world = Arc::<Mutex<World>>::default();
        world.lock().open("Orders", Rect::new(0, 0, 600, 400));
        let backend = Arc::new(backend::of(&world));
        let unwatched = control::Settings { enabled: false, ..control::Settings::default() };
        let control = Control::start(Arc::clone(&backend), unwatched);
        let engine =
            Engine::new(backend, Settings { app_timeout: Duration::from_secs(1), ..settings });
        Self { world, engine, control, client: ClientState::default(), trace: Trace::default() }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock()
    }

    /// Makes one call, and checks that it leaves nothing down.
    pub fn call<T>(&self, call: impl FnOnce(&CallContext) -> Result<T>) -> Result<T> {
        let permit = self.control.admit(Access::Input, &Cancel::default())?;
        let result = call(&CallContext::new(&self.engine, &self.client, &permit, &self.trace));
        assert_eq!(self.world().held, []);
        result
    }

    /// The tree part of a snapshot.
    pub fn tree(&self, elements: Elements) -> String {
        let request = Snapshot { elements: Some(elements), ..Snapshot::default() };
        let (text, _) = self.call(|context| observe::snapshot(context, &request)).unwrap();
        text.split_once("UI Tree:\n").unwrap().1.to_owned()
    }

    pub fn snapshot(&self) -> String {
        self.tree(Elements::default())
    }
}
