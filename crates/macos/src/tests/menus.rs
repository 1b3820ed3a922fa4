use desktop::Code;
use engine::action::Doubt;
use engine::observe::Page;

use super::*;
use crate::simulated::menus::{dock, is_any_open, item, pop_up_button, status_item};
use crate::simulated::{Program, SCREEN, editor, finder};

const SHOUT: Verb = Verb::Menu("Edit > Transformations > Make Upper Case");

/// An app that is only a status item, whose Pause sets its `paused`.
pub(super) fn backup(mac: &Mac) -> Program {
    let host = mac.start("Control Center", "com.apple.controlcenter").accessory();
    let backup = mac.start("Backup", "com.example.Backup").accessory();
    let app = backup.element.clone();
    status_item(
        &backup,
        &host,
        1100,
        &[&item(&backup, "Pause", move || drop(app.flag("paused", true)))],
    );
    backup
}

#[test]
fn the_menu_bar_shows_though_it_lies_outside_its_window() {
    let editor = editor::start(&Mac::new());
    let agent = Agent::on(&editor.mac);
    let snapshot = agent.snapshot(front()).unwrap();
    assert!(snapshot.contains(r#"(105,12) menu item "File""#), "{snapshot}");
    assert_confirmed(agent.click(target("TextEdit", "File"), CLICK));
    assert!(is_any_open(&editor.mac));
}

#[test]
fn an_item_that_reads_as_disabled_is_tried_in_its_open_menu_even_from_behind() {
    let mac = Mac::new();
    let (editor, finder, agent) = (editor::start(&mac), finder::list_view(&mac), Agent::on(&mac));
    agent.type_text(window("TextEdit"), typing("quiet")).unwrap();
    finder.activate();
    assert_eq!(agent.act_behind(window("TextEdit"), SHOUT).unwrap_err().code, Code::Unsupported);
    assert!(finder.is_in_front());
    assert_confirmed(agent.act(window("TextEdit"), SHOUT));
    assert_eq!(editor::text(&editor).string("kept"), "QUIET");
}

#[test]
fn a_disabled_or_misspelt_item_is_named_and_its_menu_closed() {
    let editor = editor::start(&Mac::new());
    let agent = Agent::on(&editor.mac);
    assert_eq!(agent.act(front(), SHOUT).unwrap_err().code, Code::Disabled);
    let miss = agent.act(front(), Verb::Menu("File > Print")).unwrap_err();
    assert_eq!(miss.details["near_misses"], serde_json::json!(["New", "Open…", "Save…"]));
    assert!(!is_any_open(&editor.mac));
}

#[test]
fn the_menu_bar_does_not_confirm_a_dead_button_by_following_the_focus() {
    let editor = editor::start(&Mac::new());
    editor.windows()[0].adopt(&controls::button("Dead", Rect::sized(105, 300, 20, 20), |_| {}));
    editor::document(&editor, "Other", "");
    let clicked = Agent::on(&editor.mac).click(target("Untitled", "Dead"), CLICK);
    assert_eq!(effect(clicked), Effect::Sent(Doubt::NoChange));
}

#[test]
fn an_app_with_no_window_has_its_menus_in_front_and_behind() {
    let mac = Mac::new();
    let (editor, finder, agent) = (editor::start(&mac), finder::list_view(&mac), Agent::on(&mac));
    editor.close(&editor.windows()[0]);
    let menus = agent.call(|it| observe::read_menus(it, &front(), Page::default())).unwrap();
    assert!(menus.entries.iter().any(|entry| entry.name == "Make Upper Case"));
    assert_confirmed(agent.act(front(), Verb::Menu("File > New")));
    editor.close(&editor.windows()[0]);

    finder.activate();
    assert_eq!(agent.act(window("TextEdit"), SHOUT).unwrap_err().code, Code::Disabled);
    assert_confirmed(agent.act(window("TextEdit"), Verb::Menu("File > New")));
    assert_eq!(editor.windows().len(), 1);
}

#[test]
fn a_pop_up_button_is_set_in_one_call_and_closed_after_a_miss() {
    let editor = editor::start(&Mac::new());
    let city = pop_up_button(&editor, "City", &["Bergen", "Oslo"], Rect::sized(300, 104, 120, 20));
    editor.windows()[0].adopt(&city);
    let agent = Agent::on(&editor.mac);
    let choose = |name| agent.act(target("Untitled", "City"), Verb::Select(Some(name)));
    assert_confirmed(choose("Oslo"));
    assert_eq!(
        (choose("Lund").unwrap_err().code, is_any_open(&editor.mac)),
        (Code::NotFound, false)
    );
    assert_eq!(city.string("AXValue"), "Oslo");
}

#[test]
fn a_status_item_is_its_own_apps_and_leaves_the_focus_alone() {
    let mac = Mac::new();
    let (editor, backup, agent) = (editor::start(&mac), backup(&mac), Agent::on(&mac));
    let snapshot = agent.snapshot(front()).unwrap();
    assert!(snapshot.contains(r#"(1115,12) menu item "Backup""#), "{snapshot}");

    let miss = agent.act(target("Backup", "Backup"), Verb::Menu("Resume")).unwrap_err();
    assert_eq!((miss.code, is_any_open(&mac)), (Code::NotFound, false));
    agent.act(target("Backup", "Backup"), Verb::Menu("Pause")).unwrap();
    assert!(backup.element.is("paused") && editor.is_in_front());

    backup.element.flag("paused", false);
    agent.act_behind(window("Backup"), Verb::Menu("Pause")).unwrap();
    assert!(backup.element.is("paused"));
}

#[test]
fn a_target_that_names_no_window_never_runs_another_apps_status_menu() {
    let mac = Mac::new();
    let (_editor, backup) = (editor::start(&mac), backup(&mac));
    let pause = Locator { window: None, ..target("", "Pause") };
    assert_eq!(Agent::on(&mac).click(pause, CLICK).unwrap_err().code, Code::NotFound);
    assert!(!backup.element.is("paused"));
}

#[test]
fn a_denied_apps_status_item_and_panel_take_no_click() {
    let mac = Mac::new();
    let (_editor, backup) = (editor::start(&mac), backup(&mac));
    let (id, panel) = backup.window("", Rect::sized(1000, 26, 300, 200));
    mac.change(id, |surface| surface.level = crate::windows::level::STATUS_ITEM);
    panel
        .text("AXSubrole", "AXUnknown")
        .adopt(&controls::check_box("Hourly", Rect::sized(1010, 40, 90, 20)));
    assert_confirmed(Agent::on(&mac).act(target("Backup", "Hourly"), Verb::Check(true)));

    let agent = Agent::denying(&mac, "Backup");
    for [x, y] in [[1115, 12], [1020, 50]] {
        let point = Locator { by: Some(By::Point(desktop::Point::new(x, y))), window: None };
        assert_eq!(agent.click(point, CLICK).unwrap_err().code, Code::PolicyDenied);
    }
}

#[test]
fn the_dock_is_known_by_name_and_its_menus_open_even_while_it_is_hidden() {
    for top in [SCREEN.bottom - 65, SCREEN.bottom] {
        let mac = Mac::new();
        let (editor, finder, agent) =
            (editor::start(&mac), finder::list_view(&mac), Agent::on(&mac));
        dock(&mac, top, &[&finder, &editor]);
        agent.click(target("Dock", "Finder"), CLICK).unwrap();
        assert!(finder.is_in_front());

        let miss = agent.act(target("Dock", "TextEdit"), Verb::Menu("Eject")).unwrap_err();
        assert_eq!((miss.code, is_any_open(&mac)), (Code::NotFound, false));
        agent.act(target("Dock", "TextEdit"), Verb::Menu("Quit")).unwrap();
        assert!(mac.program("TextEdit").is_none());
    }
}

#[test]
fn a_denied_dock_quits_no_app() {
    let mac = Mac::new();
    dock(&mac, SCREEN.bottom - 65, &[&editor::start(&mac)]);
    let quit = Agent::denying(&mac, "Dock").act(target("Dock", "TextEdit"), Verb::Menu("Quit"));
    assert_eq!(quit.unwrap_err().code, Code::PolicyDenied);
    assert!(mac.program("TextEdit").is_some());
}
