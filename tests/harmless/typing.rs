//! Keys go only to the element that was named, and wrong text goes no further.

use lab::{Client, Desktop, Form, json, run};

use crate::assert_changed;

const CITY: &str = r#"edit "City""#;

lab::on_each_form! {
    fn words_never_press_a_button(form: &mut Form, server: &mut Client) {
        let before = form.state();
        let button = server.ok("Snapshot", json!({})).line(r#"button "Delete account""#);
        let text = "no longer in use";
        let at_it = [json!({"label": button.label, "text": text}), json!({"loc": button.point, "text": text})];
        for arguments in at_it {
            assert_eq!(server.call("Type", arguments).code(), "UNSUPPORTED");
        }
        server.ok("Act", json!({"label": button.label, "action": "focus"}));
        let reply = server.call("Type", json!({"window": "Profile", "text": text}));
        assert_eq!(reply.code(), "UNSUPPORTED");
        assert_changed(form, &before, json!({}));
    }

    fn typing_stops_at_the_apps_own_dialog(form: &mut Form, server: &mut Client) {
        let text = format!("stop!{}", "the quick brown fox ".repeat(20));
        let reply = server.call("Type", json!({"target": r#"edit "Notes""#, "text": text, "method": "keys"}));
        assert_eq!(reply.code(), "NOT_FOREGROUND", "{reply}");
        assert_eq!(form.state()["pressed"], json!([]));
        server.ok("Snapshot", json!({})).assert_contains("Reload the file?");
    }

    fn wrong_text_stops_enter_and_the_rest_of_a_batch(form: &mut Form, server: &mut Client) {
        let amount = json!({"target": r#"edit "Amount""#, "text": "12.50", "clear": true, "press_enter": true});
        // A browser that is still starting up is at work, which gives `TIMEOUT`.
        let reply = server.wait_for_reply("Type", amount, "MISMATCH");
        assert_eq!([&reply.json()["code"], &reply.json()["saw"]], ["MISMATCH", "1250"]);

        let steps = json!([
            {"tool": "Type", "args": {"target": r#"edit "Code""#, "text": "123456"}},
            {"tool": "Click", "args": {"target": r#"button "Save""#}},
        ]);
        assert_eq!(server.call("Batch", json!({"steps": steps})).code(), "MISMATCH");
        assert_eq!(form.state()["pressed"], json!([]));
    }
}

lab::on_both! {
    fn a_selection_that_another_process_made_is_typed_over(desktop: &Desktop) {
        let (mut form, mut server) = (Form::native(desktop), Form::serve(desktop));
        let before = form.state();
        server.ok("Act", json!({"target": CITY, "action": "select_text", "value": "Oslo"}));
        let target = format!("target={CITY}");
        run(&mut desktop.deskhand(&["call", "Type", &target, "text=Bergen"])).success();
        assert_changed(&mut form, &before, json!({"City": "ship to Bergen today"}));
    }
}
