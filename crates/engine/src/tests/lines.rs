//! What gets a line in a page's snapshot, and how targets reach it.

use desktop::{Abilities, Code, NodeKey, Rect, Role};

use super::click;
use crate::fake::{Bench, target};
use crate::{Detail, observe};

fn page(parts: &[(&str, Role, &str, Rect)]) -> Bench {
    let bench = Bench::new();
    bench.world().add_page();
    for &(key, role, name, bounds) in parts {
        bench.world().add(key, role, name).node.bounds = bounds;
    }
    bench
}

fn at(left: i32, top: i32) -> Rect {
    Rect::sized(left, top, 50, 20)
}

/// The roles and names under the page.
fn lines(bench: &Bench) -> Vec<String> {
    let words = |line: &str| Some(line.split_once(") ")?.1.split(" [").next()?.to_owned());
    bench.snapshot().lines().skip(2).filter_map(words).collect()
}

#[test]
fn a_sentence_is_one_line_and_its_spans_are_still_targets() {
    let bench = page(&[
        ("1", Role::Text, "• ", at(0, 0)),
        ("2", Role::Text, "Read the ", at(50, 0)),
        ("3", Role::Link, "terms", at(100, 0)),
        ("4", Role::Text, ".", at(150, 0)),
        ("5", Role::Text, "Next block", at(0, 40)),
    ]);
    assert_eq!(
        lines(&bench),
        [r#"text "Read the terms.""#, r#"link "terms""#, r#"text "Next block""#]
    );
    click(&bench, &target("Read the")).unwrap();
    assert_eq!(bench.world().pressed, ["2"]);
}

#[test]
fn a_cell_that_only_holds_a_link_has_no_line_and_a_clickable_icon_has_one() {
    let bench = page(&[
        ("cell", Role::Cell, "Al", at(0, 0)),
        ("link", Role::Link, "Al", at(0, 0)),
        ("icon", Role::Group, "", at(0, 40)),
    ]);
    bench.world().widget("link").parent = Some(NodeKey::new("cell"));
    bench.world().node("icon").abilities = Abilities::PRESS;
    assert_eq!(lines(&bench), [r#"link "Al""#, r#"group """#]);
}

#[test]
fn a_flat_tree_is_nested_by_its_levels() {
    let items = [("Music", 1), ("Old", 2), ("Photos", 1), ("Old ", 2)];
    let bench = page(&[]);
    for (name, level) in items {
        bench.world().add(name, Role::TreeItem, name).node.level = Some(level);
    }
    click(&bench, &target(r#""Photos" > "Old""#)).unwrap();
    assert_eq!(bench.world().pressed, ["Old "]);
}

#[test]
fn near_takes_the_closest_or_the_one_in_line_and_never_guesses() {
    let bench = page(&[
        ("al", Role::Text, "Al", at(0, 0)),
        ("first", Role::Button, "Edit", at(400, 0)),
        ("between", Role::Text, "Bo", at(400, 30)),
        ("second", Role::Button, "Edit", at(400, 60)),
        ("under", Role::Text, "Cy", at(400, 100)),
    ]);
    for name in ["Al", "Cy"] {
        click(&bench, &target(&format!(r#"button "Edit" near "{name}""#))).unwrap();
    }
    assert_eq!(bench.world().pressed, ["first", "second"]);
    assert_eq!(click(&bench, &target(r#"button near "Bo""#)).unwrap_err().code, Code::Ambiguous);
}

#[test]
fn a_number_in_containing_is_never_the_start_of_another() {
    let bench = page(&[("41", Role::Row, "Invoice 41", at(0, 0))]);
    let row = r#"row containing "Invoice 4""#;
    assert_eq!(click(&bench, &target(row)).unwrap_err().code, Code::NotFound);
    let found =
        bench.call(|context| observe::find(context, &row.parse().unwrap(), None, 20)).unwrap();
    assert!(found.to_string().starts_with("Found 0 matching"), "{found}");
}

#[test]
fn a_brief_line_keeps_the_label_and_the_state() {
    let bench = page(&[("gift", Role::CheckBox, "Gift", at(0, 0))]);
    let target = "Gift".parse().unwrap();
    let found = bench.call_as(
        |context| context.with_detail(Detail { brief: true, ..Detail::default() }),
        |context| observe::find(context, &target, None, 20),
    );
    assert!(found.unwrap().to_string().ends_with(r#"#0 check box "Gift" [toggle:off]"#));
}
