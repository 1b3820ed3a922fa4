//! Keys go only to the element that was named, and their text is read back.

use desktop::{Code, Key, Rect, Result, Role, States};

use super::{act, type_text};
use crate::Locator;
use crate::action::{self, Doubt, Effect, Method, Report, Typing, Verb};
use crate::fake::{Bench, ms, point, target};

fn form(text: &str) -> Bench {
    let bench = Bench::new();
    bench.world().add("city", Role::Edit, "City").node.value = Some(text.into());
    bench
}

fn page() -> Bench {
    let bench = Bench::new();
    bench.world().add_page();
    bench.world().add("city", Role::Edit, "City");
    bench
}

fn replace(bench: &Bench, text: &str) -> Result<Report> {
    let typing = Typing { text, clear: true, press_enter: true, ..Typing::default() };
    bench.call(|context| action::type_text(context, &target("City"), typing))
}

fn digits(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_digit(), "")
}

#[test]
fn text_that_the_field_shows_is_confirmed_and_may_be_logged() {
    let bench = form("Bergen");
    assert_eq!(replace(&bench, "Oslo").unwrap().outcome.effect, Effect::CONFIRMED);
    assert!(bench.trace.may_show_text());
    let mut world = bench.world();
    assert_eq!((world.text("city"), &world.keys[..]), ("Oslo".into(), &[Key::Enter][..]));
}

#[test]
fn a_mask_is_confirmed_with_what_it_shows() {
    let bench = form("");
    bench.world().widget("city").filter =
        Some(|text| digits(text).chars().flat_map(|digit| [digit, '-']).collect());
    assert_eq!(
        replace(&bench, "123").unwrap().outcome.effect,
        Effect::Confirmed { formatted: Some("1-2-3-".into()) }
    );
}

#[test]
fn other_text_is_a_mismatch_that_comes_before_enter() {
    let bench = form("4711");
    bench.world().widget("city").filter = Some(digits);
    let error = replace(&bench, "12.50").unwrap_err().to_json();
    assert_eq!(
        [&error["code"], &error["wanted"], &error["saw"], &error["was"]],
        ["MISMATCH", "12.50", "1250", "4711"]
    );
    assert!(bench.world().keys.is_empty() && !bench.trace.may_show_text());
}

#[test]
fn a_line_that_went_wrong_is_not_sent_by_its_own_line_feed() {
    let bench = form("");
    bench.world().widget("city").filter = Some(digits);
    assert_eq!(type_text(&bench, &target("City"), "12.50\n").unwrap_err().code, Code::Mismatch);
    assert_eq!(bench.world().keys, []);
}

#[test]
fn a_field_that_refuses_all_of_its_new_text_gets_the_old_back() {
    let bench = form("4711");
    bench.world().widget("city").filter = Some(digits);
    assert_eq!(replace(&bench, "abc").unwrap_err().code, Code::Mismatch);
    assert_eq!(bench.world().text("city"), "4711");
}

#[test]
fn a_slow_page_gets_one_key_at_a_time_and_no_false_mismatch() {
    let bench = page();
    bench.world().lag = ms(900);
    assert_eq!(
        type_text(&bench, &target("City"), "Oslo").unwrap().outcome.effect,
        Effect::CONFIRMED
    );
    bench.world().on("a", |world| _ = world.open("Thief", Rect::new(700, 0, 1000, 400)));
    let error = type_text(&bench, &target("City"), "abbbbbbb").unwrap_err();
    assert!(error.message.ends_with("(1 of 8 characters were done)"), "{error}");
}

#[test]
fn an_app_that_is_still_at_work_has_not_mismatched() {
    let bench = form("");
    bench.world().focus("city");
    bench.world().lag = ms(9_000);
    assert_eq!(type_text(&bench, &target("City"), "O").unwrap_err().code, Code::Timeout);
}

#[test]
fn text_that_a_page_takes_back_a_moment_later_is_not_confirmed() {
    let bench = page();
    bench.world().on("o", |world| {
        world.after(ms(20), |world| world.node("city").value = Some("Osl".into()))
    });
    assert_eq!(type_text(&bench, &target("City"), "Oslo").unwrap_err().code, Code::Mismatch);
}

