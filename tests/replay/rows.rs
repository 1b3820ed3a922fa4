//! `--data`.

use lab::{App, Desktop, Value, json, run, wait_eq, wait_until};

use crate::{STEPS, append, assert_fails, deskhand, read, replay, step, write_steps};

const DATA: [&str; 2] = ["--data", "rows.csv"];

/// The flag that a failed run has printed, after those that it ran with.
fn resuming(stderr: &str) -> Vec<&str> {
    let flag = stderr.trim_end().rsplit_once("add: ").expect("a way to resume").1;
    DATA.into_iter().chain(flag.split(' ')).collect()
}

#[test]
fn each_value_of_a_file_from_a_spreadsheet_stays_text() {
    let desktop = Desktop::none();
    write_steps(&desktop, json!({"note": "unused"}), &[append(&desktop, "${code}|${note}/")]);
    desktop.write(
        "rows.csv",
        "\u{feff}Code;Note\r\n007;\"\"\"\"\r\n${note};\"a;\nb\"\r\n$(id);\r\n;\r\n\r\n",
    );
    let output = replay(&desktop, &[&DATA[..], &["--format", "json"]].concat()).success();
    assert_eq!(read(&desktop, "done"), "007|\"/${note}|a;\nb/$(id)|/");
    let rows = output.lines().map(|line| line.parse::<Value>().unwrap()["row"].take());
    assert_eq!(Vec::from_iter(rows), [1, 2, 3]);
}

#[test]
fn a_value_that_no_step_could_take_is_refused_before_the_first_row() {
    let desktop = Desktop::none();
    write_steps(
        &desktop,
        json!({}),
        &[append(&desktop, "x"), step("Wait", json!({"duration": "${n}"}))],
    );
    desktop.write("rows.csv", "n\n0\n\nsoon\n");
    assert_fails(
        &replay(&desktop, &DATA),
        2,
        &["line 3 (step 2), with row 2 of rows.csv (line 4)"],
    );
    desktop.write("rows.csv", b"n,x\n0,\xe9\n");
    assert_fails(&replay(&desktop, &DATA), 2, &["rows.csv is not UTF-8"]);
    assert!(!desktop.path("done").exists());
}

#[test]
fn a_run_that_failed_is_resumed_with_no_row_done_twice() {
    let desktop = Desktop::none();
    let needed = desktop.spell(desktop.path("${name}"));
    let steps =
        [step("FileSystem", json!({"mode": "read", "path": needed})), append(&desktop, "${name}")];
    write_steps(&desktop, json!({}), &steps);
    desktop.write("rows.csv", "name\na\nb\nc\nd\n");
    for name in ["a", "b", "d"] {
        desktop.write(name, "");
    }
    let failed = replay(&desktop, &DATA);
    assert_fails(&failed, 1, &["NOT_FOUND", "2 row(s) were done. Row 3 stopped at step 1"]);
    assert_eq!(read(&desktop, "done"), "ab");
    desktop.write("c", "");
    replay(&desktop, &resuming(&failed.stderr)).success();
    assert_eq!(read(&desktop, "done"), "abcd");
}

/// Starts a run whose second row waits between its first step and its last.
fn start_and_await_the_second_row(desktop: &Desktop, last: Value) -> App {
    write_steps(
        desktop,
        json!({}),
        &[append(desktop, "${n}"), step("Wait", json!({"duration": "${pause}"})), last],
    );
    desktop.write("rows.csv", "n,pause\n1,0\n2,3600\n3,0\n");
    let run = App::spawn(deskhand(desktop, &["run", STEPS, "--junit", "out.xml"]).args(DATA));
    wait_until("the second row has started", || read(desktop, "done").contains('2'));
    run
}

#[test]
fn an_interrupted_run_says_which_row_is_half_done_and_writes_its_results() {
    let desktop = Desktop::none();
    let mut run = start_and_await_the_second_row(&desktop, append(&desktop, ";"));
    run.terminate();
    assert_fails(&run.finish(), 1, &["CANCELLED", "Row 2 stopped at step", "--from-row 2"]);
    assert_eq!(read(&desktop, "done"), "1;2");
    assert!(read(&desktop, "out.xml").contains(r#"tests="3" failures="1" errors="0" skipped="1""#));
}

#[test]
fn a_person_who_takes_over_ends_the_run() {
    let desktop = Desktop::linux();
    let order = crate::apps::fixture(&desktop, "order", &[], "Order");
    let typing = step("Type", json!({"target": "edit \"Name\"", "text": "${n}"}));
    let mut run = start_and_await_the_second_row(&desktop, typing);
    desktop.person().tap("escape");
    assert_fails(&run.finish(), 1, &["CONTROL_PREEMPTED", "--from-row 2"]);
    wait_eq(|| crate::apps::state(&order)["name"].take(), "1");
}

#[test]
fn a_terminal_shows_how_many_rows_are_done() {
    let desktop = Desktop::none();
    write_steps(&desktop, json!({}), &[append(&desktop, "${n}")]);
    desktop.write("rows.csv", "n\n1\n2\n3\n");
    let command = format!("{:?} run {STEPS} --data rows.csv", desktop.deskhand_path());
    let shown =
        run(desktop.command("script").args(["-qec", &command, "/dev/null"]).env("TERM", "xterm"));
    assert!(shown.success().contains("0 of 3 rows"));
    assert_eq!(replay(&desktop, &DATA).stderr, "");
}

#[test]
fn headless_runs_side_by_side_each_have_their_own_desktop() {
    let desktop = Desktop::none();
    let fixture = std::path::absolute("tests/fixtures/order.py").unwrap();
    let launch =
        json!({"mode": "launch_executable", "executable": "/usr/bin/python3", "args": [fixture]});
    let name = |extra: Value| {
        let mut arguments =
            json!({"window": "Order", "target": "edit \"Name\"", "text": "${name}"});
        arguments.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap_or_default());
        arguments
    };
    let steps = [
        step("App", launch),
        step("Type", name(Value::Null)),
        step("WaitFor", name(json!({"condition": "value_equals"}))),
    ];
    write_steps(&desktop, json!({}), &steps);
    let start =
        |name| App::spawn(&mut deskhand(&desktop, &["run", STEPS, "--headless", "--set", name]));
    for (mut run, name) in
        ["name=north", "name=south"].map(start).into_iter().zip(["north", "south"])
    {
        assert!(run.finish().success().contains(&format!("[value:\"{name}\"]")));
    }
}
