//! Captures and OCR. KWin has no pixels to give without a graphics device.

use lab::{Client, Compositor, Desktop, Wayland, json, wait_for};

use crate::let_in;
use crate::pad::{MARK, Pad, Toolkit, on_pad};

fn is_blank(server: &mut Client, [x, y]: [i32; 2]) -> bool {
    let image = server.ok("Screenshot", json!({})).image();
    let row = (x - 40..x + 40).map(|x| image.pixel(x as u32, y as u32));
    row.clone().all(|pixel| Some(pixel) == row.clone().next())
}

fn has_no_files(desktop: &Desktop) -> bool {
    let mut find = desktop.command("find");
    lab::run(find.arg(desktop.home()).args(["-name", "*.png", "-not", "-path", "*/.cache/*"]))
        .success()
        .is_empty()
}

under! {
    [gnome, plain_gnome, sway]
    fn words_in_pixels_are_read_and_clicked_on_scaled_monitors(compositor: Compositor) {
        let (desktop, mut server) = crate::start(Wayland { monitors: 2, screen: [1600, 1000], scale: 1.25, ..compositor.into() });
        let image = desktop.seat().allowing(&mut server, "Screenshot", json!({"display": [1]})).image();
        assert_eq!([image.width, image.height], [1280, 800]);
        let pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        server.wait_for_reply("Read", json!({"window": "Pad", "mode": "ocr"}), "Mark");
        server.ok("Click", on_pad(r#"ocr "Mark""#));
        lab::wait_eq(|| pad.heard("clicked").len(), 1);
        assert!(has_no_files(&desktop));
    }

    [gnome, plain_gnome, sway]
    fn a_denied_app_is_blanked(compositor: Compositor) {
        let desktop = Desktop::wayland(compositor);
        let mut server = desktop.serve();
        desktop.seat().allowing(&mut server, "Screenshot", json!({}));
        let _pad = Pad::open(&desktop, &mut server, Toolkit::Gtk3);
        let mark = server.ok("Find", on_pad(MARK)).line(MARK).point;
        lab::wait_until("the pad is drawn", || !is_blank(&mut server, mark));
        assert!(is_blank(&mut desktop.serve_with(&["--deny-apps", "python3"]), mark));
    }

    [plain_gnome]
    fn a_window_of_an_unknown_app_may_be_a_denied_one(compositor: Compositor) {
        let desktop = Desktop::wayland(compositor);
        let mut server = let_in(&desktop, &["--deny-apps", "python3"]);
        let _pad = lab::App::spawn(Pad::command(&desktop, Toolkit::Gtk3, "Pad").env("NO_AT_BRIDGE", "1"));
        let window = wait_for("its window shows", || {
            let listed = server.ok("Window", json!({})).json();
            listed.get(0).cloned().ok_or(listed)
        });
        let inside = [0, 1].map(|at| window["rect"][at].as_i64().unwrap() + 60);
        for (tool, arguments) in [
            ("Screenshot", json!({})),
            ("Click", json!({"loc": inside})),
            ("Shortcut", json!({"shortcut": "a"})),
        ] {
            assert_eq!(server.call(tool, arguments).code(), "POLICY_DENIED", "{tool}");
        }
    }

    [gnome]
    fn a_refused_screenshot_is_explained_and_can_be_allowed_later(compositor: Compositor) {
        let (desktop, mut server) = crate::start(compositor);
        let shot = server.begin("Screenshot", json!({}));
        desktop.seat().answer(false);
        assert_eq!(server.finish(shot).code(), "PERMISSION_DENIED");
        server.call("Screenshot", json!({})).assert_contains("deskhand wayland allow");
        let mut allow = lab::App::spawn(&mut desktop.deskhand(&["wayland", "allow"]));
        lab::wait_until("it has asked for all", || {
            desktop.seat().allow_any();
            allow.exit_status().is_some()
        });
        assert_eq!(server.ok("Screenshot", json!({})).image().width, 1280);
    }
}