#[test]
fn a_log_that_grows_and_does_not_echo_ends_the_call_unconfirmed() {
    let bench = form("");
    bench.world().node("city").states |= States::MULTILINE;
    bench.world().widget("city").filter = Some(|text| text.replace('q', ""));
    bench
        .world()
        .every(ms(100), |world| world.node("city").value.get_or_insert_default().push_str("log\n"));
    assert_eq!(
        type_text(&bench, &target("City"), "q").unwrap().outcome.effect,
        Effect::Sent(Doubt::Changing)
    );
    assert!(!bench.trace.may_show_text());
}

#[test]
fn a_calculator_is_no_mismatch() {
    let bench = form("");
    bench.world().on("=", |world| world.node("city").value = Some("888".into()));
    assert_eq!(
        type_text(&bench, &target("City"), "37*24=").unwrap().outcome.effect,
        Effect::Sent(Doubt::Consumed)
    );
}

#[test]
fn a_code_that_moves_on_through_boxes_is_confirmed() {
    let bench = Bench::new();
    for (key, left) in [("a", 0), ("b", 30), ("c", 60)] {
        bench.world().add(key, Role::Edit, key).node.bounds = Rect::sized(left, 0, 20, 20);
    }
    bench.world().on("1", |world| world.focus("b"));
    bench.world().on("2", |world| world.focus("c"));
    assert_eq!(
        type_text(&bench, &target(r#""a""#), "123").unwrap().outcome.effect,
        Effect::CONFIRMED
    );
    assert_eq!(["a", "b", "c"].map(|key| bench.world().text(key)), ["1", "2", "3"]);
}

#[test]
fn select_all_is_never_pressed_where_it_may_reach_further() {
    for state in [States::MULTILINE, States::TERMINAL] {
        let bench = form("KEEP");
        let mut world = bench.world();
        let field = world.widget("city");
        (field.takes_only_keys, field.node.abilities) = (true, desktop::Abilities::empty());
        field.node.states |= state;
        drop(world);
        assert_eq!(replace(&bench, "new").unwrap_err().code, Code::Unsupported);
        let mut world = bench.world();
        assert_eq!((world.text("city"), world.keys.len()), ("KEEP".into(), 0));
    }
}

#[test]
fn a_selection_that_is_in_the_field_already_is_kept_and_reported() {
    let bench = form("ship to Oslo today");
    bench.world().focus("city");
    bench.world().widget("city").selection = Some(8..12);
    let report = type_text(&bench, &target("City"), "Bergen").unwrap().to_string();
    assert!(report.contains(r#"It replaced the selected text "Oslo"."#), "{report}");
    assert_eq!(bench.world().text("city"), "ship to Bergen today");
}

#[test]
fn no_way_of_typing_presses_a_button() {
    let bench = form("");
    bench.world().add("delete", Role::Button, "Delete");
    assert_eq!(
        type_text(&bench, &target("City"), "a\tnot in use").unwrap_err().code,
        Code::Unsupported
    );
    let window = Locator { by: None, window: Some("Orders".into()) };
    for locator in [target("Delete"), point(150, 30), window] {
        assert_eq!(type_text(&bench, &locator, "not in use").unwrap_err().code, Code::Unsupported);
    }
    assert!(!bench.world().pressed.contains(&"delete".into()));
}

#[test]
fn typing_stops_at_once_when_a_dialog_or_another_field_takes_the_keys() {
    for is_dialog in [true, false] {
        let bench = form("");
        bench.world().on("a", move |world| {
            if is_dialog {
                world.open_dialog("Reload?");
            }
            world.add("thief", Role::Edit, "Thief");
            world.focus("thief");
        });
        let error = type_text(&bench, &target("City"), "a b c").unwrap_err();
        assert!(
            error.code == Code::NotForeground
                && error.message.ends_with("(1 of 5 characters were done)"),
            "{error}"
        );
        assert_eq!(bench.world().text("thief"), "");
    }
}

#[test]
fn typing_stops_when_a_page_shuts_its_field_out_and_is_slow_to_say_what_has_the_focus() {
    for thief in [None, Some(Role::Button), Some(Role::TabItem)] {
        let bench = page();
        bench.world().on("a", move |world| {
            world.remove("city");
            world.after(ms(100), move |world| {
                if let Some(role) = thief {
                    world.add("thief", role, "Reload");
                    world.focus("thief");
                }
            });
        });
        let error = type_text(&bench, &target("City"), "a b c").unwrap_err();
        assert_eq!(error.code, Code::NotForeground, "{error}");
        assert!(error.message.ends_with("(1 of 5 characters were done)"), "{error}");
    }
}

#[test]
fn no_key_goes_out_until_the_field_has_the_focus() {
    let bench = page();
    bench.world().add("search", Role::Edit, "Search");
    bench.world().on("city", |world| world.focus("search"));
    assert_eq!(type_text(&bench, &target("City"), "Oslo").unwrap_err().code, Code::NotForeground);
    assert_eq!(bench.world().text("search"), "");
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
fn text_that_tabs_on_to_a_password_field_is_secret() {
    let bench = form("");
    bench.world().add("password", Role::Edit, "Password").node.states |= States::PASSWORD;
    let report = type_text(&bench, &target("City"), "ann\tCANARY").unwrap();
    assert!(
        !serde_json::to_string(&report).unwrap().contains("CANARY") && !bench.trace.may_show_text()
    );
    assert_eq!(report.outcome.effect, Effect::Sent(Doubt::Secret));
    assert_eq!(bench.world().text("password"), "CANARY");
}

#[test]
fn a_value_never_presses_enter_or_tab() {
    let bench = page();
    assert_eq!(
        act(&bench, "City", Verb::SetValue("a\nb")).unwrap_err().code,
        Code::InvalidArgument
    );
    let fields = [(target("City"), "fine".to_owned()), (target("City"), "a\tb".to_owned())];
    assert_eq!(
        bench.call(|context| action::fill_each(context, &fields)).unwrap_err().code,
        Code::InvalidArgument
    );
    let mut world = bench.world();
    assert_eq!((world.text("city"), world.keys.len()), (String::new(), 0));
}

#[test]
fn suggestions_that_follow_typing_are_in_the_reply() {
    let bench = page();
    bench.world().node("city").role = Role::ComboBox;
    bench.world().on("n", |world| {
        world.after(ms(600), |world| _ = world.add("lund", Role::ListItem, "Lund"))
    });
    let report = type_text(&bench, &target("City"), "Lun").unwrap().to_string();
    assert!(report.contains(r#"list item "Lund""#), "{report}");
}

#[test]
fn typing_stops_at_a_pages_dialog_whenever_its_field_was_said_to_have_the_focus() {
    for lag in 1..20 {
        let bench = page();
        bench.world().lag = ms(lag);
        bench.world().on("a", |world| {
            world.add("reload", Role::Button, "Reload");
            world.focus("reload");
        });
        let error = type_text(&bench, &target("City"), "a b").unwrap_err();
        assert_eq!(error.code, Code::NotForeground, "after {lag} ms: {error}");
        assert_eq!(bench.world().pressed, ["city"]);
    }
}

#[test]
fn long_text_is_pasted_and_the_clipboard_given_back() {
    let (bench, text) = (form(""), "word ".repeat(40));
    let typed = type_text(&bench, &target("City"), &text).unwrap();
    assert_eq!(typed.outcome.effect, Effect::CONFIRMED);
    let mut world = bench.world();
    assert!(world.keys.contains(&Key::Character('v')) && world.loan.is_none());
    assert_eq!(world.text("city"), text);
}

#[test]
fn a_late_paste_gets_the_text_though_a_clipboard_manager_asked_first() {
    let cases = [("😀", Method::Auto, States::empty()), ("pin", Method::Paste, States::PASSWORD)];
    for (text, method, states) in cases {
        let bench = page();
        let mut world = bench.world();
        (world.has_clipboard_manager, world.lag) = (true, ms(200));
        world.node("city").states |= states;
        drop(world);
        let typing = Typing { text, method, ..Typing::default() };
        bench.call(|context| action::type_text(context, &target("City"), typing)).unwrap();
        let mut world = bench.world();
        world.pass(ms(200));
        assert_eq!((world.text("city").as_str(), &world.loan), (text, &None));
    }
}

#[test]
fn a_password_never_goes_through_the_clipboard() {
    let (bench, text) = (form(""), "word ".repeat(40));
    bench.world().widget("city").node.states |= States::PASSWORD;
    type_text(&bench, &target("City"), &text).unwrap();
    assert!(!bench.world().keys.contains(&Key::Character('v')));
}
