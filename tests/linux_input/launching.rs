use std::fs;
use std::path::Path;

use lab::{Client, Desktop, json, wait_eq, wait_until};

use crate::apps::{output, serve};

fn install(desktop: &Desktop, id: &str, keys: &str) {
    let folder = desktop.home().join(".local/share/applications");
    fs::create_dir_all(&folder).unwrap();
    let entry = format!("[Desktop Entry]\nType=Application\n{keys}\n");
    fs::write(folder.join(format!("{id}.desktop")), entry).unwrap();
}

fn is_running(pid: u64) -> bool {
    Path::new(&format!("/proc/{pid}")).exists()
}

#[test]
fn an_app_is_launched_by_its_name_in_any_language_behind_a_stub() {
    let desktop = Desktop::linux();
    let stub = "Exec=sh -c \"galculator & exit\"";
    install(
        &desktop,
        "abacus",
        &format!("Name=Abacus\nName[de]=Rechenbrett\nName[zh_CN]=算盘\n{stub}"),
    );
    let mut command = desktop.deskhand(&["serve"]);
    let mut server = Client::start(command.env("LANGUAGE", "de").env("DESKHAND_APP_TIMEOUT", "20"));
    for (opened, name) in (1..).zip(["abacus", "算盘"]) {
        let reply = server.ok("App", json!({"name": name}));
        reply.assert_contains("Rechenbrett launched").assert_contains("window \"galculator\"");
        wait_eq(|| desktop.list_windows().len(), opened);
    }
}

#[test]
fn an_entry_that_the_person_has_hidden_is_not_offered() {
    let desktop = Desktop::linux();
    install(&desktop, "galculator", "Name=Galculator\nExec=galculator\nHidden=true");
    assert_eq!(serve(&desktop).call("App", json!({"name": "Galculator"})).code(), "NOT_FOUND");
}

#[test]
fn a_programs_bare_name_is_answered_with_its_path() {
    let desktop = Desktop::linux();
    let mut server = serve(&desktop);
    for arguments in [
        json!({"name": "gtk3-widget-factory"}),
        json!({"mode": "launch_executable", "executable": "gtk3-widget-factory"}),
    ] {
        let reply = server.call("App", arguments);
        assert_eq!(reply.assert_contains("/bin/gtk3-widget-factory").code(), "NOT_FOUND");
    }
}

#[test]
fn a_program_gets_its_arguments_and_outlives_the_server() {
    let desktop = Desktop::linux();
    let note = desktop.write("notes/a $b 'c'.txt", "");
    let mut server = serve(&desktop);
    let program = json!({
        "mode": "launch_executable",
        "executable": "/usr/bin/featherpad",
        "args": [note.file_name().unwrap().to_str()],
        "cwd": note.parent(),
    });
    server.ok("App", program);
    let pid = desktop.wait_for_window("a $b 'c'.txt").pid.unwrap();
    assert_eq!(server.close().code, Some(0));
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    assert_eq!(stat.split(' ').nth(5), Some(pid.to_string().as_str()), "it leads a session");
    desktop.wait_for_window("a $b 'c'.txt");
}

#[test]
fn an_app_does_not_inherit_the_servers_key() {
    let desktop = Desktop::linux();
    let mut command = desktop.deskhand(&["serve"]);
    let mut server = Client::start(command.env("DESKHAND_AUTH_KEY", "a-key-that-is-long-enough"));
    server.ok("App", json!({"name": "galculator"}));
    let pid = desktop.wait_for_window("galculator").pid.unwrap();
    let variables = fs::read_to_string(format!("/proc/{pid}/environ")).unwrap();
    assert!(variables.contains("DISPLAY=") && !variables.contains("long-enough"), "{variables}");
}

#[test]
fn an_app_that_ends_leaves_no_zombie() {
    let desktop = Desktop::linux();
    let mut server = serve(&desktop);
    server.ok("App", json!({"name": "galculator"}));
    let pid = desktop.wait_for_window("galculator").pid.unwrap();
    server.ok("Window", json!({"mode": "close", "window": "galculator"}));
    wait_until("the process is gone", || !is_running(pid.into()));
}

#[test]
fn files_and_links_open_in_their_default_apps() {
    let desktop = Desktop::linux();
    let canvas = std::path::absolute("tests/fixtures/canvas.py").unwrap();
    install(&desktop, "viewer", &format!("Name=Viewer\nExec=/usr/bin/python3 {canvas:?} %u"));
    fs::create_dir_all(desktop.home().join(".config")).unwrap();
    output(&desktop, "xdg-mime default viewer.desktop text/plain x-scheme-handler/lab");
    let mut server = serve(&desktop);
    let note = desktop.write("two words.txt", "some text\n");
    for target in [note.to_str().unwrap(), "lab://item/1?a=b&c=$d"] {
        server.ok("App", json!({"mode": "open", "name": target}));
        assert_eq!(desktop.wait_for_window(target).title, target);
    }
    let reply = server.call("App", json!({"mode": "open", "name": "unheard://of"}));
    assert_eq!(reply.code(), "NOT_FOUND");
}
