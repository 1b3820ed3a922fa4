//! A change belongs to the action, or is not reported.

use desktop::{Code, Rect, Role, States};

use super::{LEFT_CLICK, act, click};
use crate::action::{self, Doubt, Effect, Verb};
use crate::fake::{Bench, World, ms, target};

fn shop() -> Bench {
    let bench = Bench::new();
    let mut world = bench.world();
    world.add("dead", Role::Button, "Dead");
    world.add("add", Role::Button, "Add");
    world.add("count", Role::Text, "Items: 0");
    world.add("status", Role::Text, "Ready");
    world.on("add", |world| world.node("count").name = format!("Items: {}", world.pressed.len()));
    drop(world);
    bench
}

#[test]
fn a_click_is_confirmed_by_a_change_and_not_by_taking_the_focus() {
    let bench = shop();
    bench.world().add("gift", Role::CheckBox, "Gift");
    assert_eq!(
        click(&bench, &target("Dead")).unwrap().outcome.effect,
        Effect::Sent(Doubt::NoChange)
    );
    assert_eq!(
        click(&bench, &target("Gift")).unwrap().to_string(),
        "Single left clicked at (150,90).\nEffect: confirmed\nOn #1 check box \"Gift\".\n\
         ~ #1 (150,90) check box \"Gift\" [action: toggle] [focused] [toggle:on]"
    );
}

#[test]
fn what_changes_by_itself_neither_confirms_a_click_nor_is_listed() {
    type Ticker = (u64, fn(&mut World));
    let restless: [Ticker; 7] = [
        (1_000, |world| {
            world.node("status").name = format!("12:00:{:02}", world.time.as_secs() % 60)
        }),
        (1_000, |world| {
            world.node("status").name = format!("{} s left", 900 - world.time.as_secs())
        }),
        (100, |world| world.node("status").name = format!("{:.1}", world.time.as_secs_f32())),
        (80, |world| {
            world.node("status").name =
                ["|", "/", "-", "+"][world.time.as_millis() as usize / 80 % 4].into()
        }),
        (100, |world| {
            _ = world
                .windows
                .iter_mut()
                .map(|each| each.title = format!("{:?}", world.time.as_millis()))
                .count()
        }),
        (50, |world| world.windows[1].bounds = world.windows[1].bounds.shifted(1, 0)),
        (100, |world| {
            let old = world.widgets.pop().unwrap().node.bounds;
            let now = world.time.as_millis().to_string();
            world.add(&now, Role::Text, &now).node.bounds = old;
        }),
    ];
    for (case, (period, change)) in restless.into_iter().enumerate() {
        // Each offset puts the tick at another point of the click.
        for offset in (0..period).step_by(7) {
            let bench = shop();
            bench.world().open("Player", Rect::new(700, 0, 900, 100));
            let shop = bench.world().windows[1].id;
            bench.world().raise(shop);
            bench.world().every(ms(period), change);
            bench.world().pass(ms(period + offset));
            for (name, works) in [("Dead", false), ("Add", true), ("Dead", false)] {
                let outcome = click(&bench, &target(name)).unwrap().outcome;
                assert_eq!(
                    outcome.effect.is_confirmed(),
                    works,
                    "case {case} at {offset}: {outcome:?}"
                );
                assert_eq!(
                    outcome.changes.len(),
                    1 + usize::from(works),
                    "case {case} at {offset}: {outcome:?}"
                );
                assert_eq!(outcome.windows, [], "case {case} at {offset}");
            }
        }
    }
}

#[test]
fn a_label_that_was_seen_to_be_quiet_confirms_at_once() {
    let bench = shop();
    click(&bench, &target("Add")).unwrap();
    let start = bench.world().time;
    assert!(click(&bench, &target("Add")).unwrap().outcome.effect.is_confirmed());
    assert!(bench.world().time - start < ms(30));
}

