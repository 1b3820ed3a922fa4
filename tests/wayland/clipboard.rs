//! The clipboard without Xwayland, as `wl-copy` and `wl-paste` see it.

use lab::{App, Compositor, Desktop, json, run, wait_eq};

use crate::pad::{Pad, Toolkit, typing};
use crate::start;

fn pasted(desktop: &Desktop, format: &str) -> String {
    run(desktop.command("wl-paste").args(["--no-newline", "--type", format])).stdout
}

under! {
    [gnome, kde, sway]
    fn each_format_goes_both_ways_and_text_outlives_the_server(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let _copier = App::spawn(desktop.command("wl-copy").args(["--foreground", "from an app: é控"]));
        server.wait_for_reply("Clipboard", json!({"mode": "get"}), "from an app: é控");

        server.ok("Clipboard", json!({"mode": "set", "format": "html", "text": "<b>bold</b>"}));
        assert_eq!(pasted(&desktop, "text/html"), "<b>bold</b>");
        let file = desktop.write("a b.txt", "");
        server.ok("Clipboard", json!({"mode": "set", "format": "files", "text": file}));
        assert!(pasted(&desktop, "text/uri-list").ends_with("/a%20b.txt"));
        server.ok("Clipboard", json!({"mode": "get", "format": "files"})).assert_contains("/a b.txt");

        server.ok("Clipboard", json!({"mode": "set", "text": "ours 😀"}));
        server.close();
        wait_eq(|| pasted(&desktop, "text"), "ours 😀");
    }

    [gnome, kde, sway]
    fn a_paste_puts_back_what_was_there(compositor: Compositor) {
        let (desktop, mut server) = start(compositor);
        let _copier = App::spawn(desktop.command("wl-copy").args(["--foreground", "--type", "text/html", "<i>kept</i>"]));
        server.wait_for_reply("Clipboard", json!({"mode": "get", "format": "html"}), "kept");
        let pad = Pad::open(&desktop, &mut server, Toolkit::Qt);
        let long = "word ".repeat(100) + "end";
        assert!(server.ok("Type", typing(&long)).is_confirmed());
        wait_eq(|| pad.note(), long);
        assert_eq!(pasted(&desktop, "text/html"), "<i>kept</i>");
    }
}
