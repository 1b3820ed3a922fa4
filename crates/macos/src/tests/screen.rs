use std::thread;

use desktop::Code;

use super::*;
use crate::simulated::SCREEN;

#[test]
fn two_servers_and_two_displays_are_captured_in_turn() {
    let mac = Mac::new();
    mac.world().displays.push(SCREEN.shifted(SCREEN.width(), 0));
    let across = Rect::sized(SCREEN.right - 2, 0, 4, 1);
    let capture = || {
        let agent = Agent::on(&mac);
        for _ in 0..5 {
            assert_eq!(agent.backend.screen.capture(across).unwrap().rgba, [255; 16]);
        }
    };
    thread::scope(|scope| {
        scope.spawn(capture);
        capture();
    });
}

#[test]
fn the_systems_word_on_the_permission_only_explains_a_failure() {
    let mac = Mac::new();
    let capture = || Agent::on(&mac).backend.screen.capture(Rect::sized(0, 0, 1, 1));
    mac.world().camera.is_called_refused = true;
    assert_eq!(capture().unwrap().rgba, [255; 4]);
    mac.world().camera.is_refused = true;
    assert_eq!(capture().unwrap_err().code, Code::PermissionDenied);
}
