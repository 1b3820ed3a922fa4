//! `--audit-log` records every call, and no secret.

use std::fs;
use std::path::Path;

use lab::{Client, Desktop, Value, json};

use crate::pad::{NOTES, Pad, SECRET};

const CANARY: &str = "CANARY-7731";

fn serve(desktop: &Desktop, log: &Path, flags: &[&str]) -> Client {
    desktop.serve_with(&[&["--audit-log", &desktop.spell(log)], flags].concat())
}

fn lines(log: &Path) -> Vec<Value> {
    let text = fs::read_to_string(log).expect("a log");
    text.lines().map(|line| line.parse().expect("a line of JSON")).collect()
}

fn outcomes(log: &Path) -> Vec<String> {
    let summary = |line: &Value| format!("{} {}", line["tool"], line["outcome"]).replace('"', "");
    lines(log).iter().map(summary).collect()
}

lab::on_both! {
    fn each_call_and_each_step_has_a_line_with_its_app_and_outcome(desktop: &Desktop) {
        let (_pad, log) = (Pad::launch(desktop), desktop.path("audit.jsonl"));
        let mut server = serve(desktop, &log, &[]);
        let step = json!({"tool": "Type", "args": {"target": NOTES, "text": "two \"words\""}});
        server.ok("Batch", json!({"steps": [step]}));
        server.call("Click", json!({"label": 9999}));
        server.call("Clack", json!({}));

        assert_eq!(outcomes(&log), ["Type ok", "Batch ok", "Click NOT_FOUND", "Clack NOT_FOUND"]);
        let typed = lines(&log).remove(0);
        assert_eq!(typed["arguments"], step["args"]);
        assert_eq!([&typed["version"], &typed["in_batch"]], [&json!(1), &json!(true)]);
        assert!(typed["app"].as_str().is_some_and(|app| app.contains("python")), "{typed}");
        typed["time"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    }

    fn no_password_or_credential_is_written_however_it_is_sent(desktop: &Desktop) {
        let (pad, log) = (Pad::launch(desktop), desktop.path("audit.jsonl"));
        let mut server = serve(desktop, &log, &["--auth-key", "KEY-4410-0123456789", "--debug"]);
        let snapshot = server.ok("Snapshot", json!({}));
        let (notes, secret) = (snapshot.line(NOTES), snapshot.line(SECRET));
        server.ok("Type", json!({"target": SECRET, "text": CANARY}));
        pad.expect("Secret", CANARY);

        let [x, y] = secret.point;
        let awaited =
            json!({"condition": "Value", "target": NOTES, "text": CANARY, "timeout": 0.1});
        let calls = [
            ("Type", json!({"loc": secret.point, "text": CANARY, "clear": true})),
            ("Type", json!({"label": secret.label, "text": CANARY, "background": true})),
            ("Type", json!({"target": NOTES, "text": format!("me\t{CANARY}")})),
            ("Type", json!({"label": 9999, "text": CANARY})),
            ("Type", json!({"label": secret.label, "txet": CANARY})),
            ("Type", json!(format!(r#"{{"text": "{CANARY}"#))),
            ("Tpye", json!({"text": CANARY})),
            ("Act", json!({"target": SECRET, "action": "set_value", "value": CANARY})),
            ("MultiEdit", json!({"labels": [[secret.label, CANARY], [notes.label, "me"]]})),
            ("MultiEdit", json!({"locs": json!([[x, y, CANARY]]).to_string()})),
            ("Window", json!({"mode": "set_text", "window": "no such", "text": CANARY})),
            ("Clipboard", json!({"mode": "set", "text": CANARY})),
            ("WaitFor", awaited),
            ("Shortcut", json!({"shortcut": CANARY})),
            ("Find", json!({"target": "KEY-4410-0123456789"})),
        ];
        for (tool, arguments) in calls {
            let steps = json!([{"tool": tool, "args": arguments}]);
            server.call("Batch", json!({"steps": steps.to_string()}));
            server.request("tools/call", json!({"name": tool, "arguments": arguments}));
        }

        assert!(lines(&log).len() > 28);
        for written in [fs::read_to_string(&log).unwrap(), server.close().stderr] {
            let lower = written.to_lowercase();
            assert!(!lower.contains("canary") && !lower.contains("key-4410"), "{written}");
        }
    }

    fn nothing_changes_while_the_log_cannot_be_written(desktop: &Desktop) {
        let (folder, made) = (desktop.path("logs"), desktop.path("made.txt"));
        let log = desktop.write("logs/audit.jsonl", "");
        let mut server = serve(desktop, &log, &[]);
        let write = json!({"mode": "write", "path": desktop.spell(&made), "content": "x"});
        server.ok("ControlStatus", json!({}));
        fs::remove_dir_all(&folder).unwrap();

        let refusal = server.call("FileSystem", write.clone());
        assert_eq!(refusal.code(), "POLICY_DENIED");
        refusal.assert_contains("audit.jsonl");
        assert!(!made.exists());
        server.ok("DisplayInventory", json!({}));

        fs::create_dir(&folder).unwrap();
        server.ok("FileSystem", write);
        let late = ["FileSystem POLICY_DENIED", "DisplayInventory ok", "FileSystem ok"];
        assert_eq!(outcomes(&log), late);
    }

    fn the_file_tools_cannot_touch_the_log(desktop: &Desktop) {
        let log = desktop.path("audit.jsonl");
        let mut server = serve(desktop, &log, &[]);
        let path = desktop.spell(&log);
        server.call("FileSystem", json!({"mode": "write", "path": path, "content": ""}));
        server.call("FileSystem", json!({"mode": "delete", "path": path, "permanent": true}));
        assert_eq!(outcomes(&log), ["FileSystem POLICY_DENIED"; 2]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_that_opens_but_takes_nothing_refuses_even_the_first_change() {
    let desktop = Desktop::none();
    let made = desktop.path("made.txt");
    let write = json!({"mode": "write", "path": made, "content": "x"});
    let mut server = serve(&desktop, Path::new("/dev/full"), &[]);
    assert_eq!(server.call("FileSystem", write).code(), "POLICY_DENIED");
    assert!(!made.exists());
}
