//! That something is not there, or that a reading is whole, is said only after a complete look.

use desktop::{Code, Rect, Result, Role, States, WindowState};

use super::click;
use crate::fake::{Bench, ms, target};
use crate::observe::{self, Condition, Page, Satisfied, Shortfall, Wait};
use crate::{Locator, Settings};

fn job(settings: Settings) -> Bench {
    let bench = Bench::with(settings);
    bench.world().add("stop", Role::Button, "Stop");
    bench.world().add("loading", Role::Text, "Loading");
    bench
}

fn wait(
    bench: &Bench,
    condition: Condition,
    target: &str,
    text: Option<&str>,
    window: Option<&str>,
) -> Result<Satisfied> {
    let wait = Wait {
        condition,
        text,
        target: target.parse().ok(),
        window,
        pages_only: false,
        timeout: ms(3_000),
        interval: ms(250),
    };
    bench.call(|context| observe::wait_for(context, &wait, |_| {}))
}

/// Whether any way of asking calls "Loading" gone.
fn is_called_gone(bench: &Bench, windows: &[Option<&str>]) -> bool {
    let forms = windows
        .iter()
        .flat_map(|&window| [("Loading", None, window), ("", Some("Loading"), window)]);
    forms.into_iter().any(|(target, text, window)| {
        wait(bench, Condition::ElementGone, target, text, window).is_ok()
    })
}

const EITHER: [Option<&str>; 2] = [None, Some("Orders")];

#[test]
fn what_has_gone_is_seen_to_as_it_happens() {
    let bench = job(Settings::default());
    bench.world().after(ms(1_010), |world| world.remove("loading"));
    let seconds = wait(&bench, Condition::ElementGone, "Loading", None, None).unwrap().seconds;
    assert!((1.0..1.1).contains(&seconds), "{seconds}");
}

#[test]
fn nothing_is_gone_or_missing_in_an_app_that_hangs_or_stalls() {
    for is_hung in [true, false] {
        let bench = job(Settings::default());
        let id = bench.world().windows[0].id;
        bench.world().hung.extend(is_hung.then_some(id));
        bench.world().stalls_after = Some(2);
        assert!(!is_called_gone(&bench, &EITHER));
        assert_eq!(click(&bench, &target("Loading")).unwrap_err().code, Code::Unresponsive);
    }
}

#[test]
fn nothing_is_gone_in_a_window_that_may_not_be_read() {
    let bench = job(Settings { excluded_processes: vec!["orders".into()], ..Settings::default() });
    assert!(!is_called_gone(&bench, &EITHER));
}

#[test]
fn nothing_is_gone_because_the_focus_has_left_its_window() {
    let bench = job(Settings::default());
    bench.snapshot();
    bench.world().after(ms(500), |world| {
        world.open("Chat", Rect::new(700, 0, 900, 100));
        world.add("send", Role::Button, "Send");
    });
    assert!(!is_called_gone(&bench, &[None, None]));
}

#[test]
fn a_window_that_is_minimized_or_on_another_desktop_has_not_gone() {
    for state in [WindowState::Minimized, WindowState::Elsewhere] {
        let bench = job(Settings::default());
        bench.world().windows[0].state = state;
        assert!(!is_called_gone(&bench, &[Some("Orders")]));
    }
    let bench = job(Settings::default());
    bench.world().windows[0].state = WindowState::Elsewhere;
    let error =
        click(&bench, &Locator { window: Some("Orders".into()), ..target("Stop") }).unwrap_err();
    assert!(error.message.contains("is on another desktop"), "{error}");
}

#[test]
fn another_document_of_the_app_does_not_stand_in_for_one_that_is_not_ready() {
    let bench = job(Settings::default());
    let app = bench.world().windows[0].app.clone();
    bench.world().open("Second", Rect::new(0, 0, 600, 400)).app = app;
    assert_eq!(click(&bench, &target("Stop")).unwrap_err().code, Code::NoTree);
    assert_eq!(bench.world().pressed, [""; 0]);
}

#[test]
fn the_first_page_of_a_partial_reading_says_that_it_is() {
    let bench = job(Settings::default());
    let read = |locator| {
        bench
            .call(|context| observe::read_text(context, &locator, Page::new(0, Some(2))))
            .unwrap()
            .shortfall
    };
    assert_eq!(read(Locator::default()), None);
    bench.world().add("letter", Role::Edit, "Letter").node.states |= States::PARTIAL;
    assert_eq!(read(target("Letter")), Some(Shortfall::OnlyDrawn));
    bench.world().stalls_after = Some(2);
    assert_eq!(read(Locator::default()), Some(Shortfall::Interrupted));
}

#[test]
fn a_large_pane_with_nothing_in_it_gets_a_line() {
    let bench = job(Settings::default());
    bench.world().add("icons", Role::Pane, "").node.bounds = Rect::new(0, 100, 600, 400);
    assert!(bench.snapshot().contains("[undescribed: the app lists nothing in (0,100,600,400)"));
    bench.world().add("file", Role::ListItem, "a.txt").node.bounds = Rect::sized(0, 100, 50, 50);
    assert!(!bench.snapshot().contains("undescribed"));
}

#[test]
fn a_wait_that_times_out_says_what_it_saw() {
    let bench = Bench::new();
    bench.world().add("total", Role::Edit, "Total").node.value = Some("88".into());
    assert!(wait(&bench, Condition::ValueEquals, "Total", Some("88"), None).is_ok());
    let error = wait(&bench, Condition::ValueEquals, "Total", Some("888"), None).unwrap_err();
    assert!(
        error.message.starts_with("Timed out after") && error.message.contains(r#"[value:"88"]"#),
        "{error}"
    );
}

#[test]
fn a_dormant_page_is_awaited_but_not_twice_in_vain() {
    let bench = job(Settings::default());
    bench.world().is_dormant = true;
    bench.world().after(ms(500), |world| world.is_dormant = false);
    assert!(bench.snapshot().contains("Stop"));

    bench.world().is_dormant = true;
    assert!(bench.snapshot().contains("no page"));
    let given_up = bench.world().time;
    assert!(bench.snapshot().contains("no page"));
    assert!(bench.world().time - given_up < ms(50));
}

#[test]
fn nothing_is_missing_from_a_page_that_is_still_loading() {
    let bench = Bench::new();
    bench.world().add_page();
    bench.world().add("top", Role::Button, "Top");
    bench.world().node("page").states |= States::LOADING;
    assert_eq!(click(&bench, &target("Bottom")).unwrap_err().code, Code::Timeout);
}

#[test]
fn the_text_of_a_page_that_is_loading_is_not_passed_off_as_all_of_it() {
    let bench = job(Settings::default());
    bench.world().add("page", Role::Document, "News").node.states |= States::WEB | States::LOADING;
    let read = bench.call(|it| observe::read_text(it, &Locator::default(), Page::new(0, None)));
    assert_eq!(read.unwrap().shortfall, Some(Shortfall::Loading));
}
