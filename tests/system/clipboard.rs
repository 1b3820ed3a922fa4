use lab::{Desktop, json};

use crate::next_offset;

lab::on_both! {
    fn text_passes_from_one_process_to_another_and_long_text_comes_in_parts(desktop: &Desktop) {
        let (mut writer, mut reader) = (desktop.serve(), desktop.serve());
        let text = "é 文件 🦊\r\n".repeat(1800) + "end";
        let set = writer.ok("Clipboard", json!({"mode": "set", "text": text}));
        assert_eq!(
            set.text(),
            format!("Clipboard set to: {}...", String::from_iter(text.chars().take(100)))
        );
        assert_eq!(writer.call("Clipboard", json!({"mode": "set"})).code(), "INVALID_ARGUMENT");

        let first = reader.ok("Clipboard", json!({"mode": "get"}));
        let rest = reader.ok("Clipboard", json!({"mode": "get", "offset": next_offset(&first)}));
        let parts = [&first, &rest].map(|reply| {
            let content = reply.text().strip_prefix("Clipboard content:\n").unwrap();
            content.split("\n... [").next().unwrap()
        });
        assert!(parts.concat() == text);
    }
}

/// Wine shares its clipboard with X, so one program judges both.
#[cfg(target_os = "linux")]
mod with_xclip {
    use lab::{App, wait_eq};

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

            let theirs = desktop.write("theirs", "theirs 文");
            // Wine may overlook one new owner, so the text is copied until it is seen.
            let mut owners = Vec::new();
            let read_and_copy = || {
                let read = server.call("Clipboard", json!({"mode": "get"})).to_string();
                owners.push(App::spawn(xclip(&["-quiet"]).arg(&theirs)));
                read
            };
            wait_eq(read_and_copy, "Clipboard content:\ntheirs 文");
        }
    }

    #[test]
    fn setting_without_a_desktop_is_an_error() {
        let reply = Desktop::none().serve().call("Clipboard", json!({"mode": "set", "text": "x"}));
        assert_eq!(reply.code(), "DESKTOP_UNAVAILABLE");
    }
}
