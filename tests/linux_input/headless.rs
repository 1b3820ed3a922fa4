use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use lab::{Client, Desktop, json, run, wait_eq};

const KEY: &str = "a-key-that-is-long-enough";

/// A headless server that keeps its files in a folder of the test's.
fn start(login: &Desktop) -> (Client, PathBuf) {
    let temp = login.path("temp");
    fs::create_dir(&temp).unwrap();
    let mut command = login.deskhand(&["serve", "--headless"]);
    command.env("TMPDIR", &temp).env("DESKHAND_APP_TIMEOUT", "20").env("DESKHAND_AUTH_KEY", KEY);
    let mut server = Client::start(&mut command);
    server.ok("App", json!({"name": "galculator"}));
    (server, temp)
}

/// The names of the processes that have inherited `temp`, each with its environment.
fn heirs(temp: &Path) -> Vec<(String, String)> {
    let mark = format!("TMPDIR={}\0", temp.display());
    let processes = fs::read_dir("/proc").unwrap().flatten().filter_map(|process| {
        let environment = fs::read(process.path().join("environ")).ok()?;
        let environment = String::from_utf8_lossy(&environment).into_owned();
        let name = fs::read_to_string(process.path().join("comm")).ok()?;
        environment.contains(&mark).then(|| (name.trim().to_owned(), environment))
    });
    processes.collect()
}

/// The names of the processes that have inherited `temp`, and the files in it.
fn remains(temp: &Path) -> Vec<String> {
    let files = fs::read_dir(temp).unwrap().flatten().map(|file| file.path().display().to_string());
    heirs(temp).into_iter().map(|(name, _)| name).chain(files).collect()
}

#[test]
fn a_headless_desktop_runs_apps_and_ends_with_the_server() {
    let login = Desktop::none();
    let (mut server, temp) = start(&login);
    server.ok("Click", json!({"target": "\"7\""}));
    server.ok("Read", json!({"target": "edit"})).assert_contains("7");
    assert_eq!(server.ok("Screenshot", json!({})).image().width, 1920);
    let running = remains(&temp);
    for name in ["Xvfb", "dbus-daemon", "openbox", "galculator"] {
        assert!(running.iter().any(|it| it == name), "no {name} in {running:?}");
    }
    assert_eq!(server.close().code, Some(0));
    wait_eq(|| remains(&temp), [""; 0]);
}

#[test]
fn nothing_on_a_headless_desktop_inherits_the_servers_key() {
    let login = Desktop::none();
    let (_server, temp) = start(&login);
    let holders = heirs(&temp).into_iter().filter(|(_, environment)| environment.contains(KEY));
    assert_eq!(holders.map(|(name, _)| name).collect::<Vec<_>>(), ["deskhand"]);
}

#[test]
fn a_headless_desktop_ends_when_the_server_is_killed() {
    let login = Desktop::none();
    let (mut server, temp) = start(&login);
    server.process().kill();
    wait_eq(|| remains(&temp), [""; 0]);
}

#[test]
fn a_headless_desktop_stays_off_the_persons_own() {
    let desktop = Desktop::linux();
    let (mut server, _) = start(&desktop);
    server.ok("Snapshot", json!({})).line("\"7\"");
    assert_eq!(desktop.list_windows(), []);
}

#[test]
fn a_missing_program_is_named_with_its_package() {
    let login = Desktop::none();
    let (programs, temp) = (login.path("bin"), login.path("temp"));
    fs::create_dir(&programs).and_then(|()| fs::create_dir(&temp)).unwrap();
    for name in ["Xvfb", "dbus-daemon", "dbus-send", "rm"] {
        symlink(format!("/usr/bin/{name}"), programs.join(name)).unwrap();
    }
    let ended =
        run(login.deskhand(&["serve", "--headless"]).env("PATH", programs).env("TMPDIR", &temp));
    assert_eq!((ended.code == Some(0), ended.stdout.as_str()), (false, ""));
    assert!(ended.stderr.contains("install the openbox package"), "{}", ended.stderr);
    wait_eq(|| remains(&temp), [""; 0]);
}
