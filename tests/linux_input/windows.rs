use lab::{App, Client, Desktop, Value, json, wait_eq, wait_until};

use crate::apps::{fixture, output, serve};

fn canvas(desktop: &Desktop, title: &str) -> App {
    fixture(desktop, "canvas", &[title], title)
}

fn property(desktop: &Desktop, app: &App, name: &str) -> String {
    output(desktop, &format!("xprop -id {} {name}", app.window().id))
}

fn active(desktop: &Desktop) -> String {
    let active = desktop.list_windows().into_iter().find(|window| window.active);
    active.map(|window| window.title).unwrap_or_default()
}

fn listed(server: &mut Client, field: &str) -> Vec<Value> {
    let windows = server.ok("Window", json!({"mode": "list"})).json();
    windows.as_array().unwrap().iter().map(|window| window[field].clone()).collect()
}

#[test]
fn windows_are_listed_front_to_back_and_found_by_several_marks() {
    let desktop = Desktop::linux();
    let order = fixture(&desktop, "order", &[], "Order");
    let front = canvas(&desktop, "Bild ä 图");
    wait_eq(|| active(&desktop), "Bild ä 图");
    let mut server = serve(&desktop);
    assert_eq!(listed(&mut server, "title"), ["Bild ä 图", "Order"]);
    assert_eq!(listed(&mut server, "handle"), [front.window().id, order.window().id]);
    assert_eq!(listed(&mut server, "pid"), [front.pid(), order.pid()]);
    assert_eq!(listed(&mut server, "focused"), [true, false]);
    assert_eq!(listed(&mut server, "has_tree"), [false, true]);

    let marks = json!({"mode": "find", "class": "order.py", "process": order.pid().to_string()});
    let found = server.ok("Window", marks).json();
    assert_eq!((&found[0]["title"], &found[1]), (&json!("Order"), &Value::Null));
}

#[test]
fn a_window_behind_a_modal_dialog_is_not_enabled() {
    let desktop = Desktop::linux();
    let _order = fixture(&desktop, "order", &[], "Order");
    let mut server = serve(&desktop);
    server.ok("Click", json!({"target": "button \"Discard\""}));
    wait_eq(|| listed(&mut server, "title"), ["Confirm", "Order"]);
    assert_eq!(listed(&mut server, "enabled"), [true, false]);
}

#[test]
fn a_window_is_maximized_minimized_restored_and_closed() {
    let desktop = Desktop::linux();
    let mut app = canvas(&desktop, "Canvas");
    let mut server = serve(&desktop);
    let mut command = |mode| {
        let reply = server.ok("Window", json!({"mode": mode, "window": "Canvas"}));
        reply.assert_contains("Effect: confirmed");
    };
    command("maximize");
    assert!(property(&desktop, &app, "_NET_WM_STATE").contains("MAXIMIZED_HORZ"));
    command("minimize");
    assert!(property(&desktop, &app, "_NET_WM_STATE").contains("HIDDEN"));
    command("restore");
    wait_eq(|| desktop.wait_for_window("Canvas").area, app.window().area);
    command("close");
    wait_until("the app ends", || app.exit_status().is_some());
}

#[test]
fn a_window_goes_exactly_where_it_is_put_and_returns_there() {
    let desktop = Desktop::linux();
    let _gtk = canvas(&desktop, "Canvas");
    let _qt = desktop.launch(&mut desktop.command("featherpad"), "Untitled");
    let mut server = serve(&desktop);
    for title in ["Canvas", "Untitled"] {
        let window = desktop.wait_for_window(title);
        let extents = output(&desktop, &format!("xprop -id {} _NET_FRAME_EXTENTS", window.id));
        let sides = extents.split(['=', ',']).filter_map(|side| side.trim().parse().ok());
        let [left, right, top, bottom] = sides.collect::<Vec<i32>>()[..] else {
            panic!("{extents}")
        };
        let inside = |x, y| [x + left, y + top, 700 - left - right, 500 - top - bottom];
        let area = || desktop.wait_for_window(title).area;

        let resize = json!({"mode": "resize", "name": title, "window_loc": [30, 40], "window_size": [700, 500]});
        server.ok("App", resize).assert_contains("resized to 700x500 at 30,40");
        assert_eq!(area(), inside(30, 40));
        server.ok("Window", json!({"mode": "move", "window": title, "window_loc": [200, 100]}));
        assert_eq!(area(), inside(200, 100));
        for mode in ["maximize", "restore"] {
            server.ok("Window", json!({"mode": mode, "window": title}));
        }
        wait_eq(area, inside(200, 100));
    }
}

#[test]
fn focus_reaches_a_window_that_is_covered_minimized_or_on_another_workspace() {
    let desktop = Desktop::linux();
    let (first, _second) = (canvas(&desktop, "First"), canvas(&desktop, "Second"));
    let mut server = serve(&desktop);
    server.ok("App", json!({"mode": "switch", "name": "first"}));
    wait_eq(|| active(&desktop), "First");

    server.ok("Window", json!({"mode": "minimize", "window": "Second"}));
    server.ok("App", json!({"mode": "switch", "name": "Second"})).assert_contains("Restored");
    wait_eq(|| active(&desktop), "Second");

    output(&desktop, &format!("xdotool set_desktop_for_window {} 1", first.window().id));
    wait_eq(|| listed(&mut server, "title"), ["Second"]);
    server.ok("Window", json!({"mode": "focus", "window": "First"}));
    wait_eq(|| active(&desktop), "First");
    assert_eq!(output(&desktop, "xdotool get_desktop").trim(), "1");
}

#[test]
fn children_and_text_are_what_x_has_and_messages_are_refused() {
    let desktop = Desktop::linux();
    let app = canvas(&desktop, "Canvas");
    let handle = app.window().id.to_string();
    let mut server = serve(&desktop);

    let children = server.ok("Window", json!({"mode": "children", "window": handle})).json();
    let tree = output(&desktop, &format!("xwininfo -children -id {handle}"));
    assert!(tree.contains(&format!("{:#x} ", children[0]["handle"].as_u64().unwrap())), "{tree}");
    assert_eq!(children[0]["parent"], app.window().id);

    server.ok("Window", json!({"mode": "set_text", "window": handle, "text": "Neu 新"}));
    assert_eq!(desktop.wait_for_window("Neu 新").id, app.window().id);
    server.ok("Window", json!({"mode": "text", "window": handle})).assert_contains("Neu 新");

    let message = json!({"mode": "message", "window": handle, "message": 16});
    assert_eq!(server.call("Window", message).code(), "UNSUPPORTED");
}
