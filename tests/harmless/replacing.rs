//! Replacing text replaces only the named element, and loses nothing when it fails.

use lab::{Client, Form, json};

use crate::assert_changed;

lab::on_each_form! {
    fn each_way_of_replacing_changes_only_its_field(form: &mut Form, server: &mut Client) {
        let before = form.state();
        server.ok("Type", json!({"target": r#"edit "Notes""#, "text": "one", "clear": true}));
        server.ok("Act", json!({"target": r#"edit "City""#, "action": "set_value", "value": "Lund"}));
        server.ok("MultiEdit", json!({"targets": [[r#"edit "Name""#, ""], [r#"edit "Amount""#, "12"]]}));
        let changes = json!({"Notes": "one", "City": "Lund", "Name": "", "Amount": "12"});
        assert_changed(form, &before, changes);
    }

    fn text_that_is_refused_costs_no_old_value(form: &mut Form, server: &mut Client) {
        let before = form.state();
        for target in [r#"edit "Fixed""#, r#"check box "Gift""#, r#"button "Save""#] {
            let reply = server.call("Type", json!({"target": target, "text": "a b", "clear": true}));
            assert_eq!(reply.code(), "UNSUPPORTED", "{reply}");
        }
        assert_changed(form, &before, json!({}));

        let letters = json!({"target": r#"edit "Amount""#, "text": "abc", "clear": true});
        let reply = server.call("Type", letters);
        assert_eq!(reply.code(), "MISMATCH", "{reply}");
        assert_eq!([&reply.json()["wanted"], &reply.json()["was"]], ["abc", "4711"]);
    }

    fn a_value_presses_no_key_but_its_characters(form: &mut Form, server: &mut Client) {
        let before = form.state();
        let too_long = "x".repeat(100_001);
        for value in ["1 High St\nFlat 2", "Ada\n", "a\tb", "a\u{8}\u{1b}b", &too_long] {
            let set = json!({"target": r#"edit "Name""#, "action": "set_value", "value": value});
            assert!(server.call("Act", set).is_error(), "{value:.20}");
            let fields = json!([[r#"edit "City""#, "Lund"], [r#"edit "Name""#, value]]);
            assert!(server.call("MultiEdit", json!({"targets": fields})).is_error(), "{value:.20}");
        }
        assert_changed(form, &before, json!({}));
    }
}
