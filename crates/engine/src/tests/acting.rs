//! Actions do what was asked, once, and report only what was seen.

use desktop::{Code, Point, Rect, Result, Role, States, Toggle, WindowKind};

use super::{LEFT_CLICK, click};
use crate::action::{self, Click, Effect, Typed, Typing, Verb};
use crate::fake::{Bench, point, target};
use crate::{AppPolicy, CallContext, Locator, Settings};

fn type_text(bench: &Bench, locator: &Locator, text: &str) -> Result<Typed> {
    bench.call(|context| action::type_text(context, locator, Typing { text, ..Typing::default() }))
}

#[test]
fn a_click_is_confirmed_by_a_change_and_not_by_taking_the_focus() {
    let bench = Bench::new();
    bench.world().add("dead", Role::Button, "Dead");
    bench.world().add("gift", Role::CheckBox, "Gift");
    assert_eq!(click(&bench, &target("Dead")).unwrap().outcome.effect, Effect::Sent(None));
    assert_eq!(
        click(&bench, &target("Gift")).unwrap().outcome.to_string(),
        "Effect: confirmed\n~ #1 (150,30) check box \"Gift\" [action: toggle] [focused] [toggle:on]"
    );
}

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
fn a_dialog_that_opens_is_listed_with_its_text_and_buttons() {
    let bench = Bench::new();
    bench.world().add("delete", Role::Button, "Delete");
    bench.world().on("delete", |world| {
        world.open("Confirm", Rect::new(200, 200, 500, 300)).kind = WindowKind::Dialog;
        world.add("question", Role::Text, "Really?");
        world.add("yes", Role::Button, "Yes");
    });
    let changes = click(&bench, &target("Delete")).unwrap().outcome.changes;
    assert_eq!(
        changes[1..],
        [
            r#"window "Confirm" opened and took focus [handle:2] [pid:2]"#,
            r#"+ #1 (350,210) text "Really?""#,
            r#"+ #2 (350,230) button "Yes" [action: click]"#,
        ]
    );
}

#[test]
fn a_step_in_passing_tells_of_new_windows_but_not_of_elements() {
    let bench = Bench::new();
    bench.world().add("gift", Role::CheckBox, "Gift");
    bench.world().on("gift", |world| {
        world.open("Wrap", Rect::new(200, 200, 500, 300));
        world.add("yes", Role::Button, "Yes");
    });
    let done = bench.call(|context| {
        action::click(
            &CallContext { ..*context }.without_element_diff(),
            &target("Gift"),
            LEFT_CLICK,
        )
    });
    let opened = r#"window "Wrap" opened and took focus [handle:2] [pid:2]"#;
    assert_eq!(done.unwrap().outcome.changes, [opened]);
}

#[test]
fn a_press_that_hangs_its_app_is_unknown_and_not_repeated() {
    let bench = Bench::new();
    bench.world().add("modal", Role::Button, "Modal");
    bench.world().on("modal", |world| world.hung.push(world.windows[0].id));
    let (_, outcome) =
        bench.call(|context| action::act(context, &target("Modal"), Verb::Press, false)).unwrap();
    assert_eq!(outcome.effect, Effect::unknown());
    assert_eq!(bench.world().pressed, ["modal"]);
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
fn checking_twice_presses_once() {
    let bench = Bench::new();
    bench.world().add("gift", Role::CheckBox, "Gift");
    for _ in 0..2 {
        let done =
            bench.call(|context| action::act(context, &target("Gift"), Verb::Check(true), false));
        assert_eq!(done.unwrap().1.effect, Effect::Confirmed);
    }
    assert_eq!(bench.world().pressed, ["gift"]);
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
        let keys = bench.call(|context| action::press(context, &"ctrl+a".parse()?, None));
        assert_eq!(keys.unwrap_err().code, code);
        for locator in [point(150, 10), target("City")] {
            assert_eq!(click(&bench, &locator).unwrap_err().code, code);
            assert_eq!(type_text(&bench, &locator, "x").unwrap_err().code, code);
        }
        assert_eq!(bench.world().clicks, []);
    }
}

#[test]
fn typing_is_confirmed_only_if_the_field_holds_the_text() {
    let bench = Bench::new();
    bench.world().add("city", Role::Edit, "City");
    assert_eq!(
        type_text(&bench, &target("City"), "Oslo").unwrap().outcome.effect,
        Effect::Confirmed
    );
    assert!(bench.trace.may_show_text());
    bench.world().on("!", |world| world.node("city").value = Some("garbled".into()));
    let effect = type_text(&bench, &target("City"), "!").unwrap().outcome.effect;
    assert_eq!(effect, Effect::doubt(r#"The field reads "garbled"."#));
}

#[test]
fn no_key_is_sent_to_a_window_that_will_not_come_forward() {
    let bench = Bench::new();
    bench.world().add("city", Role::Edit, "City");
    bench.world().open("Chat", Rect::new(700, 0, 1000, 400));
    bench.world().add("message", Role::Edit, "Message").node.states |= States::FOCUSED;
    bench.world().keeps_foreground = true;
    assert_eq!(type_text(&bench, &point(150, 10), "abc").unwrap_err().code, Code::NotForeground);
    assert_eq!(bench.world().node("message").value.as_deref(), Some(""));
}

#[test]
fn typing_stops_and_says_how_far_it_got_when_another_app_takes_the_focus() {
    let bench = Bench::new();
    bench.world().add("city", Role::Edit, "City");
    bench.world().on("a", |world| _ = world.open("Thief", Rect::new(700, 0, 1000, 400)));
    let error = type_text(&bench, &target("City"), &format!("a{}", "b".repeat(99))).unwrap_err();
    assert_eq!(error.code, Code::NotForeground);
    assert!(error.message.ends_with("(16 of 100 characters were done)"), "{error}");
}

#[test]
fn text_that_tabs_on_towards_a_password_field_is_secret() {
    let bench = Bench::new();
    bench.world().add("user", Role::Edit, "User");
    bench.world().add("password", Role::Edit, "Password").node.states |= States::PASSWORD;
    let typed = type_text(&bench, &target("User"), "ann\tCANARY").unwrap();
    assert!(typed.is_secret && !bench.trace.may_show_text());
    assert_eq!(typed.outcome.effect, Effect::Sent(None));
}

#[test]
fn two_clicks_on_one_item_do_not_make_a_double_click() {
    let bench = Bench::new();
    bench.world().add("row", Role::ListItem, "Apples");
    let started = std::time::Instant::now();
    for _ in 0..2 {
        click(&bench, &target("Apples")).unwrap();
    }
    let [first, second] = bench.world().clicks[..] else { panic!("there are two clicks") };
    assert!(first.x.abs_diff(second.x) > 5 || started.elapsed().as_millis() >= 500);
    assert_eq!(bench.world().pressed, ["row", "row"]);
}

#[test]
fn a_launch_returns_the_window_behind_a_stub() {
    let (_, launched) = Bench::new().call(|context| action::launch(context, "stub")).unwrap();
    assert_eq!(launched.window.unwrap().title, "Real");
}

#[test]
fn nothing_is_opened_in_an_app_that_is_denied_by_its_executable_or_its_id() {
    for name in ["viewer", "org.example.Reader"] {
        let apps = AppPolicy::new(vec![], vec![name.into()]);
        let bench = Bench::with(Settings { apps, ..Settings::default() });
        let opened = bench.call(|context| action::open(context, "/report.pdf"));
        assert_eq!(opened.unwrap_err().code, Code::PolicyDenied, "{name}");
    }
}
