//! Compares each verdict with the app's own state, over seeded actions of which a fifth are rigged,
//! while a clock ticks, the title changes and every processor is busy.
//!
//! `LAB_ACTIONS` sets the number for each toolkit, and `--nocapture` shows the counts.

use std::collections::BTreeMap;
use std::sync::Once;
use std::{env, hint, thread};

use fastrand::Rng;
use lab::{Client, Form, Reply, Rig, Value, json};

const DEFAULT_ACTIONS: usize = 30;

/// A call, and what one part of the form's state is once it has worked.
struct Action {
    tool: &'static str,
    arguments: Value,
    part: &'static str,
    wanted: Value,
}

impl Action {
    /// One that would change the form from `state`.
    fn choose(random: &mut Rng, state: &Value) -> Self {
        let action = |tool, arguments, part, wanted| Self { tool, arguments, part, wanted };
        let field = ["Name", "City"][random.usize(..2)];
        let (edit, text) = (format!("edit {field:?}"), format!("Bar {}", random.u16(..)));
        let (gift, is_checked) = (r#"check box "Gift""#, state["Gift"] == true);
        let mut pressed = state["pressed"].clone();
        pressed.as_array_mut().expect("a list").push("Save".into());
        match random.u8(..7) {
            0 => action("Click", json!({"target": r#"button "Save""#}), "pressed", pressed),
            1 => {
                let press = json!({"target": r#"button "Save""#, "action": "press"});
                action("Act", press, "pressed", pressed)
            }
            2 => action("Click", json!({"target": gift}), "Gift", json!(!is_checked)),
            3 => {
                let verb = if is_checked { "uncheck" } else { "check" };
                action("Act", json!({"target": gift, "action": verb}), "Gift", json!(!is_checked))
            }
            4 => {
                let typing = json!({"target": edit, "text": text, "clear": true});
                action("Type", typing, field, json!(text))
            }
            5 => {
                let set = json!({"target": edit, "action": "set_value", "value": text});
                action("Act", set, field, json!(text))
            }
            _ => {
                let sizes = ["Small", "Medium", "Large"].into_iter();
                let size = sizes.filter(|size| state["Size"] != *size).nth(random.usize(..2));
                let select =
                    json!({"target": "combo box \"Size\"", "action": "select", "value": size});
                action("Act", select, "Size", json!(size))
            }
        }
    }
}

fn verdict(reply: &Reply) -> String {
    match reply.is_error() {
        true => reply.code(),
        false if reply.is_confirmed() => "confirmed".into(),
        false => "sent".into(),
    }
}

fn keep_processors_busy() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        for _ in 0..thread::available_parallelism().map_or(2, usize::from) {
            thread::spawn(|| {
                loop {
                    hint::spin_loop();
                }
            });
        }
    });
}

lab::on_each_form! {
    fn each_verdict_agrees_with_the_app(form: &mut Form, server: &mut Client) {
        let actions = env::var("LAB_ACTIONS").map_or(DEFAULT_ACTIONS, |count| count.parse().unwrap());
        let (mut random, mut counts) = (Rng::with_seed(13), BTreeMap::<_, usize>::new());
        let (mut falsehoods, mut unconfirmed) = (Vec::new(), Vec::new());
        form.start_clock();
        keep_processors_busy();
        let mut last = String::new();
        for _ in 0..actions {
            let rig = *[Rig::Dead, Rig::Wrong].get(random.usize(..10)).unwrap_or(&Rig::None);
            form.rig(rig);
            let Action { tool, arguments, part, wanted } = Action::choose(&mut random, &form.state());
            let reply = server.call(tool, arguments.clone());
            let (has_worked, verdict) = (form.state()[part] == wanted, verdict(&reply));
            let account = format!("{tool} {arguments}, rigged {rig:?}:\n{reply}\n");
            match (has_worked, verdict.as_str()) {
                (false, "confirmed") | (true, "MISMATCH") => falsehoods.push(format!("{account}after {last}")),
                (true, "confirmed") => {}
                (false, _) if rig != Rig::None => {}
                _ => unconfirmed.push(account.clone()),
            }
            last = account;
            *counts.entry((if has_worked { "worked" } else { "did not work" }, verdict)).or_default() += 1;
        }
        eprintln!("{}: {counts:?}\n{}", thread::current().name().unwrap(), unconfirmed.concat());
        assert!(falsehoods.is_empty(), "{}", falsehoods.concat());
        // That is 5% of those that are not rigged, and a short run gets room for chance.
        assert!(unconfirmed.len() <= (actions / 25).max(3));
    }
}
