//! Clicks land where they should, and text arrives as it is.

use lab::{Compositor, Desktop, Form, Wayland, json, run, wait_eq};

use crate::pad::{Pad, TOOLKITS, Toolkit, typing};
use crate::start;

const TEXT: &str = "aZ@ é€ж控😀.";

under! {
    [gnome, plain_gnome, kde, sway]
    fn the_back_end_keeps_the_contract(compositor: Compositor) {
        let (desktop, server) = start(Wayland { layout: "fr", ..compositor.into() });
        server.close();
        let mut form = Form::native(&desktop);
        run(&mut desktop.example("linux_contract")).success();
        assert_eq!(form.state()["City"], "Ab é");
    }

    [gnome, plain_gnome, kde, sway]
    fn each_toolkit_gets_its_click_and_any_text(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        server.ok("Clipboard", json!({"mode": "set", "text": "theirs"}));
        for toolkit in TOOLKITS {
            let pad = Pad::open(&desktop, &mut server, toolkit);
            pad.assert_click_lands(&mut server, toolkit);
            for text in [TEXT, "Plain <text>, 1+1=2"] {
                assert!(server.ok("Type", typing(text)).is_confirmed(), "{toolkit:?}");
                wait_eq(|| pad.note(), text);
            }
            pad.close(&mut server);
        }
        server.ok("Clipboard", json!({"mode": "get"})).assert_contains("theirs");
    }

    [gnome, plain_gnome, kde, sway]
    fn keys_and_shortcuts_work_under_a_layout_without_latin_letters(compositor: Compositor) {
        let (desktop, mut server) = start(Wayland { layout: "ru", ..compositor.into() });
        let pad = Pad::open(&desktop, &mut server, Toolkit::Chromium);
        for text in ["Привет", "Hello, мир"] {
            server.ok("Type", typing(text));
            wait_eq(|| pad.note(), text);
        }
    }

    [gnome, sway]
    fn caps_lock_changes_no_letter(compositor: Compositor) {
        let desktop = Desktop::wayland(compositor);
        desktop.seat().tap("caps_lock");
        let mut server = crate::let_in(&desktop, &[]);
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        server.ok("Type", typing("Oslo 7"));
        wait_eq(|| pad.note(), "Oslo 7");
    }

    [gnome, plain_gnome, kde, sway]
    fn clicks_land_at_scale_two(compositor: Compositor) {
        clicks_land_at(compositor, 2.0);
    }

    [gnome, plain_gnome, kde, sway]
    fn clicks_land_at_a_fractional_scale(compositor: Compositor) {
        clicks_land_at(compositor, 1.25);
    }

    [gnome, kde, sway]
    fn clicks_land_on_a_second_monitor(compositor: Compositor) {
        let (desktop, mut server) = start(Wayland { monitors: 2, ..compositor.into() });
        server.ok("DisplayInventory", json!({})).assert_contains("2560");
        for toolkit in TOOLKITS {
            let pad = Pad::open(&desktop, &mut server, toolkit);
            let place = json!({"mode": "move", "window": "Pad", "window_loc": [1400, 100], "window_size": [700, 500]});
            server.wait_for_reply("Window", place, "Effect: confirmed");
            pad.assert_click_lands(&mut server, toolkit);
            pad.close(&mut server);
        }
    }
}

fn clicks_land_at(compositor: Compositor, scale: f64) {
    let (desktop, mut server) = start(Wayland { screen: [2000, 1400], scale, ..compositor.into() });
    server.wait_for_reply("DisplayInventory", json!({}), &format!("{}", 2000.0 / scale));
    for toolkit in TOOLKITS {
        let pad = Pad::open(&desktop, &mut server, toolkit);
        pad.assert_click_lands(&mut server, toolkit);
        pad.close(&mut server);
    }
}
