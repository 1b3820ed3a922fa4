use lab::{Desktop, json};

use crate::recorder::Recorder;

#[test]
fn a_wait_ends_when_its_window_comes_to_the_front() {
    let desktop = Desktop::windows();
    let mut server = desktop.serve();
    let wait = json!({"condition": "active_window", "window_name": "Recorder", "timeout": 120});

    let waiting = server.begin("WaitFor", wait);
    server.ok("DisplayInventory", json!({}));
    assert!(!server.is_answered(waiting));
    let _recorder = Recorder::launch(&desktop);

    server.finish(waiting).assert_contains("WaitFor condition 'active_window' satisfied");
}

#[test]
fn a_wait_sees_the_text_of_a_control_and_times_out_on_other_text() {
    let desktop = Desktop::windows();
    let note = desktop.write("note.txt", "Build succeeded");
    let _notepad = desktop.launch(desktop.command("notepad").arg(desktop.spell(&note)), "note");
    let mut server = desktop.serve();
    let wait =
        |text, timeout| json!({"condition": "text_exists", "text": text, "timeout": timeout});

    server.ok("WaitFor", wait("build SUCCEEDED", 120));
    let missed = server.call("WaitFor", wait("Build failed", 1));

    assert_eq!(missed.code(), "TIMEOUT");
    assert!(missed.message().starts_with("Timed out after"), "{missed}");
}

#[test]
fn a_frozen_app_is_named_and_costs_only_its_own_window() {
    let desktop = Desktop::windows();
    let open = |name: &str, text: &str| {
        let path = desktop.write(format!("{name}.txt"), text);
        desktop.launch(desktop.command("notepad").arg(desktop.spell(path)), name)
    };
    let (_lively, frozen) = (open("lively", "still here"), open("frozen", "back again"));
    let mut server = desktop.serve();
    let seen = |text, window| json!({"condition": "text_exists", "text": text, "window": window, "timeout": 120});
    desktop.freeze(&frozen);

    server.call("Snapshot", json!({"window": "frozen"})).assert_contains("did not answer");
    server.ok("WaitFor", seen("still here", "lively"));
    assert!(server.ok("Screenshot", json!({})).image_file().is_some());

    desktop.thaw(&frozen);
    server.ok("WaitFor", seen("back again", "frozen"));
}
