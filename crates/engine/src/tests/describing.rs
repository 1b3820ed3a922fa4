//! The targets and names that a recording is made of.

use desktop::{NodeKey, Point, Rect, Role};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{click, type_text};
use crate::describe::{Exposure, Placement, Precondition, Purpose, Scene};
use crate::fake::{Bench, label, point, target};
use crate::locate::{self, Need};
use crate::{By, Keep, Locator, Trace};

fn bench() -> Bench {
    let mut bench = Bench::new();
    bench.trace = Trace::keeping(Keep::Readings);
    bench
}

fn label_of(bench: &Bench, key: &str) -> u32 {
    let label = bench.call(|context| {
        let view = context.reader.visible(&context.windows()?[0])?;
        Ok(context.labels.lock().assign(view.get(&NodeKey::new(key)).unwrap()))
    });
    label.unwrap()
}

/// The target that is made for the widget `key`.
fn target_for(bench: &Bench, key: &str) -> Option<String> {
    let number = label_of(bench, key);
    bench.call(|context| locate::element(context, &label(number), Need::Present)).unwrap();
    let description = Scene::of(&bench.trace).element(&By::Label(number), Purpose::Pointing)?;
    Some(description.target.to_string())
}

fn add_under(bench: &Bench, parent: &str, key: &str, role: Role, name: &str) {
    bench.world().add(key, role, name).parent = Some(NodeKey::new(parent));
}

fn scene_of_click(bench: &Bench, locator: &Locator) -> Scene {
    click(bench, locator).unwrap();
    Scene::of(&bench.trace)
}

#[test]
fn a_name_is_enough_until_it_has_a_namesake() {
    let bench = bench();
    for group in ["Billing", "Shipping"] {
        bench.world().add(group, Role::Group, group);
        add_under(&bench, group, &format!("{group} city"), Role::Edit, "City");
    }
    bench.world().add("cart", Role::Button, "Cart (3)");
    bench.world().add("close", Role::Button, "").node.identifier = Some("close".into());
    bench.world().add("made up", Role::CheckBox, "").node.identifier = Some("mui-41".into());
    let made = ["Shipping city", "cart", "close", "made up"].map(|key| target_for(&bench, key));
    let expected = [
        r#"group "Shipping" > edit "City""#,
        r#"button ~"Cart (""#,
        r#"button @"close""#,
        "check box",
    ];
    assert_eq!(made.map(Option::unwrap), expected);
}

#[test]
fn the_control_of_a_lists_only_row_is_known_by_the_rows_words() {
    let bench = bench();
    bench.world().add("row", Role::Row, "");
    for (role, name) in [(Role::Cell, "1"), (Role::Cell, "Alice"), (Role::Button, "Delete")] {
        add_under(&bench, "row", name, role, name);
    }
    let made = ["Delete", "Alice"].map(|key| target_for(&bench, key).unwrap());
    assert_eq!(made, [r#"row containing "Alice" > button "Delete""#, r#"cell "Alice""#]);
}

#[test]
fn a_point_stands_for_a_button_but_not_for_a_slider() {
    let bench = bench();
    bench.world().add("save", Role::Button, "Save");
    bench.world().add("volume", Role::Slider, "Volume");
    let made = [5, 25].map(|y| {
        let scene = scene_of_click(&bench, &point(110, y));
        let element = scene.element(&By::Point(Point::new(110, y)), Purpose::Pointing);
        let place = Some(("Orders".into(), Placement::At(Rect::new(0, 0, 600, 400))));
        assert_eq!(scene.placement(Point::new(110, y)), place);
        element.map(|it| it.target.to_string())
    });
    assert_eq!(made, [Some(r#"button "Save""#.into()), None]);
}

#[test]
fn a_dialog_that_came_or_went_and_late_words_are_preconditions() {
    let bench = bench();
    bench.world().add("ask", Role::Button, "Ask");
    bench.world().on("ask", |world| {
        world.open_dialog("Question");
        world.add("yes", Role::Button, "Yes");
    });
    bench.world().on("yes", |world| world.close_front());
    bench.world().add("next", Role::Button, "Next");
    let after = |earlier: &Scene, name: &str| {
        let scene = scene_of_click(&bench, &target(name));
        let (window, by) = (scene.window_of_targets(), target(name).by);
        (scene.preconditions(earlier, window.as_deref(), by.as_ref()), scene)
    };
    let (needs, scene) = after(&scene_of_click(&bench, &target("Ask")), "Yes");
    assert_eq!(needs, [Precondition::Ready]);
    let (needs, scene) = after(&scene, "Next");
    assert_eq!(needs, [Precondition::Closed("Question".into())]);
    bench.world().add("clock", Role::Text, "12:30");
    let (needs, scene) = after(&scene, "Next");
    assert_eq!(needs, []);
    bench.world().add("done", Role::Text, "Upload complete");
    assert_eq!(after(&scene, "Next").0, [Precondition::Shown("Upload complete".into())]);
}

#[test]
fn a_password_that_is_also_the_users_name_is_still_a_password() {
    let mut bench = bench();
    bench.world().add("user", Role::Edit, "User");
    bench.world().add("password", Role::Edit, "Password").node.states |= desktop::States::PASSWORD;
    let exposures = ["User", "Password"].map(|field| {
        bench.trace = Trace::keeping(Keep::Readings);
        type_text(&bench, &target(field), "admin").unwrap();
        Scene::of(&bench.trace).exposure(None, "admin", true)
    });
    assert_eq!(exposures, [Exposure::Open, Exposure::Password]);
}

/// A role, a name, an id, and which of the widgets before it is its parent.
type Plan = (Role, String, Option<&'static str>, Option<prop::sample::Index>);

fn any_widget() -> impl Strategy<Value = Plan> {
    use Role::{Button, Cell, Edit, Group, List, ListItem, Row, Table, Text};
    let common = select(&[Button, Button, Cell, Edit, Group, List, ListItem, Row, Table, Text][..]);
    let names =
        ["", "", "Delete", "delete…", "Al", "Alice", "7", "a \"b\" > c", "x near y", "In (2)"];
    let name = prop_oneof![6 => select(names.to_vec()).prop_map(String::from), 1 => "\\PC{0,90}"];
    let id = prop::option::weighted(0.2, select(&["save", "r:1", "a b"][..]));
    (
        prop_oneof![3 => common, 1 => select(Role::ALL)],
        name,
        id,
        prop::option::of(any::<prop::sample::Index>()),
    )
}

proptest! {
    #![proptest_config(crate::fake::seeded())]

    #[test]
    fn the_target_made_for_any_element_finds_that_element(plans in vec(any_widget(), 1..14)) {
        let bench = bench();
        for (index, (role, name, id, parent)) in plans.iter().enumerate() {
            let mut world = bench.world();
            let widget = world.add(&index.to_string(), *role, name);
            widget.node.identifier = id.map(String::from);
            widget.parent = parent.filter(|_| index > 0).map(|it| NodeKey::new(it.index(index).to_string()));
        }
        for key in (0..plans.len()).map(|index| index.to_string()) {
            let made = target_for(&bench, &key);
            prop_assert!(made.is_some(), "no target for {}", key);
            let made = made.unwrap();
            let found = bench.call(|context| locate::element(context, &target(&made), Need::Present));
            prop_assert_eq!(found.map(|it| it.element.node.key), Ok(NodeKey::new(key)), "{}", made);
        }
    }
}
