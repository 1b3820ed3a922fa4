//! Labels and targets reach the right element, or none.

use desktop::{Code, NodeKey, Rect, Role, States};

use super::click;
use crate::Locator;
use crate::fake::{Bench, label, target};
use crate::observe::{self, Page};

#[test]
fn a_label_follows_its_element_when_it_moves() {
    let bench = Bench::new();
    bench.world().add("save", Role::Button, "Save");
    bench.snapshot();
    bench.world().add("delete", Role::Button, "Delete").node.bounds = Rect::sized(100, 0, 100, 20);
    bench.world().node("save").bounds = Rect::sized(300, 300, 50, 20);
    click(&bench, &label(0)).unwrap();
    assert_eq!(bench.world().pressed, ["save"]);
}

#[test]
fn a_label_is_stale_once_its_element_is_gone_reused_or_renamed() {
    let bench = Bench::new();
    bench.world().add("gone", Role::Button, "Gone");
    bench.world().add("row", Role::ListItem, "Apples");
    bench.world().add("save", Role::Button, "Save");
    bench.world().add("other", Role::Button, "Other");
    bench.snapshot();
    bench.world().remove("gone");
    bench.world().node("row").name = "Pears".into();
    bench.world().node("save").name = "Delete".into();
    // This reads the window without showing the new names, which must not make them count as seen.
    click(&bench, &label(3)).unwrap();
    for stale in 0..3 {
        assert_eq!(click(&bench, &label(stale)).unwrap_err().code, Code::Stale);
    }
    assert_eq!(bench.world().pressed, ["other"]);
}

#[test]
fn a_button_that_renames_itself_when_clicked_keeps_its_label() {
    let bench = Bench::new();
    bench.world().add("play", Role::Button, "Play");
    bench.world().on("play", |world| world.node("play").name.push('!'));
    bench.snapshot();
    click(&bench, &label(0)).unwrap();
    click(&bench, &label(0)).unwrap();
    assert_eq!(bench.world().pressed, ["play", "play"]);
}

fn form() -> Bench {
    let bench = Bench::new();
    let mut world = bench.world();
    for group in ["Billing", "Shipping"] {
        world.add(group, Role::Group, group);
        world.add(&format!("{group} label"), Role::Text, "City").parent = Some(NodeKey::new(group));
        world.add(&format!("{group} city"), Role::Edit, "City").parent = Some(NodeKey::new(group));
    }
    world.add("exact", Role::Button, "Save");
    world.add("loose", Role::Button, "&save");
    world.add("print", Role::Button, "Print preview").node.identifier = Some("print_1".into());
    drop(world);
    bench
}

#[test]
fn each_form_of_target_reaches_its_element() {
    for (text, key) in [
        (r#"group "Shipping" > edit "City""#, "Shipping city"),
        ("Billing > City", "Billing city"),
        ("edit:2", "Shipping city"),
        ("Save", "exact"),
        ("PRINT PREVIEW", "print"),
        (r#"button ~"preview""#, "print"),
        ("@print_1", "print"),
        (r#"containing "preview""#, "print"),
    ] {
        let bench = form();
        click(&bench, &target(text)).unwrap();
        assert_eq!(bench.world().pressed, [key], "{text}");
    }
}

#[test]
fn an_ambiguous_target_lists_candidates_whose_labels_work() {
    let bench = form();
    let error = click(&bench, &target("City")).unwrap_err();
    assert_eq!(
        (error.code, error.details["candidates"].as_array().unwrap().len()),
        (Code::Ambiguous, 2)
    );
    click(&bench, &label(1)).unwrap();
    assert_eq!(bench.world().pressed, ["Shipping city"]);
}

#[test]
fn a_miss_names_what_came_near() {
    let error = click(&form(), &target(r#"button "Print preveiw""#)).unwrap_err();
    assert_eq!(error.code, Code::NotFound);
    assert_eq!(error.details["near_misses"][0], r#"button "Print preview""#);
}

#[test]
fn a_target_is_not_taken_from_another_app_unless_its_window_is_named() {
    let bench = form();
    bench.world().open("Chat", Rect::new(0, 0, 600, 400));
    bench.world().add("send", Role::Button, "Send");
    let error = click(&bench, &target("Save")).unwrap_err();
    assert!(error.message.contains(r#"It is in window "Orders""#), "{error}");
    click(&bench, &Locator { window: Some("orders".into()), ..target("Save") }).unwrap();
    assert_eq!(bench.world().pressed, ["exact"]);
}

#[test]
fn a_target_far_down_is_scrolled_to() {
    let bench = Bench::new();
    for index in 0..1_000 {
        bench.world().add(&index.to_string(), Role::Link, &format!("Link {index}"));
    }
    click(&bench, &target("Link 900")).unwrap();
    assert_eq!(bench.world().pressed, ["900"]);
}

#[test]
fn a_disabled_or_blocked_control_is_refused() {
    let bench = form();
    bench.world().node("print").states = States::DISABLED;
    assert_eq!(click(&bench, &target("@print_1")).unwrap_err().code, Code::Disabled);
    bench.world().windows[0].enabled = false;
    assert!(click(&bench, &target("Save")).unwrap_err().message.contains("a dialog blocks"));
    assert_eq!(bench.world().clicks, []);
}

#[test]
fn a_list_without_a_table_interface_is_read_by_its_items() {
    let bench = Bench::new();
    bench.world().add("list", Role::List, "Fruit");
    for name in ["Apples", "Pears", "Plums"] {
        bench.world().add(name, Role::ListItem, name).parent = Some(NodeKey::new("list"));
    }
    let page = Page::new(1, Some(1));
    assert_eq!(
        bench
            .call(|context| observe::read_table(context, &Locator::default(), page))
            .unwrap()
            .to_string(),
        "list \"Fruit\": 3 rows, 1 columns\n2: [\"Pears\"]\n\
         ... [truncated: 1 of 3 rows left; continue with offset=2]"
    );
}

#[test]
fn a_container_is_found_by_a_value_in_it_but_not_by_a_password() {
    let bench = form();
    bench.world().node("Shipping city").value = Some("Lund North".into());
    let city = target(r#"group containing "lund" > edit"#);
    click(&bench, &city).unwrap();
    assert_eq!(bench.world().pressed, ["Shipping city"]);

    bench.world().node("Shipping city").states |= States::PASSWORD;
    assert_eq!(click(&bench, &city).unwrap_err().code, Code::NotFound);
}
