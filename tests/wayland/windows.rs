//! Listing and arranging windows, and what is refused where the compositor does not tell enough.

use lab::{Client, Compositor, Value, Wayland, json, run, wait_eq, wait_for};

use crate::pad::{MARK, Pad, Toolkit, on_pad};
use crate::start;

fn listed(server: &mut Client) -> Vec<Value> {
    server.ok("Window", json!({})).json().as_array().unwrap().clone()
}

fn titles(server: &mut Client) -> Vec<Value> {
    listed(server).iter().map(|window| window["title"].clone()).collect()
}

under! {
    [gnome, kde, sway]
    fn windows_are_focused_arranged_and_closed(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        let _other = desktop.launch(&mut Pad::command(&desktop, Toolkit::Qt, "Other"), "Other");
        wait_eq(|| titles(&mut server), ["Other", "Pad"]);
        let is_active = || desktop.wait_for_window("Pad").active;

        assert!(server.ok("Window", json!({"mode": "focus", "window": "Pad"})).is_confirmed());
        wait_eq(is_active, true);
        for (mode, state) in [("minimize", "Minimized"), ("restore", "Normal"), ("maximize", "Maximized")] {
            server.ok("Window", json!({"mode": mode, "window": "Pad"}));
            let own = |window: &Value| window["title"] == "Pad";
            wait_eq(|| listed(&mut server).into_iter().find(own).unwrap()["state"].clone(), state);
        }
        pad.assert_click_lands(&mut server, "a maximized window");
        assert!(server.ok("Window", json!({"mode": "close", "window": "Pad"})).is_confirmed());
        wait_eq(|| desktop.list_windows().iter().any(|window| window.title == "Pad"), false);
    }

    [gnome, plain_gnome, kde, sway]
    fn a_click_never_lands_on_the_window_that_covers_its_target(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        let twin = Pad::Native(desktop.launch(&mut Pad::command(&desktop, Toolkit::Gtk3, "Twin"), "Twin"));
        wait_eq(|| titles(&mut server), ["Twin", "Pad"]);
        server.ok("Click", on_pad(MARK));
        wait_eq(|| pad.heard("clicked").len(), 1);
        assert_eq!(twin.heard("off by"), [""; 0]);
    }

    [gnome, plain_gnome, sway]
    fn an_x11_app_is_listed_once_and_takes_its_click(compositor: Compositor) {
        let (desktop, mut server) = start(Wayland { xwayland: true, ..compositor.into() });
        let mut qt = Pad::command(&desktop, Toolkit::Qt, "Pad");
        let pad = Pad::Native(desktop.launch(qt.env("QT_QPA_PLATFORM", "xcb"), "Pad"));
        let seen = wait_for("the pad has a place", || {
            let seen = server.call("Snapshot", json!({}));
            seen.find(MARK).map(|_| seen.text().to_owned()).ok_or(seen)
        });
        assert!(!seen.contains("Main stage") && !seen.contains("GNOME Shell"), "{seen}");
        assert_eq!(titles(&mut server), ["Pad"]);
        pad.assert_click_lands(&mut server, "Qt on X11");
        server.ok("Type", crate::pad::typing("Tromsø 控"));
        wait_eq(|| pad.note(), "Tromsø 控");
    }

    [plain_gnome]
    fn without_the_extension_arranging_is_refused_with_the_remedy(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let _pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        let refusal = server.call("Window", json!({"mode": "minimize", "window": "Pad"}));
        assert_eq!(refusal.assert_contains("deskhand wayland install-extension").code(), "UNSUPPORTED");
        assert!(run(&mut desktop.deskhand(&["doctor"])).success().contains("install-extension"));
    }

    [gnome, plain_gnome]
    fn in_the_overview_no_key_or_click_is_sent_to_a_window(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        server.ok("Shortcut", json!({"shortcut": "win"}));
        wait_eq(|| titles(&mut server).first().cloned(), Some(json!("GNOME Shell")));
        let typed = server.call("Type", crate::pad::typing("abc"));
        assert_eq!(typed.is_error(), pad.note().is_empty(), "{typed}");
    }

    [sway]
    fn nothing_is_clicked_where_an_open_menu_may_be(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let _app = desktop.launch(&mut desktop.command("galculator"), "galculator");
        server.wait_for_reply("Snapshot", json!({}), r#") button "7""#);
        server.ok("Click", json!({"target": r#"menu item "View""#}));
        let seen = server.wait_for_reply("Snapshot", json!({}), "Scientific");
        assert!(seen.find("Scientific").is_none(), "it has a position:\n{seen}");
        assert_eq!(server.call("Click", json!({"target": r#"button "7""#})).code(), "COVERED");
        server.ok("Click", json!({"target": "Scientific Mode"}));
        server.wait_for_reply("Snapshot", json!({}), r#"button "sin""#);
    }

    [gnome, kde, sway]
    fn doctor_finds_nothing_wrong_and_asks_nothing(compositor: Compositor) {
        let desktop = lab::Desktop::wayland(compositor);
        let report = run(&mut desktop.deskhand(&["doctor"])).success();
        for subject in ["windows", "input", "stop chord", "capture", "clipboard", "takeover"] {
            assert!(report.contains(&format!("ok    {subject}")), "{report}");
        }
        assert!(!desktop.seat().is_asked());
    }
}
