use lab::{App, Client, Desktop, Image, System, json, run, run_with_input, wait_for, wait_until};

use crate::apps::{fixture, output, serve};

const TEAL: [u8; 3] = [0x20, 0x80, 0x90];
const BLACK: [u8; 3] = [0; 3];

/// A teal desktop whose second monitor is lower than the first, so that one corner is on neither.
fn two_monitors() -> Desktop {
    let desktop = Desktop::start(System::Linux, [1800, 800]);
    output(&desktop, "xrandr --setmonitor *main 1000/264x800/211+0+0 screen");
    output(&desktop, "xrandr --setmonitor side 800/211x600/158+1000+0 none");
    output(&desktop, "xsetroot -solid #208090");
    desktop
}

fn size(image: &Image) -> [u32; 2] {
    [image.width, image.height]
}

fn crop(image: &Image, [left, top, right, bottom]: [u32; 4]) -> Vec<[u8; 3]> {
    (top..bottom).flat_map(|y| (left..right).map(move |x| image.pixel(x, y))).collect()
}

#[test]
fn displays_are_listed_with_their_work_areas_and_scale() {
    let desktop = two_monitors();
    run_with_input(desktop.command("xrdb").args(["-nocpp", "-merge"]), "Xft.dpi: 144\n").success();
    let panel = fixture(&desktop, "canvas", &["Panel"], "Panel");
    let strut =
        "_NET_WM_STRUT_PARTIAL 32c -set _NET_WM_STRUT_PARTIAL 0,0,30,0,0,0,0,0,1000,1799,0,0";
    output(&desktop, &format!("xprop -id {} -f {strut}", panel.window().id));

    let displays = serve(&desktop).ok("DisplayInventory", json!({})).json();
    let facts = |index: usize| {
        let it = &displays[index];
        json!([
            it["device"],
            it["primary"],
            it["resolution"],
            it["bounds"]["left"],
            it["work_area"]["top"],
            it["scale"]
        ])
    };
    assert_eq!(displays.as_array().unwrap().len(), 2);
    assert_eq!(facts(0), json!(["main", true, "1000x800", 0, 0, 1.5]));
    assert_eq!(facts(1), json!(["side", false, "800x600", 1000, 30, 1.5]));
}

#[test]
fn a_screenshot_shows_the_part_that_was_asked_for() {
    let desktop = two_monitors();
    let canvas = fixture(&desktop, "canvas", &["Canvas", "words"], "Canvas");
    let mut server = Client::start(desktop.deskhand(&["serve"]).env("DESKHAND_DISABLE_FLASH", "1"));

    let all = server.ok("Screenshot", json!({})).image();
    assert_eq!(size(&all), [1800, 800]);
    assert_eq!(
        [all.pixel(5, 795), all.pixel(1795, 595), all.pixel(1795, 605)],
        [TEAL, TEAL, BLACK]
    );

    let side = server.ok("Screenshot", json!({"display": [1]}));
    side.assert_contains("Screenshot Region: (1000,0,1800,600)");
    assert_eq!(size(&side.image()), [800, 600]);
    assert_eq!(server.call("Screenshot", json!({"display": [2]})).code(), "INVALID_ARGUMENT");

    let region = [150, 150, 1100, 500];
    wait_until("the region is what the screen shows", || {
        let shot = server.ok("Screenshot", json!({"region": region})).image();
        shot.pixels == crop(&desktop.screenshot(), region)
    });

    let window = server.ok("Screenshot", json!({"window": "Canvas"})).image();
    let [_, _, width, height] = canvas.window().area.map(i32::unsigned_abs);
    assert!((width..width + 10).contains(&window.width), "{:?}", size(&window));
    assert!((height..height + 40).contains(&window.height), "{:?}", size(&window));
    assert!(!window.pixels.contains(&TEAL));
}

#[test]
fn a_scaled_screenshot_says_how_to_get_back_to_the_screen() {
    let desktop = two_monitors();
    let mut command = desktop.deskhand(&["serve"]);
    let mut server = Client::start(command.env("DESKHAND_SCREENSHOT_SCALE", "0.5"));
    let reply = server.ok("Screenshot", json!({"display": [1]}));
    reply.assert_contains("Screenshot Coordinate Scale: 2.000000").assert_contains("(1000,0)");
    assert_eq!(size(&reply.image()), [400, 300]);
}

#[test]
fn a_grid_cuts_the_screenshot_into_equal_parts() {
    let desktop = two_monitors();
    let grid = json!({"display": [1], "width_reference_line": 4, "height_reference_line": 2});
    let image = serve(&desktop).ok("Screenshot", grid).image();
    let columns: Vec<_> = (0..800).filter(|&x| image.pixel(x, 50) != TEAL).collect();
    let rows: Vec<_> = (0..600).filter(|&y| image.pixel(50, y) != TEAL).collect();
    assert_eq!((columns, rows), (vec![200, 400, 600], vec![300]));
}

#[test]
fn a_4k_screen_of_noise_fits_in_a_megabyte() {
    let desktop = Desktop::start(System::Linux, [3840, 2160]);
    let _noise = fixture(&desktop, "canvas", &["Noise", "noise"], "Noise");
    let mut server = serve(&desktop);
    let reply = wait_for("a screenshot of the noise", || {
        let reply = server.ok("Screenshot", json!({}));
        let size = reply.image_file().unwrap().1.len();
        if size > 200_000 { Ok(reply) } else { Err(size) }
    });
    assert!(reply.raw().to_string().len() < 1_000_000);
    reply.assert_contains("Screenshot Original Size: (3840,2160)");
}

/// The frozen app cannot repaint, so what is under the overlay has to come from the X server.
fn leaves_no_trace_of_the_overlay(desktop: &Desktop) {
    let noise = fixture(desktop, "canvas", &["Noise", "noise"], "Noise");
    let corner = [0, 0, 200, 200];
    let seen = || crop(&desktop.screenshot(), corner);
    let clean = wait_for("the noise", || {
        let pixels = seen();
        if pixels.windows(2).all(|pair| pair[0] != pair[1]) { Ok(pixels) } else { Err(()) }
    });
    desktop.freeze(&noise);
    let mut server = serve(desktop);
    let mut shoot = || server.ok("Screenshot", json!({"region": corner})).image().pixels;
    wait_until("a capture flashes", || shoot() == clean && seen() != clean);
    for _ in 0..3 {
        assert!(shoot() == clean, "the overlay shows in a capture");
    }
}

#[test]
fn the_overlay_leaves_no_trace_without_a_compositor() {
    leaves_no_trace_of_the_overlay(&Desktop::linux());
}

#[test]
fn the_overlay_leaves_no_trace_under_a_compositor() {
    let desktop = Desktop::linux();
    let _compositor = App::spawn(&mut desktop.command("xcompmgr"));
    wait_until("the compositor runs", || {
        run(desktop.command("xwininfo").args(["-name", "xcompmgr"])).code == Some(0)
    });
    leaves_no_trace_of_the_overlay(&desktop);
}

#[test]
fn a_locked_screen_is_named() {
    let desktop = Desktop::linux();
    let mut locker = App::spawn(desktop.python("tests/fixtures/canvas.py").args(["Lock", "lock"]));
    locker.wait_for_output("locked");
    let mut server = serve(&desktop);
    let reply = server.call("Screenshot", json!({}));
    assert_eq!(reply.code(), "DESKTOP_UNAVAILABLE");
    reply.assert_contains("locked");
    locker.kill();
    wait_until("captures work again", || !server.call("Screenshot", json!({})).is_error());
}
