//! Reading trees over AT-SPI: what a snapshot holds, and what happens when apps and the bus
//! misbehave.
#![cfg(target_os = "linux")]

use lab::{App, Client, Desktop, Reply, Site, json, run, wait_for, wait_until};

const CANARY: &str = "CANARY-7731";

fn serve_with_long_timeout(desktop: &Desktop) -> Client {
    Client::start(desktop.deskhand(&["serve"]).env("DESKHAND_APP_TIMEOUT", "20"))
}

fn people(desktop: &Desktop) -> App {
    desktop.launch(&mut desktop.python("tests/fixtures/people.py"), "People")
}

fn calculator(desktop: &Desktop) -> App {
    desktop.launch(&mut desktop.command("galculator"), "galculator")
}

/// The first snapshot of `window` that holds `part`. An app joins the bus after its window shows.
fn snapshot(server: &mut Client, window: &str, part: &str) -> Reply {
    wait_for(part, || {
        let reply = server.call("Snapshot", json!({"window": window}));
        if reply.contains(part) { Ok(reply) } else { Err(reply) }
    })
}

/// Calls a method on the desktop's session bus, and returns the last word of the answer.
fn session_call(desktop: &Desktop, service: &str, method: &str, arguments: &[&str]) -> String {
    let (destination, path) =
        (format!("--dest={service}"), format!("/{}", service.replace('.', "/")));
    let mut send = desktop.command("dbus-send");
    send.args(["--print-reply", &destination, &path.replace("a11y/Bus", "a11y/bus"), method]);
    run(send.args(arguments)).success().split_whitespace().last().unwrap().to_owned()
}

fn status(desktop: &Desktop, property: &str) -> String {
    let property = ["string:org.a11y.Status", &format!("string:{property}")];
    session_call(desktop, "org.a11y.Bus", "org.freedesktop.DBus.Properties.Get", &property)
}

