//! `auth`.

use std::fs;

use lab::Desktop;

use crate::{assert_fails, deskhand, write_home};

fn new_key(desktop: &Desktop, flags: &[&str]) -> String {
    let printed =
        lab::run(desktop.deskhand(&["auth", "--host", "127.0.0.1"]).args(flags)).success();
    let key = printed.lines().find_map(|line| line.strip_prefix("Key: ")).unwrap();
    assert!(key.len() == 43 && printed.contains(&format!("\"Bearer {key}\"")), "{printed}");
    key.to_owned()
}

lab::on_both! {
    fn the_key_joins_the_file_in_use_and_the_comments_stay(desktop: &Desktop) {
        let before = "# mine\n[server]\nport = 1 # why\n\n[tools]\n# no shell\nexclude = ['Shell']\n";
        let file = write_home(desktop, ".windows-mcp/config.toml", before);
        let key = new_key(desktop, &["--port", "9000"]);
        let added = format!("9000 # why\ntransport = \"sse\"\nhost = \"127.0.0.1\"\nauth_key = \"{key}\"");
        let after = before.replace("1 # why", &added);
        assert_eq!(fs::read_to_string(&file).unwrap(), after);

        assert_fails(&deskhand(desktop, &["auth"]), 2, "--force replaces it");
        assert_eq!(fs::read_to_string(&file).unwrap(), after);
        assert_ne!(new_key(desktop, &["--force"]), key);
    }
}

#[test]
fn a_new_key_does_not_open_a_server_that_was_saved_as_local() {
    let desktop = Desktop::windowless();
    let saved = "[server]\nhost = \"127.0.0.1\"\nport = 9000\ntransport = \"streamable-http\"\n";
    let file = write_home(&desktop, ".deskhand/config.toml", saved);
    deskhand(&desktop, &["auth"]).success();
    assert!(fs::read_to_string(file).unwrap().starts_with(saved));
}

#[test]
fn nothing_is_written_when_the_request_or_the_file_is_wrong() {
    let desktop = Desktop::windowless();
    assert_fails(
        &deskhand(&desktop, &["auth", "--transport", "stdio", "--with-tls"]),
        2,
        "--with-tls needs",
    );
    assert!(!desktop.home().join(".deskhand").exists());
    let file = write_home(&desktop, ".deskhand/config.toml", "[server");
    assert_fails(&deskhand(&desktop, &["auth", "--force"]), 2, "line 1");
    assert_eq!(fs::read_to_string(file).unwrap(), "[server");
}

#[cfg(target_os = "linux")]
lab::on_both! {
    /// Wine turns a file's access list into its mode, and gives the group what the user has.
    fn only_the_owner_can_read_what_is_written(desktop: &Desktop) {
        use std::os::unix::fs::MetadataExt;
        let file = write_home(desktop, ".deskhand/config.toml", "");
        new_key(desktop, &["--with-tls"]);
        let files: Vec<_> = file.parent().unwrap().read_dir().unwrap().flatten().collect();
        assert_eq!(files.len(), 3);
        let strangers = desktop.pick(0o077, 0o007);
        for file in files {
            assert_eq!(file.metadata().unwrap().mode() & strangers, 0, "{file:?}");
        }
    }
}
