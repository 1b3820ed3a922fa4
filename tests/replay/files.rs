//! Step files and their variables.

use lab::{Desktop, Value, json, run};

use crate::{STEPS, append, assert_fails, deskhand, read, replay, step, write_steps};

#[test]
fn a_value_comes_from_set_then_the_environment_then_the_file() {
    let desktop = Desktop::none();
    let variables = json!({"a": "file", "b c": "file", "d": "file", "e": 7});
    write_steps(&desktop, variables, &[append(&desktop, "${A} ${b c} ${d} $${d} $$${e}")]);
    let mut command = deskhand(&desktop, &["run", STEPS, "--set", "a=x=${d}"]);
    run(command.envs([("DESKHAND_VAR_A", "outer"), ("DESKHAND_VAR_B_C", "outer")])).success();
    assert_eq!(read(&desktop, "done"), "x=${d} outer file ${d} $7");
}

#[cfg(target_os = "linux")]
#[test]
fn what_a_run_starts_does_not_inherit_its_secrets() {
    let desktop = Desktop::none();
    let command = format!("env > '{}'", desktop.path("done").display());
    write_steps(&desktop, json!({}), &[step("Shell", json!({"command": command}))]);
    run(deskhand(&desktop, &["run", STEPS]).env("DESKHAND_VAR_PIN", "hush")).success();
    let inherited = read(&desktop, "done");
    assert!(inherited.contains("HOME=") && !inherited.contains("hush"), "{inherited}");
}

#[test]
fn in_version_1_a_variable_is_plain_text() {
    let desktop = Desktop::none();
    desktop.write(STEPS, json!([append(&desktop, "${x} $${x} ${")]).to_string());
    let plain = replay(&desktop, &[]).success();
    replay(&desktop, &["--junit", "out.xml"]).success();
    assert!(plain.starts_with("Ran 1 step(s).\n1. "), "{plain}");
    assert_fails(&replay(&desktop, &["--set", "x=1"]), 2, &["version 1"]);
    assert_eq!(read(&desktop, "done"), "${x} $${x} ${".repeat(2));
}

#[test]
fn a_file_with_comments_runs_however_an_editor_saved_it() {
    let desktop = Desktop::none();
    let steps = format!(
        "// Nightly\r\n{{\"version\": 2, /* one */ \"steps\": [{},]}}\r\n",
        append(&desktop, "é")
    );
    let marked = format!("\u{feff}{steps}");
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [steps.into_bytes(), marked.clone().into_bytes(), wide] {
        desktop.write(STEPS, bytes);
        replay(&desktop, &[]).success();
    }
    assert_eq!(read(&desktop, "done"), "ééé");
}

#[test]
fn a_fault_anywhere_is_refused_with_its_line_before_any_step_runs() {
    let desktop = Desktop::none();
    for (last, cause) in [
        (step("Clik", json!({"target": "${city}"})), "did you mean \"Click\""),
        (step("Wait", json!({"duration": "soon"})), "`duration` must be a number"),
        (append(&desktop, "${citty}"), "did you mean \"city\""),
        (append(&desktop, "${password}"), "DESKHAND_VAR_PASSWORD"),
        (append(&desktop, "${city"), "needs a name and a `}`"),
        (step("Click", json!({"label": 3})), "write a target"),
        (step("MultiSelect", json!({"targets": "${city}"})), "a variable is text"),
        (step("Batch", json!({"steps": []})), "cannot be a Batch"),
        (json!({"tool": "Wait", "arg": {}}), "did you mean \"args\""),
        (json!("Click"), "a step is"),
    ] {
        write_steps(
            &desktop,
            json!({"city": "Oslo", "password": null}),
            &[append(&desktop, "x"), last],
        );
        assert_fails(&replay(&desktop, &[]), 2, &["steps.json, line 3", cause]);
    }
    write_steps(&desktop, json!({"city": "Oslo"}), &[append(&desktop, "x")]);
    assert_fails(&replay(&desktop, &["--set", "citty=Lund"]), 2, &["no such variable"]);
    assert_fails(&replay(&desktop, &["--read-only"]), 2, &["line 2", "POLICY_DENIED"]);
    desktop.write(STEPS, read(&desktop, STEPS).replace("\"version\": 2", "\n\"version\": 3"));
    assert_fails(&replay(&desktop, &[]), 2, &["line 2", "version 3 is unknown"]);
    desktop.write(STEPS, "[".repeat(100_000));
    assert_fails(&replay(&desktop, &[]), 2, &["nesting"]);
    assert!(!desktop.path("done").exists());
}

#[test]
fn ten_thousand_steps_run_and_no_more() {
    let desktop = Desktop::none();
    let mut steps = vec![append(&desktop, "x"); 10_001];
    write_steps(&desktop, json!({}), &steps);
    assert_fails(&replay(&desktop, &[]), 2, &["line 10002", "up to 10000 steps"]);
    steps[1..9_999].fill(step("Wait", json!({"duration": 0})));
    write_steps(&desktop, json!({}), &steps[..10_000]);
    let result: Value = replay(&desktop, &["--format", "json"]).success().parse().unwrap();
    assert_eq!(result["steps"].as_array().unwrap().len(), 10_000);
    assert_eq!(read(&desktop, "done"), "xx");
}

lab::on_both! {
    fn a_script_gets_a_value_as_text_wherever_it_stands(desktop: &Desktop) {
        let value = "$(touch made) `touch made`; touch made \"a'  * é\\\nb";
        let script = desktop.pick(
            r#"printf '%s|' ${x} "<${x}>" '<${x}>' > ${out}"#,
            r#"[IO.File]::WriteAllText(${out}, ${x} + "|<${x}>|<$(${x})>|")"#,
        );
        let variables = json!({"x": value, "out": desktop.spell(desktop.path("my done"))});
        write_steps(desktop, variables, &[step(desktop.pick("Shell", "PowerShell"), json!({"command": script}))]);
        replay(desktop, &[]).success();
        assert_eq!(read(desktop, "my done"), format!("{value}|<{value}>|<{value}>|"));
        assert!(!desktop.home().join("made").exists());
    }
}

#[test]
fn a_value_is_one_name_in_a_target_even_inside_a_string_of_json() {
    let desktop = Desktop::linux();
    let order =
        crate::apps::fixture(&desktop, "order", &["Dates\", \"Apples", "a\" > \"b"], "Order");
    let targets = json!(["cell \"${one}\"", "${two}"]).to_string();
    write_steps(&desktop, json!({}), &[step("MultiSelect", json!({"targets": targets}))]);
    replay(&desktop, &["--set", "one=Dates\", \"Apples", "--set", "two=a\" > \"b"]).success();
    lab::wait_eq(
        || crate::apps::state(&order)["fruits"].take(),
        json!(["Dates\", \"Apples", "a\" > \"b"]),
    );
}
