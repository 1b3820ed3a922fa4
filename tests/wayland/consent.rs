//! The portal's dialog: asked once, refused, withdrawn, and lost with the portal.

use std::fs;
use std::os::unix::fs::PermissionsExt as _;

use lab::{Compositor, Desktop, json, run, wait_eq, wait_until};

use crate::pad::{MARK, Pad, Toolkit, on_pad};
use crate::person::{assert_all_released, begin_drag, begin_long_text};
use crate::start;

const TOKEN: &str = ".local/state/deskhand/portal-token";

/// Kills the owner of a name on this desktop's own bus.
fn crash(desktop: &Desktop, service: &str) {
    let mut ask = desktop.command("dbus-send");
    ask.args(["--print-reply=literal", "--dest=org.freedesktop.DBus", "/"]);
    let answer = run(ask
        .arg("org.freedesktop.DBus.GetConnectionUnixProcessID")
        .arg(format!("string:{service}")))
    .success();
    run(desktop.command("sh").args([
        "-c",
        "kill -KILL $0",
        answer.split_whitespace().last().unwrap(),
    ]))
    .success();
}

/// Closes the session at the desktop's end. While we hold a button, nobody can click on Stop.
fn withdraw(desktop: &Desktop, compositor: Compositor) {
    let name = if compositor == Compositor::Kde { "kde" } else { "gnome" };
    let gdbus = |verb: &str, path: &str, last: &[&str]| {
        let mut gdbus = desktop.command("gdbus");
        gdbus.args([verb, "--session", "--object-path", path]);
        run(gdbus.arg(format!("--dest=org.freedesktop.impl.portal.desktop.{name}")).args(last))
            .success()
    };
    let objects = gdbus("introspect", "/org/freedesktop/portal/desktop/session", &["--recurse"]);
    let session = objects.split(' ').filter(|word| word.starts_with('/')).max_by_key(|it| it.len());
    gdbus("call", session.unwrap(), &["--method", "org.freedesktop.impl.portal.Session.Close"]);
}

under! {
    [gnome, plain_gnome, kde]
    fn the_person_is_asked_once_by_the_first_call_that_needs_it(compositor: Compositor) {
        let desktop = Desktop::wayland(compositor);
        let mut server = desktop.serve();
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        assert!(!desktop.seat().is_asked());

        let click = server.begin("Click", on_pad(MARK));
        wait_until("the dialog shows", || desktop.seat().is_asked());
        server.ok("Snapshot", json!({"window": "Pad"}));
        server.ok("Type", json!({"window": "Pad", "target": "edit", "text": "meanwhile", "background": true}));
        let own_answer = json!({"window": "Remote", "target": r#"button "Cancel""#, "background": true});
        server.wait_for_reply("Click", own_answer, "only they may answer");
        assert!(!server.is_answered(click));

        wait_until("the click is answered", || {
            desktop.seat().allow_any();
            server.is_answered(click)
        });
        // On a busy machine, all this takes longer than a call waits for an answer.
        let mut reply = server.finish(click);
        if reply.is_error() && reply.code() == "TIMEOUT" {
            reply = desktop.seat().allowing(&mut server, "Click", on_pad(MARK));
        }
        assert!(!reply.is_error(), "{reply}");
        wait_eq(|| pad.heard("clicked").len(), 1);
        let token = desktop.home().join(TOKEN);
        assert_eq!(fs::metadata(&token).unwrap().permissions().mode() & 0o777, 0o600);
        assert!(server.call("FileSystem", json!({"mode": "read", "path": token})).is_error());

        server.close();
        pad.assert_click_lands(&mut desktop.serve(), "with the token");
    }

    [gnome, kde]
    fn a_refusal_is_remembered_until_the_person_takes_it_back(compositor: Compositor) {
        let desktop = Desktop::wayland(compositor);
        let mut server = desktop.serve();
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        let click = server.begin("Click", on_pad(MARK));
        desktop.seat().answer(false);
        assert_eq!(server.finish(click).code(), "PERMISSION_DENIED");
        for server in [&mut server, &mut desktop.serve()] {
            let refusal = server.call("Click", on_pad(MARK));
            assert_eq!(refusal.assert_contains("deskhand wayland allow").code(), "PERMISSION_DENIED");
        }
        assert_eq!(run(&mut desktop.deskhand(&["doctor"])).code, Some(1));
        assert!(pad.heard("off by").is_empty());

        let mut allow = lab::App::spawn(&mut desktop.deskhand(&["wayland", "allow"]));
        wait_until("it has asked for all", || {
            desktop.seat().allow_any();
            allow.exit_status().is_some()
        });
        allow.wait_for_output("may use the pointer");
        pad.assert_click_lands(&mut desktop.serve(), "once allowed");
    }

    [gnome, plain_gnome]
    fn the_stop_button_ends_a_text_and_the_consent(compositor: Compositor) {
        // So that the way to the button is no takeover already.
        let desktop = Desktop::wayland(compositor);
        let mut server = crate::let_in(&desktop, &["--no-control"]);
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        let typing = begin_long_text(&mut server, &pad);
        desktop.seat().stop_sharing();
        // With the desktop's last keyboard, the window loses the focus too.
        let code = server.finish(typing).code();
        assert!(["DESKTOP_UNAVAILABLE", "NOT_FOREGROUND"].contains(&&*code), "{code}");
        desktop.seat().plug_in();
        wait_until("the person's own key arrives without Shift", || {
            desktop.seat().tap("a");
            pad.note().ends_with('a')
        });

        let click = server.begin("Click", on_pad(MARK));
        desktop.seat().answer(false);
        assert_eq!(server.finish(click).code(), "PERMISSION_DENIED");
    }

    [gnome, kde]
    fn access_that_is_withdrawn_in_mid_drag_leaves_nothing_down(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        let drag = begin_drag(&mut server, &pad);
        withdraw(&desktop, compositor);
        let code = server.finish(drag).code();
        assert!(["DESKTOP_UNAVAILABLE", "CONTROL_PREEMPTED"].contains(&&*code), "{code}");
        assert_all_released(&pad);
    }

    [gnome, kde]
    fn a_portal_that_restarts_ends_a_drag_and_asks_nothing_new(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        let drag = begin_drag(&mut server, &pad);
        crash(&desktop, "org.freedesktop.portal.Desktop");
        assert_eq!(server.finish(drag).code(), "DESKTOP_UNAVAILABLE");
        assert_all_released(&pad);
        pad.assert_click_lands(&mut server, "after the restart");
    }
}
