//! Only programs that a test started are ever named, each under a name that nothing else has.

use std::path::{Path, PathBuf};
use std::{fs, process};

use lab::{App, Client, Desktop, json, wait_for, wait_until};

/// A copy of `program` under a name of its own, longer than the 15 bytes that Linux keeps.
fn renamed(desktop: &Desktop, program: &Path, purpose: &str) -> (PathBuf, String) {
    let name = format!("{purpose}-{}-of-a-test{}", process::id(), desktop.pick("", ".exe"));
    let copy = desktop.path(&name);
    // Copied by another process, as a file that we hold open could not be run from a fork of us.
    if cfg!(windows) {
        fs::copy(program, &copy).unwrap();
    } else {
        lab::run(process::Command::new("cp").args([program, &copy])).success();
    }
    (copy, name)
}

fn system_program(name: &str) -> PathBuf {
    let wine = lab::cache::wine_template().join("drive_c/windows/system32");
    if cfg!(windows) { Path::new(r"C:\Windows\System32").join(name) } else { wine.join(name) }
}

/// A shell that waits for input, has no window and ignores a request to end.
fn stubborn(desktop: &Desktop, purpose: &str) -> (App, String) {
    let shell = desktop.pick("/bin/sh".into(), system_program("cmd.exe"));
    let (program, name) = renamed(desktop, &shell, purpose);
    let args = desktop.pick(["-c", "trap '' TERM; echo ready; read line"], ["/k", "echo ready"]);
    let app = App::spawn(desktop.command(program).args(args));
    app.wait_for_output("ready");
    (app, name)
}

fn pid_of(server: &mut Client, name: &str) -> u32 {
    let listing = server.ok("Process", json!({"mode": "list", "name": name}));
    let row = listing.text().lines().find(|row| row.contains(name)).expect("it is listed");
    row.split_whitespace().next().unwrap().parse().unwrap()
}

