//! The back end traits over a [`World`].

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    Abilities, Accessibility, Action, App, Apps, Backend, Button, ChangeSink, ChildWindow, Code,
    Display, Expansion, Gap, Held, Hit, Image, Input, InputEvent, InstalledApp, Node, NodeId,
    NodeIndex, NodeKey, Ocr, Overlay, PersonEvent, Point, Presence, Program, Rect, Result, Role,
    Screen, Sprite, States, Subscription, Table, TextLine, TextPart, Tree, TreeRequest, Window,
    WindowCommand, WindowId, WindowState, Windows, Workspace,
};
use parking_lot::Mutex;

use super::{SCREEN, World, ms};

struct Fake(Arc<Mutex<World>>);

pub fn of(world: &Arc<Mutex<World>>) -> Backend {
    let fake = || Box::new(Fake(Arc::clone(world)));
    Backend {
        accessibility: fake(),
        windows: fake(),
        input: fake(),
        presence: fake(),
        overlay: fake(),
        screen: fake(),
        ocr: fake(),
        apps: fake(),
        consent: None,
    }
}

pub fn clipboard(world: &Arc<Mutex<World>>) -> Box<dyn desktop::Clipboard> {
    Box::new(Fake(Arc::clone(world)))
}

impl desktop::Clipboard for Fake {
    fn lend(&self, text: &str, _: u32) -> Result<Box<dyn desktop::Loan>> {
        let mut world = self.0.lock();
        world.loan = Some((text.into(), world.has_clipboard_manager));
        Ok(Box::new(Self(Arc::clone(&self.0))))
    }
}

impl desktop::Loan for Fake {
    fn is_taken(&self) -> Option<bool> {
        self.0.lock().loan.as_ref().map(|(_, is_taken)| *is_taken)
    }

    fn end(self: Box<Self>) -> Result<()> {
        self.0.lock().loan = None;
        Ok(())
    }
}

fn unsupported<T>() -> Result<T> {
    Err(Code::Unsupported.because("the fake desktop lacks this"))
}

impl World {
    fn check_answers(&self, window: WindowId) -> Result<()> {
        if self.hung.contains(&window) {
            Err(Code::Unresponsive.because("it did not answer"))
        } else {
            Ok(())
        }
    }

    fn living(&self, id: &NodeId) -> Result<Node> {
        self.check_answers(id.window)?;
        let widget = self.widgets.iter().find(|widget| widget.node.key == id.key);
        widget.map(|widget| widget.node.clone()).ok_or_else(|| Code::Stale.because("it is gone"))
    }

    fn grow(&self, tree: &mut Tree, window: WindowId, parent: Option<&NodeKey>, at: NodeIndex) {
        let children = self
            .widgets
            .iter()
            .filter(|each| each.window == window && each.parent.as_ref() == parent);
        for child in children {
            if self.stalls_after.is_some_and(|count| tree.walk(Tree::ROOT).count() >= count) {
                return tree.mark(Gap::Deadline);
            }
            if let Some(index) = tree.push(at, child.node.clone()) {
                self.grow(tree, window, Some(&child.node.key), index);
            }
        }
    }
}

impl Accessibility for Fake {
    fn read(&self, window: &Window, request: &TreeRequest, _: Instant) -> Result<Tree> {
        let mut world = self.0.lock();
        world.pass(ms(2));
        world.check_answers(window.id)?;
        let root = match request.root.clone() {
            Some(key) => world.living(&NodeId { window: window.id, key })?,
            None => Node { bounds: window.bounds, ..Node::new(NodeKey::new("root"), Role::Window) },
        };
        let mut tree = Tree::new(root, request.node_limit);
        match world.is_dormant {
            true => tree.mark(Gap::DormantPage),
            false => world.grow(&mut tree, window.id, request.root.as_ref(), Tree::ROOT),
        }
        Ok(tree)
    }

    fn refresh(&self, node: &NodeId, _: Instant) -> Result<Node> {
        let mut world = self.0.lock();
        world.pass(ms(1));
        world.living(node)
    }

