//! Whole tasks on Wine's own apps, each in as few calls as a model could use, and judged from
//! outside: by a saved file, the registry or a process.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::{Path, PathBuf};

use lab::{App, Client, Desktop, Reply, Value, json, run, wait_eq, wait_for, wait_until};

fn step(tool: &str, args: Value) -> Value {
    json!({"tool": tool, "args": args})
}

fn click(target: &str) -> Value {
    step("Click", json!({"target": target}))
}

fn fill(target: &str, text: &str) -> Value {
    step("Type", json!({"target": target, "text": text, "clear": true}))
}

fn press(shortcut: &str) -> Value {
    step("Shortcut", json!({"shortcut": shortcut}))
}

fn act(target: &str, action: &str) -> Value {
    step("Act", json!({"target": target, "action": action}))
}

fn act_with(target: &str, action: &str, value: &str) -> Value {
    step("Act", json!({"target": target, "action": action, "value": value}))
}

fn menu(path: &str) -> Value {
    step("Act", json!({"action": "menu", "value": path}))
}

#[track_caller]
fn batch(server: &mut Client, steps: &[Value]) -> Reply {
    server.ok("Batch", json!({"steps": steps}))
}

/// Opens a new file of this name and content in Notepad.
#[track_caller]
fn notepad(desktop: &Desktop, name: &str, content: &str) -> (App, PathBuf) {
    let file = desktop.write(name, content);
    (desktop.launch(desktop.command("notepad").arg(desktop.spell(&file)), name), file)
}

fn text_of(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_default()
}

#[track_caller]
fn add_to_registry(desktop: &Desktop, key: &str, name: &str, data: &str) {
    run(desktop.command("reg").args(["add", key, "/v", name, "/d", data, "/f"])).success();
}

