//! The clipboard's formats, and borrowing it for a paste.

use std::fs;

use lab::{App, Client, Desktop, Image, json, wait_eq};

fn editor(desktop: &Desktop) -> App {
    let mut editor = desktop.command(desktop.pick("mousepad", "notepad"));
    desktop.launch(editor.arg(desktop.spell(desktop.write("note.txt", ""))), "note")
}

fn get(server: &mut Client, format: &str) -> lab::Reply {
    server.ok("Clipboard", json!({"mode": "get", "format": format}))
}

lab::on_both! {
    fn html_an_image_and_files_are_set_and_survive_a_paste(desktop: &Desktop) {
        let (_editor, mut server) = (editor(desktop), desktop.serve());
        let picture = Image { width: 2, height: 1, pixels: vec![[255, 0, 0], [0, 0, 255]] };
        picture.save(desktop.path("p é.png"));
        let (file, line) = (desktop.spell(desktop.path("p é.png")), "say \"é 文\" 1/2\n".repeat(250));
        let mut set_and_paste = |format: &str, text: &str| {
            server.ok("Clipboard", json!({"mode": "set", "format": format, "text": text}));
            let typed = server.ok("Type", json!({"window": "note", "text": line}));
            assert!(typed.is_confirmed(), "{typed}");
            get(&mut server, format)
        };
        set_and_paste("html", "<b>é</b>").assert_contains("<b>é</b>").assert_contains("[formats: text, html]");
        assert_eq!(set_and_paste("image", &file).image().pixels, picture.pixels);
        set_and_paste("files", &file).assert_contains("p é.png\n[formats:");
        set_and_paste("text", "mine").assert_contains("content:\nmine");

        let all = server.ok("Read", json!({"window": "note", "target": "edit"}));
        assert!(all.text() == line.repeat(4), "{all}");
    }

    fn a_file_that_is_no_image_or_is_off_limits_leaves_the_clipboard_as_it_was(desktop: &Desktop) {
        let mut server = desktop.serve();
        server.ok("Clipboard", json!({"mode": "set", "text": "mine"}));
        let set = json!({"mode": "set", "format": "image", "text": desktop.spell(desktop.write("a.png", "words"))});
        assert_eq!(server.call("Clipboard", set.clone()).code(), "INVALID_ARGUMENT");
        let mut without_files = desktop.serve_with(&["--exclude-tools", "FileSystem"]);
        assert!(without_files.call("Clipboard", set).message().contains("FileSystem"));
        get(&mut server, "text").assert_contains("mine");
    }

    fn an_empty_clipboard_is_empty_again_after_a_paste(desktop: &Desktop) {
        let (_editor, mut server) = (editor(desktop), desktop.serve());
        let before = get(&mut server, "text");
        server.ok("Type", json!({"window": "note", "text": "short", "method": "paste"}));
        assert_eq!(get(&mut server, "text").text(), before.text());
        server.ok("Shortcut", json!({"shortcut": "ctrl+s"}));
        wait_eq(|| fs::read_to_string(desktop.path("note.txt")).unwrap(), "short");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_app_that_pastes_late_gets_the_text_and_not_what_was_copied() {
    let desktop = Desktop::linux();
    let copier = App::spawn(
        desktop.python("tests/system/copy_gtk.py").args(["UTF8_STRING", "application/x-own"]),
    );
    copier.wait_for_output("copied");
    let late = desktop.launch(&mut desktop.python("tests/office/late_paster.py"), "Late");
    let mut server = desktop.serve();
    let reply = server.call("Type", json!({"window": "Late", "text": "ours", "method": "paste"}));
    assert!(!reply.is_confirmed(), "{reply}");
    assert_eq!(late.wait_for_output("ours"), "ours concealed");

    let offered = |format| {
        lab::run(desktop.host_command("xclip").args([
            "-selection",
            "clipboard",
            "-o",
            "-t",
            format,
        ]))
        .stdout
    };
    wait_eq(|| ["UTF8_STRING", "application/x-own"].map(offered), ["CANARY"; 2]);
    // Whose it was is no longer known.
    let mut limited = desktop.serve_with(&["--deny-apps", "python3"]);
    assert_eq!(limited.call("Clipboard", json!({"mode": "get"})).code(), "POLICY_DENIED");
}
