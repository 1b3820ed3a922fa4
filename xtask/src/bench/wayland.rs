//! A snapshot and a click under each compositor, against the same on X11.

use lab::{Compositor, Desktop, System, Wayland, json};

use super::servers::Server;
use super::sheet::{Figure, Sheet};
use super::{SCREEN, timing};

pub fn measure(sheet: &mut Sheet) {
    let on_x11 = times(&Desktop::start(System::Linux, SCREEN));
    for (name, compositor) in [
        ("GNOME", Compositor::Gnome),
        ("GNOME without the extension", Compositor::PlainGnome),
        ("KDE", Compositor::Kde),
        ("sway", Compositor::Sway),
    ] {
        let own = times(&Desktop::wayland(Wayland { screen: SCREEN, ..compositor.into() }));
        for ((work, own), on_x11) in ["snapshot", "click"].into_iter().zip(own).zip(on_x11) {
            let work = format!("{name}: {work} in galculator, {own} against {on_x11} on X11");
            sheet.under(&work, 2.0, || Figure::new(own.value / on_x11.value, "×"));
        }
    }
}

fn times(desktop: &Desktop) -> [Figure; 2] {
    let _app = desktop.launch(&mut desktop.command("galculator"), "galculator");
    let mut server = Server::Deskhand.start(desktop);
    let (window, click) =
        (json!({"window": "galculator"}), |key| json!({"target": format!("button {key:?}")}));
    server.wait_for_reply("Snapshot", window.clone(), r#") button "7""#);
    let snapshot = timing::call(&mut server, "Snapshot", &window, |reply| {
        drop(reply.line(r#"button "sqrt""#))
    });
    if desktop.is_wayland() {
        desktop.seat().allowing(&mut server, "Click", click("AC"));
    }
    let click = timing::median(|round| {
        let (key, display) = [("7", "7"), ("AC", "0")][round % 2];
        let (reply, took) = timing::timed(&mut server, |server| server.ok("Click", click(key)));
        reply
            .assert_contains("Single left clicked")
            .assert_contains(&format!("[value:{display:?}]"));
        took
    });
    [snapshot, click]
}
