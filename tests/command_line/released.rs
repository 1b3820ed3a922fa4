//! The files of the first release still open whole.
//!
//! That release accepted the settings and the step files in `released`, and wrote the audit log by
//! running those steps. They stand for what users have on disk, so they are never brought up to date.

use std::fs;

use lab::{Desktop, Value, json};

use crate::{deskhand, write_home};

const SETTINGS: &str = include_str!("released/config.toml");
const STEP_FILES: [&str; 2] =
    [include_str!("released/array.json"), include_str!("released/object.json")];
const AUDIT_LOG: &str = include_str!("released/audit.jsonl");

/// Runs each step file, and gives what the last one printed.
fn run_step_files(desktop: &Desktop, flags: &[&str]) -> String {
    let [_, last] = STEP_FILES.map(|steps| {
        let file = desktop.spell(desktop.write("steps.json", steps));
        deskhand(desktop, &[&["run", &file], flags].concat()).success()
    });
    last
}

#[test]
fn a_settings_file_with_every_key_takes_effect() {
    let desktop = Desktop::windowless();
    let file = write_home(&desktop, ".deskhand/config.toml", SETTINGS);
    let mut server = desktop.serve_with(&["--transport", "stdio"]);

    assert_eq!(server.tool_names(), ["Snapshot", "Batch", "Wait", "FileSystem", "ControlStatus"]);
    let status: Value = server.ok("ControlStatus", json!({})).text().parse().unwrap();
    assert_eq!([&status["state"], &status["policy"]], ["disabled", "balanced"]);
    assert_eq!(status["idle_timeout_seconds"], 7.0);
    let log = fs::read_to_string(file.with_file_name("audit.jsonl")).unwrap();
    assert!(log.contains("ControlStatus"), "{log}");
}

#[test]
fn step_files_run_and_have_no_variables() {
    let report = ["--junit", "results.xml"];
    for flags in [&[][..], &report] {
        let printed = run_step_files(&Desktop::windowless(), flags);
        assert!(printed.contains("${price} costs $$5, or ${less}"), "{printed}");
    }
}

#[test]
fn an_audit_log_is_continued_in_the_same_form() {
    let desktop = Desktop::windowless();
    let log = desktop.write("audit.jsonl", AUDIT_LOG);
    run_step_files(&desktop, &["--audit-log", &desktop.spell(&log)]);

    let log = fs::read_to_string(log).unwrap();
    let added = log.strip_prefix(AUDIT_LOG).expect("the earlier lines are untouched");
    assert_eq!(added.lines().count(), AUDIT_LOG.lines().count(), "{added}");
    for (then, now) in AUDIT_LOG.lines().zip(added.lines()) {
        let [then, now] = [then, now].map(|line| line.parse::<Value>().unwrap());
        for (field, value) in then.as_object().unwrap() {
            let is_kept = match field.as_str() {
                "time" => {
                    now[field].as_str().is_some_and(|it| it.parse::<jiff::Timestamp>().is_ok())
                }
                "pid" | "duration_ms" => now[field].is_u64(),
                _ => now.get(field) == Some(value),
            };
            assert!(is_kept, "{field} in {now}, after {then}");
        }
    }
}
