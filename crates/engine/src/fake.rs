//! A desktop made of plain data, for tests.

use desktop::{App, Node, NodeKey, Rect, Role, Window, WindowId, WindowKind, WindowState};
use proptest::test_runner::{Config, RngSeed};

use crate::view::Element;

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn window(id: u32, title: &str, bounds: Rect) -> Window {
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

pub fn element(key: &str, role: Role, name: &str) -> Element {
    let node = Node { name: name.into(), ..Node::new(NodeKey::new(key), role) };
    Element::new(&window(1, "Fake", Rect::default()), node, None)
}
