//! A click lands on its element, or does not happen.

use desktop::{Code, NodeKey, Point, Rect, Role, States, Toggle};

use super::{LEFT_CLICK, act, click, type_text};
use crate::action::{self, Click, Verb};
use crate::fake::{Bench, label, ms, point, target};
use crate::{AppPolicy, Locator, Settings};

#[test]
fn a_control_that_moves_when_the_pointer_arrives_is_clicked_where_it_then_is() {
    let bench = Bench::new();
    let upper = bench.world().add("keep", Role::Button, "Keep").node.bounds;
    let lower = bench.world().add("drop", Role::Button, "Drop").node.bounds;
    bench.world().on("hover", move |world| {
        world.node("keep").bounds = lower;
        world.node("drop").bounds = upper;
    });
    click(&bench, &target("Keep")).unwrap();
    assert_eq!(bench.world().pressed, ["keep"]);
}

#[test]
fn a_window_that_comes_up_when_the_pointer_arrives_does_not_get_the_click() {
    let bench = Bench::new();
    bench.world().add("save", Role::Button, "Save");
    bench.world().on("hover", |world| {
        if world.windows.len() == 1 {
            world.open("Advert", Rect::new(0, 0, 600, 400));
            world.add("buy", Role::Button, "Buy");
        }
    });
    click(&bench, &target("Save")).unwrap();
    assert_eq!(bench.world().pressed, ["save"]);
}

#[test]
fn a_window_that_has_the_focus_under_another_is_raised_for_a_click() {
    let bench = Bench::new();
    bench.world().add("save", Role::Button, "Save");
    bench.world().open("Notes", Rect::new(0, 0, 600, 400)).focused = false;
    bench.world().windows[1].focused = true;
    click(&bench, &target("Save")).unwrap();
    assert_eq!(bench.world().clicks, [Point::new(150, 10)]);
}

#[test]
fn a_control_that_stays_covered_is_pressed_or_refused_but_never_clicked_through() {
    let bench = Bench::new();
    bench.world().add("save", Role::Button, "Save");
    bench.world().add("link", Role::Link, "Help");
    bench.world().open("Cover", Rect::new(0, 0, 600, 400));
    bench.world().keeps_foreground = true;
    let behind = |text| Locator { window: Some("Orders".into()), ..target(text) };
    click(&bench, &behind("Save")).unwrap();
    assert_eq!(click(&bench, &behind("Help")).unwrap_err().code, Code::Covered);
    let world = bench.world();
    assert!(world.pressed == ["save"] && world.clicks.is_empty());
}

#[test]
fn a_background_click_leaves_the_pointer_and_the_focus() {
    let bench = Bench::new();
    bench.world().add("gift", Role::CheckBox, "Gift");
    bench.world().open("Cover", Rect::new(0, 0, 600, 400));
    let locator = Locator { window: Some("Orders".into()), ..target("Gift") };
    bench
        .call(|context| action::click(context, &locator, Click { background: true, ..LEFT_CLICK }))
        .unwrap();
    let mut world = bench.world();
    assert_eq!(world.node("gift").toggle, Some(Toggle::On));
    assert_eq!((world.pointer, world.windows[0].title.as_str()), (Point::default(), "Cover"));
}

#[test]
fn negative_points_work_and_points_off_the_desktop_do_not() {
    let bench = Bench::new();
    click(&bench, &point(-300, -50)).unwrap();
    assert_eq!(click(&bench, &point(-32_000, -32_000)).unwrap_err().code, Code::InvalidArgument);
    assert_eq!(bench.world().clicks, [Point::new(-300, -50)]);
}