lab::on_both! {
    fn the_list_is_filtered_sorted_and_limited(desktop: &Desktop) {
        let (_app, name) = stubborn(desktop, "listed");
        let mut server = desktop.serve();
        let mut list = |mut arguments: lab::Value| {
            arguments["mode"] = "list".into();
            server.ok("Process", arguments)
        };
        let found = list(json!({"name": name.to_uppercase(), "sort_by": "cpu"}));
        let rows: Vec<Vec<_>> =
            found.text().lines().map(|row| row.split_whitespace().collect()).collect();
        assert_eq!(
            rows[..2],
            [&["Processes", "(1", "shown):"][..], &["PID", "Name", "CPU%", "Memory"]]
        );
        assert!(rows[2][1] == name && rows[2][2].ends_with('%') && rows[2][4] == "MB", "{found}");
        list(json!({"name": name.replace("listed", "lsited"), "limit": 100}))
            .assert_contains(&name);

        let largest = list(json!({"limit": 3}));
        let megabytes =
            |row: &str| row.split_whitespace().nth_back(1).unwrap().parse::<f64>().unwrap();
        let sizes: Vec<_> = largest.text().lines().skip(2).take(3).map(megabytes).collect();
        assert!(sizes.is_sorted_by(|a, b| a >= b) && sizes[0] > 0.0, "{largest}");
        largest.assert_contains("(3 shown)").assert_contains("more; raise `limit`");
    }

    fn a_process_that_will_not_end_is_an_error_until_forced(desktop: &Desktop) {
        let (mut app, name) = stubborn(desktop, "stubborn");
        let mut server = desktop.serve();
        let pid = pid_of(&mut server, &name);

        let part =
            server.call("Process", json!({"mode": "kill", "name": name[1..], "force": true}));
        assert_eq!(part.code(), "NOT_FOUND");
        assert_eq!(server.call("Process", json!({"mode": "kill"})).code(), "INVALID_ARGUMENT");
        assert!(
            server
                .call("Process", json!({"mode": "kill", "pid": pid}))
                .message()
                .contains("force=true")
        );
        assert!(app.exit_status().is_none());

        let forced =
            server.ok("Process", json!({"mode": "kill", "pid": pid, "name": "-", "force": true}));
        assert_eq!(forced.text(), format!("Force killed: {name} (PID {pid})"));
        wait_until("it has ended", || app.exit_status().is_some());
    }

    fn kill_lets_a_program_end_in_its_own_way(desktop: &Desktop) {
        let program = desktop.pick("/bin/sh".into(), system_program("notepad.exe"));
        let (program, name) = renamed(desktop, &program, "polite");
        let mut command = desktop.command(program);
        let mut app = if desktop.system() == lab::System::Windows {
            desktop.launch(&mut command, "Notepad")
        } else {
            let app = App::spawn(command.args(["-c", "trap 'exit 0' TERM; echo ready; read line"]));
            app.wait_for_output("ready");
            app
        };

        let reply =
            desktop.serve().call("Process", json!({"mode": "kill", "name": name.to_uppercase()}));
        // On a busy machine it can take longer to end than the tool waits.
        assert!(
            reply.text().starts_with(&format!("Terminated: {name} (PID "))
                || reply.code() == "TIMEOUT"
        );
        assert_eq!(wait_for("it ends", || app.exit_status().ok_or("runs")).code(), Some(0));
    }

    fn a_refused_app_is_not_ended(desktop: &Desktop) {
        let (mut app, name) = stubborn(desktop, "vault");
        for flags in [["--deny-apps", &name.to_uppercase()], ["--allow-apps", "other"]] {
            let mut server = desktop.serve_with(&flags);
            let pid = pid_of(&mut server, &name);
            for (key, value) in [("pid", json!(pid)), ("name", json!(name))] {
                for force in [false, true] {
                    let kill = json!({"mode": "kill", key: value, "force": force});
                    assert_eq!(server.call("Process", kill).code(), "POLICY_DENIED");
                }
            }
        }
        assert!(app.exit_status().is_none());

        let kill = json!({"mode": "kill", "name": name, "force": true});
        desktop.serve_with(&["--allow-apps", &name]).ok("Process", kill);
        wait_until("it has ended", || app.exit_status().is_some());
    }

    fn the_server_does_not_end_itself(desktop: &Desktop) {
        let (program, name) = renamed(desktop, &desktop.deskhand_path(), "server");
        let start = || Client::start(desktop.command(&program).arg("serve"));
        let (mut server, kill) = (start(), json!({"mode": "kill", "name": name, "force": true}));
        assert_eq!(server.call("Process", kill.clone()).code(), "POLICY_DENIED");

        let mut namesake = start();
        server.ok("Process", kill).assert_contains("was left running");
        wait_until("the namesake ends", || namesake.process().exit_status().is_some());
        let own = json!({"mode": "kill", "pid": pid_of(&mut server, &name)});
        assert_eq!(server.call("Process", own).code(), "POLICY_DENIED");
    }
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;

    #[test]
    fn an_editor_gets_to_ask_about_unsaved_work() {
        let desktop = &Desktop::linux();
        let note = desktop.write("note.txt", "");
        let mut editor = desktop.launch(desktop.command("mousepad").arg(note), "note");
        let mut server = desktop.serve();
        server.ok("Type", json!({"window": "note", "target": "edit", "text": "unsaved"}));
        desktop.wait_for_window("*");

        let reply = server.call("Process", json!({"mode": "kill", "pid": editor.pid()}));
        assert!(reply.message().contains("asking to save"), "{reply}");
        desktop.wait_for_window("Save Changes");
        assert!(editor.exit_status().is_none());
    }

    #[test]
    fn an_app_is_denied_by_its_window_class_and_is_signalled_if_it_outlives_its_window() {
        let desktop = &Desktop::linux();
        let mut app = desktop.launch(&mut desktop.python("tests/control/pad_gtk.py"), "Pad");
        let kill = json!({"mode": "kill", "pid": app.pid()});
        let refused =
            desktop.serve_with(&["--deny-apps", "pad_gtk.py"]).call("Process", kill.clone());
        assert_eq!(refused.code(), "POLICY_DENIED");
        assert_eq!(desktop.list_windows().len(), 1);

        desktop.serve().ok("Process", kill).assert_contains("Terminated: ");
        wait_until("it has ended", || app.exit_status().is_some());
    }
}
