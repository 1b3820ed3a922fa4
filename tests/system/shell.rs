use std::fs;

use lab::{Client, Desktop, Reply, Value, json, wait_for, wait_until};

use crate::LARGEST_REPLY;

/// Only a test of the timeout itself should ever reach one.
const LONG_TIMEOUT: u32 = 600;

fn tool(desktop: &Desktop) -> &'static str {
    desktop.pick("Shell", "PowerShell")
}

fn with_long_timeout(command: &str) -> Value {
    json!({"command": command, "timeout": LONG_TIMEOUT})
}

fn run(desktop: &Desktop, server: &mut Client, bash: &str, powershell: &str) -> Reply {
    server.ok(tool(desktop), with_long_timeout(desktop.pick(bash, powershell)))
}

/// A program that prints and runs until the scratch folder has `stop`, or is gone. It writes
/// `started` first and `finished` last.
struct Child<'a>(&'a Desktop);

impl Child<'_> {
    /// A command that starts it in the background, sharing the shell's output.
    fn command(&self) -> String {
        let desktop = self.0;
        let folder = desktop.spell(desktop.path(""));
        let script = desktop.pick(
            "echo $$ >pid; echo >started
             until [ -e stop ] || [ ! -e started ]; do echo tick; sleep 0.05; done
             echo last; echo >finished",
            "@echo off\r\necho.>started\r\n:again\r\necho tick\r\n\
             if not exist stop if exist started goto again\r\necho.>finished\r\n",
        );
        desktop.write(desktop.pick("child.sh", "child.cmd"), script);
        desktop.pick(
            format!(
                "cd '{folder}'; set -m; sh child.sh & until [ -e started ]; do sleep 0.05; done"
            ),
            format!(
                "cd '{folder}'; (Start-Process cmd '/c child.cmd' -NoNewWindow -PassThru).Id >pid
                 while (-not (Test-Path started)) {{ Start-Sleep -Milliseconds 50 }}"
            ),
        )
    }

    /// A command that starts it and then never ends.
    fn endless_command(&self) -> String {
        self.command() + self.0.pick("; sleep 3600", "; Start-Sleep 3600")
    }

    fn has_started(&self) -> bool {
        self.0.path("started").exists()
    }

    fn is_running(&self) -> bool {
        let desktop = self.0;
        let pid = wait_for("the child's id", || {
            fs::read_to_string(desktop.path("pid"))
                .ok()
                .and_then(|pid| pid.trim().parse::<u32>().ok())
                .ok_or("none")
        });
        if desktop.system() == lab::System::Windows {
            let processes = lab::run(desktop.command("tasklist").args(["/fo", "csv"])).success();
            return processes.contains(&format!(r#""cmd.exe","{pid}""#));
        }
        fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| !line.is_empty())
    }
}