#[test]
fn elevated_and_denied_apps_get_no_input_by_any_route() {
    for code in [Code::PermissionDenied, Code::PolicyDenied] {
        let deny = if code == Code::PolicyDenied { vec!["orders".into()] } else { vec![] };
        let bench =
            Bench::with(Settings { apps: AppPolicy::new(vec![], deny), ..Settings::default() });
        bench.world().windows[0].elevated = code == Code::PermissionDenied;
        bench.world().add("city", Role::Edit, "City");
        let keys = bench.call(|context| action::press(context, "ctrl+a", None));
        assert_eq!(keys.unwrap_err().code, code);
        for locator in [point(150, 10), target("City")] {
            assert_eq!(click(&bench, &locator).unwrap_err().code, code);
            assert_eq!(type_text(&bench, &locator, "x").unwrap_err().code, code);
        }
        assert_eq!(bench.world().clicks, []);
    }
}

#[test]
fn nothing_is_opened_in_an_app_that_is_denied_by_its_executable_or_its_id() {
    for name in ["viewer", "org.example.Reader"] {
        let apps = AppPolicy::new(vec![], vec![name.into()]);
        let bench = Bench::with(Settings { apps, ..Settings::default() });
        let opened = bench.call(|context| action::open(context, "/report.pdf", false));
        assert_eq!(opened.unwrap_err().code, Code::PolicyDenied, "{name}");
    }
}

#[test]
fn two_clicks_on_one_item_do_not_make_a_double_click() {
    for width in [100, 10] {
        let bench = Bench::new();
        bench.world().add("row", Role::ListItem, "Apples").node.bounds =
            Rect::sized(0, 0, width, 20);
        for _ in 0..2 {
            click(&bench, &target("Apples")).unwrap();
        }
        let world = bench.world();
        let [first, second] = world.clicks[..] else { panic!("there are two clicks") };
        assert!(first.x.abs_diff(second.x) > 5 || world.time >= ms(500));
        assert_eq!(world.pressed, ["row", "row"]);
    }
}

fn page_with_cover(cover: Rect) -> Bench {
    let bench = Bench::new();
    let mut world = bench.world();
    world.add_page();
    world.add("order", Role::Button, "Order");
    world.add("terms", Role::Link, "Terms");
    world.add("cover", Role::Link, "Log out").node.bounds = cover;
    drop(world);
    bench
}

