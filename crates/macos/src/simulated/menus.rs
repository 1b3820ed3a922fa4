//! The menu bar, status items, context menus and the Dock.

use std::sync::Arc;

use desktop::{Rect, WindowId};

use super::{Event, Fake, Mac, Program, SCREEN};
use crate::windows::level;

const BAR_HEIGHT: i32 = 24;
const TITLE_WIDTH: i32 = 70;
const ITEM_HEIGHT: i32 = 22;
const MENU_WIDTH: i32 = 200;

/// An item that runs `command` if it is enabled.
pub fn item(program: &Program, title: &str, command: impl Fn() + Send + Sync + 'static) -> Fake {
    let (mac, command) = (program.mac.clone(), Arc::new(command));
    Fake::new("AXMenuItem").text("AXTitle", title).flag("AXEnabled", true).on_press(move |it| {
        if it.is("AXEnabled") {
            close(&mac);
            command();
        }
    })
}

/// AppKit asks whether an item is enabled only as its menu opens, and tells the old answer till then.
pub fn enabled_if(item: &Fake, holds: impl Fn() -> bool + Send + Sync + 'static) -> Fake {
    item.flag("AXEnabled", false).on(Event::Validate, move |it| drop(it.flag("AXEnabled", holds())))
}

pub fn submenu(program: &Program, title: &str, items: &[&Fake]) -> Fake {
    opener(program, "AXMenuItem", title, items, |it| (it.right, it.top))
}

/// Gives the app a bar with these titles and items, at the top of the screen.
pub fn bar(program: &Program, menus: &[(&str, &[&Fake])]) {
    let bar = Fake::new("AXMenuBar").at(Rect { bottom: BAR_HEIGHT, ..SCREEN });
    for (place, (title, items)) in (1..).zip(menus) {
        let title = opener(program, "AXMenuBarItem", title, items, |it| (it.left, it.bottom + 1));
        bar.adopt(&title.at(Rect::sized(place * TITLE_WIDTH, 0, TITLE_WIDTH, BAR_HEIGHT)));
    }
    program.element.adopt(&bar).link("AXMenuBar", &bar);
}

/// An icon with no name at `left`. As on macOS 26, its surface is the `host`'s.
pub fn status_item(program: &Program, host: &Program, left: i32, items: &[&Fake]) -> Fake {
    let icon = opener(program, "AXMenuBarItem", "", items, |it| (it.left, it.bottom + 1));
    host.show(level::STATUS_ITEM, &icon.at(Rect::sized(left, 0, 30, BAR_HEIGHT)));
    let bar = Fake::new("AXMenuBar").at(icon.place()).holding(&[&icon]);
    program.element.adopt(&bar).link("AXExtrasMenuBar", &bar);
    icon
}

/// The surface that shows a status item or a window.
pub fn surface_of(content: &Fake) -> WindowId {
    WindowId(content.state().window.unwrap().into())
}

/// Gives `owner` a menu that exists only while it is open.
pub fn context_menu(
    program: &Program,
    owner: &Fake,
    items: impl Fn() -> Vec<Fake> + Clone + Send + Sync + 'static,
) {
    let program = program.clone();
    let show = move |owner: &Fake| {
        let menu = menu(&program.mac, &items().iter().collect::<Vec<_>>()).flag("passing", true);
        let corner = owner.place().centre();
        // The Dock keeps it under the icon, and other apps at their top.
        let is_docked = owner.string("AXRole") == "AXDockItem";
        if is_docked { owner } else { &program.element }.adopt(&menu);
        open(&program, &menu, (corner.x, if is_docked { SCREEN.bottom - 200 } else { corner.y }));
    };
    owner.on(Event::RightClick, show.clone()).on(Event::Action("AXShowMenu"), show);
}

/// A button whose value is one of `options`. Their menu exists only while it is open.
pub fn pop_up_button(
    program: &Program,
    title: &str,
    options: &'static [&str],
    bounds: Rect,
) -> Fake {
    let button = Fake::new("AXPopUpButton").text("AXTitle", title).text("AXValue", options[0]);
    let program = program.clone();
    button.at(bounds).on_press(move |button| {
        let option = |&name| {
            let button = button.clone();
            item(&program, name, move || drop(button.text("AXValue", name)))
        };
        let items: Vec<_> = options.iter().map(option).collect();
        let menu = menu(&program.mac, &items.iter().collect::<Vec<_>>()).flag("passing", true);
        button.adopt(&menu);
        open(&program, &menu, (bounds.left, bounds.top));
    })
}

/// A Dock whose icons bring `programs` to the front, and can quit them. It may lie off the screen.
pub fn dock(mac: &Mac, top: i32, programs: &[&Program]) {
    let dock = mac.start("Dock", "com.apple.dock").accessory();
    let list = Fake::new("AXList").at(Rect::sized(500, top, 400, 60));
    for (place, &program) in (0..).zip(programs) {
        let (name, [shown, quitting]) = (&program.app.executable, [program; 2].map(Program::clone));
        let icon = Fake::new("AXDockItem").text("AXTitle", name).at(Rect::sized(
            500 + 60 * place,
            top,
            60,
            60,
        ));
        let quit = item(&dock, "Quit", move || quitting.quit());
        context_menu(&dock, &icon.on_press(move |_| shown.activate()), move || vec![quit.clone()]);
        list.adopt(&icon);
    }
    dock.element.adopt(&list);
    mac.surface(dock.app.pid, level::DOCK, SCREEN, Some(&list));
}

pub fn is_any_open(mac: &Mac) -> bool {
    !mac.world().menus.is_empty()
}

pub(super) fn close(mac: &Mac) {
    let menus = std::mem::take(&mut mac.world().menus);
    for menu in menus {
        mac.remove_surface(&menu);
        menu.at(Rect::default())
            .listed("AXChildren")
            .iter()
            .for_each(|it| drop(it.at(Rect::default())));
        menu.linked("AXParent").filter(|_| menu.is("passing")).inspect(|it| it.disown(&menu));
    }
}

fn menu(mac: &Mac, items: &[&Fake]) -> Fake {
    let mac = mac.clone();
    Fake::new("AXMenu").holding(items).on(Event::Action("AXCancel"), move |_| close(&mac))
}

/// What opens a menu at the `corner` of its own bounds.
fn opener(
    program: &Program,
    role: &str,
    title: &str,
    items: &[&Fake],
    corner: fn(Rect) -> (i32, i32),
) -> Fake {
    let (menu, program) = (menu(&program.mac, items), program.clone());
    let opener = Fake::new(role).text("AXTitle", title).flag("AXEnabled", true);
    opener.holding(&[&menu]).on_press(move |it| open(&program, &menu, corner(it.place())))
}

fn open(program: &Program, menu: &Fake, (left, top): (i32, i32)) {
    let items = menu.listed("AXChildren");
    for (row, item) in (0..).zip(&items) {
        item.at(Rect::sized(left, top + row * ITEM_HEIGHT, MENU_WIDTH, ITEM_HEIGHT))
            .send(Event::Validate);
    }
    menu.at(Rect::sized(left, top, MENU_WIDTH, items.len() as i32 * ITEM_HEIGHT));
    program.show(level::MENU, menu);
    program.mac.world().menus.push(menu.clone());
}
