//! `connect`. On Windows itself the home folder would be the real one, so these need a Linux host.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;

use lab::{Client, Desktop, Value, json};

use crate::{assert_fails, deskhand, write_home};

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

lab::on_both! {
    fn each_client_gets_an_entry_that_starts_the_server(desktop: &Desktop) {
        let apps = desktop.pick(".config", "AppData/Roaming");
        let mut entries = Vec::new();
        for (client, file, table) in [
            ("claude-desktop", format!("{apps}/Claude/claude_desktop_config.json"), "mcpServers"),
            ("claude-code", ".claude.json".into(), "mcpServers"),
            ("cursor", ".cursor/mcp.json".into(), "mcpServers"),
            ("vscode", format!("{apps}/Code/User/mcp.json"), "servers"),
            ("gemini-cli", ".gemini/settings.json".into(), "mcpServers"),
        ] {
            deskhand(desktop, &["connect", client]).success();
            let entry = &read_json(desktop.home().join(file))[table]["deskhand"];
            assert_eq!(entry["args"], json!(["serve"]), "{client}");
            entries.push(entry["command"].as_str().unwrap().to_owned());
        }
        deskhand(desktop, &["connect", "codex"]).success();
        let codex: toml_edit::DocumentMut = fs::read_to_string(desktop.home().join(".codex/config.toml")).unwrap().parse().unwrap();
        let program = codex["mcp_servers"]["deskhand"]["command"].as_str().unwrap();
        assert!(entries.iter().all(|entry| entry == program), "{entries:?}");
        Client::start(desktop.command(program).arg("serve")).ok("ControlStatus", json!({}));
    }
}

#[test]
fn the_store_edition_of_claude_desktop_is_found() {
    let desktop = Desktop::windows();
    let name = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";
    let file = write_home(&desktop, name, "{}");
    deskhand(&desktop, &["connect", "claude-desktop"]).success();
    assert_eq!(read_json(file)["mcpServers"]["deskhand"]["args"], json!(["serve"]));
    assert!(!desktop.home().join("AppData/Roaming/Claude").exists());
}

#[test]
fn all_else_is_kept_a_backup_is_made_and_a_repeat_changes_nothing() {
    let desktop = Desktop::none();
    let json = "{\r\n\t// mine\r\n\t\"big\": 12345678901234567890123,\r\n\t\"servers\": {\r\n\t\t\"other\": {\"command\": \"é\"},\r\n\t},\r\n}\r\n";
    let toml = "# mine\r\nmodel = 'x'\r\n\r\n[mcp_servers.other] # too\r\ncommand = 'é'\r\n";
    for (client, name, before) in
        [("vscode", ".config/Code/User/mcp.json", json), ("codex", ".codex/config.toml", toml)]
    {
        let file = write_home(&desktop, name, format!("\u{feff}{before}"));
        deskhand(&desktop, &["connect", client]).success();
        let after = fs::read_to_string(&file).unwrap();
        assert!(
            after.contains("deskhand")
                && before.split_inclusive('\n').all(|line| after.contains(line)),
            "{after}"
        );
        assert_eq!(
            fs::read_to_string(file.with_added_extension("bak")).unwrap(),
            format!("\u{feff}{before}")
        );

        assert!(
            deskhand(&desktop, &["connect", client]).success().contains("already has deskhand")
        );
        assert_eq!(fs::read_to_string(&file).unwrap(), after);
        assert_eq!(file.parent().unwrap().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn an_earlier_entry_keeps_its_variables_and_flags_until_others_are_given() {
    let desktop = Desktop::none();
    let old =
        json!({"command": "uvx", "args": ["deskhand", "serve", "--read-only"], "env": {"A": "b"}});
    let file = write_home(
        &desktop,
        ".cursor/mcp.json",
        json!({"mcpServers": {"deskhand": old}}).to_string(),
    );
    let [first, second] = ["first.toml", "second.toml"]
        .map(|name| format!("--config={}", desktop.write(name, "").display()));
    for (flags, arguments) in [
        (&[][..], json!(["serve", "--read-only"])),
        (&[first.as_str()], json!(["serve", "--read-only", first])),
        (&[second.as_str()], json!(["serve", "--read-only", second])),
        (&["--", "--no-control"], json!(["serve", "--no-control"])),
    ] {
        lab::run(desktop.deskhand(&["connect", "cursor"]).args(flags)).success();
        let entry = &read_json(&file)["mcpServers"]["deskhand"];
        assert_eq!((&entry["args"], &entry["env"]), (&arguments, &old["env"]));
    }
    assert_eq!(read_json(file.with_added_extension("bak"))["mcpServers"]["deskhand"], old);
    assert_fails(
        &deskhand(&desktop, &["connect", "cursor", "--", "--read-onyl"]),
        2,
        "--read-only",
    );
}

#[test]
fn an_earlier_entry_gains_the_variables_it_lacks_and_keeps_its_time_limit() {
    let desktop = Desktop::none();
    let old = "[mcp_servers.deskhand]\nenv_vars = ['MINE', 'DISPLAY']\ntool_timeout_sec = 5\n";
    let file = write_home(&desktop, ".codex/config.toml", old);
    deskhand(&desktop, &["connect", "codex"]).success();
    let new = fs::read_to_string(file).unwrap();
    assert!(new.contains("['MINE', 'DISPLAY', \"XAUTHORITY\", \"WAYLAND_DISPLAY\","), "{new}");
    assert!(new.contains("tool_timeout_sec = 5\n") && !new.contains("\"DISPLAY\""), "{new}");
}

#[test]
fn a_file_that_cannot_be_understood_is_left_alone_and_the_entry_is_printed() {
    let desktop = Desktop::none();
    for (client, name, text) in [
        ("cursor", ".cursor/mcp.json", r#"{"a": 1 "b": 2}"#),
        ("cursor", ".cursor/mcp.json", "[]"),
        ("cursor", ".cursor/mcp.json", r#"{"mcpServers": []}"#),
        ("cursor", ".cursor/mcp.json", r#"{"mcpServers": {"deskhand": {"url": "x"}}}"#),
        ("codex", ".codex/config.toml", "[broken"),
        ("codex", ".codex/config.toml", "mcp_servers = 3"),
    ] {
        let file = write_home(&desktop, name, text);
        let output = deskhand(&desktop, &["connect", client]);
        assert_fails(&output, 1, "is unchanged");
        assert_eq!(output.stdout, deskhand(&desktop, &["connect", client, "--print"]).success());
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
        assert_eq!(file.parent().unwrap().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn the_entry_asks_for_stdio_when_the_settings_name_another_transport() {
    let desktop = Desktop::none();
    write_home(&desktop, ".deskhand/config.toml", "[server]\ntransport = 'sse'");
    deskhand(&desktop, &["connect", "cursor"]).success();
    let entry = &read_json(desktop.home().join(".cursor/mcp.json"))["mcpServers"]["deskhand"];
    assert_eq!(entry["args"], json!(["serve", "--transport=stdio"]));
}

#[test]
fn print_writes_nothing() {
    let desktop = Desktop::none();
    let printed = deskhand(&desktop, &["connect", "gemini", "--print"]).success();
    assert_eq!(
        serde_json::from_str::<Value>(&printed).unwrap()["mcpServers"]["deskhand"]["args"][0],
        "serve"
    );
    assert!(!desktop.home().join(".gemini").exists());
}
