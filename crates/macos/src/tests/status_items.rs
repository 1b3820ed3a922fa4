use desktop::{Code, Point};
use engine::action::{Arrangement, Doubt};
use engine::observe::Picture;

use super::menus::backup;
use super::*;
use crate::ax::Fault;
use crate::input::flag;
use crate::simulated::menus::{is_any_open, item, status_item, surface_of};
use crate::simulated::{Event, editor, finder};
use crate::windows::level;

fn point(x: i32, y: i32) -> Locator {
    Locator { by: Some(By::Point(Point::new(x, y))), window: None }
}

fn picture(agent: &Agent) -> Vec<u8> {
    let request =
        SnapshotRequest { picture: Some(Picture::default()), ..SnapshotRequest::default() };
    agent.call(|context| observe::snapshot(context, &request)).unwrap().1.unwrap().bytes
}

#[test]
fn reading_a_status_item_does_not_wake_its_app() {
    let mac = Mac::new();
    let (_editor, backup) = (editor::start(&mac), backup(&mac));
    backup.element.settable(&["AXManualAccessibility"]);
    assert!(Agent::on(&mac).snapshot(front()).unwrap().contains(r#"menu item "Backup""#));
    assert!(!backup.element.is("AXManualAccessibility"));
}

#[test]
fn an_apps_name_means_its_window_on_another_space_before_its_status_item() {
    let mac = Mac::new();
    let (editor, _finder, agent) = (editor::start(&mac), finder::list_view(&mac), Agent::on(&mac));
    status_item(&editor, &editor, 1100, &[]);
    mac.send_to_another_space(surface_of(&editor.windows()[0]));
    assert!(agent.snapshot(window("TextEdit")).unwrap_err().message.contains("another desktop"));
    assert!(agent.snapshot(window("TextEdit status item")).unwrap().contains("(1115,12)"));
    assert_confirmed(agent.call(|it| action::switch(it, "TextEdit")));
    assert!(mac.space() == 1 && editor.is_in_front());
}

#[test]
fn an_apps_name_means_its_menu_bar_before_its_status_item() {
    let mac = Mac::new();
    let (editor, finder, agent) = (editor::start(&mac), finder::list_view(&mac), Agent::on(&mac));
    status_item(&editor, &editor, 1100, &[]);
    editor.close(&editor.windows()[0]);
    finder.activate();
    assert_confirmed(agent.call(|it| action::arrange(it, Some("TextEdit"), Arrangement::Focus)));
    assert!(editor.is_in_front());
    assert_confirmed(agent.act(window("TextEdit"), Verb::Menu("File > New")));
    assert_eq!(editor.windows().len(), 1);
}

#[test]
fn the_item_of_a_denied_app_that_does_not_answer_is_blanked_and_takes_no_click() {
    let mac = Mac::new();
    let (_editor, backup) = (editor::start(&mac), backup(&mac));
    let (early, late) = (Agent::denying(&mac, "Backup"), Agent::denying(&mac, "Backup"));
    let blanked = picture(&early);
    assert!(blanked != picture(&Agent::on(&mac)));

    backup.element.state().fault = Some(Fault::Silent);
    // A new app has all of them asked again.
    mac.start("Other", "com.example.Other").accessory();
    for (agent, owner) in [(early, "Backup"), (late, "unidentified")] {
        assert!(picture(&agent) == blanked, "{owner}");
        let refusal = agent.click(point(1115, 12), CLICK).unwrap_err();
        assert!(refusal.code == Code::PolicyDenied && refusal.message.contains(owner), "{refusal}");
        assert!(!is_any_open(&mac));
    }
    Agent::on(&mac).click(point(1115, 12), CLICK).unwrap();
    assert!(is_any_open(&mac));
}

#[test]
fn a_denied_apps_strip_at_the_level_of_the_bar_is_blanked() {
    for level in [level::MENU_BAR, level::STATUS_ITEM] {
        let mac = Mac::new();
        let (_editor, agent) = (editor::start(&mac), Agent::denying(&mac, "Captions"));
        let captions = mac.start("Captions", "com.example.Captions").accessory();
        let bare = picture(&agent);
        captions.surface(level, Rect::sized(300, 400, 600, 40));
        assert!(picture(&agent) != bare && picture(&Agent::on(&mac)) == bare);
        assert_eq!(agent.click(point(400, 420), CLICK).unwrap_err().code, Code::PolicyDenied);
    }
}

#[test]
fn an_item_that_moves_by_itself_confirms_no_click() {
    let mac = Mac::new();
    let (_editor, clock) = (editor::start(&mac), mac.start("Clock", "com.example.Clock"));
    let (clock, ticking) = (clock.accessory(), mac.clone());
    let icon = status_item(&clock, &clock, 1100, &[]).on_press(move |icon| {
        let bounds = icon.place().shifted(-4, 0);
        icon.at(bounds).linked("AXParent").unwrap().at(bounds);
        ticking.change(surface_of(icon), |surface| surface.bounds = bounds);
    });
    let clicked = Agent::on(&mac).click(target("Clock", "Clock"), CLICK);
    assert_eq!((effect(clicked), icon.place().left), (Effect::Sent(Doubt::NoChange), 1096));
}

#[test]
fn another_apps_new_item_confirms_no_shortcut() {
    const COMMAND_J: Event = Event::Key(38, flag::COMMAND);
    let mac = Mac::new();
    let (editor, meanwhile) = (editor::start(&mac), mac.clone());
    editor.windows()[0].on(COMMAND_J, move |_| drop(backup(&meanwhile)));
    let pressed = Agent::on(&mac).call(|it| action::press(it, "cmd+j", None));
    assert_eq!(effect(pressed), Effect::Sent(Doubt::NoChange));
    assert!(mac.program("Backup").is_some());
}

#[test]
fn an_item_under_the_notch_is_pressed() {
    let mac = Mac::new();
    let (_editor, _backup) = (editor::start(&mac), backup(&mac));
    let vault = mac.start("Vault", "com.example.Vault").accessory();
    let icon = status_item(&vault, &vault, 700, &[&item(&vault, "Lock", || {})]);
    mac.change(surface_of(&icon), |surface| surface.is_on_screen = false);
    Agent::on(&mac).click(target("Vault", "Vault"), CLICK).unwrap();
    assert!(is_any_open(&mac));
    assert_eq!(icon.state().done, ["AXPress"]);
}
