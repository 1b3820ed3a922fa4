//! What a snapshot shows, leaves out and admits to.

use desktop::{Code, NodeKey, Rect, Role, States, WindowKind};

use crate::fake::{Bench, point};
use crate::observe::{self, Area, Elements, Page, Picture, SnapshotRequest};
use crate::text::REPLY_BYTES;
use crate::{AppPolicy, Locator, Settings};

#[test]
fn lines_have_the_documented_shape() {
    let bench = Bench::new();
    let mut world = bench.world();
    world.add("save", Role::Button, "Save").node.shortcut = Some("Ctrl+S".into());
    world.add("billing", Role::Group, "Billing");
    let city = world.add("city", Role::Edit, "City");
    (city.parent, city.node.value) = (Some(NodeKey::new("billing")), Some("Oslo".into()));
    city.node.states |= States::FOCUSED;
    world.add("gift", Role::CheckBox, "Gift").node.states = States::DISABLED;
    world.add("total", Role::Text, "Total:\n\"888\"\u{200E}");
    world.add("empty", Role::Group, "Nothing in it");
    drop(world);
    assert_eq!(
        bench.snapshot(),
        r#"window "Orders"
  #0 (150,10) button "Save" [action: click] [shortcut:Ctrl+S]
  group "Billing"
    #1 (150,50) edit "City" [action: fill] [focused] [value:"Oslo"]
  #2 (150,70) check box "Gift" [action: toggle] [toggle:off] [disabled]
  #3 (150,90) text "Total:\n\"888\"""#
    );
}

#[test]
fn a_form_built_backwards_is_read_by_rows_and_its_fields_take_their_labels() {
    let bench = Bench::new();
    for (key, role, name, bounds) in [
        ("town", Role::Edit, "", Rect::sized(260, 30, 100, 20)),
        ("town label", Role::Text, "Town:", Rect::sized(200, 30, 50, 20)),
        ("name", Role::Edit, "", Rect::sized(260, 0, 100, 20)),
        ("name label", Role::Text, "Name:", Rect::sized(200, 0, 50, 20)),
        ("sidebar", Role::Button, "Sidebar", Rect::sized(0, 0, 100, 400)),
    ] {
        bench.world().add(key, role, name).node.bounds = bounds;
    }
    assert_eq!(names(&bench), ["Sidebar", "Name:", "Name", "Town:", "Town"]);
}

#[test]
fn a_password_never_shows_even_if_a_back_end_reads_it() {
    let bench = Bench::new();
    let mut world = bench.world();
    let field = &mut world.add("pin", Role::Edit, "PIN").node;
    (field.value, field.states) = (Some("CANARY-7731".into()), States::PASSWORD | States::EDITABLE);
    drop(world);
    let read =
        bench.call(|context| observe::read_text(context, &Locator::default(), Page::default()));
    assert_eq!(read.unwrap().text, "PIN");
    assert!(bench.snapshot().ends_with("[action: fill] [password]"));
}

fn crowd(bench: &Bench, count: usize, name: &str) {
    for index in 0..count {
        let mut world = bench.world();
        world.add(&index.to_string(), Role::Link, &format!("{index}{name}")).node.bounds =
            Rect::sized(0, 0, 9, 9);
    }
}