#[test]
fn a_cover_is_named_and_never_clicked() {
    let bench = page_with_cover(Rect::new(0, 0, 600, 40));
    let error = click(&bench, &target("Order")).unwrap_err();
    assert_eq!((error.code, &error.details["cover"]), (Code::Covered, &r#"link "Log out""#.into()));
    assert_eq!(bench.world().clicks, []);
}

#[test]
fn a_control_that_is_half_covered_is_clicked_where_it_is_free() {
    let bench = page_with_cover(Rect::new(130, 0, 600, 40));
    click(&bench, &target("Order")).unwrap();
    assert_eq!(bench.world().pressed, ["order"]);
}

#[test]
fn a_cover_that_is_fading_out_is_waited_for() {
    let bench = page_with_cover(Rect::new(0, 0, 600, 400));
    bench.world().after(ms(400), |world| world.remove("cover"));
    click(&bench, &target("Order")).unwrap();
    assert_eq!(bench.world().pressed, ["order"]);
}

#[test]
fn nothing_is_pressed_through_a_backdrop() {
    let bench = page_with_cover(Rect::new(0, 0, 600, 400));
    assert_eq!(act(&bench, "Order", Verb::Press).unwrap_err().code, Code::Covered);
    let in_background = Click { background: true, ..LEFT_CLICK };
    let clicked = bench.call(|context| action::click(context, &target("Order"), in_background));
    assert_eq!(clicked.unwrap_err().code, Code::Covered);
    assert_eq!(bench.world().pressed, [""; 0]);
}

#[test]
fn nothing_is_pressed_behind_a_dialog_inside_the_window() {
    let bench = Bench::new();
    bench.world().add("order", Role::Button, "Order");
    bench.world().add("sure", Role::Dialog, "Sure?").node.states = States::MODAL;
    assert_eq!(act(&bench, "Order", Verb::Press).unwrap_err().code, Code::Covered);
    assert_eq!(click(&bench, &target("Order")).unwrap_err().code, Code::Covered);
    assert_eq!(bench.world().pressed, [""; 0]);
}

#[test]
fn a_click_on_a_row_keeps_off_the_button_in_its_middle() {
    let bench = Bench::new();
    bench.world().add("row", Role::ListItem, "Invoice 3");
    let mut world = bench.world();
    let delete = world.add("delete", Role::Button, "Delete");
    (delete.parent, delete.node.bounds) = (Some(NodeKey::new("row")), Rect::sized(130, 0, 40, 20));
    drop(world);
    click(&bench, &target("Invoice 3")).unwrap();
    assert_eq!(bench.world().pressed, ["row"]);
}

#[test]
fn a_control_that_is_sliding_in_is_clicked_once_it_is_still() {
    let bench = Bench::new();
    bench.world().add("menu", Role::Button, "Menu");
    for step in 1..100 {
        bench.world().after(ms(step), |world| {
            world.node("menu").bounds = world.node("menu").bounds.shifted(3, 0)
        });
    }
    click(&bench, &target("Menu")).unwrap();
    assert_eq!(bench.world().pressed, ["menu"]);
}

#[test]
fn a_label_in_a_row_that_shows_other_data_is_stale() {
    let bench = Bench::new();
    for row in ["1", "2"] {
        bench.world().add(row, Role::Row, "");
        bench.world().add(&format!("text {row}"), Role::Text, &format!("Invoice {row}")).parent =
            Some(NodeKey::new(row));
        bench.world().add(&format!("delete {row}"), Role::Button, "Delete").parent =
            Some(NodeKey::new(row));
    }
    assert!(bench.snapshot().contains(r#"#2 (150,50) button "Delete""#));
    bench.world().node("text 1").name = "Invoice 21".into();
    assert_eq!(click(&bench, &label(2)).unwrap_err().code, Code::Stale);
    click(&bench, &label(5)).unwrap();
    assert_eq!(bench.world().pressed, ["delete 2"]);
}

#[test]
fn a_launch_returns_the_window_behind_a_stub() {
    let launched = Bench::new().call(|context| action::launch(context, "stub", false)).unwrap();
    assert!(
        matches!(launched.deed, action::Deed::Launch { window: Some(window), .. } if window.title == "Real")
    );
}

#[test]
fn a_system_that_cannot_launch_behind_launches_nothing() {
    let bench = Bench::new();
    let refusal = bench.call(|context| action::launch(context, "stub", true)).unwrap_err();
    assert_eq!((refusal.code, bench.world().windows.len()), (Code::Unsupported, 1));
}

#[test]
fn an_app_that_cannot_be_hidden_as_a_whole_has_its_windows_minimized() {
    let bench = Bench::new();
    let hidden = bench.call(|context| action::hide(context, "Orders")).unwrap();
    assert!(hidden.outcome.effect.is_confirmed() && !bench.world().windows[0].state.is_shown());
}

#[test]
fn a_row_is_not_clicked_while_its_list_ignores_the_pointer_after_scrolling() {
    let bench = Bench::new();
    let mut world = bench.world();
    world.add_page();
    world.node("page").bounds.bottom = 5_000;
    let list = &mut world.add("towns", Role::List, "Towns").node;
    (list.bounds, list.states) = (Rect::new(0, 0, 400, 5_000), States::PARTIAL);
    let row = world.add("lund", Role::ListItem, "Lund");
    (row.parent, row.node.bounds) = (Some(NodeKey::new("towns")), Rect::sized(100, 2_000, 100, 20));
    world.after(ms(300), |world| {
        world.on("lund", |world| world.node("towns").value = Some("Lund".into()));
    });
    drop(world);
    click(&bench, &target("Lund")).unwrap();
    assert_eq!(bench.world().text("towns"), "Lund");
}
