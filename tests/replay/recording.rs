//! What a recording holds, and what it does not.

use lab::{Client, Desktop, Value, json, run, wait_eq};

use crate::apps::{fixture, records};
use crate::{STEPS, append, assert_fails, deskhand, read, recorder, replay, step};

fn recorded(desktop: &Desktop) -> Value {
    read(desktop, STEPS).parse().expect("the file is JSON")
}

fn tools(desktop: &Desktop) -> Vec<Value> {
    recorded(desktop)["steps"].as_array().unwrap().iter().map(|step| step["tool"].clone()).collect()
}

lab::on_both! {
    fn what_was_done_is_in_the_file_after_each_call_and_nothing_else_is(desktop: &Desktop) {
        let mut server = recorder(desktop);
        let absent = json!({"mode": "read", "path": desktop.spell(desktop.path("absent"))});
        server.ok("Process", json!({"mode": "list"}));
        assert_eq!(recorded(desktop), json!({"version": 2, "variables": {}, "steps": []}));
        server.ok("FileSystem", append(desktop, "${a}")["args"].take());
        assert_eq!(tools(desktop).len(), 1);
        let steps = [append(desktop, " $${b"), step("FileSystem", absent), append(desktop, "never")];
        assert!(server.call("Batch", json!({"steps": steps})).is_error());
        server.process().kill();

        replay(desktop, &[]).success();
        assert_eq!(read(desktop, "done"), "${a} $${b".repeat(2));
    }
}

#[test]
fn no_file_is_written_over() {
    let desktop = Desktop::none();
    let call = |server: &mut Client| server.ok("FileSystem", append(&desktop, "x")["args"].take());
    recorder(&desktop).close();
    let mut server = recorder(&desktop);
    call(&mut server);
    let first = read(&desktop, STEPS);
    assert_fails(&run(&mut deskhand(&desktop, &["serve", "--record", STEPS])), 2, &["exists"]);
    assert_eq!(read(&desktop, STEPS), first);

    let edited = first + "// mine";
    desktop.write(STEPS, &edited);
    call(&mut server).assert_contains("is not in the recording: another program has changed");
    assert_eq!(read(&desktop, STEPS), edited);
}

#[test]
fn whatever_may_be_a_password_is_a_variable_in_every_step() {
    let desktop = Desktop::linux();
    let _people = fixture(&desktop, "people", &[], "People");
    let flags = ["serve", "--record", STEPS, "--auth-key", "CANARY-key-0123456789"];
    let mut server = Client::start(&mut deskhand(&desktop, &flags));
    server.ok("Shell", json!({"command": "true CANARY-1 CANARY-key-0123456789"}));
    let form = server.wait_for_reply("Snapshot", json!({}), "Password");
    let (note, password) = (form.label("\"Note\""), form.label("\"Password\""));
    server.ok("MultiEdit", json!({"labels": [[note, "ada"], [password, "CANARY-1"]]}));
    server.ok("Type", json!({"label": note, "text": "\tCANARY-2\n"}));
    server.ok("Act", json!({"label": password, "action": "set_value", "value": "CANARY-3"}));
    server.ok("Shortcut", json!({"shortcut": "q"}));
    server.ok("Clipboard", json!({"mode": "set", "text": "CANARY-4"}));

    let file = read(&desktop, STEPS);
    assert!(
        !file.contains("CANARY") && !file.contains("\"q\"") && file.contains("\"ada\""),
        "{file}"
    );
    assert!(
        file.contains("true ${password} ${token}") && file.contains(r"${password_2}\n"),
        "{file}"
    );
    let variables = recorded(&desktop)["variables"].take();
    assert_eq!(
        Vec::from_iter(variables.as_object().unwrap().values()),
        [&Value::Null; 6],
        "{file}"
    );
}

