//! Konsole, and a terminal built on VTE.

use lab::{Desktop, json};

use crate::Job;

#[test]
fn a_command_is_run_in_vte_and_all_of_its_output_is_read() {
    run_and_read("lxterminal", &["--no-remote", "--title=Console"]);
}

#[test]
fn a_command_is_run_in_konsole_and_all_of_its_output_is_read() {
    run_and_read("konsole", &["-p", "LocalTabTitleFormat=Console"]);
}

fn run_and_read(program: &str, flags: &[&str]) {
    let desktop = Desktop::linux();
    let mut terminal = desktop.command(program);
    terminal.env("PS1", "ready> ").args(flags).args(["-e", "sh"]);
    let (_terminal, mut server) = (desktop.launch(&mut terminal, "Console"), desktop.serve());
    server.wait_for_reply("Read", json!({"window": "Console"}), "ready>");
    let mut job = Job::new(&mut server);
    let command = |text: &str| json!({"window": "Console", "text": text, "press_enter": true});

    job.call("Type", command("seq -f line%g 500; printf '%0100d\\n' 7"));
    let seen = job.call("WaitFor", json!({"condition": "text_exists", "text": "line499"}));
    seen.assert_contains(r#"[value:"line499"]"#);
    let all = job.call("Read", json!({"target": "document"}));
    let expected = String::from_iter((1..=500).map(|number| format!("line{number}\n")));
    assert!(all.text().ends_with(&format!("{expected}{:0100}\nready>", 7)), "{all}");
    assert_eq!(job.call("Read", json!({"target": "document", "offset": -8})).text(), "7\nready>");

    let select = json!({"action": "select_text", "target": "document", "value": "line499"});
    assert_eq!(job.server.call("Act", select).code(), "UNSUPPORTED");

    let typed =
        job.call("Type", json!({"window": "Console", "text": "echo é > note", "method": "paste"}));
    assert!(!typed.contains("line499"), "{typed}");
    job.call("WaitFor", json!({"condition": "text_exists", "text": "> note"}));
    job.call("Shortcut", json!({"shortcut": "enter"}));
    lab::wait_eq(|| std::fs::read_to_string(desktop.path("note")).unwrap_or_default(), "é\n");
}
