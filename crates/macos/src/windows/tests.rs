use super::*;
use crate::ax::Value;
use crate::simulated::menus::status_item;
use crate::simulated::{Event, Fake, Program, SCREEN, WORK_AREA, later};

const PLACE: Rect = Rect::new(100, 100, 700, 500);
const INNER: Rect = Rect::new(200, 130, 500, 300);

fn pad() -> Program {
    Program::alone("com.example.Pad")
}

fn listed(pad: &Program, id: WindowId) -> Window {
    pad.mac.manager().list_all().unwrap().into_iter().find(|window| window.id == id).unwrap()
}

fn bounds(element: &Fake) -> Rect {
    element.bounds(later()).unwrap()
}

#[test]
fn a_window_on_another_space_is_not_minimized() {
    let pad = pad();
    let (docked, element) = pad.window("Docked", PLACE);
    element.set("AXMinimized", Value::Flag(true), later()).unwrap();
    let (away, _) = pad.window("Away", PLACE);
    pad.mac.send_to_another_space(away);
    let put_away = pad.surface(level::NORMAL, PLACE);
    pad.mac.change(put_away, |surface| surface.is_on_screen = false);

    let states = [docked, away, put_away].map(|id| listed(&pad, id).state);
    assert_eq!(states, [WindowState::Minimized, WindowState::Elsewhere, WindowState::Hidden]);
    let here: Vec<_> = pad.mac.manager().list().unwrap().into_iter().map(|it| it.title).collect();
    assert_eq!(here, ["Docked", "Pad menu bar"]);
}

#[test]
fn a_window_that_left_for_another_space_can_still_be_raised() {
    let pad = pad();
    let manager = pad.mac.manager();
    let (id, element) = pad.window("Away", PLACE);
    manager.list().unwrap();
    pad.mac.send_to_another_space(id);
    manager.list().unwrap();
    manager.command(id, WindowCommand::Focus).unwrap();
    assert_eq!(element.state().done, ["AXRaise"]);
    assert_eq!(manager.foreground(), Ok(Some(id)));
}

#[test]
fn a_sheet_is_a_dialog_that_blocks_only_its_own_window() {
    let pad = pad();
    let (other, _) = pad.window("Other", PLACE.shifted(50, 50));
    let (owner, element) = pad.window("Note", PLACE);
    element.holding(&[&Fake::new("AXSheet").at(INNER)]);
    let sheet = listed(&pad, pad.surface(level::NORMAL, INNER));

    assert_eq!((sheet.kind, sheet.owner, sheet.focused), (WindowKind::Dialog, Some(owner), true));
    assert_eq!([owner, other].map(|id| listed(&pad, id).enabled), [false, true]);
}

#[test]
fn a_modal_alert_blocks_every_window_of_its_app() {
    let pad = pad();
    let (note, _) = pad.window("Note", PLACE);
    let (alert, element) = pad.window("", INNER);
    element.text("AXSubrole", "AXDialog").flag("AXModal", true);
    assert_eq!([note, alert].map(|id| listed(&pad, id).enabled), [false, true]);
    assert_eq!(listed(&pad, alert).owner, Some(note));
}

#[test]
fn an_open_menu_is_a_popup_with_a_tree_and_without_the_focus() {
    let pad = pad();
    let (note, element) = pad.window("Note", PLACE);
    let menu = Fake::new("AXMenu").at(INNER).holding(&[&Fake::new("AXMenuItem").at(INNER)]);
    element.holding(&[&menu]);
    let popup = pad.surface(level::MENU, INNER);

    assert_eq!(listed(&pad, popup).kind, WindowKind::Popup);
    assert_eq!(pad.mac.manager().root(popup, later()).unwrap().element, menu);
    assert_eq!(pad.mac.manager().foreground(), Ok(Some(note)));
}

#[test]
fn overlays_and_veils_over_a_whole_display_are_no_windows() {
    let pad = pad();
    let (note, _) = pad.window("Note", PLACE);
    pad.surface(level::OVERLAY, INNER);
    pad.surface(level::DOCK + 1, SCREEN);
    let ids: Vec<_> =
        pad.mac.manager().list_all().unwrap().iter().map(|window| window.id).collect();
    assert_eq!(ids, [note]);
}

#[test]
fn the_menu_bar_belongs_to_the_window_with_the_keys() {
    let pad = pad();
    let (note, _) = pad.window("Note", PLACE);
    assert_eq!(pad.mac.manager().at(Point::new(80, 10)), Ok(Some(note)));
}

#[test]
fn a_hung_apps_window_is_listed_and_its_input_is_not_taken() {
    let pad = pad();
    let (note, _) = pad.window("Note", PLACE);
    pad.element.state().fault = Some(Fault::Silent);
    assert_eq!(listed(&pad, note).kind, WindowKind::Main);
    let waited = pad.mac.manager().await_input_taken(note, later());
    assert_eq!(waited.unwrap_err().code, Code::Unresponsive);
}

#[test]
fn restore_undoes_maximize() {
    let pad = pad();
    let manager = pad.mac.manager();
    let (id, element) = pad.window("Note", PLACE);
    manager.command(id, WindowCommand::Maximize).unwrap();
    assert_eq!(bounds(&element), WORK_AREA);

    assert_eq!(manager.list().unwrap()[0].state, WindowState::Maximized);
    manager.command(id, WindowCommand::Restore).unwrap();
    assert_eq!(bounds(&element), PLACE);
}

#[test]
fn a_window_is_closed_by_its_button_or_not_at_all() {
    let pad = pad();
    let (id, element) = pad.window("Note", PLACE);
    let refusal = pad.mac.manager().command(id, WindowCommand::Close).unwrap_err();
    assert_eq!(refusal.code, Code::Unsupported);

    let button = Fake::new("AXButton").offering("AXPress");
    element.with("AXCloseButton", Value::Element(button.clone()));
    pad.mac.manager().command(id, WindowCommand::Close).unwrap();
    assert_eq!(button.state().done, ["AXPress"]);
}

#[test]
fn a_status_items_panel_is_listed_and_an_unclaimed_icon_is_a_hint_of_no_app() {
    let pad = pad();
    let icon = pad.surface(level::STATUS_ITEM, Rect::sized(900, 0, 30, 24));
    let panel = pad.surface(level::STATUS_ITEM, INNER);
    pad.element.flag("regular", false);
    let (icon, panel) = (listed(&pad, icon), listed(&pad, panel));
    assert_eq!((icon.kind, icon.app, panel.app), (WindowKind::Hint, App::unidentified(), pad.app));
}

#[test]
fn a_move_that_the_system_undoes_is_made_again() {
    let pad = pad();
    let (id, element) = pad.window("Note", PLACE);
    element.on(Event::Set("AXSize"), |window| {
        if window.place() == INNER && !window.is("undone") {
            window.flag("undone", true).with("AXPosition", Value::Point([100.0, 100.0]));
        }
    });
    pad.mac.manager().command(id, WindowCommand::Place(INNER)).unwrap();
    assert_eq!((element.is("undone"), bounds(&element)), (true, INNER));
}

#[test]
fn nothing_seems_to_cover_a_status_item_so_a_denied_one_is_blanked() {
    let pad = pad();
    let finder = pad.mac.start("Finder", "com.apple.finder");
    finder.surface(level::DESKTOP_ICONS, SCREEN);
    status_item(&finder, &finder, 900, &[]);
    let titles: Vec<_> = pad.mac.manager().list().unwrap().into_iter().map(|it| it.title).collect();
    assert_eq!(titles, ["Finder status item", "Pad menu bar", ""]);
}
