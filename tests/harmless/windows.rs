//! A window is the one that was named, and keys stay in it.

use lab::{Desktop, Form, json, run, wait_until};

#[test]
fn a_twin_is_told_from_its_twins_or_refused() {
    for version in ["3.0", "4.0"] {
        let desktop = Desktop::linux();
        let app =
            desktop.launch(desktop.python("tests/harmless/twins.py").arg(version), "Untitled");
        app.wait_for_output("doc2");
        wait_until("all three show", || desktop.list_windows().len() == 3);
        let mut server = desktop.serve();
        server.wait_for_reply("Snapshot", json!({}), "doc");
        for number in 0..3 {
            let report = app.wait_for_output(&format!("doc{number}"));
            let (id, new) = (report.split(' ').nth(1).unwrap(), format!("new{number}"));
            let set = json!({"window": id, "target": "edit", "action": "set_value", "value": new});
            let reply = server.call("Act", set.clone());
            if reply.is_error() {
                assert_eq!(reply.code(), "AMBIGUOUS", "{reply}");
                server.ok("Window", json!({"mode": "focus", "window": id}));
                server.ok("Act", set);
            }
            assert_eq!(app.wait_for_output(&new), format!("text {id} {new}"));
        }
    }
}

#[test]
fn typing_stops_when_another_app_takes_the_keys() {
    let desktop = Desktop::linux();
    let thief = desktop.launch(&mut desktop.python("tests/control/pad_gtk.py"), "Pad");
    let (mut form, mut server) = (Form::native(&desktop), Form::serve(&desktop));
    let text = "the quick brown fox ".repeat(1_000);
    let typing =
        server.begin("Type", json!({"target": r#"edit "Notes""#, "text": text, "method": "keys"}));
    wait_until("typing is under way", || form.state()["Notes"].to_string().contains("fox"));
    let thief_id = thief.window().id.to_string();
    run(desktop.command("xdotool").args(["windowactivate", &thief_id])).success();
    assert_eq!(server.finish(typing).code(), "NOT_FOREGROUND");
    assert_eq!(thief.stdout(), "");
}
