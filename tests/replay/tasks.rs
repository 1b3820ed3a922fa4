//! Tasks that are recorded with labels and points, and replayed where neither would fit: on a fresh
//! desktop, with the window moved and resized and a row added above.

use lab::{App, Client, Desktop, Page, Reply, Value, json, run, wait_eq};

use crate::apps::{fixture, state};
use crate::{STEPS, read, recorder, replay};

const PASSWORD: &str = "s3cret \"word\"";

struct Task<Subject> {
    desktop: fn() -> Desktop,
    title: &'static str,
    /// Starts the app, with this many rows added above those of the task.
    open: fn(&Desktop, usize) -> Subject,
    perform: fn(&Desktop, &mut Client),
    judge: fn(&Desktop, &Subject, usize),
}

impl<Subject> Task<Subject> {
    /// Returns the recording.
    fn record_and_replay(&self) -> String {
        let recording = {
            let desktop = (self.desktop)();
            let subject = (self.open)(&desktop, 0);
            let mut server = recorder(&desktop);
            (self.perform)(&desktop, &mut server);
            (self.judge)(&desktop, &subject, 0);
            read(&desktop, STEPS)
        };
        eprintln!("{recording}");
        for fleeting in ["label", "loc\"", "locs", "Snapshot", "Find", "s3cret"] {
            assert!(!recording.contains(fleeting), "it holds {fleeting}");
        }

        let replays = std::env::var("LAB_REPLAYS").map_or(1, |count| count.parse().unwrap());
        for round in 0..replays {
            let (desktop, added) = ((self.desktop)(), 1 + round % 2);
            let subject = (self.open)(&desktop, added);
            displace(&desktop, self.title, round);
            desktop.write(STEPS, &recording);
            let password = format!("password={PASSWORD}");
            let flags = ["--set", &password];
            replay(&desktop, if recording.contains("${password}") { &flags } else { &[] })
                .success();
            (self.judge)(&desktop, &subject, added);
            eprintln!("replay {} of {:?} was right", round + 1, self.title);
        }
        recording
    }
}

/// Gives the window another place and size in each round.
fn displace(desktop: &Desktop, title: &str, round: usize) {
    let mut random = fastrand::Rng::with_seed(round as u64);
    let window = desktop.wait_for_window(title);
    let [left, top] = [random.i32(30..200), random.i32(30..80)];
    let size = [random.i32(760..1050), random.i32(630..690)];
    let (id, [width, height]) = (window.id, size);
    let command = format!("windowsize {id} {width} {height} windowmove {id} {left} {top}");
    run(desktop.host_command("xdotool").args(command.split(' '))).success();
    lab::wait_for("the window has moved and has another size", || {
        let now = desktop.wait_for_window(title).area;
        if now[..2] != window.area[..2] && now[2..] != window.area[2..] { Ok(()) } else { Err(now) }
    });
}

/// A snapshot, once it has `part`.
fn look(server: &mut Client, part: &str) -> Reply {
    server.wait_for_reply("Snapshot", json!({}), part)
}

fn click_label(server: &mut Client, part: &str) {
    let label = look(server, part).label(part);
    server.ok("Click", json!({"label": label}));
}

/// A point in the element, a little off the one in its line, as a model reads it from a picture.
fn point_in(server: &mut Client, part: &str) -> Value {
    let [x, y] = look(server, part).line(part).point;
    json!([x - 5, y + 3])
}

fn click_point(server: &mut Client, part: &str) {
    let point = point_in(server, part);
    server.ok("Click", json!({"loc": point}));
}

#[test]
fn a_form_with_a_drop_down_a_list_and_a_question() {
    let task = Task {
        desktop: Desktop::linux,
        title: "Order",
        open: |desktop, added| fixture(desktop, "order", &["Figs", "Kiwis"][..added], "Order"),
        perform: |_, server| {
            let form = look(server, "Discard");
            let [x, y] = form.line("edit \"Name\"").point;
            let city = form.label("edit \"City\"");
            server.ok("MultiEdit", json!({"locs": [[x, y, "Zoë"]], "labels": [[city, "${x} $$"]]}));
            click_point(server, "combo box");
            click_label(server, "\"Large\"");
            let slider = form.label("slider");
            server.ok("Act", json!({"label": slider, "action": "set_value", "value": "42"}));
            let (bananas, dates) = (form.line("Bananas").point, form.label("Dates"));
            server.ok("MultiSelect", json!({"locs": [bananas], "labels": [dates]}));
            click_point(server, "check box \"Gift\"");
            click_label(server, "button \"Discard\"");
            click_point(server, "button \"No\"");
        },
        judge: |_, order, _| {
            let expected = json!({
                "name": "Zoë", "city": "${x} $$", "size": "Large", "quantity": 42, "gift": true,
                "fruits": ["Bananas", "Dates"], "status": "Kept",
            });
            wait_eq(|| state(order), expected);
        },
    };
    let wait = r#""WaitFor", "args": {"condition": "element_enabled", "window": "Confirm""#;
    assert!(task.record_and_replay().contains(wait));
}

