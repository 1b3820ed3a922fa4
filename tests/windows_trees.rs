//! Windows' three sources of trees, and the Window tool's native side.
#![cfg(not(target_os = "macos"))]

use lab::{App, Client, Desktop, Value, json, wait_for};

const CANARY: &str = "CANARY-7731";

/// A server that waits this many seconds for an app.
fn serve(desktop: &Desktop, seconds: u32) -> Client {
    Client::start(desktop.deskhand(&["serve"]).env("DESKHAND_APP_TIMEOUT", seconds.to_string()))
}

/// A server that outwaits Wine's UI Automation on a busy machine.
fn serve_slow_apps(desktop: &Desktop) -> Client {
    serve(desktop, 60)
}

fn fixture(desktop: &Desktop, kind: &str) -> App {
    desktop.launch(desktop.example("trees").arg(kind), kind)
}

fn act(target: &str, action: &str) -> Value {
    json!({"target": target, "action": action})
}

fn act_with(target: &str, action: &str, value: &str) -> Value {
    json!({"target": target, "action": action, "value": value})
}

#[test]
fn a_qt_form_is_read_through_uia_and_filled_in() {
    let desktop = Desktop::windows();
    let form = desktop.launch(&mut desktop.python("tests/fixtures/qt_order.py"), "Qt order");
    let mut server = serve_slow_apps(&desktop);

    let seen = server.ok("Snapshot", json!({"window": "Qt order"}));
    server.ok("Type", json!({"label": seen.label(r#"edit "City""#), "text": "Tromsø"}));
    server.ok("Click", json!({"label": seen.label(r#"check box "Gift""#)}));
    server.ok("Click", json!({"label": seen.label(r#"button "Send""#)}));
    assert_eq!(form.wait_for_output("sent"), "sent city=Tromsø gift=True");
}

#[test]
fn a_provider_with_a_loop_is_read_once() {
    let desktop = Desktop::windows();
    let _app = fixture(&desktop, "looping");

    let seen = serve_slow_apps(&desktop).ok("Snapshot", json!({"window": "looping"}));
    for element in [r#"button "Before""#, r#"group "Trouble""#, r#"button "Inside""#] {
        assert_eq!(seen.text().matches(element).count(), 1, "{seen:?}");
    }
}

#[test]
fn a_provider_that_hangs_costs_only_its_own_window() {
    let desktop = Desktop::windows();
    let (hanging, _classic) = (fixture(&desktop, "hanging"), fixture(&desktop, "classic"));
    let mut server = serve(&desktop, 2);

    // More calls than the app has workers, so that the last ones find all of them stuck.
    let snapshot = json!({"window": "hanging"});
    wait_for("the provider hangs", || {
        server.call("Snapshot", snapshot.clone());
        hanging.stdout().contains("hanging").then_some(()).ok_or("it was not reached")
    });
    let calls: Vec<_> = (0..8).map(|_| server.begin("Snapshot", snapshot.clone())).collect();
    for call in calls {
        let reply = server.finish(call);
        assert!(reply.contains("[unresponsive: "), "{reply:?}");
    }
    server.wait_for_reply("Snapshot", json!({"window": "classic"}), r#"button "Ask""#);
    assert_eq!(server.close().code, Some(0));
}

#[test]
fn a_frozen_app_is_named_and_a_bare_window_says_it_has_no_tree() {
    let desktop = Desktop::windows();
    let (classic, _bare) = (fixture(&desktop, "classic"), fixture(&desktop, "bare"));
    let mut server = serve(&desktop, 2);

    desktop.freeze(&classic);
    server.ok("Snapshot", json!({"window": "classic"})).assert_contains("[unresponsive: ");
    server.wait_for_reply("Snapshot", json!({"window": "bare"}), "[no tree: ");
    desktop.thaw(&classic);
    server.wait_for_reply("Snapshot", json!({"window": "classic"}), r#"button "Ask""#);
}

#[test]
fn a_window_with_only_msaa_is_read_and_operated() {
    let desktop = Desktop::windows();
    let form = fixture(&desktop, "msaa");
    let mut server = serve_slow_apps(&desktop);

    let seen = server.ok("Snapshot", json!({"window": "msaa"}));
    assert!(seen.line(r#"edit "City""#).text.contains(r#"[value:"Oslo"]"#), "{seen:?}");
    assert!(seen.contains(r#"edit "PIN""#) && !seen.contains(CANARY), "{seen:?}");

    server
        .ok("Act", act_with(r#"edit "City""#, "set_value", "Bergen"))
        .assert_contains("Effect: confirmed");
    form.wait_for_output("City = Bergen");
    server.ok("Act", act(r#"check box "Gift""#, "check")).assert_contains("Effect: confirmed");
    form.wait_for_output("pressed Gift");

    // The new item takes the number of the old one, whose label must not follow the number.
    server.ok("Act", act(r#"button "Add fruit""#, "press"));
    server.ok("Snapshot", json!({"window": "msaa"})).assert_contains("Pears");
    server.ok("Act", json!({"label": seen.label("Apples"), "action": "press"}));
    form.wait_for_output("pressed Apples");
    assert!(!form.stdout().contains("Pears"));
}

#[test]
fn classic_controls_are_operated_while_another_window_is_in_front() {
    let desktop = Desktop::windows();
    let (form, _front) = (fixture(&desktop, "classic"), fixture(&desktop, "bare"));
    let mut server = serve_slow_apps(&desktop);

    for (mut arguments, heard) in [
        (act(r#"group "Size" > radio button "Large""#, "check"), "small 0 large 1"),
        (act_with(r#"combo box "Colour""#, "select", "Blue"), "colour 2"),
        (act_with(r#"list "Numbers""#, "select", "Number 250"), "number 250"),
        (act_with(r#"slider "Volume""#, "set_value", "70"), "volume 70"),
        (act(r#"list item "Basil""#, "check"), "topping 1 checked true"),
        (act(r#"button "Bold""#, "check"), "bold"),
        (act_with(r#"edit "Notes""#, "set_value", "控制\n😀"), r#"notes "控制\r\n😀""#),
    ] {
        (arguments["window"], arguments["background"]) = ("classic".into(), true.into());
        server.ok("Act", arguments).assert_contains("Effect: confirmed");
        form.wait_for_output(heard);
    }
    assert!(desktop.wait_for_window("bare").active);
}

#[test]
fn part_of_a_rich_edit_is_replaced_and_a_modal_dialog_is_answered() {
    let desktop = Desktop::windows();
    let form = fixture(&desktop, "classic");
    let mut server = serve_slow_apps(&desktop);

    server
        .ok("Act", act_with(r#"edit "Notes""#, "select_text", "three"))
        .assert_contains("Effect: confirmed");
    server.ok("Type", json!({"target": r#"edit "Notes""#, "text": "3"}));
    form.wait_for_output(r#"notes "one 😀\r\ntwo\r\n3 four""#);

    server.ok("Act", act(r#"button "Ask""#, "press"));
    server.wait_for_reply("Snapshot", json!({"window": "Question"}), "Go on?");
    server.ok("Act", json!({"window": "Question", "target": r#"button "Yes""#, "action": "press"}));
    form.wait_for_output("yes true");
}

#[test]
fn the_window_tool_reaches_native_children() {
    let desktop = Desktop::windows();
    let form = fixture(&desktop, "classic");
    let mut server = serve_slow_apps(&desktop);

    let children = server.ok("Window", json!({"mode": "children", "window": "classic"}));
    assert!(!children.contains(CANARY));
    let children = children.json();
    let handle = |class: &str| {
        let mut all = children.as_array().unwrap().iter();
        all.find(|child| child["class"].as_str().unwrap().eq_ignore_ascii_case(class)).unwrap()["handle"].to_string()
    };
    let (notes, pin, list) = (handle("RICHEDIT50W"), handle("Edit"), handle("SysListView32"));

    server.ok("Window", json!({"mode": "text", "window": notes})).assert_contains("three four");
    server
        .ok("Window", json!({"mode": "set_text", "window": notes, "text": "é 😀"}))
        .assert_contains("Effect: confirmed");
    form.wait_for_output(r#"notes "é 😀""#);
    assert_eq!(
        server.call("Window", json!({"mode": "text", "window": pin})).code(),
        "PERMISSION_DENIED"
    );

    let message = |window: &str, id: u32, wparam: i64, lparam: i64| json!({"mode": "message", "window": window, "message": id, "wparam": wparam, "lparam": lparam});
    let [get_text, command, count_items, get_item_text] = [0xD, 0x111, 0x1004, 0x1073];
    server.ok("Window", message(&list, count_items, 0, 0)).assert_contains("returned 2");
    for with_pointer in
        [message(&notes, get_text, 100, 0x1234), message(&list, get_item_text, 0, 0x1234)]
    {
        assert_eq!(server.call("Window", with_pointer).code(), "INVALID_ARGUMENT");
    }
    server.ok("Window", message("classic", command, 9, 0));
    form.wait_for_output("bold");
}

/// These are Wine's own programs. Those of Windows differ, or need an administrator.
#[cfg(target_os = "linux")]
mod wine {
    use super::*;

    /// What `reg query` prints for a key.
    fn registry(desktop: &Desktop, key: &str) -> String {
        lab::run(desktop.command("reg").args(["query", key])).stdout
    }

    #[test]
    fn a_winecfg_setting_is_changed_on_another_tab() {
        let desktop = Desktop::windows();
        let _app = desktop.launch(&mut desktop.command("winecfg"), "Wine configuration");
        let mut server = serve_slow_apps(&desktop);

        server
            .ok("Act", act(r#"tab item "Graphics""#, "select"))
            .assert_contains("Effect: confirmed");
        server.ok("Click", json!({"target": r#"check box ~"capture the mouse""#}));
        server.ok("Act", act(r#"button "OK""#, "press"));
        wait_for("the setting is saved", || {
            let saved = registry(&desktop, r"HKCU\Software\Wine\X11 Driver");
            let is_set = |line: &str| line.split_whitespace().eq(["GrabFullscreen", "REG_SZ", "Y"]);
            if saved.lines().any(is_set) { Ok(()) } else { Err(saved) }
        });
    }

    #[test]
    fn regedit_is_read_by_tree_table_status_bar_and_menu() {
        let desktop = Desktop::windows();
        let key = r"HKCU\Aardvark";
        lab::run(desktop.command("reg").args(["add", key, "/v", "City", "/d", "Oslo"])).success();
        let _app = desktop.launch(&mut desktop.command("regedit"), "Registry Editor");
        let mut server = serve_slow_apps(&desktop);

        server
            .ok("Act", act(r#"tree item "HKEY_CURRENT_USER""#, "expand"))
            .assert_contains("Effect: confirmed");
        server
            .ok("Act", act(r#"tree item "Aardvark""#, "select"))
            .assert_contains("Effect: confirmed");
        server
            .ok("Read", json!({"mode": "table", "target": "list"}))
            .assert_contains("2 rows, 3 columns")
            .assert_contains(r#"Headers: ["Name","Type","Data"]"#)
            .assert_contains(r#"["City","REG_SZ","Oslo"]"#);
        server
            .ok("Find", json!({"target": "status bar > text"}))
            .assert_contains(r"HKEY_CURRENT_USER\\Aardvark");

        server.ok("Act", json!({"action": "menu", "value": "Edit > New > DWORD Value"}));
        wait_for("the value is added", || {
            let saved = registry(&desktop, key);
            if saved.contains("REG_DWORD") { Ok(()) } else { Err(saved) }
        });
    }

    #[test]
    fn the_task_manager_lists_its_own_process() {
        let desktop = Desktop::windows();
        let _app = desktop.launch(&mut desktop.command("taskmgr"), "Task Manager");
        let mut server = serve_slow_apps(&desktop);

        server
            .ok("Act", act(r#"tab item "Processes""#, "select"))
            .assert_contains("Effect: confirmed");
        server
            .wait_for_reply("Read", json!({"mode": "table"}), r#"["taskmgr.exe","#)
            .assert_contains(r#"Headers: ["Image Name","PID""#);
        server.wait_for_reply("Snapshot", json!({}), r#"text "Processes: "#);
        server
            .ok("Find", json!({"target": r#"menu item "View" > menu item"#}))
            .assert_contains("Refresh Now");
    }
}
