//! Widgets that are made of parts, as a page's are.

use desktop::{Code, Expansion, Key, NodeKey, Range, Rect, Role, States, Toggle};

use super::act;
use crate::action::{Effect, Verb};
use crate::fake::{Bench, World, ms};

const CITIES: [&str; 2] = ["Lund", "Lundby"];

/// A combo box whose list comes late and lies elsewhere in the page. It takes `choose` of a click.
fn drop_down(choose: fn(&str) -> &str) -> Bench {
    let bench = Bench::new();
    let mut world = bench.world();
    world.add_page();
    let combo = &mut world.add("city", Role::ComboBox, "City").node;
    (combo.expansion, combo.value) = (Some(Expansion::Collapsed), Some("Oslo".into()));
    world.after(ms(700), |world| {
        CITIES.iter().for_each(|city| _ = world.add(city, Role::ListItem, city))
    });
    for city in CITIES {
        world.on(city, move |world| {
            world.node("city").value = Some(choose(city).into());
            close(world);
        });
    }
    world.on("escape", close);
    drop(world);
    bench
}

fn close(world: &mut World) {
    CITIES.iter().for_each(|city| world.remove(city));
    world.node("city").expansion = Some(Expansion::Collapsed);
}

#[test]
fn a_late_list_is_awaited_and_gets_no_escape_once_it_has_closed() {
    let bench = drop_down(|city| city);
    assert_eq!(
        act(&bench, "City", Verb::Select(Some("Lund"))).unwrap().outcome.effect,
        Effect::CONFIRMED
    );
    assert_eq!(bench.world().pressed, ["Lund"]);
    assert_eq!(bench.world().keys, []);
}

#[test]
fn an_option_that_is_drawn_anew_before_the_click_is_found_again() {
    let bench = drop_down(|city| city);
    bench.world().on("hover", |world| {
        let old = world.widgets.iter_mut().find(|it| it.node.key.as_str() == "Lund");
        old.into_iter().for_each(|old| old.node.key = NodeKey::new("new Lund"));
    });
    bench.world().on("new Lund", |world| {
        world.node("city").value = Some("Lund".into());
        world.remove("new Lund");
        close(world);
    });
    let report = act(&bench, "City", Verb::Select(Some("Lund"))).unwrap();
    assert_eq!(report.outcome.effect, Effect::CONFIRMED);
    assert_eq!(bench.world().pressed, ["new Lund"]);
}

#[test]
fn an_option_that_only_starts_like_the_wanted_one_is_a_mismatch() {
    let error = act(&drop_down(|_| "Lundby"), "City", Verb::Select(Some("Lund"))).unwrap_err();
    assert_eq!((error.code, &error.details["saw"]), (Code::Mismatch, &"Lundby".into()));
}

#[test]
fn a_miss_lists_the_options_and_closes_the_list() {
    let bench = drop_down(|city| city);
    let error = act(&bench, "City", Verb::Select(Some("Paris"))).unwrap_err();
    assert_eq!(error.details["near_misses"], serde_json::json!(CITIES));
    assert_eq!(bench.world().keys, [Key::Escape]);
}

#[test]
fn a_plain_button_is_not_pressed_to_see_whether_it_has_a_list() {
    let bench = Bench::new();
    bench.world().add("delete", Role::Button, "Delete");
    assert_eq!(
        act(&bench, "Delete", Verb::Select(Some("All"))).unwrap_err().code,
        Code::Unsupported
    );
    assert!(bench.world().pressed.is_empty());
}

#[test]
fn a_spinner_with_no_setter_is_stepped_by_keys() {
    let bench = Bench::new();
    let mut world = bench.world();
    world.add_page();
    let spinner = &mut world.add("size", Role::Spinner, "Size").node;
    (spinner.range, spinner.value) = (Some(Range { min: 0.0, max: 99.0 }), Some("10 px".into()));
    for (key, step) in [("up", 5), ("down", -5)] {
        world.on(key, move |world| {
            let size: i32 = world.text("size").trim_end_matches(" px").parse().unwrap();
            world.node("size").value = Some(format!("{} px", size + step));
        });
    }
    drop(world);
    assert!(act(&bench, "Size", Verb::SetValue("35")).unwrap().outcome.effect.is_confirmed());
    let error = act(&bench, "Size", Verb::SetValue("21")).unwrap_err().to_json();
    assert_eq!([&error["code"], &error["saw"], &error["was"]], ["MISMATCH", "20 px", "35 px"]);
}

#[test]
fn words_stand_for_the_box_in_their_row_and_for_no_other() {
    let bench = Bench::new();
    let mut world = bench.world();
    world.add("row", Role::ListItem, "").node.bounds = Rect::new(100, 0, 200, 60);
    for (key, role, name) in [("words", Role::Text, "Wi-Fi"), ("box", Role::CheckBox, "")] {
        world.add(key, role, name).parent = Some(NodeKey::new("row"));
    }
    world.add("other", Role::Text, "Terms");
    drop(world);
    assert_eq!(act(&bench, "Terms", Verb::Check(true)).unwrap_err().code, Code::Unsupported);
    act(&bench, "Wi-Fi", Verb::Check(true)).unwrap();
    assert_eq!(bench.world().node("box").toggle, Some(Toggle::On));

    bench.world().node("box").states |= States::DISABLED;
    assert_eq!(act(&bench, "Wi-Fi", Verb::Check(false)).unwrap_err().code, Code::Disabled);
}