#[test]
fn a_result_that_comes_in_steps_is_the_actions_own() {
    let bench = shop();
    bench.world().on("add", |world| {
        world.node("status").name = "Saving".into();
        world.after(ms(60), |world| world.node("status").name = "Saved".into());
    });
    let report = click(&bench, &target("Add")).unwrap().to_string();
    assert!(report.contains("Effect: confirmed") && report.contains(r#"text "Saved""#), "{report}");
}

#[test]
fn a_page_that_is_slow_to_react_is_waited_for_while_it_works() {
    let bench = Bench::new();
    bench.world().add_page();
    bench.world().add("gift", Role::CheckBox, "Gift");
    bench.world().lag = ms(700);
    assert_eq!(click(&bench, &target("Gift")).unwrap().outcome.effect, Effect::CONFIRMED);
}

#[test]
fn a_dialog_that_opens_is_listed_with_its_contents_unless_another_step_follows() {
    let bench = shop();
    bench.world().on("add", |world| {
        world.open_dialog("Confirm");
        world.add(&format!("yes {}", world.pressed.len()), Role::Button, "Yes");
    });
    let report = click(&bench, &target("Add")).unwrap().to_string();
    let opened = "window \"Confirm\" opened and took focus [handle:2] [pid:1]\n+ #1 (350,210) button \"Yes\" [action: click]";
    assert!(report.ends_with(opened), "{report}");
    bench.world().close_front();
    let step = bench.step(|context| action::click(context, &target("Add"), LEFT_CLICK)).unwrap();
    assert!(step.to_string().ends_with("opened and took focus [handle:3] [pid:1]"), "{step}");
}

#[test]
fn a_step_ends_only_once_its_dialog_has_closed() {
    let bench = shop();
    bench.world().open_dialog("Append Sheet");
    bench.world().on("enter", |world| world.after(ms(300), World::close_front));
    let step = bench.step(|context| action::press(context, "enter", None)).unwrap();
    assert!(step.to_string().contains(r#"window "Append Sheet" closed"#), "{step}");
}

#[test]
fn a_new_dialog_that_ignores_its_answer_fails_the_step() {
    let bench = shop();
    bench.world().on("add", |world| {
        world.open_dialog("Install?");
        world.add("allow", Role::Button, "Allow");
    });
    click(&bench, &target("Add")).unwrap();
    assert_eq!(click(&bench, &target("Allow")).unwrap_err().code, Code::Timeout);
}

#[test]
fn another_apps_window_is_listed_if_it_takes_the_focus_and_confirms_nothing() {
    let bench = shop();
    bench.world().on("dead", |world| _ = world.open("Chat", Rect::new(700, 0, 900, 100)));
    let outcome = click(&bench, &target("Dead")).unwrap().outcome;
    assert_eq!((outcome.effect, outcome.windows.len()), (Effect::Sent(Doubt::NoChange), 1));
}

#[test]
fn a_reply_says_where_tab_took_the_focus() {
    let bench = shop();
    bench.world().node("dead").states |= States::FOCUSED;
    let report = bench.call(|context| action::press(context, "tab", None)).unwrap().to_string();
    assert!(
        report
            .ends_with("Effect: confirmed\n~ #0 (150,30) button \"Add\" [action: click] [focused]"),
        "{report}"
    );
}

#[test]
fn only_what_the_client_was_shown_is_listed_as_removed() {
    for was_shown in [false, true] {
        let bench = shop();
        bench.world().on("add", |world| world.remove("status"));
        was_shown.then(|| bench.snapshot());
        let report = click(&bench, &target("Add")).unwrap().to_string();
        assert!(report.contains("confirmed") && report.contains("Ready") == was_shown, "{report}");
    }
}

#[test]
fn the_nearest_changes_are_listed_first() {
    let bench = Bench::new();
    for number in 0..40 {
        bench.world().add(&number.to_string(), Role::Text, "old").node.bounds =
            Rect::sized(0, number * 9, 50, 9);
    }
    bench.world().add("go", Role::Button, "Go").node.bounds = Rect::sized(60, 350, 50, 9);
    bench.world().on("go", |world| {
        (0..40).for_each(|number| world.node(&number.to_string()).name = format!("new {number}"))
    });
    let report = click(&bench, &target("Go")).unwrap().to_string();
    assert!(
        report.contains("new 39") && !report.contains("new 10") && report.contains("and 21 more"),
        "{report}"
    );
}

#[test]
fn a_press_that_hangs_its_app_is_unknown_and_not_repeated() {
    let bench = shop();
    bench.world().on("dead", |world| world.hung.push(world.windows[0].id));
    assert_eq!(
        act(&bench, "Dead", Verb::Press).unwrap().outcome.effect,
        Effect::Sent(Doubt::Unanswered)
    );
    assert_eq!(bench.world().pressed, ["dead"]);
}

#[test]
fn a_pages_clock_that_a_reading_misses_confirms_nothing() {
    for offset in (0..100).step_by(3) {
        let bench = Bench::new();
        bench.world().add_page();
        bench.world().add("dead", Role::Button, "Dead");
        bench.world().add("clock", Role::Text, "0");
        bench.world().every(ms(100), |world| {
            world.node("clock").name = world.time.as_millis().to_string();
        });
        for _ in 0..3 {
            bench.world().pass(ms(1_200));
            click(&bench, &target("Dead")).unwrap();
        }
        bench.world().after(ms(offset), |world| {
            world.node("clock").states |= States::OFFSCREEN;
            world.after(ms(40), |world| world.node("clock").states -= States::OFFSCREEN);
        });
        let outcome = click(&bench, &target("Dead")).unwrap().outcome;
        assert!(
            !outcome.effect.is_confirmed() && outcome.changes.is_empty(),
            "{offset} {outcome:?}"
        );
    }
}

#[test]
fn a_box_that_a_page_clears_again_at_once_confirms_no_click() {
    let bench = Bench::new();
    bench.world().add_page();
    bench.world().add("gift", Role::CheckBox, "Gift");
    bench.world().on("gift", |world| {
        world.after(ms(10), |world| world.node("gift").toggle = Some(desktop::Toggle::Off));
    });
    assert!(!click(&bench, &target("Gift")).unwrap().outcome.effect.is_confirmed());
}

#[test]
fn a_focus_that_passes_through_a_field_confirms_no_dead_click() {
    let bench = Bench::new();
    let mut world = bench.world();
    world.add_page();
    world.add("city", Role::Edit, "City");
    world.add("dead", Role::Button, "Dead");
    world.on("dead", |world| {
        world.focus("city");
        world.after(ms(10), |world| world.focus("dead"));
    });
    drop(world);
    assert!(!click(&bench, &target("Dead")).unwrap().outcome.effect.is_confirmed());
}