    fn hit(&self, id: &NodeId, point: Point, _: Instant) -> Result<Hit> {
        let mut world = self.0.lock();
        world.living(id)?;
        let reached = world.widget_at(id.window, point);
        let mut lineage = |key| {
            std::iter::successors(key, |key: &NodeKey| world.widget(key.as_str()).parent.clone())
                .collect::<Vec<_>>()
        };
        Ok(Hit::judge(&lineage(reached), &lineage(Some(id.key.clone()))))
    }

    fn act(&self, id: &NodeId, action: &Action, _: Instant) -> Result<()> {
        let (mut world, key) = (self.0.lock(), id.key.as_str());
        let node = world.living(id)?;
        let has_text_interface = node.is(States::EDITABLE) && !world.widget(key).takes_only_keys;
        match action.clone() {
            Action::Press if node.can(Abilities::PRESS) => {
                let key = key.to_owned();
                world.handle(move |world| world.press(&key));
            }
            Action::Focus => world.focus(key),
            Action::SetText(text) if has_text_interface => {
                let widget = world.widget(key);
                widget.selection = Some(0..widget.length());
                widget.insert(&text);
            }
            Action::InsertText(text) if has_text_interface => world.widget(key).insert(&text),
            Action::SelectText(range) if has_text_interface => {
                world.widget(key).selection = Some(range)
            }
            Action::SetNumber(number) if node.range.is_some() => {
                let widget = world.widget(key);
                widget.node.value = None;
                widget.insert(&number.to_string());
            }
            Action::Select if node.can(Abilities::SELECT) => world.select(key, false),
            Action::Expand if node.expansion.is_some() => {
                world.node(key).expansion = Some(Expansion::Expanded)
            }
            Action::Collapse if node.expansion.is_some() => {
                world.node(key).expansion = Some(Expansion::Collapsed)
            }
            Action::ScrollIntoView if !node.is(States::OFFSCREEN) => {
                let scrolled = world.widgets.iter_mut().filter(|widget| widget.window == id.window);
                scrolled.for_each(|each| {
                    each.node.bounds = each.node.bounds.shifted(0, -node.bounds.top)
                });
            }
            _ => return unsupported(),
        }
        world.check_answers(id.window)
    }

    fn acts_in_background(&self, _: &NodeId, action: &Action) -> bool {
        *action != Action::Focus
    }

    fn text(&self, id: &NodeId, part: TextPart, limit: usize, _: Instant) -> Result<String> {
        let mut world = self.0.lock();
        world.pass(ms(1));
        let node = world.living(id)?;
        let text = match (node.value.clone(), part) {
            _ if node.is(States::PASSWORD) => {
                return Err(Code::PermissionDenied.because("it is secret"));
            }
            (None, _) => return unsupported(),
            (Some(text), TextPart::Whole) => text,
            (Some(_), TextPart::Selection) => world.widget(id.key.as_str()).selected_text(),
        };
        Ok(text.chars().take(limit).collect())
    }

    fn table(&self, _: &NodeId, _: desktop::Cells, _: Instant) -> Result<Table> {
        unsupported()
    }

    fn subscribe(&self, _: &Window, sink: ChangeSink) -> Result<Subscription> {
        self.0.lock().listeners.push(Arc::downgrade(&sink));
        Ok(Box::new(sink))
    }

    fn find_item(&self, _: &NodeId, _: &str, _: Instant) -> Result<Option<Node>> {
        Ok(None)
    }
}

impl Windows for Fake {
    fn list(&self) -> Result<Vec<Window>> {
        Ok(self
            .list_all()?
            .into_iter()
            .filter(|window| window.state != WindowState::Elsewhere)
            .collect())
    }

    fn list_all(&self) -> Result<Vec<Window>> {
        Ok(self.0.lock().windows.clone())
    }

    fn processor_time(&self, _: &App) -> Option<Duration> {
        Some(self.0.lock().processor_time)
    }

    fn foreground(&self) -> Result<Option<WindowId>> {
        Ok(self.list()?.iter().find(|window| window.focused).map(|window| window.id))
    }

    fn at(&self, point: Point) -> Result<Option<WindowId>> {
        Ok(self.0.lock().window_at(point))
    }