#[test]
fn a_person_is_picked_from_a_list_that_grows() {
    let task = Task {
        desktop: Desktop::linux,
        title: "People",
        open: |desktop, added| {
            let mut people = fixture(desktop, "people", &[], "People");
            for name in &["Al", "Cyd"][..added] {
                people.send(&format!("add {name}"));
                people.wait_for_output(&format!("did add {name}"));
            }
            people
        },
        perform: |_, server| {
            let note = point_in(server, "edit \"Note\"");
            server.ok("Type", json!({"loc": note, "text": "late"}));
            click_point(server, "cell \"Cy\"");
            click_label(server, "button \"Call Cy\"");
            click_point(server, "button \"Erase\"");
            click_label(server, "button \"Yes\"");
        },
        judge: |_, people: &App, _| {
            people.wait_for_output("erased");
            let output = people.stdout();
            assert!(output.ends_with("selected Cy\ncalled Cy\nerased\n"), "{output}");
            assert!(output.contains("note late\n"), "{output}");
        },
    };
    task.record_and_replay();
}

#[test]
fn a_sentence_is_replaced_and_saved_through_the_file_dialog() {
    let task = Task {
        desktop: Desktop::linux,
        title: "draft.txt",
        open: |desktop, added| {
            let draft = desktop.write("draft.txt", "PS\n".repeat(added) + "We ship on Monday.\n");
            desktop.launch(desktop.command("mousepad").arg(draft), "draft.txt")
        },
        perform: |_, server| {
            let text = look(server, "Monday").label("Monday");
            server.ok("Act", json!({"label": text, "action": "select_text", "value": "Monday"}));
            server.ok("Type", json!({"label": text, "text": "Friday"}));
            click_point(server, "\"File\"");
            click_label(server, "\"Save As");
            let name = point_in(server, "edit \"Name");
            server.ok("Type", json!({"loc": name, "text": "final.txt", "clear": true}));
            server.ok("Shortcut", json!({"shortcut": "enter"}));
        },
        judge: |desktop, _, added| {
            wait_eq(|| read(desktop, "final.txt"), "PS\n".repeat(added) + "We ship on Friday.\n");
            assert!(read(desktop, "draft.txt").contains("Monday"));
        },
    };
    task.record_and_replay();
}

#[test]
fn one_of_many_like_buttons_is_pressed_in_a_page_behind_a_login() {
    const PAGE: &str = "<form onsubmit='setTimeout(() => list.hidden = false, 300); return false'>
        <input aria-label=User id=user> <input aria-label=Password id=pass type=password>
        <button>Sign in</button></form><table id=list hidden border>ROWS</table><script>done = []</script>";
    let task = Task {
        desktop: Desktop::linux,
        title: "Case",
        open: |desktop, added| {
            let names = ["Annika", "Bo Ek"][..added].iter().chain(&["Al", "Ann", "Cy"]);
            let row = |(name, number)| {
                format!(
                    "<tr><td>{number}<td>{name}<td><input type=checkbox onclick='done.push(`mark {name}`)'>\
                     <td><button onclick='done.push(`pay {name}`)'>Pay</button>"
                )
            };
            let mut page = Page::start(desktop, Desktop::chromium);
            page.open(&PAGE.replace("ROWS", &names.zip(1..).map(row).collect::<String>()));
            page
        },
        perform: |_, server| {
            let user = look(server, "Sign in").label("edit \"User\"");
            server.ok("Type", json!({"label": user, "text": "ada"}));
            let password = point_in(server, "edit \"Password\"");
            server.ok("Type", json!({"loc": password, "text": PASSWORD, "press_enter": true}));
            let lines = look(server, "\"Pay\"").lines();
            let nth =
                |part, index| lines.iter().filter(|it| it.text.contains(part)).nth(index).unwrap();
            server.ok("Click", json!({"label": nth("check box", 2).label}));
            server.ok("Click", json!({"loc": nth("button \"Pay\"", 1).point}));
        },
        judge: |_, page, _| {
            let expected = json!(["ada", PASSWORD, ["mark Cy", "pay Ann"]]);
            wait_eq(|| page.eval("[user.value, pass.value, done]"), expected);
        },
    };
    assert!(task.record_and_replay().contains(r#"row containing \"Ann\" > button \"Pay\""#));
}

#[test]
fn a_value_is_changed_in_regedit_under_wine() {
    const KEY: &str = r"HKCU\Stock";
    fn set(desktop: &Desktop, key: &str, name: &str) {
        run(desktop.command("reg").args(["add", key, "/v", name, "/d", "old", "/f"])).success();
    }
    let task = Task {
        desktop: Desktop::windows,
        title: "Registry Editor",
        open: |desktop, added| {
            for name in ["Axles", "Bars"][..added].iter().chain(&["Bolts", "Nuts"]) {
                set(desktop, KEY, name);
            }
            (0..added).for_each(|index| set(desktop, &format!(r"HKCU\Archive{index}"), "x"));
            desktop.launch(&mut desktop.command("regedit"), "Registry Editor")
        },
        perform: |_, server| {
            let user = look(server, "HKEY_CURRENT_USER").label("HKEY_CURRENT_USER");
            server.ok("Act", json!({"label": user, "action": "expand"}));
            click_label(server, "tree item \"Stock\"");
            let nuts = point_in(server, "\"Nuts\"");
            server.ok("Click", json!({"loc": nuts, "clicks": 2}));
            let data = look(server, "edit \"Value data").label("edit \"Value data");
            server.ok("Type", json!({"label": data, "text": "new", "clear": true}));
            click_point(server, "button \"OK\"");
        },
        judge: |desktop, _, _| {
            let changed = || {
                let values = run(desktop.command("reg").args(["query", KEY])).stdout;
                let changed =
                    values.lines().filter(|line| line.contains("REG_SZ") && !line.contains("old"));
                Vec::from_iter(changed.flat_map(str::split_whitespace)).join(" ")
            };
            wait_eq(changed, "Nuts REG_SZ new");
        },
    };
    task.record_and_replay();
}
