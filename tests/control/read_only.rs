//! `--read-only` lists and allows only what observes.

use lab::{Desktop, json};

use crate::pad::{NOTES, Pad};

lab::on_both! {
    fn a_read_only_server_observes_and_changes_nothing(desktop: &Desktop) {
        let (pad, mut server) = (Pad::launch(desktop), desktop.serve_with(&["--read-only"]));
        let mut listed = server.tool_names();
        listed.retain(|name| name != "Registry");
        listed.sort();
        assert_eq!(
            listed.join(" "),
            "Batch Clipboard ControlStatus DisplayInventory FileSystem Find Process Read Scrape \
             Screenshot Snapshot Wait WaitFor Window"
        );
        assert!(server.tools().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));

        let note = desktop.write("note.txt", "kept");
        let file = |mode| json!({"mode": mode, "path": desktop.spell(&note), "content": "lost"});
        let read = json!({"mode": "read", "path": desktop.spell(&note)});
        server.ok("Snapshot", json!({})).line(NOTES);
        let steps = json!([{"tool": "FileSystem", "args": read}]);
        server.ok("Batch", json!({"steps": steps})).assert_contains("kept");

        for (tool, arguments) in [
            ("Click", json!({"loc": pad.blank(0)})),
            ("FileSystem", file("write")),
            ("Clipboard", json!({"mode": "set", "text": "x"})),
            ("Window", json!({"mode": "close", "window": "Pad"})),
        ] {
            let batch = json!({"steps": [{"tool": tool, "args": arguments}]});
            assert_eq!(server.call("Batch", batch).code(), "POLICY_DENIED", "{tool} in a batch");
            assert_eq!(server.call(tool, arguments).code(), "POLICY_DENIED", "{tool}");
        }
        assert_eq!(std::fs::read_to_string(&note).unwrap(), "kept");
        assert_eq!(pad.presses(), 0);
        desktop.wait_for_window("Pad");
    }

    fn a_batch_is_no_way_round_the_tool_filter(desktop: &Desktop) {
        let mut server = desktop.serve_with(&["--exclude-tools", "FileSystem"]);
        let path = desktop.path("made.txt");
        let write = json!({"mode": "write", "path": desktop.spell(&path), "content": "x"});
        let batch = json!({"steps": [{"tool": "FileSystem", "args": write}]});
        assert_eq!(server.call("Batch", batch).code(), "POLICY_DENIED");
        assert!(!path.exists());
    }
}
