//! `install` and `uninstall`. They run only where the system's service manager is a stand-in.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use lab::{Desktop, Output};

use crate::{assert_fails, deskhand};

const UNIT: &str = ".config/systemd/user/deskhand.service";

/// Runs deskhand with a `systemctl` that records what it is asked, and then runs `script`.
fn with_systemctl(desktop: &Desktop, script: &str, arguments: &[&str]) -> (Output, String) {
    let log = desktop.write("asked", "");
    let program = desktop
        .write("systemctl", format!("#!/bin/sh\necho \"$*\" >> '{}'\n{script}", log.display()));
    fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
    let output = lab::run(desktop.deskhand(arguments).env("PATH", desktop.path("")));
    (output, fs::read_to_string(log).unwrap().replace("--user ", ""))
}

#[test]
fn a_unit_is_installed_once_replaced_by_force_and_removed() {
    let desktop = Desktop::none();
    let run = |arguments| {
        let (output, asked) = with_systemctl(&desktop, "", arguments);
        output.success();
        (asked, fs::read_to_string(desktop.home().join(UNIT)).unwrap_or_default())
    };
    let (asked, unit) = run(&["install"]);
    assert_eq!(asked, "daemon-reload\nreenable deskhand.service\nrestart deskhand.service\n");
    let arguments = r#""serve" "--transport=streamable-http" "--host=127.0.0.1" "--port=8000""#;
    assert!(unit.contains(&format!("deskhand\" {arguments}\n")), "{unit}");

    assert_eq!(run(&["install", "--port", "9"]), (String::new(), unit));
    assert!(run(&["install", "--port", "9", "--force"]).1.contains("--port=9"));
    assert_eq!(
        run(&["uninstall"]),
        ("disable --now deskhand.service\ndaemon-reload\n".into(), String::new())
    );
    assert_eq!(run(&["uninstall"]), Default::default());
}

#[test]
fn a_server_that_could_not_start_is_not_installed() {
    let desktop = Desktop::none();
    for (script, arguments, cause) in [
        ("", &["install", "--host", "0.0.0.0"][..], "run `deskhand auth`"),
        ("", &["install", "--transport", "stdio"], "needs --transport"),
        ("echo no bus >&2; exit 1", &["install"], "daemon-reload failed: no bus"),
    ] {
        assert_fails(&with_systemctl(&desktop, script, arguments).0, 2, cause);
        assert!(!desktop.home().join(UNIT).exists());
    }
}

/// Tasks are kept under `system32`, which the lab shares read-only between desktops.
fn own_task_folder(desktop: &Desktop) -> PathBuf {
    let system = desktop.home().join("../../windows/system32");
    let (shared, own) = (fs::read_link(&system).unwrap(), system.with_file_name("own32"));
    fs::create_dir_all(own.join("tasks")).unwrap();
    for entry in shared.read_dir().unwrap().flatten() {
        if !entry.file_name().eq_ignore_ascii_case("tasks") {
            symlink(entry.path(), own.join(entry.file_name())).unwrap();
        }
    }
    let link = system.with_file_name("link32");
    symlink(own.canonicalize().unwrap(), &link).unwrap();
    fs::rename(link, &system).unwrap();
    own.join("tasks")
}

/// Wine's scheduler does not run tasks, and keeps only their settings.
#[test]
fn a_logon_task_is_registered_and_removed() {
    let desktop = Desktop::windows();
    let file = own_task_folder(&desktop).join("deskhand-server");
    assert!(deskhand(&desktop, &["uninstall"]).success().contains("not installed"));
    assert_fails(
        &deskhand(&desktop, &["install", "--port", "0"]),
        2,
        "it will start at the next logon",
    );

    let task = fs::read_to_string(&file).unwrap();
    for part in ["<ExecutionTimeLimit>PT0S<", "<StopIfGoingOnBatteries>false<", "<Priority>4<"] {
        assert!(task.contains(part), "{part} in {task}");
    }
    assert!(deskhand(&desktop, &["install"]).success().contains("already installed"));
    deskhand(&desktop, &["uninstall"]).success();
    assert!(!file.exists());
}