    fn command(&self, window: WindowId, command: WindowCommand) -> Result<()> {
        let mut world = self.0.lock();
        if command == WindowCommand::Focus && !world.keeps_foreground {
            world.raise(window);
        }
        if command == WindowCommand::Minimize {
            let named = world.windows.iter_mut().filter(|it| it.id == window);
            named.for_each(|it| it.state = WindowState::Minimized);
        }
        Ok(())
    }

    fn await_input_taken(&self, window: WindowId, _: Instant) -> Result<()> {
        self.0.lock().check_answers(window)
    }

    fn children(&self, _: WindowId, _: Instant) -> Result<Vec<ChildWindow>> {
        unsupported()
    }

    fn text(&self, _: WindowId, _: Instant) -> Result<String> {
        unsupported()
    }

    fn set_text(&self, _: WindowId, _: &str, _: Instant) -> Result<()> {
        unsupported()
    }

    fn top_level(&self, _: WindowId) -> Result<Option<WindowId>> {
        Ok(None)
    }
}

impl Input for Fake {
    fn pointer(&self) -> Result<Point> {
        Ok(self.0.lock().pointer)
    }

    fn send(&self, events: &[InputEvent]) -> Result<()> {
        let mut world = self.0.lock();
        for event in events {
            match *event {
                InputEvent::MoveTo(point) => {
                    world.pointer = point;
                    world.react("hover");
                }
                InputEvent::Down(held) => world.held.push(held),
                InputEvent::Up(released) => world.held.retain(|held| *held != released),
                InputEvent::Wheel(..) => {}
            }
            match *event {
                InputEvent::Up(Held::Button(Button::Left)) => world.click(),
                InputEvent::Down(Held::Key(key)) => {
                    world.keys.push(key);
                    world.handle(move |world| world.press_key(key));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn can_type(&self, text: &str) -> bool {
        !text.contains('😀')
    }

    fn type_text(&self, text: &str) -> Result<()> {
        let mut world = self.0.lock();
        text.chars()
            .for_each(|character| world.handle(move |world| world.type_character(character)));
        Ok(())
    }

    fn exclusive(&self, _: Instant) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }
}

impl Screen for Fake {
    fn check_available(&self) -> Result<()> {
        if self.0.lock().locked {
            Err(Code::DesktopUnavailable.because("the desktop is locked"))
        } else {
            Ok(())
        }
    }

    fn displays(&self) -> Result<Vec<Display>> {
        Ok(vec![Display {
            device: "fake".into(),
            primary: true,
            bounds: SCREEN,
            work_area: SCREEN,
            dpi: 96,
        }])
    }

    fn workspaces(&self) -> Vec<Workspace> {
        Vec::new()
    }

    fn capture(&self, area: Rect) -> Result<Image> {
        Ok(Image::filled(area.width().unsigned_abs(), area.height().unsigned_abs(), [255; 4]))
    }

    fn capture_method(&self) -> &'static str {
        "fake"
    }
}

impl Presence for Fake {
    fn watch(&self, _: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        Ok(())
    }

    fn anything_held(&self) -> bool {
        false
    }
}

impl Overlay for Fake {
    fn show(&self, _: Vec<Sprite>) {}

    fn flash(&self, _: Vec<Sprite>, _: Duration) {}
}

impl Ocr for Fake {
    fn recognize(&self, _: &Image, _: Instant) -> Result<Vec<TextLine>> {
        Ok(vec![TextLine { text: "Launch".into(), bounds: Rect::new(10, 10, 50, 30) }])
    }
}

impl Apps for Fake {
    fn installed(&self, _: Instant) -> Result<Vec<InstalledApp>> {
        Ok(vec![InstalledApp {
            name: "Stub".into(),
            executable: Some("stub.exe".into()),
            ..InstalledApp::default()
        }])
    }

    fn launch(&self, _: &InstalledApp, _: Instant) -> Result<Option<u32>> {
        self.0.lock().open("Real", Rect::new(0, 0, 300, 300));
        Ok(Some(999))
    }

    fn spawn(&self, _: &Program) -> Result<u32> {
        unsupported()
    }

    fn open(&self, _: &str, _: Instant) -> Result<()> {
        unsupported()
    }

    fn opener(&self, _: &str) -> Option<App> {
        Some(App {
            executable: "Viewer".into(),
            id: Some("org.example.Reader".into()),
            ..App::default()
        })
    }
}