#[test]
fn the_budget_is_announced_and_the_next_page_goes_on_from_it() {
    let bench = Bench::with(Settings { max_elements: 3, ..Settings::default() });
    crowd(&bench, 5, "");
    let first = bench.snapshot();
    assert!(
        first.contains("3-element capture limit with 2 of 5 elements left; continue with offset=3"),
        "{first}"
    );
    let second = bench.tree(Elements { offset: 3, ..Elements::default() });
    assert!(second.contains(r#"link "3""#) && second.contains(r#"link "4""#), "{second}");
    assert!(!second.contains(r#"link "2""#) && !second.contains("truncated"), "{second}");
}

#[test]
fn long_names_cannot_swell_a_default_reply() {
    let bench = Bench::new();
    crowd(&bench, 400, &"控".repeat(300));
    let snapshot = bench.snapshot();
    assert!(snapshot.len() < REPLY_BYTES + 1_000 && snapshot.contains("reached the size limit"));
}

#[test]
fn each_window_that_is_not_read_says_why() {
    let excluded_processes = vec!["HEAVY.exe".into()];
    let apps = AppPolicy::new(vec![], vec!["vault".into()]);
    let bench = Bench::with(Settings { excluded_processes, apps, ..Settings::default() });
    for title in ["Hung", "Admin", "Heavy", "Vault", "Canvas"] {
        let mut world = bench.world();
        let window = world.open(title, Rect::new(0, 0, 100, 100));
        (window.kind, window.elevated) = (WindowKind::Dialog, title == "Admin");
        let id = window.id;
        world.hung.extend((title == "Hung").then_some(id));
    }
    let snapshot = bench.snapshot();
    let lines: Vec<_> = snapshot.lines().collect();
    for (pair, (title, reason)) in lines.chunks(2).zip([
        ("Canvas", "no tree"),
        ("(denied app)", "off limits"),
        ("Heavy", "excluded"),
        ("Admin", "elevated"),
        ("Hung", "unresponsive"),
    ]) {
        assert!(pair[0].contains(title) && pair[1].contains(reason), "{snapshot}");
    }
    assert_eq!(lines.len(), 10);
}

#[test]
fn a_locked_desktop_is_named_and_takes_no_input() {
    let bench = Bench::new();
    bench.world().locked = true;
    let shot = bench.call(|context| observe::snapshot(context, &SnapshotRequest::default()));
    assert_eq!(shot.err().unwrap().code, Code::DesktopUnavailable);
    assert_eq!(super::click(&bench, &point(5, 5)).unwrap_err().code, Code::DesktopUnavailable);
}

#[test]
fn a_diff_lists_what_this_client_has_not_seen() {
    let mut bench = Bench::new();
    for key in ["kept", "altered", "removed"] {
        bench.world().add(key, Role::Text, key);
    }
    bench.snapshot();
    bench.world().node("altered").name = "new text".into();
    bench.world().remove("removed");
    bench.world().add("added", Role::Button, "added");

    let first_client = std::mem::take(&mut bench.client);
    let diff = Elements { diff: true, ..Elements::default() };
    assert!(bench.tree(diff).contains(r#"  #0 (150,10) text "kept""#));
    bench.client = first_client;
    assert_eq!(
        bench.tree(diff),
        r#"window "Orders"
  ~ #1 (150,30) text "new text"
  + #3 (150,50) button "added" [action: click]
  - #2 text "removed""#
    );
    assert_eq!(bench.tree(diff), "window \"Orders\"\n  [no changes]");
}

#[test]
fn a_region_cuts_elements_and_a_shrunken_image_states_its_origin() {
    let bench = Bench::with(Settings { screenshot_scale: 0.5, ..Settings::default() });
    bench.world().add("inside", Role::Button, "Inside");
    bench.world().add("outside", Role::Button, "Outside");
    let request = SnapshotRequest {
        area: Area { region: Some(Rect::new(-900, -20, 120, 20)), displays: Vec::new() },
        elements: Some(Elements::default()),
        picture: Some(Picture::default()),
        ..SnapshotRequest::default()
    };
    let (snapshot, image) = bench.call(|context| observe::snapshot(context, &request)).unwrap();
    let text = snapshot.to_string();
    assert!(text.contains(r#"(110,10) button "Inside""#) && !text.contains("Outside"), "{text}");
    assert!(text.contains("Screen point = (-400,-20) + image pixel x 2.000000"), "{text}");
    assert_eq!(image.unwrap().width, 260);
}

#[test]
fn recognized_text_comes_with_desktop_points() {
    let bench = Bench::new();
    bench.world().open("Canvas", Rect::new(-300, -50, 0, 200));
    let text = bench
        .call(|context| observe::ocr(context, &Locator::default(), Page::default()))
        .unwrap()
        .to_string();
    assert!(text.ends_with("(-270,-30) \"Launch\""), "{text}");
}

#[test]
fn a_keypad_with_a_tall_key_is_read_by_rows() {
    let bench = Bench::new();
    for (name, x, y, height) in
        [("3", 0, 20, 20), ("4", 20, 20, 20), ("=", 40, 0, 40), ("2", 20, 0, 20), ("1", 0, 0, 20)]
    {
        bench.world().add(name, Role::Button, name).node.bounds = Rect::sized(x, y, 20, height);
    }
    assert_eq!(names(&bench), ["1", "2", "=", "3", "4"]);
}

#[test]
fn a_label_names_only_the_field_next_to_it() {
    let bench = Bench::new();
    for (key, role, name, x) in
        [("a", Role::Text, "Size", 0), ("b", Role::Edit, "", 50), ("c", Role::Edit, "", 100)]
    {
        bench.world().add(key, role, name).node.bounds = Rect::sized(x, 0, 40, 20);
    }
    assert_eq!(names(&bench), ["Size", "Size", ""]);
}

#[test]
fn the_caption_of_an_empty_group_shows_once() {
    let bench = Bench::new();
    bench.world().add("frame", Role::Group, "Inset");
    bench.world().add("caption", Role::Text, "Inset").parent = Some(NodeKey::new("frame"));
    assert_eq!(names(&bench), ["Inset"]);
}

#[test]
fn what_hangs_over_the_edge_of_the_desktop_is_not_offered() {
    let bench = Bench::new();
    bench.world().open("Wide", Rect::new(1000, 0, 1600, 400));
    bench.world().add("half", Role::Button, "Half").node.bounds = Rect::sized(1150, 0, 100, 20);
    bench.world().add("out", Role::Button, "Out").node.bounds = Rect::sized(1300, 0, 100, 20);
    assert!(bench.snapshot().ends_with(r#"(1175,10) button "Half" [action: click]"#));
}

/// The name in each element line of a snapshot.
fn names(bench: &Bench) -> Vec<String> {
    let name = |line: &str| Some(line.split('"').nth(1)?.to_owned());
    bench.snapshot().lines().skip(1).filter_map(name).collect()
}
