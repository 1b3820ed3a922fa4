use std::fs;

use lab::{Client, Desktop, json, wait_eq, wait_for};

use crate::recorder::Recorder;

/// The path of one of the back end's examples, as Windows programs write it.
fn example(desktop: &Desktop, name: &str) -> String {
    desktop.spell(desktop.example_path(name))
}

#[test]
fn a_program_of_windows_is_launched_by_its_command() {
    let desktop = Desktop::windows();
    let mut server = desktop.serve();

    server.ok("App", json!({"name": "notepad"})).assert_contains("Notepad launched.");

    desktop.wait_for_window("Notepad");
    assert_eq!(server.call("App", json!({"name": "qzxwv"})).code(), "NOT_FOUND");
    server.ok("Window", json!({"mode": "close", "window": "Notepad"}));
}

#[cfg(target_os = "linux")]
#[test]
fn a_start_menu_entry_in_any_language_yields_the_window_behind_its_stub() {
    let desktop = Desktop::windows();
    let folder = desktop.home().join("AppData/Roaming/Microsoft/Windows/Start Menu/Programs/工具");
    fs::create_dir_all(&folder).unwrap();
    let (link, stub) = (desktop.spell(folder.join("记录器.lnk")), example(&desktop, "launcher"));
    let argument = format!("stub \"{}\"", example(&desktop, "recorder"));
    lab::run(desktop.example("launcher").args(["shortcut", &link, &stub, &argument])).success();

    let reply = desktop.serve().ok("App", json!({"name": "记录器"}));

    reply.assert_contains("记录器 launched.").assert_contains("\"Recorder\"");
    desktop.wait_for_window("Recorder");
}

#[test]
fn an_executable_gets_its_folder_and_its_arguments_but_not_our_settings() {
    let desktop = Desktop::windows();
    let (report, folder) = (desktop.path("report.txt"), desktop.path("wörk dir"));
    fs::create_dir(&folder).unwrap();
    let tricky = ["", "two words", r#"say "hi"\"#, "%PATH% & echo 😀"];
    let mut serve = desktop.deskhand(&["serve"]);
    let mut server = Client::start(serve.env("DESKHAND_AUTH_KEY", "secret").env("KEPT", "yes"));

    let report_name = desktop.spell(&report);
    let args = [&["report", &report_name][..], &tricky].concat();
    let (executable, cwd) = (example(&desktop, "launcher"), desktop.spell(&folder));
    let launch =
        json!({"mode": "launch_executable", "executable": executable, "args": args, "cwd": cwd});
    server.ok("App", launch);

    let text = wait_for("a whole report", || {
        fs::read_to_string(&report).ok().filter(|text| text.ends_with("\nend")).ok_or(())
    });
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[..2], [cwd, format!("{tricky:?}")]);
    assert!(lines[2].contains("\"KEPT\"") && !lines[2].contains("DESKHAND"), "{text}");
}

#[test]
fn a_launched_app_outlives_a_server_in_a_job_that_kills_on_close() {
    let desktop = Desktop::windows();
    // Wine starts its Explorer with the first window, and that must not happen inside the job.
    let _first = Recorder::launch(&desktop);
    let note = desktop.write("survivor.txt", "");
    let mut host = desktop.example("launcher");
    let mut server =
        Client::start(host.args(["host", &desktop.spell(desktop.deskhand_path()), "serve"]));
    let (executable, args) = (r"C:\Windows\notepad.exe", [desktop.spell(&note)]);
    server.ok("App", json!({"mode": "launch_executable", "executable": executable, "args": args}));
    desktop.wait_for_window("survivor");

    server.close().success();

    let mut server = desktop.serve();
    server.ok("Type", json!({"window": "survivor", "target": "edit", "text": "alive"}));
    server.ok("Shortcut", json!({"shortcut": "ctrl+s"}));
    wait_eq(|| fs::read_to_string(&note).unwrap_or_default(), "alive");
    server.ok("Window", json!({"mode": "close", "window": "survivor"}));
}

#[test]
fn a_file_opens_in_its_default_app() {
    let desktop = Desktop::windows();
    let note = desktop.spell(desktop.write("Tom & Jerry, 第一.ini", "chase"));
    let mut server = desktop.serve();

    server.ok("App", json!({"mode": "open", "name": note}));

    desktop.wait_for_window("Tom & Jerry, 第一");
    let missing = desktop.spell(desktop.path("missing.txt"));
    assert_eq!(server.call("App", json!({"mode": "open", "name": missing})).code(), "NOT_FOUND");
    server.ok("Window", json!({"mode": "close", "window": "Jerry"}));
}

#[test]
fn switching_gives_the_keys_to_a_covered_or_minimized_window() {
    let desktop = Desktop::windows();
    let recorder = Recorder::launch(&desktop);
    let _notepad = desktop.launch(&mut desktop.command("notepad"), "Notepad");
    let mut server = desktop.serve();

    for (presses, sentence) in [(1, "Switched to Recorder"), (2, "Restored Recorder")] {
        server.ok("App", json!({"mode": "switch", "name": "recorder"})).assert_contains(sentence);
        server.ok("Shortcut", json!({"shortcut": "f5"}));
        wait_eq(|| recorder.key_presses(), vec!["key down 74 scan 3F"; presses]);
        server.ok("Window", json!({"mode": "minimize", "window": "Recorder"}));
    }
}

#[test]
fn resizing_moves_and_sizes_the_window() {
    let desktop = Desktop::windows();
    let _recorder = Recorder::launch(&desktop);
    let mut server = desktop.serve();
    let area = || desktop.wait_for_window("Recorder").area;
    let resize = |loc: [i32; 2], size: [i32; 2]| json!({"mode": "resize", "name": "Recorder", "window_loc": loc, "window_size": size});

    server.ok("App", resize([40, 60], [300, 250]));
    let [left, top, width, height] =
        wait_for("the first size", || Some(area()).filter(|area| area[2] <= 300).ok_or(()));
    let reply = server.ok("App", resize([140, 110], [500, 550]));

    reply.assert_contains("Recorder resized to 500x550 at 140,110.");
    wait_eq(area, [left + 100, top + 50, width + 200, height + 300]);
}