#[test]
fn keys_for_a_calculator_are_no_secret_and_a_handle_becomes_a_name() {
    let desktop = Desktop::linux();
    let calculator = desktop.launch(&mut desktop.command("galculator"), "galculator");
    let (mut server, handle) = (recorder(&desktop), calculator.window().id.to_string());
    server.wait_for_reply("Snapshot", json!({}), "edit");
    server.ok("Type", json!({"window": handle, "text": "37*24="}));
    server.ok("Shortcut", json!({"shortcut": "ctrl+c"}));
    assert_eq!(crate::apps::output(&desktop, "xclip -o -selection clipboard"), "888");
    server.ok("Process", json!({"mode": "kill", "pid": calculator.pid()}));
    let expected = [
        step("Type", json!({"window": "galculator", "text": "37*24="})),
        step("Shortcut", json!({"window": "galculator", "shortcut": "ctrl+c"})),
        step("Process", json!({"mode": "kill", "pid": "${pid}"})),
    ];
    assert_eq!(recorded(&desktop)["steps"], json!(expected));
}

#[test]
fn a_point_in_a_canvas_is_hit_again_after_its_window_has_moved() {
    let desktop = Desktop::linux();
    let canvas = fixture(&desktop, "canvas", &["Canvas"], "Canvas");
    let mut server = recorder(&desktop);
    let [left, top, ..] = canvas.window().area;
    server.ok("Click", json!({"loc": [left + 40, top + 30]}));
    wait_eq(|| tools(&desktop), ["Window", "Click"]);
    let presses =
        || Vec::from_iter(records(&canvas).into_iter().filter(|it| it["kind"] == "press"));
    wait_eq(|| presses().len(), 1);
    server.close();

    let id = canvas.window().id.to_string();
    run(desktop.command("xdotool").args(["windowmove", "--sync", &id, "500", "400"])).success();
    replay(&desktop, &[]).success();
    wait_eq(|| presses().len(), 2);
    assert_eq!(presses()[0]["at"], presses()[1]["at"]);
}

#[test]
fn text_typed_at_a_point_goes_to_the_same_end_of_its_field() {
    let desktop = Desktop::linux();
    let open =
        |text| desktop.launch(desktop.command("mousepad").arg(desktop.write("list", text)), "list");
    let editor = open("milk");
    let mut server = recorder(&desktop);
    let point = server.wait_for_reply("Snapshot", json!({}), "milk").line("milk").point;
    server.ok("Type", json!({"loc": point, "text": ", eggs"}));
    server.ok("Shortcut", json!({"shortcut": "ctrl+s"}));
    wait_eq(|| read(&desktop, "list"), "milk, eggs");
    drop((server, editor));

    let _editor = open("tea");
    replay(&desktop, &[]).success();
    wait_eq(|| read(&desktop, "list"), "tea, eggs");
    assert_eq!(tools(&desktop), ["Type", "Shortcut"]);
}

#[test]
fn a_drag_a_scroll_and_an_element_out_of_view_get_targets() {
    let desktop = Desktop::linux();
    let mut page = lab::Page::start(&desktop, Desktop::chromium);
    let open = |page: &mut lab::Page, above: &str| {
        let row =
            |name| format!("<tr><td>{name}<td><button onclick='log.push(`{name}`)'>Pay</button>");
        page.open(&format!(
            "{above}<button onmousedown='log.push(`down`)'>Card</button><p><button onmouseup='log.push(`up`)'>Bin</button>
             <div id=box role=region aria-label=Terms style='height:80px; overflow:auto'><p style='height:900px'>Text</div>
             <table border>{}<tr style='height:2000px'><td>gap{}</table><script>log = []</script>",
            row("Near"),
            row("Far"),
        ));
    };
    let judge = |page: &lab::Page| {
        wait_eq(|| page.eval("[...log, box.scrollTop > 0]"), json!(["down", "up", "Far", true]));
    };
    open(&mut page, "");
    let mut server = recorder(&desktop);
    let seen = server.wait_for_reply("Snapshot", json!({}), "Near");
    server.ok("Move", json!({"from_label": seen.label("Card"), "loc": seen.line("\"Bin\"").point}));
    server.ok("Scroll", json!({"loc": seen.line("\"Text\"").point}));
    let found = server.ok("Find", json!({"target": "row containing \"Far\" > button"}));
    let far = found.text().split_once('#').and_then(|(_, line)| line.split(' ').next());
    server.ok("Click", json!({"label": far}));
    judge(&page);
    server.close();

    open(&mut page, "<h1>News</h1>");
    let recording = read(&desktop, STEPS);
    assert!(!recording.contains("loc\""), "{recording}");
    replay(&desktop, &[]).success();
    judge(&page);
}
