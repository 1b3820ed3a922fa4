//! What the engine relies on in a back end. The fake desktop and the real ones pass the same checks,
//! so that what the engine's tests prove on the one holds on the others.
//!
//! The checks need a focused window called `Profile`, with an edit `City`, a check box `Gift` that
//! is clear and a button `Save`. A failure is a panic.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use desktop::{
    Abilities, Action, Backend, Button, Cancel, Code, Gap, Held, Hit, InputEvent, Node, NodeId,
    NodeKey, Result, Role, Scope, States, TextPart, Toggle, Tree, TreeRequest, Window, WindowId,
};

const TIMEOUT: Duration = Duration::from_secs(20);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Puts `backend` to every check.
pub fn check(backend: &Backend) {
    let window = wait_for("the window has the focus", || {
        let windows = backend.windows.list().unwrap();
        windows.into_iter().find(|window| window.title == "Profile" && window.focused)
    });
    if let Some(consent) = &backend.consent {
        consent.input(&Cancel::default()).unwrap();
    }
    let subject = Subject { backend, window };
    wait_for("the window has a tree", || subject.read(None, usize::MAX).ok());
    subject.windows_agree_with_each_other();
    subject.elements_keep_their_keys();
    subject.a_read_that_is_cut_short_says_so();
    subject.an_unknown_element_is_stale();
    subject.text_is_counted_in_characters();
    subject.a_missing_interface_is_unsupported();
    subject.a_change_is_announced();
    subject.a_hit_is_never_wrong();
    subject.input_reaches_its_element();
}

struct Subject<'a> {
    backend: &'a Backend,
    window: Window,
}

