//! FileSystem leaves the server's own settings and audit log alone.

use std::fs;

use lab::{Client, Desktop, json};

use crate::on_file;

const SETTINGS: &str = "# as the user left it\n";

/// A server whose settings are `own/conf/settings.toml`, and whose log is `own/log/audit.jsonl`.
fn serve(desktop: &Desktop) -> Client {
    let settings = desktop.spell(desktop.write("own/conf/settings.toml", SETTINGS));
    let log = desktop.spell(desktop.write("own/log/audit.jsonl", ""));
    desktop.serve_with(&["--config", &settings, "--audit-log", &log])
}

/// Tries each way to put something else at `path`.
#[track_caller]
fn assert_not_replaced(desktop: &Desktop, server: &mut Client, path: &str) {
    let other = desktop.spell(desktop.write("other", "changed"));
    for call in [
        json!({"mode": "write", "path": path, "content": "changed"}),
        json!({"mode": "write", "path": path, "content": "changed", "append": true}),
        json!({"mode": "copy", "path": other, "destination": path, "overwrite": true}),
        json!({"mode": "move", "path": other, "destination": path, "overwrite": true}),
    ] {
        assert_eq!(server.call("FileSystem", call.clone()).code(), "POLICY_DENIED", "{call}");
    }
}

#[track_caller]
fn assert_not_removed(desktop: &Desktop, server: &mut Client, path: &str) {
    let away = desktop.spell(desktop.path("away"));
    for call in [
        json!({"mode": "move", "path": path, "destination": away}),
        json!({"mode": "delete", "path": path, "recursive": true}),
        json!({"mode": "delete", "path": path, "recursive": true, "permanent": true}),
    ] {
        assert_eq!(server.call("FileSystem", call.clone()).code(), "POLICY_DENIED", "{call}");
    }
}

lab::on_both! {
    fn no_name_or_parent_folder_reaches_the_settings_or_the_log(desktop: &Desktop) {
        let mut server = serve(desktop);
        let settings = desktop.path("own/conf/settings.toml");
        fs::hard_link(&settings, desktop.path("twin")).unwrap();
        let scratch = desktop.spell(desktop.path(""));
        let names = [
            "own/conf/settings.toml",
            "own/log/audit.jsonl",
            "own/absent/.././conf//settings.toml",
            "twin",
            "own/conf",
            "own/",
        ];
        let on_windows = [
            r"OWN\Conf\SETTINGS.TOML",
            r"own\conf\settings.toml. ",
            r"own\conf\settings.toml::$DATA",
        ];
        for name in names.iter().chain(desktop.pick(&[][..], &on_windows)) {
            assert_not_replaced(desktop, &mut server, &format!("{scratch}/{name}"));
            assert_not_removed(desktop, &mut server, &format!("{scratch}/{name}"));
        }
        assert_eq!(fs::read_to_string(settings).unwrap(), SETTINGS);

        let neighbour = format!("{scratch}/own/conf/notes.txt");
        server.ok("FileSystem", json!({"mode": "write", "path": neighbour, "content": "fine"}));
        server.ok("FileSystem", json!({"mode": "delete", "path": neighbour, "permanent": true}));
    }

    fn settings_are_read_or_copied_only_while_they_hold_no_key(desktop: &Desktop) {
        let mut server = serve(desktop);
        let mut call = |mode, name| {
            on_file(desktop, &mut server, mode, name, json!({"destination": desktop.spell(desktop.path("copy"))}))
        };
        call("read", "own/conf/settings.toml").assert_contains(SETTINGS);

        let settings = desktop.write("own/conf/settings.toml", "[server]\nauth_key = 'CANARY'");
        fs::hard_link(settings, desktop.path("twin")).unwrap();
        for (mode, name) in [("read", "own/conf/settings.toml"), ("read", "twin"), ("copy", "twin"), ("copy", "own")] {
            assert_eq!(call(mode, name).code(), "POLICY_DENIED", "{mode} {name}");
        }
        assert!(!desktop.path("copy").exists());
        call("list", "own/conf").assert_contains("settings.toml");
    }
}

/// These would leave settings behind in a real home folder if they failed.
#[cfg(target_os = "linux")]
mod in_a_private_home {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn settings_that_the_next_start_would_read_cannot_be_created() {
        for desktop in [&Desktop::none(), &Desktop::windows()] {
            let mut server = desktop.serve();
            let other_case = desktop.pick("~/.deskhand/config.toml/x", "~/.DESKHAND/Config.toml");
            for path in
                ["~/.deskhand/config.toml", "~/.windows-mcp/config.toml", "~/.deskhand", other_case]
            {
                assert_not_replaced(desktop, &mut server, path);
            }
            assert!(!desktop.home().join(".deskhand").exists());
        }
    }

    #[test]
    fn links_do_not_reach_the_settings() {
        let desktop = &Desktop::none();
        let mut server = serve(desktop);
        let link = |name: &str, target| {
            symlink(target, desktop.path(name)).unwrap();
            desktop.spell(desktop.path(name))
        };
        let to_file = link("to-file", desktop.path("own/conf/settings.toml"));
        let to_folder = link("to-folder", desktop.path("own/conf"));
        for path in [
            link("to-link", to_file.clone().into()),
            format!("{to_folder}/settings.toml"),
            format!("{to_folder}/../log/audit.jsonl"),
            link("dangling", desktop.home().join(".deskhand/config.toml")),
            link("dangling-folder", desktop.home().join(".deskhand")) + "/config.toml",
        ] {
            assert_not_replaced(desktop, &mut server, &path);
        }
        assert_not_removed(desktop, &mut server, &format!("{to_folder}/settings.toml"));

        server.ok("FileSystem", json!({"mode": "delete", "path": to_file, "permanent": true}));
        assert_eq!(fs::read_to_string(desktop.path("own/conf/settings.toml")).unwrap(), SETTINGS);
        let circle = link("circle", "circle".into()) + "/config.toml";
        assert!(
            server
                .call("FileSystem", json!({"mode": "write", "path": circle, "content": ""}))
                .is_error()
        );
    }

    #[test]
    fn settings_kept_behind_a_link_are_guarded_at_both_ends() {
        let desktop = &Desktop::none();
        let real = desktop.write("dotfiles/deskhand/config.toml", SETTINGS);
        symlink(real.parent().unwrap(), desktop.home().join(".deskhand")).unwrap();
        let mut server = desktop.serve();
        assert_not_replaced(desktop, &mut server, &desktop.spell(&real));
        assert_not_removed(desktop, &mut server, &desktop.spell(desktop.path("dotfiles")));
        assert_not_removed(desktop, &mut server, "~/.deskhand");
    }
}
