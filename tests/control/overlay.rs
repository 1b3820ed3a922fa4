//! The person sees the overlay, and the agent does not.

use lab::{Client, Desktop, Image, json, wait_eq, wait_until};

use crate::pad::{NOTES, Pad};

const BLUE: [u8; 3] = [56, 139, 253];
const ORANGE: [u8; 3] = [255, 122, 41];

/// The colour at the middle of the right edge, where only the overlay draws.
fn edge(screen: &Image) -> [u8; 3] {
    screen.pixel(screen.width - 1, screen.height / 2)
}

/// Keeps the lease for the rest of the test.
fn hold_the_lease(desktop: &Desktop, pad: &Pad, server: &mut Client) {
    let steps = json!([
        {"tool": "Move", "args": {"loc": pad.blank(0)}},
        {"tool": "Wait", "args": {"duration": 300}},
    ]);
    server.begin("Batch", json!({"steps": steps}));
    wait_eq(|| edge(&desktop.screenshot()), BLUE);
}

lab::on_both! {
    fn the_glow_is_in_no_capture_tree_or_window_list_and_takes_no_focus(desktop: &Desktop) {
        let (pad, mut server) = (Pad::launch(desktop), desktop.serve());
        let list = |server: &mut Client| server.ok("Window", json!({"mode": "list"})).to_string();
        let (bare, windows) = (server.ok("Screenshot", json!({})).image(), list(&mut server));
        hold_the_lease(desktop, &pad, &mut server);

        // The pad's caret blinks, so the half of the screen that it leaves free is compared.
        let right_half = |image: &Image| {
            let rows = image.pixels.chunks(image.width as usize);
            rows.flat_map(|row| row[row.len() / 2..].to_vec()).collect::<Vec<_>>()
        };
        for _ in 0..3 {
            let capture = server.ok("Screenshot", json!({})).image();
            assert!(right_half(&capture) == right_half(&bare), "the overlay was captured");
        }
        let snapshot = server.ok("Snapshot", json!({}));
        snapshot.line(NOTES);
        assert!(!snapshot.text().to_lowercase().contains("deskhand"), "{snapshot}");
        assert_eq!(list(&mut server), windows);
        assert!(desktop.wait_for_window("Pad").active);
        wait_eq(|| edge(&desktop.screenshot()), BLUE);
    }

    fn a_click_passes_through_the_banner(desktop: &Desktop) {
        let (pad, mut server) = (Pad::launch(desktop), desktop.serve());
        let resize = json!({"mode": "resize", "name": "Pad", "window_loc": [400, -200]});
        server.ok("App", resize);
        let on_banner = [desktop.screenshot().width / 2, 20];
        wait_until("the banner shows", || {
            server.ok("Move", json!({"loc": on_banner}));
            edge(&desktop.screenshot()) == BLUE
        });
        server.ok("Click", json!({"loc": on_banner}));
        wait_eq(|| pad.presses(), 1);
    }

    fn a_capture_is_followed_by_a_flash_that_goes_away(desktop: &Desktop) {
        let (_pad, mut server) = (Pad::launch(desktop), desktop.serve());
        let bare = edge(&desktop.screenshot());
        wait_until("the flash is seen", || {
            assert_eq!(edge(&server.ok("Screenshot", json!({})).image()), bare);
            edge(&desktop.screenshot()) == ORANGE
        });
        wait_eq(|| edge(&desktop.screenshot()), bare);
    }
}

#[cfg(target_os = "linux")]
lab::on_both! {
    fn the_glow_goes_when_the_person_takes_over(desktop: &Desktop) {
        let (pad, mut server) = (Pad::launch(desktop), desktop.serve());
        let bare = edge(&desktop.screenshot());
        hold_the_lease(desktop, &pad, &mut server);
        desktop.person().tap("shift");
        wait_eq(|| edge(&desktop.screenshot()), bare);
    }
}