impl Subject<'_> {
    fn windows_agree_with_each_other(&self) {
        let (windows, id) = (&self.backend.windows, self.window.id);
        assert_eq!(windows.foreground(), Ok(Some(id)));
        assert_eq!(windows.at(self.save().1.bounds.centre()), Ok(Some(id)));
        assert_eq!(windows.describe(id).unwrap().map(|it| it.app), Some(self.window.app.clone()));
        assert_eq!(windows.describe(WindowId(0x7FFF_FFF0)), Ok(None));
        assert!(self.window.app.pid != 0 && !self.window.app.executable.is_empty());
    }

    fn elements_keep_their_keys(&self) {
        let (id, node) = self.city();
        assert_eq!(self.city().0, id);
        assert_eq!(self.refresh(&id).name, node.name);
        assert_eq!(self.read(Some(id.key.clone()), usize::MAX).unwrap()[Tree::ROOT].key, id.key);
        assert!(node.is(States::EDITABLE) && node.can(Abilities::SET_VALUE));
        assert_eq!(node.bounds.intersection(self.window.bounds), Some(node.bounds));
    }

    fn a_read_that_is_cut_short_says_so(&self) {
        assert_eq!(self.read(None, usize::MAX).unwrap().gap(), None);
        let part = self.read(None, 2).unwrap();
        assert_eq!((part.walk(Tree::ROOT).count(), part.gap()), (2, Some(Gap::Budget)));
    }

    fn an_unknown_element_is_stale(&self) {
        let id = NodeId { window: self.window.id, key: NodeKey::new("no such element") };
        let refreshed = self.backend.accessibility.refresh(&id, deadline());
        assert_eq!(refreshed.unwrap_err().code, Code::Stale);
        assert_eq!(self.act(&id, Action::Press).unwrap_err().code, Code::Stale);
    }

    fn text_is_counted_in_characters(&self) {
        let id = self.city().0;
        self.act(&id, Action::SetText("né 😀 Oslo".into())).unwrap();
        assert_eq!(self.text(&id, TextPart::Whole, 2), "né");
        self.act(&id, Action::SelectText(5..9)).unwrap();
        assert_eq!(self.text(&id, TextPart::Selection, 99), "Oslo");
        self.act(&id, Action::InsertText("Lund".into())).unwrap();
        assert_eq!(self.text(&id, TextPart::Whole, 99), "né 😀 Lund");
        self.act(&id, Action::SetText(String::new())).unwrap();
        assert_eq!(self.text(&id, TextPart::Whole, 99), "", "an empty field is not its name");
    }

    fn a_missing_interface_is_unsupported(&self) {
        for action in [Action::SetText("Quit".into()), Action::SetNumber(1.0)] {
            assert_eq!(self.act(&self.save().0, action).unwrap_err().code, Code::Unsupported);
        }
    }

    fn a_change_is_announced(&self) {
        let (id, announced) =
            (self.find(Role::CheckBox, "Gift").0, Arc::new(AtomicBool::new(false)));
        let flag = Arc::clone(&announced);
        let sink = Arc::new(move || flag.store(true, Ordering::Relaxed));
        let _subscription = self.backend.accessibility.subscribe(&self.window, sink).unwrap();
        // A subscription takes a moment to start, which the engine's poll bridges.
        wait_for("a change is announced", || {
            for toggle in [Toggle::On, Toggle::Off] {
                self.act(&id, Action::Press).unwrap();
                wait_for("a press toggles", || self.refresh(&id).toggle.filter(|it| *it == toggle));
            }
            announced.load(Ordering::Relaxed).then_some(())
        });
    }

    fn a_hit_is_never_wrong(&self) {
        let ((id, save), city) = (self.save(), self.city().1);
        let hit =
            |node: &Node| self.backend.accessibility.hit(&id, node.bounds.centre(), deadline());
        assert!(matches!(hit(&save), Ok(Hit::Element | Hit::Unknown)), "{:?}", hit(&save));
        assert_ne!(hit(&city).unwrap(), Hit::Element);
    }

    fn input_reaches_its_element(&self) {
        let (input, (id, city)) = (&self.backend.input, self.city());
        let (point, button) = (city.bounds.centre(), Held::Button(Button::Left));
        let click = [InputEvent::MoveTo(point), InputEvent::Down(button), InputEvent::Up(button)];
        input.send(&click).unwrap();
        assert_eq!(input.pointer(), Ok(point));
        wait_for("a click gives the focus", || self.refresh(&id).is(States::FOCUSED).then_some(()));
        assert!(input.can_type("Ab é"), "the checks need a layout with é");
        input.type_text("Ab é").unwrap();
        self.backend.windows.await_input_taken(self.window.id, deadline()).unwrap();
        let has_arrived = || self.text(&id, TextPart::Whole, 99) == "Ab é";
        wait_for("the text arrives", || has_arrived().then_some(()));
        input.restore_keyboard();
    }

    fn read(&self, root: Option<NodeKey>, node_limit: usize) -> Result<Tree> {
        let request = TreeRequest {
            root,
            scope: Scope::Visible,
            node_limit,
            with_cells: true,
            with_identifiers: true,
        };
        self.backend.accessibility.read(&self.window, &request, deadline())
    }

    fn find(&self, role: Role, name: &str) -> (NodeId, Node) {
        let tree = self.read(None, usize::MAX).unwrap();
        let mut nodes = tree.walk(Tree::ROOT).map(|index| &tree[index]);
        let Some(node) = nodes.find(|node| node.role == role && node.name == name) else {
            panic!("no {role:?} {name:?} in {tree:#?}")
        };
        (NodeId { window: self.window.id, key: node.key.clone() }, node.clone())
    }

    fn city(&self) -> (NodeId, Node) {
        self.find(Role::Edit, "City")
    }

    fn save(&self) -> (NodeId, Node) {
        self.find(Role::Button, "Save")
    }

    fn refresh(&self, id: &NodeId) -> Node {
        self.backend.accessibility.refresh(id, deadline()).unwrap()
    }

    fn act(&self, id: &NodeId, action: Action) -> Result<()> {
        self.backend.accessibility.act(id, &action, deadline())
    }

    fn text(&self, id: &NodeId, part: TextPart, limit: usize) -> String {
        self.backend.accessibility.text(id, part, limit, deadline()).unwrap()
    }
}

fn deadline() -> Instant {
    Instant::now() + TIMEOUT
}

fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let end = deadline();
    loop {
        if let Some(answer) = probe() {
            return answer;
        }
        assert!(Instant::now() < end, "waited in vain until {what}");
        thread::sleep(POLL_INTERVAL);
    }
}
