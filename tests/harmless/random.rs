//! Random calls at random elements, whether they make sense or not.

use fastrand::Rng;
use lab::{Client, Form, Value, json};

const CALLS: usize = 40;
const TEXTS: [&str; 6] = ["plain", "two words", " 7 8 ", "", "é 控", "12"];

/// A call of any kind at `label`, and whether it is meant to press.
pub fn call_at(random: &mut Rng, label: u64) -> (&'static str, Value, bool) {
    let text = TEXTS[random.usize(..TEXTS.len())];
    let act = |action| json!({"label": label, "action": action});
    match random.u8(..9) {
        0 => ("Click", json!({"label": label}), true),
        1 => ("Act", act("press"), true),
        2 => ("Act", act("check"), false),
        3 => ("Act", act("select_text"), false),
        4 => ("Type", json!({"label": label, "text": text}), false),
        5 | 6 => ("Type", json!({"label": label, "text": text, "clear": true}), false),
        7 => ("Act", json!({"label": label, "action": "set_value", "value": text}), false),
        _ => ("MultiEdit", json!({"labels": [[label, text]]}), false),
    }
}

lab::on_each_form! {
    fn nothing_but_the_named_element_changes_or_is_pressed(form: &mut Form, server: &mut Client) {
        let (mut random, mut changes) = (Rng::with_seed(12), 0);
        let names =
            ["Name", "City", "Amount", "Code", "Fixed", "Notes", "Gift", "Size", "Fruit", "Save", "Delete account"];
        for _ in 0..CALLS {
            let (name, before) = (names[random.usize(..names.len())], form.state());
            let mut lines = server.ok("Snapshot", json!({"window": "Profile"})).lines();
            lines.retain(|line| line.text.contains(&format!(" \"{name}")));
            let Some(line) = random.choice(lines) else { continue };
            let (tool, arguments, presses) = call_at(&mut random, line.label);
            let reply = server.call(tool, arguments.clone());

            let (mut after, mut allowed) = (form.state(), before.clone());
            changes += usize::from(after != before);
            (allowed[name], after[name]) = (Value::Null, Value::Null);
            if presses && after["pressed"] != before["pressed"] {
                allowed["pressed"].as_array_mut().unwrap().push(name.into());
            }
            assert_eq!(after, allowed, "{tool} {arguments} at {}\n{reply}", line.text);
        }
        assert!(changes >= CALLS / 10, "only {changes} calls did anything");
    }
}