lab::on_both! {
    fn a_reply_has_exact_text_both_streams_and_the_exit_code(desktop: &Desktop) {
        let mut server = desktop.serve();
        let reply = run(
            desktop,
            &mut server,
            r#"echo '文件 é € 🦊 "a" \'; echo 'wärning' >&2; exit 7"#,
            r#"Write-Output '文件 é € 🦊 "a" \'; [Console]::Error.WriteLine('wärning'); exit 7"#,
        );
        assert_eq!(reply.text(), "Response: 文件 é € 🦊 \"a\" \\\nStderr: wärning\nStatus Code: 7");
    }

    fn the_last_command_gives_the_exit_code(desktop: &Desktop) {
        let mut server = desktop.serve();
        let failed = run(desktop, &mut server, "sh -c 'exit 3' # note", "cmd /c exit 3 # note");
        assert_eq!(failed.text(), "Response: \nStatus Code: 3");
        let recovered = run(desktop, &mut server, "false; echo on", "cmd /c exit 3; echo on");
        assert_eq!(recovered.text(), "Response: on\nStatus Code: 0");
    }

    fn errors_are_plain_text(desktop: &Desktop) {
        let mut server = desktop.serve();
        for (command, cause) in [
            ("no-such-command", "no-such-command"),
            ("if (", desktop.pick("syntax error", "line:1")),
        ] {
            let reply = run(desktop, &mut server, command, command);
            reply.assert_contains(cause);
            assert!(!reply.text().ends_with("Status Code: 0"), "{reply}");
            assert!(!reply.contains("CLIXML") && !reply.contains("\x1b"), "{reply}");
        }
    }

    fn a_long_script_runs_in_the_home_folder_with_no_input(desktop: &Desktop) {
        let padding = format!("# {}\n", "x".repeat(300_000));
        let script = padding + desktop.pick("cat >made", "[Console]::In.ReadToEnd() >made");
        desktop.serve().ok(tool(desktop), with_long_timeout(&script)).assert_contains("Status Code: 0");
        assert_eq!(fs::read_to_string(desktop.home().join("made")).unwrap().trim(), "");
    }

    fn long_output_keeps_its_start_and_its_end(desktop: &Desktop) {
        let reply = run(
            desktop,
            &mut desktop.serve(),
            "seq 200000; seq 200000 >&2",
            "$all = 1..200000 -join \"`n\"; $all; [Console]::Error.Write($all)",
        );
        assert!(reply.text().len() < LARGEST_REPLY);
        assert!(reply.text().starts_with("Response: 1\n2\n"));
        reply.assert_contains("200000\nStderr: 1\n").assert_contains("200000\nStatus Code: 0");
        reply.assert_contains("[truncated");
    }

    fn a_timeout_is_an_error_with_the_output_so_far_and_ends_the_tree(desktop: &Desktop) {
        let (mut server, child) = (desktop.serve(), Child(desktop));
        let command = child.endless_command();
        // On a busy machine the shortest timeout can pass before the child prints.
        let timed_out = [2, 8, 30, 90].into_iter().find_map(|timeout| {
            let reply = server.call(tool(desktop), json!({"command": command, "timeout": timeout}));
            assert_eq!(reply.code(), "TIMEOUT");
            reply.json()["stdout"].as_str().unwrap().contains("tick").then_some(reply)
        });
        assert!(
            timed_out.expect("the child's output").json()["stdout"].as_str().unwrap().len()
                < LARGEST_REPLY
        );
        wait_until("the child is gone", || !child.is_running());
    }

    fn cancelling_ends_the_tree_and_other_calls_go_on_meanwhile(desktop: &Desktop) {
        let (mut server, child) = (desktop.serve(), Child(desktop));
        let pending = server.begin(tool(desktop), with_long_timeout(&child.endless_command()));
        wait_until("the child starts", || child.has_started());
        server.ok("FileSystem", json!({"mode": "info", "path": "~"}));
        assert!(child.is_running());

        server.cancel(pending);
        wait_until("the child is gone", || !child.is_running());
    }

    fn a_running_script_ends_with_the_server(desktop: &Desktop) {
        let (mut server, child) = (desktop.serve(), Child(desktop));
        server.begin(tool(desktop), with_long_timeout(&child.endless_command()));
        wait_until("the child runs", || child.has_started() && child.is_running());
        server.close();
        wait_until("the child is gone", || !child.is_running());
    }

    fn an_app_outlives_the_call_that_started_it(desktop: &Desktop) {
        let (mut server, child) = (desktop.serve(), Child(desktop));
        server.ok(tool(desktop), with_long_timeout(&child.command())).assert_contains("Status Code: 0");
        desktop.write("stop", "");
        wait_until("the child ends by itself", || desktop.path("finished").exists());
    }

    fn an_app_that_prints_outlives_the_server_that_started_it(desktop: &Desktop) {
        let (mut server, child) = (desktop.serve(), Child(desktop));
        server.ok(tool(desktop), with_long_timeout(&child.command()));
        server.close();
        desktop.write("stop", "");
        wait_until("the child ends by itself", || desktop.path("finished").exists());
    }

    fn the_servers_own_key_is_not_handed_on(desktop: &Desktop) {
        let mut command = desktop.deskhand(&["serve"]);
        command.env("DESKHAND_AUTH_KEY", "CANARY-7731-CANARY-7731").env("KEPT", "visible");
        let script = ["echo $KEPT$DESKHAND_AUTH_KEY", "$env:KEPT + $env:DESKHAND_AUTH_KEY"];
        let reply = run(desktop, &mut Client::start(&mut command), script[0], script[1]);
        assert_eq!(reply.text(), "Response: visible\nStatus Code: 0");
    }
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "needs Windows or Wine")]
fn powershell_gets_the_variables_that_the_client_left_out() {
    let desktop = Desktop::windows();
    let deskhand = desktop.spell(desktop.deskhand_path());
    let found = desktop.serve().ok("PowerShell", with_long_timeout("$PSHOME"));
    let powershell = found.text().lines().next().unwrap().trim_start_matches("Response: ");
    let launcher = format!(
        "@set PATHEXT=\r\n@set COMPUTERNAME=\r\n@set TEMP=C:\\ours\r\n\
         @set PATH={powershell}\r\n@\"{deskhand}\" serve\r\n"
    );
    let launcher = desktop.spell(desktop.write("bare.cmd", launcher));
    let mut server = Client::start(desktop.command("cmd").args(["/c", &launcher]));

    let name = lab::run(&mut desktop.command("hostname")).success().trim().to_uppercase();
    let reply =
        server.ok("PowerShell", with_long_timeout("hostname; $env:COMPUTERNAME; $env:TEMP"));
    let lines: Vec<_> = reply.text().lines().map(str::to_uppercase).collect();
    assert_eq!(lines, [&format!("RESPONSE: {name}"), &name, r"C:\OURS", "STATUS CODE: 0"]);
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "needs Windows or Wine")]
fn powershell_prints_a_table_that_comes_last() {
    let desktop = Desktop::windows();
    let script = "using namespace System.Text\n[pscustomobject]@{Fruit = 'pear'; Count = 3}";
    let reply = desktop.serve().ok("PowerShell", with_long_timeout(script));
    reply.assert_contains("Fruit Count").assert_contains("pear      3");
}
