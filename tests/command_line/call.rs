//! `call`, `run`, and the commands that only print.

use std::fs;

use lab::{Desktop, Image, Value, json};

use crate::{assert_fails, deskhand};

lab::on_both! {
    fn a_value_stays_text_unless_the_tool_wants_another_type(desktop: &Desktop) {
        let file = desktop.path("a=b.txt");
        let path = format!("path={}", desktop.spell(&file));
        deskhand(desktop, &["call", "FileSystem", "mode=write", &path, "content=[1, null]"]).success();
        let json = r#"{"content": "é"}"#;
        deskhand(desktop, &["call", "FileSystem", "mode=write", &path, "append=true", "--json", json]).success();
        assert_eq!(fs::read_to_string(file).unwrap(), "[1, null]é");
    }

    fn an_image_is_saved_where_asked(desktop: &Desktop) {
        let file = desktop.path("shot.png");
        deskhand(desktop, &["call", "Screenshot", "region=[0,0,200,100]", "--image", &desktop.spell(&file)]).success();
        let image = Image::from_png(&fs::read(file).unwrap());
        assert_eq!((image.width, image.height), (200, 100));
    }
}

#[test]
fn a_tools_failure_exits_1_and_a_wrong_command_line_2() {
    let desktop = Desktop::windowless();
    let output = deskhand(&desktop, &["call", "Process", "mode=lsit"]);
    assert_eq!(output.code, Some(1));
    assert_eq!(serde_json::from_str::<Value>(&output.stderr).unwrap()["code"], "INVALID_ARGUMENT");
    assert_fails(&deskhand(&desktop, &["call", "Process", "list"]), 2, "is not KEY=VALUE");
    assert_fails(&deskhand(&desktop, &["call", "Process", "mode=a", "mode=b"]), 2, "given twice");
    assert_fails(
        &deskhand(&desktop, &["call", "Process", "--json", "[]"]),
        2,
        "must be a JSON object",
    );
}

#[test]
fn a_file_of_steps_runs_up_to_the_first_failure() {
    let desktop = Desktop::windowless();
    let step = |mode: &str, name: &str| {
        let path = desktop.spell(desktop.path(name));
        let args = if mode == "write" {
            json!({"mode": mode, "path": path, "content": "x"})
        } else {
            json!({"mode": mode, "path": path})
        };
        json!({"tool": "FileSystem", "args": args})
    };
    let run = |steps: String| {
        deskhand(&desktop, &["run", &desktop.spell(desktop.write("steps.json", steps))])
    };

    run(format!("\u{feff}{}\r\n", json!({"steps": [step("write", "zero")]}))).success();
    let failed = run(
        json!([step("write", "one"), step("read", "absent"), step("write", "two")]).to_string()
    );
    assert_fails(&failed, 1, "NOT_FOUND");
    assert_eq!(["zero", "one", "two"].map(|name| desktop.path(name).exists()), [true, true, false]);
    assert_fails(&run("[\n{,".into()), 2, "line 2");
}

lab::on_both! {
    fn results_are_printed_as_json_and_a_mismatch_fails_a_run(desktop: &Desktop) {
        let mut form = lab::Form::native(desktop);
        lab::Form::serve(desktop);
        let run = |text| {
            let steps = json!([
                {"tool": "Type", "args": {"target": "edit \"Amount\"", "text": text, "clear": true}},
                {"tool": "Click", "args": {"target": "button \"Save\""}},
            ]);
            let file = desktop.spell(desktop.write("steps.json", steps.to_string()));
            deskhand(desktop, &["run", &file, "--format", "json"])
        };
        assert_fails(&run("12.50"), 1, "MISMATCH");
        assert_eq!(form.state()["pressed"], json!([]));

        let result: Value = run("12").success().parse().unwrap();
        let (typed, clicked) = (&result["steps"][0]["result"], &result["steps"][1]["result"]);
        assert_eq!([&typed["effect"], &typed["resolved"]["name"]], ["confirmed", "Amount"]);
        let changes = clicked["changes"].as_array().unwrap();
        assert!(changes.iter().any(|change| change["name"] == "Saved 1 times"), "{result}");
        let found = deskhand(desktop, &["call", "Find", "target=edit \"Amount\"", "--format=json"]);
        let found: Value = found.success().parse().unwrap();
        assert_eq!(found["matches"][0]["value"], "12", "{found}");
    }
}

#[test]
fn the_version_and_completions_are_printed() {
    let desktop = Desktop::windowless();
    let version = deskhand(&desktop, &["--version"]).success();
    assert_eq!(version.trim(), concat!("deskhand ", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            deskhand(&desktop, &["completions", shell]).success().contains("no-control"),
            "{shell}"
        );
    }
}
