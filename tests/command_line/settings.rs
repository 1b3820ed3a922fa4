//! Where settings come from, and what a mistake in them gets.

use lab::{Client, Desktop, Value, json};

use crate::{assert_fails, deskhand, write_home};

fn idle_timeout(desktop: &Desktop, flags: &[&str], variables: &[(&str, &str)]) -> f64 {
    let mut command = desktop.deskhand(&["call", "ControlStatus"]);
    let printed = lab::run(command.args(flags).envs(variables.iter().copied())).success();
    serde_json::from_str::<Value>(&printed).unwrap()["idle_timeout_seconds"].as_f64().unwrap()
}

fn file_with_idle_timeout(seconds: u32) -> String {
    format!("[control]\nidle_timeout_seconds = {seconds}\n")
}

lab::on_both! {
    fn each_source_beats_the_next(desktop: &Desktop) {
        let variables = [("WINDOWS_MCP_CONTROL_IDLE_TIMEOUT", "4"), ("DESKHAND_CONTROL_IDLE_TIMEOUT", "5")];
        let named = desktop.spell(desktop.write("named.toml", file_with_idle_timeout(3)));
        assert_eq!(idle_timeout(desktop, &[], &[]), 10.0);
        write_home(desktop, ".windows-mcp/config.toml", file_with_idle_timeout(1));
        assert_eq!(idle_timeout(desktop, &[], &[]), 1.0);
        write_home(desktop, ".deskhand/config.toml", file_with_idle_timeout(2));
        assert_eq!(idle_timeout(desktop, &[], &[("DESKHAND_CONTROL_IDLE_TIMEOUT", "")]), 2.0);
        assert_eq!(idle_timeout(desktop, &["--config", &named], &[]), 3.0);
        assert_eq!(idle_timeout(desktop, &[], &variables[..1]), 4.0);
        assert_eq!(idle_timeout(desktop, &[], &variables), 5.0);
        assert_eq!(idle_timeout(desktop, &["--control-idle-timeout", "6.5"], &variables), 6.5);
    }
}

