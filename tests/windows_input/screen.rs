use lab::{Desktop, Image, json, wait_eq};

use crate::recorder::Recorder;

const QUARTERS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];

/// The four pixels that meet at a point.
fn around(image: &Image, [x, y]: [i32; 2]) -> [[u8; 3]; 4] {
    let (x, y) = (x.cast_unsigned(), y.cast_unsigned());
    [(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)].map(|(x, y)| image.pixel(x, y))
}

#[test]
fn a_screenshot_has_each_pixel_where_the_screen_has_it() {
    let desktop = Desktop::windows();
    let recorder = Recorder::launch(&desktop);
    wait_eq(|| around(&desktop.screenshot(), recorder.at(200, 200)), QUARTERS);
    let region = [recorder.at(150, 170), recorder.at(270, 250)].concat();

    let image = desktop.serve().ok("Screenshot", json!({"region": region})).image();

    assert_eq!((image.width, image.height), (120, 80));
    assert_eq!(around(&image, [50, 30]), QUARTERS);
    assert!(image.pixels.iter().all(|pixel| QUARTERS.contains(pixel)));
}

#[cfg(target_os = "linux")]
#[test]
fn the_display_inventory_describes_the_screen() {
    let desktop = Desktop::start(lab::System::Windows, [768, 1024]);

    let displays = desktop.serve().ok("DisplayInventory", json!({})).json();

    let whole =
        json!({"left": 0, "top": 0, "right": 768, "bottom": 1024, "width": 768, "height": 1024});
    let expected = json!([{
        "index": 0, "device": r"\\.\DISPLAY1", "primary": true, "bounds": whole, "work_area": whole,
        "resolution": "768x1024", "orientation": "portrait", "effective_dpi": 96, "scale": 1.0,
    }]);
    assert_eq!(displays, expected);
}

#[test]
fn the_executable_carries_its_manifest_and_its_version() {
    let bytes = std::fs::read(Desktop::windows().deskhand_path()).unwrap();
    let holds = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    let version = concat!("ProductVersion\0", env!("CARGO_PKG_VERSION"), "\0");

    assert!(holds(b">PerMonitorV2<"));
    assert!(holds(&version.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()));
}
