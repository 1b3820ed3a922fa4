//! galculator, beside the peers on Linux.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::Duration;

use lab::{Client, Desktop, Reply, System, Value, Window, json, wait_until};

use super::servers::{self, Server, Server::CuaDriver, Server::Deskhand, Server::Xa11y};
use super::sheet::{Figure, Sheet};
use super::{SCREEN, timing, trees};
use crate::demo::{KEYS, PRODUCT};

/// xa11y's clicks do not wait for the app, and some are lost without this. It is not counted.
const AFTER_BLIND_CLICK: Duration = Duration::from_millis(50);

pub fn measure(sheet: &mut Sheet) {
    let desktop = Desktop::start(System::Linux, SCREEN);
    // Over the calculator, the pointer would bring up a tooltip.
    desktop.person().move_to([0, 0]);
    let app = desktop.launch(&mut desktop.command("galculator"), "galculator");
    let window = app.window();
    sheet.beside("Start to `initialize`", &[(Xa11y, 2.0)], |server| server.time_start(&desktop));

    let mut clients = Clients { desktop: &desktop, running: BTreeMap::new() };
    let keys = "0 1 2 3 4 5 6 7 8 9 . + - * / = % ( ) +/- sqrt C AC <- MS MR M+ File Help";
    let names: Vec<_> = keys.split(' ').map(String::from).collect();
    let mut snapshot = |server| trees::time(server, clients.of(server), window, &names);
    sheet.under("Linux: snapshot of galculator", 25.0, || snapshot(Deskhand));
    sheet.beside("Snapshot: galculator", trees::GOALS, snapshot);
    sheet.beside("1080p screenshot", &[(Xa11y, 2.0)], |server| {
        server.time_screenshot(clients.of(server))
    });

    let mut bytes = BTreeMap::new();
    sheet.beside("37 × 24, read back", &[(Xa11y, 5.0), (CuaDriver, 25.0)], |server| {
        timing::median(|_| {
            clear(clients.of(Deskhand));
            let client = clients.of(server);
            let before = client.traffic().bytes;
            let (reply, took) = timing::timed(client, |client| multiply(server, client, window));
            reply.assert_contains(&format!("{PRODUCT:?}"));
            bytes.insert(server, client.traffic().bytes - before);
            if server == Xa11y { took - AFTER_BLIND_CLICK * KEYS.len() as u32 } else { took }
        })
    });
    sheet.beside("37 × 24, size of the replies", &[(Xa11y, 20.0)], |server| {
        Figure::new(*bytes.get(&server).expect("the sum was done") as f64 / 1e3, " KB")
    });
    sheet.beside("Memory after use", &[(CuaDriver, 2.0)], |server| {
        servers::memory(clients.of(server))
    });
}

/// Servers that start on first use, so that one that cannot fails only its own rows.
struct Clients<'a> {
    desktop: &'a Desktop,
    running: BTreeMap<Server, Client>,
}

impl Clients<'_> {
    fn of(&mut self, server: Server) -> &mut Client {
        self.running.entry(server).or_insert_with(|| server.start(self.desktop))
    }
}

fn clear(deskhand: &mut Client) {
    deskhand.ok("Click", json!({"target": r#"button "AC""#, "window": "galculator"}));
    wait_until("the calculator is clear", || {
        let snapshot = deskhand.ok("Snapshot", json!({"window": "galculator"}));
        snapshot.contains(r#"[value:"0"]"#) && !snapshot.contains("[toggle:on]")
    });
}

/// Finds and presses the keys and reads the display, by the server's quickest route.
fn multiply(server: Server, client: &mut Client, window: &Window) -> Reply {
    let (tool, arguments) = server.snapshot(window);
    match server {
        Deskhand | Server::Baseline | Server::WindowsMcp | Server::Playwright => {
            let steps = KEYS
                .map(|key| json!({"tool": "Click", "args": {"target": format!("button {key:?}")}}));
            client.ok("Batch", json!({"steps": steps}))
        }
        CuaDriver => {
            let seen = client.ok(tool, arguments);
            let snapshot = seen.raw()["structuredContent"]["snapshot_id"].as_str().expect("an id");
            let steps = KEYS.map(|key| {
                let button = format!("] toggle button {key:?}");
                let row =
                    seen.text().split_once(&button).and_then(|(head, _)| head.rsplit('[').next());
                let token = format!("{snapshot}:{}", row.expect("the key"));
                json!({"tool": "click", "args": {"element_token": token}})
            });
            let batch =
                json!({"pid": window.pid, "window_id": window.id, "steps": steps, "observe": {}});
            client.ok("run_steps", batch)
        }
        Xa11y => {
            // Its `action` tool would walk the tree again for each key.
            let seen = client.ok(tool, arguments);
            for key in KEYS {
                let button = named(&seen.raw()["structuredContent"]["tree"], key).expect("the key");
                client.ok("click", button["center"].clone());
                sleep(AFTER_BLIND_CLICK);
            }
            let display = format!("[value={PRODUCT:?}]");
            client.ok("find", json!({"pid": window.pid, "selector": display}))
        }
    }
}

fn named<'a>(node: &'a Value, name: &str) -> Option<&'a Value> {
    if node["name"] == name {
        return Some(node);
    }
    node["children"].as_array()?.iter().find_map(|child| named(child, name))
}