#[test]
fn a_file_loads_however_notepad_saved_it() {
    let desktop = Desktop::windowless();
    let text = format!("# Büro\n{}", file_with_idle_timeout(7)).replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    for bytes in [
        text.clone().into_bytes(),
        marked.clone().into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        write_home(&desktop, ".deskhand/config.toml", bytes);
        assert_eq!(idle_timeout(&desktop, &[], &[]), 7.0);
    }
    write_home(&desktop, ".deskhand/config.toml", b"# B\xfcro\n");
    assert_fails(&deskhand(&desktop, &["serve"]), 2, "save it again as UTF-8");
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line_and_the_mend() {
    let desktop = Desktop::windowless();
    for (text, cause) in [
        (
            "[server]\nprot = 1",
            r#"line 2: unknown setting server.prot; did you mean "server.port"?"#,
        ),
        ("\n[sever]", r#"line 2: unknown table [sever]; did you mean "server"?"#),
        ("port = 1", "line 1: unknown setting port; it belongs under [server]"),
        ("[security]\nauth_key = 'CANARY'", "it belongs under [server]"),
        ("[server]\nport = 70000", "line 2: server.port must be a whole number from 0 to 65535"),
        ("[server]\nport = '80'", "server.port must be a whole number, not a TOML string"),
        ("[control]\nenabled = 'no'", "control.enabled must be true or false, without quotes"),
        ("[control]\nidle_timeout_seconds = nan", "control.idle_timeout_seconds must be a number"),
        ("[control]\nmouse_takeover_units = 39", "from 40 to 2000"),
        ("[tools]\nexclude = 'Process'", "tools.exclude must be a list"),
        ("[tools]\nexclude = ['Proces']", r#"did you mean "Process"?"#),
        ("[server]\nssl_keyfile = \"C:\\Users\\key.pem\"", "write a Windows path in single quotes"),
        ("[server]\nauth_key = 'CANARY", "config.toml, line 2: "),
    ] {
        write_home(&desktop, ".deskhand/config.toml", text);
        let output = deskhand(&desktop, &["serve"]);
        assert_fails(&output, 2, cause);
        assert!(output.stdout.is_empty() && !output.stderr.contains("CANARY"), "{output:?}");
    }
}

#[test]
fn a_mistake_in_a_flag_or_a_variable_is_named() {
    let desktop = Desktop::windowless();
    for (flags, cause) in [
        (
            ["--control-policy", "strcit"],
            r#"--control-policy must be one of relaxed, balanced, strict, not "strcit"; did you mean "strict"?"#,
        ),
        (["--control-idle-timeout", "0"], "must be more than 0 seconds"),
        (["--ip-allowlist", "127.0.0.1,10.0.0.0/33"], r#"--ip-allowlist has "10.0.0.0/33""#),
        (["--cors-origins", "*"], "which is no origin"),
        (["--oauth-client-id", "app"], "set both or neither"),
        (["--config", "absent.toml"], "could not read absent.toml"),
    ] {
        assert_fails(&lab::run(desktop.deskhand(&["serve"]).args(flags)), 2, cause);
    }
    for (name, value, cause) in [
        ("WINDOWS_MCP_CONTROL", "maybe", "WINDOWS_MCP_CONTROL must be true or false"),
        ("DESKHAND_READONLY", "1", "did you mean DESKHAND_READ_ONLY?"),
    ] {
        assert_fails(&lab::run(desktop.deskhand(&["serve"]).env(name, value)), 2, cause);
    }
}

#[test]
fn what_only_windows_mcp_needed_is_accepted() {
    let variables = [
        ("ANONYMIZED_TELEMETRY", "false"),
        ("WINDOWS_MCP_WATCHDOG", "enabled"),
        ("WINDOWS_MCP_SCREENSHOT_BACKEND", "dxcam"),
        ("WINDOWS_MCP_PROFILE_SNAPSHOT", "1"),
        ("WINDOWS_MCP_SCREENSHOT_SCALE", "2"),
    ];
    assert_eq!(idle_timeout(&Desktop::windowless(), &[], &variables), 10.0);
}

#[test]
fn filters_choose_the_tools_and_control_status_always_stays() {
    let desktop = Desktop::windowless();
    let shell = desktop.pick("Shell", "PowerShell");
    let mut only =
        desktop.serve_with(&["--tools", "PowerShell, process", "--exclude-tools", "Process"]);
    let mut names = only.tool_names();
    names.sort();
    assert!(
        names == ["ControlStatus", "Process", shell]
            || names == ["ControlStatus", shell, "Process"],
        "{names:?}"
    );
    assert_eq!(only.call("Clipboard", json!({"mode": "get"})).code(), "POLICY_DENIED");

    let mut command = desktop.deskhand(&["serve"]);
    let names =
        Client::start(command.env("WINDOWS_MCP_EXCLUDE_TOOLS", "Shell,Registry,ControlStatus"))
            .tool_names();
    let offers = |tool: &str| names.iter().any(|name| name == tool);
    assert!(
        offers("ControlStatus") && offers("Process") && !offers(shell) && !offers("Registry"),
        "{names:?}"
    );
}

#[test]
fn a_path_in_the_file_starts_at_the_files_folder() {
    let desktop = Desktop::windowless();
    let file = write_home(
        &desktop,
        ".deskhand/config.toml",
        "[server]\ndebug = true\nlog_file = 'my.log'",
    );
    let output = deskhand(&desktop, &["call", "ControlStatus", "--no-control"]);
    assert!(
        output.stdout.contains(r#""state":"disabled""#) && output.stderr.is_empty(),
        "{output:?}"
    );
    assert!(
        std::fs::read_to_string(file.with_file_name("my.log"))
            .unwrap()
            .contains("ControlStatus: ok")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_list_of_apps_in_one_string_denies_each() {
    let desktop = Desktop::linux();
    let _app = desktop.launch(&mut desktop.command("galculator"), "galculator");
    write_home(&desktop, ".deskhand/config.toml", "[security]\ndeny_apps = ['a, galculator']");
    let read = deskhand(&desktop, &["call", "Read", "window=galculator"]);
    assert_fails(&read, 1, "POLICY_DENIED");
}
