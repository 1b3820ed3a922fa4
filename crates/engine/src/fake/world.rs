//! The fake apps' own state, by which tests judge.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};
use std::time::Duration;

use desktop::{
    Abilities, App, Held, Key, Node, NodeKey, Point, Rect, Role, States, Toggle, Window, WindowId,
    WindowKind, WindowState,
};

pub(super) fn window(id: u32, title: &str, bounds: Rect) -> Window {
    Window {
        id: WindowId(id.into()),
        title: title.into(),
        class: "Fake".into(),
        app: App { pid: id, executable: format!("{}.exe", title.to_lowercase()), ..App::default() },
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
    /// In characters. `None` puts the caret at the end.
    pub selection: Option<Range<usize>>,
    /// What the app makes of a field's text after each change.
    pub filter: Option<fn(&str) -> String>,
    /// Whether it has no interface for selecting or setting text.
    pub takes_only_keys: bool,
}

type Reaction = Arc<dyn Fn(&mut World) + Send + Sync>;

#[derive(Default)]
pub struct World {
    /// Front to back.
    pub windows: Vec<Window>,
    pub widgets: Vec<Widget>,
    pub hung: Vec<WindowId>,
    /// How many nodes a read gets before the app stalls.
    pub stalls_after: Option<usize>,
    /// How long apps take over a key or a press, after they seem to have taken it.
    pub lag: Duration,
    /// Whether reads lack their page.
    pub is_dormant: bool,
    pub locked: bool,
    pub keeps_foreground: bool,
    pub pointer: Point,
    pub held: Vec<Held>,
    /// The keys of the controls that were clicked or pressed, in order.
    pub pressed: Vec<String>,
    /// Where each click landed.
    pub clicks: Vec<Point>,
    /// Each key that went down, other than as text.
    pub keys: Vec<Key>,
    /// The text that is on the clipboard for a paste, and whether it has been asked for.
    pub loan: Option<(String, bool)>,
    /// Whether something asks for each loan at once, as a clipboard manager does.
    pub has_clipboard_manager: bool,
    pub time: Duration,
    pub(super) processor_time: Duration,
    busy_until: Duration,
    /// Told of each reaction.
    pub(super) listeners: Vec<Weak<dyn Fn() + Send + Sync>>,
    timers: Vec<(Duration, Reaction)>,
    reactions: HashMap<String, Reaction>,
    opened: u32,
}

impl World {
    /// Opens a window of a new app in front, with the focus.
    pub fn open(&mut self, title: &str, bounds: Rect) -> &mut Window {
        self.opened += 1;
        self.windows.insert(0, window(self.opened, title, bounds));
        self.raise(WindowId(self.opened.into()));
        &mut self.windows[0]
    }

    /// Opens a dialog of the app in front.
    pub fn open_dialog(&mut self, title: &str) {
        let (owner, app) = (self.windows[0].id, self.windows[0].app.clone());
        let dialog = self.open(title, Rect::new(200, 200, 500, 300));
        (dialog.kind, dialog.owner, dialog.app) = (WindowKind::Dialog, Some(owner), app);
    }

    pub fn close_front(&mut self) {
        self.windows.remove(0);
        self.raise(self.windows[0].id);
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
            Role::ListItem => node.abilities = Abilities::SELECT,
            _ => {}
        }
        let parent =
            self.widgets.iter().find(|each| each.window == window.id && each.node.is(States::WEB));
        let parent = parent.map(|page| page.node.key.clone());
        self.widgets.push(Widget {
            window: window.id,
            parent,
            node,
            selection: None,
            filter: None,
            takes_only_keys: false,
        });
        self.widgets.last_mut().unwrap()
    }

    /// Fills the front window with a page, which holds all that is added later.
    pub fn add_page(&mut self) {
        let bounds = self.windows[0].bounds;
        let page = &mut self.add("page", Role::Document, "Page").node;
        (page.bounds, page.states) = (bounds, States::WEB);
    }

    pub fn widget(&mut self, key: &str) -> &mut Widget {
        self.widgets.iter_mut().find(|widget| widget.node.key.as_str() == key).unwrap()
    }

    pub fn node(&mut self, key: &str) -> &mut Node {
        &mut self.widget(key).node
    }

    pub fn text(&mut self, key: &str) -> String {
        self.node(key).value.clone().unwrap_or_default()
    }

    pub fn remove(&mut self, key: &str) {
        self.widgets.retain(|widget| widget.node.key.as_str() != key);
    }

    /// Has the app react when the control `key` is pressed, or the character `key` is typed. The
    /// key `hover` stands for a move of the pointer, and `enter`, `escape` or `up` for that key.
    pub fn on(&mut self, key: &str, reaction: impl Fn(&mut Self) + Send + Sync + 'static) {
        self.reactions.insert(key.into(), Arc::new(reaction));
    }

    pub fn after(&mut self, delay: Duration, reaction: impl Fn(&mut Self) + Send + Sync + 'static) {
        self.timers.push((self.time + delay, Arc::new(reaction)));
        self.timers.sort_by_key(|(time, _)| *time);
    }

    pub fn every(&mut self, period: Duration, reaction: fn(&mut Self)) {
        self.after(period, move |world| {
            reaction(world);
            world.every(period, reaction);
        });
    }

    pub fn pass(&mut self, duration: Duration) {
        let end = self.time + duration;
        while self.time < end {
            self.pass_until_event(end - self.time);
        }
    }

    pub(super) fn pass_until_event(&mut self, most: Duration) {
        let end =
            self.timers.first().map_or(self.time + most, |(time, _)| (self.time + most).min(*time));
        self.processor_time += end.min(self.busy_until).saturating_sub(self.time);
        self.time = end;
        while self.timers.first().is_some_and(|(time, _)| *time <= self.time) {
            self.timers.remove(0).1(self);
        }
    }

    /// Does `work` once the app has got through the input before it.
    pub(super) fn handle(&mut self, work: impl Fn(&mut Self) + Send + Sync + 'static) {
        if self.lag.is_zero() {
            return work(self);
        }
        self.busy_until = self.busy_until.max(self.time) + self.lag;
        self.after(self.busy_until - self.time, work);
    }

    pub(super) fn react(&mut self, key: &str) {
        self.listeners.iter().filter_map(Weak::upgrade).for_each(|listener| listener());
        if let Some(reaction) = self.reactions.get(key).cloned() {
            reaction(self);
        }
    }

    pub fn raise(&mut self, id: WindowId) {
        self.windows.iter_mut().for_each(|window| window.focused = window.id == id);
        self.windows.sort_by_key(|window| !window.focused);
    }

    pub fn focus(&mut self, key: &str) {
        let window = self.widget(key).window;
        for Widget { node, .. } in self.widgets.iter_mut().filter(|widget| widget.window == window)
        {
            node.states.set(States::FOCUSED, node.key.as_str() == key);
        }
    }

    pub(super) fn press(&mut self, key: &str) {
        self.pressed.push(key.into());
        let toggle = &mut self.node(key).toggle;
        *toggle = toggle.map(|state| if state == Toggle::Off { Toggle::On } else { Toggle::Off });
        self.react(key);
    }

    /// Selects an item, or with `extend` adds it to the selection or takes it out.
    pub(super) fn select(&mut self, key: &str, extend: bool) {
        let (parent, name) = (self.widget(key).parent.clone(), self.node(key).name.clone());
        for Widget { node, .. } in self.widgets.iter_mut().filter(|each| each.parent == parent) {
            let is_it = node.key.as_str() == key;
            node.states.set(
                States::SELECTED,
                if extend { node.is(States::SELECTED) != is_it } else { is_it },
            );
        }
        if let Some(list) = parent
            .map(|parent| self.node(parent.as_str()))
            .filter(|list| list.role == Role::ComboBox)
        {
            list.value = Some(name);
        }
    }

    pub(super) fn window_at(&self, point: Point) -> Option<WindowId> {
        self.windows.iter().find(|window| window.bounds.contains(point)).map(|window| window.id)
    }

    pub(super) fn widget_at(&self, window: WindowId, point: Point) -> Option<NodeKey> {
        let is_hit =
            |widget: &&Widget| widget.window == window && widget.node.bounds.contains(point);
        self.widgets.iter().rfind(is_hit).map(|widget| widget.node.key.clone())
    }

    pub(super) fn click(&mut self) {
        self.clicks.push(self.pointer);
        let Some(id) = self.window_at(self.pointer) else { return };
        if !self.keeps_foreground {
            self.raise(id);
        }
        let Some(key) = self.widget_at(id, self.pointer) else { return };
        let extend = self.held.contains(&Held::Key(Key::Control));
        self.handle(move |world| {
            let key = key.as_str();
            world.focus(key);
            world.widget(key).selection = None;
            if world.node(key).can(Abilities::SELECT) {
                world.select(key, extend);
            }
            world.press(key);
        });
    }

    /// The control that gets the keys.
    fn focused(&self) -> Option<NodeKey> {
        let front = self.windows.iter().find(|window| window.focused)?.id;
        let has_keys = |widget: &&Widget| widget.window == front && widget.node.is(States::FOCUSED);
        Some(self.widgets.iter().find(has_keys)?.node.key.clone())
    }

    pub(super) fn type_character(&mut self, character: char) {
        if let Some(key) = self.focused() {
            match self.node(key.as_str()) {
                node if node.is(States::EDITABLE) => {
                    self.widget(key.as_str()).insert(&character.to_string())
                }
                node if node.can(Abilities::PRESS) && character == ' ' => self.press(key.as_str()),
                _ => {}
            }
        }
        self.react(&character.to_string());
    }

    pub(super) fn press_key(&mut self, key: Key) {
        let Some(focused) = self.focused() else { return self.react_to(key) };
        let at = self.widgets.iter().position(|widget| widget.node.key == focused).unwrap();
        let widget = &mut self.widgets[at];
        match key {
            Key::Character('a') => widget.selection = Some(0..widget.length()),
            Key::Character('v') => {
                let (text, is_taken) =
                    self.loan.get_or_insert_with(|| ("the person's".into(), true));
                widget.insert(text);
                *is_taken = true;
            }
            Key::Backspace | Key::Delete if widget.selection.is_some() => widget.insert(""),
            Key::Enter if widget.node.is(States::MULTILINE) => widget.insert("\n"),
            Key::Tab => {
                let next = self.widgets.get(at + 1).map_or(focused, |next| next.node.key.clone());
                self.focus(next.as_str());
            }
            _ => {}
        }
        self.react_to(key);
    }

    fn react_to(&mut self, key: Key) {
        self.react(&format!("{key:?}").to_lowercase());
    }
}

impl Widget {
    pub(super) fn length(&self) -> usize {
        self.node.value.as_ref().map_or(0, |text| text.chars().count())
    }

    pub(super) fn selected_text(&self) -> String {
        let (range, text) = (self.selection.clone().unwrap_or_default(), self.node.value.iter());
        text.flat_map(|text| text.chars()).take(range.end).skip(range.start).collect()
    }

    /// Puts `new` in place of the selection.
    pub(super) fn insert(&mut self, new: &str) {
        let range = self.selection.take().unwrap_or(self.length()..self.length());
        let old = self.node.value.take().unwrap_or_default();
        let text: String = old
            .chars()
            .take(range.start)
            .chain(new.chars())
            .chain(old.chars().skip(range.end))
            .collect();
        let caret = range.start + new.chars().count();
        self.selection = (caret < text.chars().count()).then_some(caret..caret);
        self.node.value = Some(self.filter.map_or(text.clone(), |filter| filter(&text)));
    }
}