#[test]
fn one_snapshot_of_a_calculator_is_enough_to_multiply() {
    let desktop = Desktop::linux();
    let _calculator = calculator(&desktop);
    let mut server = desktop.serve();
    let keys = snapshot(&mut server, "galculator", r#"button "=""#);
    for key in "37*24=".chars() {
        server.ok("Click", json!({"label": keys.label(&format!(r#"button "{key}""#))}));
    }
    snapshot(&mut server, "galculator", r#"[value:"888"]"#);
}

#[test]
fn a_frozen_app_is_named_and_holds_up_no_other() {
    let desktop = Desktop::linux();
    let frozen = people(&desktop);
    let _calculator = calculator(&desktop);
    snapshot(&mut desktop.serve(), "People", "Erase");
    desktop.freeze(&frozen);

    // This server first meets the app when it is frozen, and would wait 20 seconds for it.
    let mut waiting = serve_with_long_timeout(&desktop);
    let stuck = waiting.begin("Snapshot", json!({"window": "People"}));
    snapshot(&mut waiting, "galculator", r#"button "7""#);
    assert!(!waiting.is_answered(stuck));
    desktop.serve().ok("Snapshot", json!({"window": "People"})).assert_contains("[unresponsive");

    desktop.thaw(&frozen);
    snapshot(&mut waiting, "People", r#"button "Erase""#);
}

#[test]
fn a_flood_of_events_swells_no_memory_and_holds_up_no_other_app() {
    let desktop = Desktop::linux();
    let flood = desktop.launch(&mut desktop.python("tests/fixtures/flood.py"), "Flood");
    let (mut form, mut server) = (lab::Form::native(&desktop), lab::Form::serve(&desktop));
    let statm = format!("/proc/{}/statm", server.process().pid());
    let resident_pages = || -> u64 {
        std::fs::read_to_string(&statm).unwrap().split(' ').nth(1).unwrap().parse().unwrap()
    };
    let let_changes_pass = |tens_of_thousands| {
        let count = flood.stdout().lines().count() + tens_of_thousands;
        flood.wait_for_output(&format!("changes {count}0000."));
    };
    let never =
        json!({"condition": "text_exists", "text": "never", "window": "Flood", "timeout": 120});
    let waiting = server.begin("WaitFor", never);
    let_changes_pass(2);
    let before = resident_pages();
    let_changes_pass(4);
    assert!(resident_pages() < before + 512, "2 MB more than {before} pages");

    let save = json!({"window": "Profile", "target": r#"button "Save""#});
    assert!(server.ok("Click", save).is_confirmed());
    assert_eq!(form.state()["pressed"], json!(["Save"]));
    assert!(!server.is_answered(waiting));
}

#[test]
fn an_element_that_vanished_is_stale() {
    let desktop = Desktop::linux();
    let mut app = people(&desktop);
    let mut server = desktop.serve();
    let before = snapshot(&mut server, "People", "Call Bo");
    app.send("remove Bo");
    app.wait_for_output("did remove Bo");
    for gone in [r#"button "Call Bo""#, r#"cell "Bo""#] {
        assert_eq!(server.call("Click", json!({"label": before.label(gone)})).code(), "STALE");
    }
    assert!(!app.stdout().contains("called"));

    app.kill();
    assert_eq!(server.call("Click", json!({"label": before.label("Call Cy")})).code(), "STALE");
}

#[test]
fn a_row_inserted_on_top_never_redirects_a_label() {
    let desktop = Desktop::linux();
    let mut app = people(&desktop);
    let mut server = desktop.serve();
    let label = snapshot(&mut server, "People", r#"cell "Cy""#).label(r#"cell "Cy""#);
    app.send("add Al");
    let after = snapshot(&mut server, "People", r#"cell "Al""#);
    assert_eq!(after.label(r#"cell "Cy""#), label);
    server.ok("Click", json!({"label": label}));
    app.wait_for_output("selected Cy");
}

#[test]
fn a_password_is_in_no_reply_and_no_log() {
    let desktop = Desktop::linux();
    let _app = people(&desktop);
    let mut server = serve_with_long_timeout(&desktop);
    let first = snapshot(&mut server, "People", "[password]");
    let label = first.label("[password]");
    let replies = [
        first,
        server.ok("Read", json!({"window": "People"})),
        server.ok("Find", json!({"target": "edit"})),
        server.ok("Type", json!({"label": label, "text": "x"})),
    ];
    for mode in ["text", "selection"] {
        let refusal = server.call("Read", json!({"label": label, "mode": mode}));
        assert_eq!(refusal.code(), "PERMISSION_DENIED");
        assert!(!refusal.contains(CANARY), "{refusal}");
    }
    for reply in replies {
        assert!(!reply.contains(CANARY), "{reply}");
    }
    assert!(!server.process().stderr().contains(CANARY));
}

#[test]
fn a_gtk_4_entry_that_hides_its_text_is_a_password() {
    let desktop = Desktop::linux();
    let _app = desktop.launch(&mut desktop.python("tests/fixtures/login.py"), "Login");
    let mut server = desktop.serve();
    let fields = snapshot(&mut server, "Login", r#"[value:"ada"]"#);
    let read = server.call("Read", json!({"label": fields.label("[password]")}));
    assert!(!fields.contains(CANARY) && !read.contains(CANARY), "{fields}\n{read}");
}

#[test]
fn a_long_table_shows_what_is_in_view_and_reaches_any_row() {
    let desktop = Desktop::linux();
    let app = people(&desktop);
    // A debug build takes longer over these 24,000 cells than a search may.
    let mut server = serve_with_long_timeout(&desktop);
    let top = snapshot(&mut server, "People", r#"cell "r1c1""#);
    top.assert_contains("[rows:2000]").assert_contains(r#"cell "r5c3""#);
    assert!(!top.contains("r50c1"), "{top}");

    let rows = json!({"target": r#"table "Ledger""#, "mode": "table", "offset": 1499, "limit": 1});
    let rows = server.ok("Read", rows);
    rows.assert_contains("2000 rows").assert_contains("Field 12").assert_contains("r1500c12");

    server.ok("Click", json!({"target": r#"cell "r1500c2""#}));
    app.wait_for_output("selected r1500c1");
    assert!(!snapshot(&mut server, "People", r#"cell "r1501c1""#).contains(r#""r5c3""#));
}

#[test]
fn a_press_that_opens_a_modal_dialog_leaves_the_app_readable() {
    let desktop = Desktop::linux();
    let app = people(&desktop);
    let mut server = desktop.serve();
    let erase = snapshot(&mut server, "People", "Erase").label(r#"button "Erase""#);
    server.ok("Act", json!({"label": erase, "action": "press"}));
    server.ok("Act", json!({"target": r#"button "Yes""#, "action": "press"}));
    app.wait_for_output("erased");
}

#[test]
fn controls_are_hit_in_an_app_drawn_at_twice_the_size() {
    let desktop = Desktop::start(lab::System::Linux, [1920, 1400]);
    let mut python = desktop.python("tests/fixtures/people.py");
    let app = desktop.launch(python.env("GDK_SCALE", "2"), "People");
    let mut server = desktop.serve();
    let point = snapshot(&mut server, "People", "Call Cy").line("Call Cy").point;
    server.ok("Click", json!({"loc": point}));
    app.wait_for_output("called Cy");
}

#[test]
fn five_thousand_links_make_a_small_reply_that_says_what_it_left_out() {
    let desktop = Desktop::linux();
    let links: String = (1..=5_000).map(|n| format!("<a href='#{n}'>{n}</a> ")).collect();
    let site = Site::pages(&[("/", &format!("<title>Links</title><small>{links}</small>"))]);
    let _browser = desktop.launch(&mut desktop.chromium(&site.url("/")), "Links");
    let mut server = desktop.serve();
    let reply = snapshot(&mut server, "Links", "[truncated: reached");
    reply.assert_contains(r#"link "1""#).assert_contains("continue with offset=");
    assert!(reply.text().len() < 60_000, "{} bytes", reply.text().len());
}

#[test]
fn old_and_new_apps_are_read_after_the_accessibility_bus_restarts() {
    let desktop = Desktop::linux();
    let old = people(&desktop);
    let mut server = desktop.serve();
    let label = snapshot(&mut server, "People", "Call Bo").label("Call Bo");

    let daemon = |method: &str| {
        let method = format!("org.freedesktop.DBus.{method}");
        session_call(&desktop, "org.freedesktop.DBus", &method, &["string:org.a11y.Bus"])
    };
    let launcher = daemon("GetConnectionUnixProcessID");
    run(desktop.command("sh").args(["-c", "kill $0", &launcher])).success();
    wait_until("the bus has ended", || daemon("NameHasOwner") == "false");

    let _new = calculator(&desktop);
    snapshot(&mut server, "galculator", r#"button "7""#);
    server.ok("Act", json!({"label": label, "action": "press"}));
    old.wait_for_output("called Bo");
}

#[test]
fn apps_that_have_quit_leave_no_socket_open() {
    let desktop = Desktop::linux();
    let _calculator = calculator(&desktop);
    let mut server = desktop.serve();
    let folder = format!("/proc/{}/fd", server.process().pid());
    let descriptors = || std::fs::read_dir(&folder).unwrap().count();
    snapshot(&mut server, "galculator", r#"button "7""#);
    let before = descriptors();

    let mut app = people(&desktop);
    snapshot(&mut server, "People", "Call Bo");
    assert!(descriptors() > before);
    app.kill();

    wait_until("its socket is closed", || {
        snapshot(&mut server, "galculator", r#"button "7""#);
        descriptors() <= before
    });
}

#[test]
fn accessibility_is_switched_on_for_qt_and_put_back_on_exit() {
    let desktop = Desktop::linux();
    let mut editor = desktop.command("featherpad");
    let _editor = desktop.launch(editor.env_remove("QT_LINUX_ACCESSIBILITY_ALWAYS_ON"), "Untitled");
    assert_eq!(status(&desktop, "IsEnabled"), "false");

    let mut server = desktop.serve();
    snapshot(&mut server, "featherpad", r#"menu item "File""#);
    assert_eq!(status(&desktop, "ScreenReaderEnabled"), "false");
    server.close();
    assert_eq!(status(&desktop, "IsEnabled"), "false");
}

#[test]
fn without_a_compositor_trees_and_actions_work_and_the_rest_is_refused() {
    let desktop = Desktop::linux();
    let app = people(&desktop);
    let mut command = desktop.deskhand(&["serve"]);
    command.env("XDG_SESSION_TYPE", "wayland").env_remove("DISPLAY");
    let mut server = Client::start(&mut command);

    let tree = snapshot(&mut server, "People", r#"button "Call Bo""#);
    assert!(tree.lines().is_empty(), "no element may have a position:\n{tree}");
    assert!(!tree.contains("[offscreen]") && !tree.contains("r50c1"), "{tree}");

    server.ok("Act", json!({"target": "Call Bo", "action": "press", "background": true}));
    app.wait_for_output("called Bo");
    server.ok("Type", json!({"target": r#"edit "Note""#, "text": "hé", "background": true}));
    app.wait_for_output("note hé");

    for (tool, arguments) in [
        ("Click", json!({"loc": [20, 20]})),
        ("Shortcut", json!({"shortcut": "ctrl+a"})),
        ("Screenshot", json!({})),
    ] {
        let refusal = server.call(tool, arguments);
        assert_eq!(refusal.code(), "UNSUPPORTED", "{refusal}");
        refusal.assert_contains("Wayland");
    }
}

#[test]
fn a_text_over_the_limit_says_so_at_once_and_its_end_is_not_called_gone() {
    let desktop = Desktop::linux();
    let text = "a line of a long document, fifty bytes in all....\n".repeat(81_000) + "THE END";
    let _editor =
        desktop.launch(desktop.command("mousepad").arg(desktop.write("long.txt", text)), "long");
    let mut server = desktop.serve();
    let start = json!({"window": "long", "target": "edit", "limit": 100});
    server.wait_for_reply("Read", start, "only the first 4,000,000 characters");
    let gone =
        json!({"condition": "element_gone", "text": "THE END", "window": "long", "timeout": 1});
    assert!(server.call("WaitFor", gone).is_error());
}