/// The type and data of a value, as `reg` prints them.
fn registry(desktop: &Desktop, key: &str, name: &str) -> Option<String> {
    let listing = run(desktop.command("reg").args(["query", key, "/v", name])).stdout;
    let line = listing.lines().find_map(|line| line.trim().strip_prefix(name))?;
    Some(line.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn one_sentence_is_replaced_and_saved_through_the_file_dialog() {
    let desktop = Desktop::windows();
    let letter = "Dear Ana,\r\nThe meeting is on Monday. Bring the plans.\r\nRegards";
    let (_notepad, original) = notepad(&desktop, "letter.txt", letter);
    let copy = desktop.path("new letter.txt");

    batch(
        &mut desktop.serve(),
        &[
            act_with("edit", "select_text", "The meeting is on Monday."),
            step("Type", json!({"target": "edit", "text": "We meet on Friday."})),
            menu("File > Save As"),
            fill(r#""File name""#, &desktop.spell(&copy)),
            click(r#"button "Save""#),
        ],
    );

    wait_eq(|| text_of(&copy), "Dear Ana,\r\nWe meet on Friday. Bring the plans.\r\nRegards");
    assert_eq!(text_of(&original), letter);
}

#[test]
fn a_modal_dialog_is_reported_and_answered_by_the_next_call() {
    let desktop = Desktop::windows();
    let (mut notepad, file) = notepad(&desktop, "list.txt", "milk");
    let mut server = desktop.serve();
    let append = json!({"target": "edit", "text": ", eggs", "caret_position": "end"});

    let question = batch(&mut server, &[step("Type", append), menu("File > Exit")]);
    question.assert_contains("save the changes");
    server.ok("Click", json!({"label": question.label(r#"button "Yes""#)}));

    wait_until("Notepad ends", || notepad.exit_status().is_some());
    assert_eq!(text_of(&file), "milk, eggs");
}

#[test]
fn a_file_is_opened_through_the_dialog_and_read() {
    let desktop = Desktop::windows();
    let file = desktop.write("orders/März 控.txt", "Order 4711 ships today.");
    let mut server = desktop.serve();

    let reply = batch(
        &mut server,
        &[
            step("App", json!({"name": "notepad"})),
            press("ctrl+o"),
            fill(r#""File name""#, &desktop.spell(&file)),
            click(r#"button "Open""#),
            step("Read", json!({"window": "März", "target": "edit"})),
        ],
    );

    reply.assert_contains("Order 4711 ships today.");
    desktop.wait_for_window("März 控.txt");
}

#[test]
fn a_covered_window_is_edited_and_saved_while_the_person_types_elsewhere() {
    let desktop = Desktop::windows();
    let (_covered, log) = notepad(&desktop, "log.txt", "old");
    let (_front, diary) = notepad(&desktop, "diary.txt", "");
    wait_until("the diary is in front", || desktop.wait_for_window("diary").active);
    let (mut server, person) = (desktop.serve(), desktop.person());
    let pointer = person.pointer();
    let typing = json!({"window": "log", "target": "edit", "text": "new", "clear": true, "background": true});
    let saving =
        json!({"window": "log", "action": "menu", "value": "File > Save", "background": true});

    person.tap("h");
    batch(&mut server, &[step("Type", typing), step("Act", saving)]);
    person.tap("i");
    person.tap("ctrl+s");

    wait_eq(|| [text_of(&log), text_of(&diary)], ["new", "hi"]);
    assert_eq!(person.pointer(), pointer);
}

#[test]
fn the_font_is_changed_in_the_font_dialog() {
    let desktop = Desktop::windows();
    let (mut notepad, _) = notepad(&desktop, "poem.txt", "roses");

    batch(
        &mut desktop.serve(),
        &[
            menu("Edit > Font"),
            act_with(r#"combo box "Font""#, "select", "Tahoma"),
            act_with(r#"combo box "Size""#, "select", "18"),
            click(r#"button "OK""#),
            menu("File > Exit"),
        ],
    );

    wait_until("Notepad ends", || notepad.exit_status().is_some());
    let setting = |name| registry(&desktop, r"HKCU\Software\Microsoft\Notepad", name).unwrap();
    assert_eq!(setting("lfFaceName"), "REG_SZ Tahoma");
    assert_eq!(setting("iPointSize"), format!("REG_DWORD {:#x}", 180));
}

#[test]
fn a_value_is_added_in_regedit() {
    let desktop = Desktop::windows();
    let key = r"HKCU\Software\Acme";
    add_to_registry(&desktop, key, "Version", "1");
    let _regedit = desktop.launch(&mut desktop.command("regedit"), "Registry Editor");

    batch(
        &mut desktop.serve(),
        &[
            act(r#"tree item "HKEY_CURRENT_USER""#, "expand"),
            act(r#"tree item "Software""#, "expand"),
            click(r#"tree item "Acme""#),
            menu("Edit > New > String Value"),
            step(
                "Type",
                json!({"window": "Registry Editor", "text": "Greeting", "press_enter": true}),
            ),
            step("Click", json!({"target": r#""Greeting""#, "clicks": 2})),
            fill(r#"edit "Value data""#, "hello there"),
            click(r#"button "OK""#),
        ],
    );

    wait_eq(|| registry(&desktop, key, "Greeting"), Some("REG_SZ hello there".into()));
}

#[test]
fn a_value_far_down_a_list_is_read_and_deleted_in_regedit() {
    let desktop = Desktop::windows();
    let key = r"HKEY_CURRENT_USER\Stock";
    let values: String =
        (100..400).map(|n| format!("\"Part {n}\"=\"shelf {}\"\n", n * 7)).collect();
    let import = desktop.write("stock.reg", format!("REGEDIT4\n\n[{key}]\n{values}"));
    run(desktop.command("reg").args(["import", &desktop.spell(import)])).success();
    let _regedit = desktop.launch(&mut desktop.command("regedit"), "Registry Editor");
    let mut server = desktop.serve();

    let rows = batch(
        &mut server,
        &[
            act(r#"tree item "HKEY_CURRENT_USER""#, "expand"),
            click(r#"tree item "Stock""#),
            step("Read", json!({"mode": "table", "offset": 250, "limit": 5})),
        ],
    );
    rows.assert_contains("Part 350").assert_contains("shelf 2450");
    batch(&mut server, &[click(r#""Part 350""#), press("delete"), click(r#"button "Yes""#)]);

    wait_eq(|| registry(&desktop, key, "Part 350"), None);
    assert!(["Part 349", "Part 351"].iter().all(|name| registry(&desktop, key, name).is_some()));
}

#[test]
fn settings_on_two_tabs_are_changed_in_winecfg() {
    let desktop = Desktop::windows();
    let mut winecfg = desktop.launch(&mut desktop.command("winecfg"), "Wine configuration");

    batch(
        &mut desktop.serve(),
        &[
            act_with(r#"combo box "Windows Version""#, "select", "Windows 8.1"),
            click(r#"tab item "Graphics""#),
            act(r#"check box ~"capture the mouse""#, "check"),
            click(r#"button "OK""#),
        ],
    );

    wait_until("winecfg ends", || winecfg.exit_status().is_some());
    let grab = registry(&desktop, r"HKCU\Software\Wine\X11 Driver", "GrabFullscreen");
    assert_eq!(grab.as_deref(), Some("REG_SZ Y"));
    let system = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion";
    assert_eq!(registry(&desktop, system, "CurrentBuild").as_deref(), Some("REG_SZ 9600"));
}

#[test]
fn one_word_is_made_bold_in_wordpad() {
    let desktop = Desktop::windows();
    let file =
        desktop.write("memo.rtf", r"{\rtf1\ansi First line.\par Pay by Friday, please.\par}");
    let _wordpad = desktop.launch(desktop.command("write").arg(desktop.spell(&file)), "memo");

    batch(
        &mut desktop.serve(),
        &[act_with("edit", "select_text", "Friday"), press("ctrl+b"), menu("File > Save")],
    );

    wait_for("only Friday is bold", || {
        Some(text_of(&file))
            .filter(|rtf| rtf.contains(r"Pay by \b Friday\b0 ,"))
            .ok_or(text_of(&file))
    });
}

#[test]
fn an_app_is_ended_from_the_task_manager() {
    let desktop = Desktop::windows();
    let (mut doomed, _) = notepad(&desktop, "doomed.txt", "");
    let (mut spared, _) = notepad(&desktop, "spared.txt", "");
    let _taskmgr = desktop.launch(&mut desktop.command("taskmgr"), "Task Manager");

    batch(
        &mut desktop.serve(),
        &[
            click(r#"tab item "Applications""#),
            click(r#"~"doomed.txt""#),
            click(r#"button "End Task""#),
        ],
    );

    wait_until("the chosen Notepad ends", || doomed.exit_status().is_some());
    assert_eq!(spared.exit_status(), None);
}
