use super::*;
use crate::ax::Value;
use crate::fake::{Fake, Mac, SCREEN, WORK_AREA, later};

const PLACE: Rect = Rect::new(100, 100, 700, 500);
const INNER: Rect = Rect::new(200, 130, 500, 300);

fn listed(mac: &Mac, id: WindowId) -> Window {
    mac.manager().list_all().unwrap().into_iter().find(|window| window.id == id).unwrap()
}

fn bounds(element: &Fake) -> Rect {
    element.bounds(later()).unwrap()
}

#[test]
fn a_window_on_another_space_is_not_minimized() {
    let mac = Mac::new();
    let (docked, element) = mac.window("Docked", PLACE);
    element.flag("AXMinimized", true);
    mac.change(docked, |surface| surface.is_on_screen = false);
    let (away, _) = mac.window("Away", PLACE);
    mac.send_to_another_space(away);
    let put_away = mac.surface(level::NORMAL, PLACE);
    mac.change(put_away, |surface| surface.is_on_screen = false);

    let states = [docked, away, put_away].map(|id| listed(&mac, id).state);
    assert_eq!(states, [WindowState::Minimized, WindowState::Elsewhere, WindowState::Hidden]);
    let here: Vec<_> = mac.manager().list().unwrap().into_iter().map(|it| it.title).collect();
    assert_eq!(here, ["Docked"]);
}

#[test]
fn a_window_that_left_for_another_space_can_still_be_raised() {
    let mac = Mac::new();
    let manager = mac.manager();
    let (id, element) = mac.window("Away", PLACE);
    manager.list().unwrap();
    mac.send_to_another_space(id);
    manager.list().unwrap();
    manager.command(id, WindowCommand::Focus).unwrap();
    assert_eq!(element.state().done, ["AXRaise"]);
    assert_eq!(mac.app.state().done, ["activate"]);
}

#[test]
fn a_sheet_is_a_dialog_that_blocks_only_its_own_window() {
    let mac = Mac::new();
    let (other, _) = mac.window("Other", PLACE.shifted(50, 50));
    let (owner, element) = mac.window("Note", PLACE);
    element.holding(&[&Fake::new("AXSheet").at(INNER)]);
    let sheet = listed(&mac, mac.surface(level::NORMAL, INNER));

    assert_eq!((sheet.kind, sheet.owner, sheet.focused), (WindowKind::Dialog, Some(owner), true));
    assert_eq!([owner, other].map(|id| listed(&mac, id).enabled), [false, true]);
}

#[test]
fn a_modal_alert_blocks_every_window_of_its_app() {
    let mac = Mac::new();
    let (note, _) = mac.window("Note", PLACE);
    let (alert, element) = mac.window("", INNER);
    element.text("AXSubrole", "AXDialog").flag("AXModal", true);
    assert_eq!([note, alert].map(|id| listed(&mac, id).enabled), [false, true]);
    assert_eq!(listed(&mac, alert).owner, Some(note));
}

#[test]
fn an_open_menu_is_a_popup_with_a_tree_and_without_the_focus() {
    let mac = Mac::new();
    let (note, element) = mac.window("Note", PLACE);
    let menu = Fake::new("AXMenu").at(INNER).holding(&[&Fake::new("AXMenuItem").at(INNER)]);
    element.holding(&[&menu]);
    let popup = mac.surface(level::MENU, INNER);

    assert_eq!(listed(&mac, popup).kind, WindowKind::Popup);
    assert_eq!(mac.manager().root(popup, later()).unwrap().element, menu);
    assert_eq!(mac.manager().foreground(), Ok(Some(note)));
}

#[test]
fn overlays_and_veils_over_a_whole_display_are_no_windows() {
    let mac = Mac::new();
    let (note, _) = mac.window("Note", PLACE);
    mac.surface(level::OVERLAY, INNER);
    mac.surface(level::DOCK + 1, SCREEN);
    let ids: Vec<_> = mac.manager().list_all().unwrap().iter().map(|window| window.id).collect();
    assert_eq!(ids, [note]);
}

#[test]
fn the_menu_bar_belongs_to_the_window_with_the_keys() {
    let mac = Mac::new();
    let (note, _) = mac.window("Note", PLACE);
    let bar = mac.surface(level::MENU_BAR, Rect { bottom: WORK_AREA.top, ..SCREEN });
    mac.change(bar, |surface| surface.pid = 1);
    assert_eq!(mac.manager().at(Point::new(80, 10)), Ok(Some(note)));
}

#[test]
fn a_hung_apps_window_is_listed_and_its_input_is_not_taken() {
    let mac = Mac::new();
    let (note, _) = mac.window("Note", PLACE);
    mac.app.state().fault = Some(Fault::Silent);
    assert_eq!(listed(&mac, note).kind, WindowKind::Main);
    let waited = mac.manager().await_input_taken(note, later());
    assert_eq!(waited.unwrap_err().code, Code::Unresponsive);
}

#[test]
fn restore_undoes_maximize() {
    let mac = Mac::new();
    let manager = mac.manager();
    let (id, element) = mac.window("Note", PLACE);
    element.settable(&["AXPosition", "AXSize"]);
    manager.command(id, WindowCommand::Maximize).unwrap();
    assert_eq!(bounds(&element), WORK_AREA);

    mac.change(id, |surface| surface.bounds = WORK_AREA);
    assert_eq!(manager.list().unwrap()[0].state, WindowState::Maximized);
    manager.command(id, WindowCommand::Restore).unwrap();
    assert_eq!(bounds(&element), PLACE);
}

#[test]
fn a_window_is_closed_by_its_button_or_not_at_all() {
    let mac = Mac::new();
    let (id, element) = mac.window("Note", PLACE);
    let refusal = mac.manager().command(id, WindowCommand::Close).unwrap_err();
    assert_eq!(refusal.code, Code::Unsupported);

    let button = Fake::new("AXButton").offering("AXPress");
    element.with("AXCloseButton", Value::Element(button.clone()));
    mac.manager().command(id, WindowCommand::Close).unwrap();
    assert_eq!(button.state().done, ["AXPress"]);
}

#[test]
fn a_status_items_panel_is_listed_and_its_icon_has_an_owner() {
    let mac = Mac::new();
    let icon = mac.surface(level::STATUS_ITEM, Rect::sized(900, 0, 30, 24));
    let panel = mac.surface(level::STATUS_ITEM, INNER);
    let ids: Vec<_> = mac.manager().list_all().unwrap().iter().map(|window| window.id).collect();
    assert_eq!(ids, [panel]);
    assert_eq!(mac.manager().describe(icon).unwrap().unwrap().app.pid, Mac::PID);
}
