use lab::{App, Client, Desktop, Reply, json};

use crate::next_offset;

fn get(server: &mut Client) -> Reply {
    server.call("Clipboard", json!({"mode": "get"}))
}

fn set(server: &mut Client, text: &str) -> Reply {
    server.ok("Clipboard", json!({"mode": "set", "text": text}))
}

/// Starts an app that puts these formats on the clipboard. Its text is `CANARY`.
fn copy(desktop: &Desktop, formats: &[&str]) -> App {
    let script = desktop.pick("tests/system/copy_gtk.py", "tests/system/copy_win32.py");
    let app = App::spawn(desktop.python(script).args(formats));
    app.wait_for_output("copied");
    app
}

fn plain_text(desktop: &Desktop) -> &'static str {
    desktop.pick("UTF8_STRING", "CF_UNICODETEXT")
}

lab::on_both! {
    fn text_passes_from_one_process_to_another_and_long_text_comes_in_parts(desktop: &Desktop) {
        let (mut writer, mut reader) = (desktop.serve(), desktop.serve());
        let text = "é 文件 🦊\r\n".repeat(1800) + "end";
        let set = writer.ok("Clipboard", json!({"mode": "set", "text": text}));
        let start = String::from_iter(text.chars().take(100));
        assert!(set.text().starts_with(&format!("Clipboard set to: {start}...")), "{set}");
        assert_eq!(writer.call("Clipboard", json!({"mode": "set"})).code(), "INVALID_ARGUMENT");

        let first = reader.ok("Clipboard", json!({"mode": "get"}));
        let rest = reader.ok("Clipboard", json!({"mode": "get", "offset": next_offset(&first)}));
        let parts = [&first, &rest].map(|reply| {
            let content = reply.text().strip_prefix("Clipboard content:\n").unwrap();
            content.split("\n... [").next().unwrap()
        });
        assert!(parts.concat() == text);
    }

    fn text_outlives_the_command_that_set_it(desktop: &Desktop) {
        for text in ["first", "second é"] {
            let text_argument = format!("text={text}");
            lab::run(&mut desktop.deskhand(&["call", "Clipboard", "mode=set", &text_argument])).success();
            assert_eq!(get(&mut desktop.serve()).text(), format!("Clipboard content:\n{text}"));
        }
    }

    fn set_says_what_kind_of_thing_it_replaced(desktop: &Desktop) {
        let mut server = desktop.serve();
        let _painter = copy(desktop, &[desktop.pick("image/png", "PNG")]);
        get(&mut server).assert_contains("non-text data.\nIt holds an image.");
        assert_eq!(set(&mut server, "a").text(), "Clipboard set to: a\nIt replaced an image.");
        assert_eq!(set(&mut server, "b").text(), "Clipboard set to: b\nIt replaced text.");
    }

    fn what_a_password_manager_conceals_is_not_read(desktop: &Desktop) {
        let mut server = desktop.serve();
        let on_windows = [
            "ExcludeClipboardContentFromMonitorProcessing",
            "Clipboard Viewer Ignore",
            "CanIncludeInClipboardHistory",
        ];
        for mark in desktop.pick(&["x-kde-passwordManagerHint"][..], &on_windows) {
            let _manager = copy(desktop, &[plain_text(desktop), mark]);
            assert_eq!(get(&mut server).code(), "PERMISSION_DENIED", "{mark}");
            let replaced = set(&mut server, "a");
            assert_eq!(replaced.text(), "Clipboard set to: a\nIt replaced concealed content.");
        }
        let _editor = copy(desktop, &[plain_text(desktop)]);
        get(&mut server).assert_contains("CANARY");
    }

    fn what_a_refused_app_copied_is_not_read(desktop: &Desktop) {
        let python = desktop.pick("python3", "python");
        let mut app = copy(desktop, &[plain_text(desktop)]);
        for flags in [["--deny-apps", "other"], ["--allow-apps", python]] {
            get(&mut desktop.serve_with(&flags)).assert_contains("CANARY");
        }
        let mut servers =
            [["--deny-apps", python], ["--allow-apps", "other"]].map(|it| desktop.serve_with(&it));
        for server in &mut servers {
            assert_eq!(get(server).code(), "POLICY_DENIED");
        }

        // Windows keeps the text, and forgets whose it was.
        app.finish();
        for server in &mut servers {
            assert!(!get(server).contains("CANARY"));
        }
        set(&mut servers[0], "ours");
        for server in &mut servers {
            assert_eq!(get(server).text(), "Clipboard content:\nours");
        }
    }
}

/// Wine shares its clipboard with X, so one program judges both.
#[cfg(target_os = "linux")]
mod with_xclip {
    use lab::{wait_eq, wait_until};

    use super::*;

    lab::on_both! {
        fn another_program_pastes_what_was_set_and_its_copy_is_read(desktop: &Desktop) {
            let xclip = |args: &[&str]| {
                let mut xclip = desktop.host_command("xclip");
                xclip.args(["-selection", "clipboard"]).args(args);
                xclip
            };
            let mut server = desktop.serve();
            server.ok("Clipboard", json!({"mode": "get"})).assert_contains("is empty");
            server.ok("Clipboard", json!({"mode": "set", "text": "ours é 🦊"}));
            wait_eq(|| lab::run(&mut xclip(&["-o"])).stdout, "ours é 🦊");

            // Wine can overlook a new owner under X, so there the other program is one of its own.
            let theirs = desktop.write("theirs", "theirs 文");
            let (_owner, text) = match desktop.system() {
                lab::System::Linux => (App::spawn(xclip(&["-quiet"]).arg(theirs)), "theirs 文"),
                _ => (copy(desktop, &[plain_text(desktop)]), "CANARY"),
            };
            wait_eq(|| get(&mut server).to_string(), format!("Clipboard content:\n{text}"));
        }
    }

    #[test]
    fn a_hung_owner_is_not_called_empty_and_can_be_replaced() {
        let desktop = &Desktop::linux();
        let (app, mut server) = (copy(desktop, &["UTF8_STRING"]), desktop.serve());
        desktop.freeze(&app);
        assert_eq!(get(&mut server).code(), "UNRESPONSIVE");
        set(&mut server, "ours").assert_contains("did not describe");
        get(&mut server).assert_contains("ours");
    }

    #[test]
    fn the_process_that_holds_the_text_ends_once_another_app_copies() {
        let desktop = &Desktop::linux();
        let mut server = desktop.serve();
        let tasks = format!("/proc/{}/task", server.process().pid());
        let has_child = || {
            let mut threads = std::fs::read_dir(&tasks).unwrap().flatten();
            threads
                .any(|it| std::fs::read(it.path().join("children")).is_ok_and(|it| !it.is_empty()))
        };
        set(&mut server, "ours");
        wait_until("a process holds the text", has_child);
        let _editor = copy(desktop, &["UTF8_STRING"]);
        wait_until("it has ended", || !has_child());
    }

    #[test]
    fn setting_without_a_desktop_is_an_error() {
        let reply = Desktop::none().serve().call("Clipboard", json!({"mode": "set", "text": "x"}));
        assert_eq!(reply.code(), "DESKTOP_UNAVAILABLE");
    }
}
