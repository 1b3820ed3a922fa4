//! A write changes a file's text and nothing else about it, and replaces only what it may.

use std::fs;

use lab::{Desktop, json};

use crate::on_file;

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

lab::on_both! {
    fn overwrite_false_protects_a_file_and_allows_a_new_one_or_an_append(desktop: &Desktop) {
        let (mut server, file) = (desktop.serve(), desktop.path("thesis"));
        let mut write = |rest| on_file(desktop, &mut server, "write", "thesis", rest);

        let created = write(json!({"content": "old", "overwrite": false}));
        assert_eq!(created.text(), format!("Written to {} (3 bytes)", desktop.spell(&file)));
        for no in [json!(false), json!("False")] {
            let refused = write(json!({"content": "new", "overwrite": no}));
            assert!(refused.message().contains("overwrite=true"), "{refused}");
        }
        write(json!({"content": "er", "overwrite": false, "append": true}));
        assert_eq!(fs::read(&file).unwrap(), b"older");

        write(json!({"content": "new", "overwrite": null}))
            .assert_contains("\nIt replaced a file of 5 bytes.");
        assert_eq!(fs::read(&file).unwrap(), b"new");
    }

    fn a_marked_encoding_is_kept_unless_another_is_named(desktop: &Desktop) {
        let mut server = desktop.serve();
        let mut write = |rest| on_file(desktop, &mut server, "write", "prices", rest);
        let encoders: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| utf16(text, u16::to_le_bytes),
            |text| utf16(text, u16::to_be_bytes),
        ];
        for encode in encoders {
            let file = desktop.write("prices", encode("\u{FEFF}Café;5 €\r\n"));
            assert!(write(json!({"content": "Café;6 €\r\n"})).text().ends_with(" bytes."));
            write(json!({"content": "Zoë 🦊", "append": true}));
            assert_eq!(fs::read(&file).unwrap(), encode("\u{FEFF}Café;6 €\r\nZoë 🦊"));

            write(json!({"content": "é", "encoding": "utf-8"})).assert_contains("was not utf-8");
            assert_eq!(fs::read(&file).unwrap(), "é".as_bytes());
        }
    }

    fn invalid_bytes_are_an_error_that_names_the_encoding(desktop: &Desktop) {
        let mut server = desktop.serve();
        let mut call = |mode, rest| on_file(desktop, &mut server, mode, "legacy", rest);
        // The odd byte lies beyond the first chunk that is decoded.
        let late = [&b"plain\n".repeat(20_000)[..], b"caf\xE9\n"].concat();
        let unmarked = utf16("plain", u16::to_le_bytes);
        for (bytes, line, encoding, text, added) in [
            (&b"caf\xE9 5 \x80"[..], 1, "cp1252", "café 5 €", &b"\xA7"[..]),
            (b"ok\r\n\x93\xFA\x96\x7B", 2, "shift_jis", "日本", b"\x81\x98"),
            (&late, 20_001, "latin-1", "café\n", b"\xA7"),
            (&unmarked, 1, "utf-16-le", "plain", b"\xA7\0"),
        ] {
            let file = desktop.write("legacy", bytes);
            let read = call("read", json!({"offset": line}));
            let appended = call("write", json!({"content": "§", "append": true}));
            for refused in [read, appended] {
                assert!(refused.message().contains("encoding"), "{refused}");
            }
            assert!(fs::read(&file).unwrap() == bytes);

            let read = call("read", json!({"offset": line, "encoding": encoding}));
            assert!(read.text().ends_with(text), "{read}");
            call("write", json!({"content": "§", "append": true, "encoding": encoding}));
            assert!(fs::read(&file).unwrap() == [bytes, added].concat(), "{encoding}");
        }

        desktop.write("legacy", b"good\nb\xE4d\ngood\n");
        assert!(call("read", json!({})).message().starts_with("line 2 of "));
        for valid_part in [json!({"limit": 1}), json!({"offset": 3})] {
            assert!(call("read", valid_part).text().ends_with(":\ngood\n"));
        }
    }

    fn every_hard_link_sees_a_write(desktop: &Desktop) {
        let (mut server, other) = (desktop.serve(), desktop.path("t/other"));
        fs::hard_link(desktop.write("t/first", "the old text"), &other).unwrap();
        for content in ["short", "longer than it has ever been", ""] {
            on_file(desktop, &mut server, "write", "t/first", json!({"content": content}));
            assert_eq!(fs::read_to_string(&other).unwrap(), content);
        }
        assert_eq!(fs::read_dir(desktop.path("t")).unwrap().count(), 2);
    }
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "needs Windows or Wine")]
fn a_hidden_file_stays_hidden() {
    let desktop = &Desktop::windows();
    let file = desktop.write("quiet.ini", "old");
    let attrib = |flags: &[&str]| {
        lab::run(
            desktop.command("attrib").args(flags).arg("quiet.ini").current_dir(desktop.path("")),
        )
        .success()
    };
    let plain = attrib(&[]);
    attrib(&["+h"]);
    let hidden = attrib(&[]);
    assert_ne!(hidden, plain);

    on_file(desktop, &mut desktop.serve(), "write", "quiet.ini", json!({"content": "new"}));
    assert_eq!((attrib(&[]), fs::read_to_string(file).unwrap()), (hidden, "new".into()));
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    use rustix::fs::{XattrFlags, getxattr, setxattr};

    use super::*;
    use crate::Trash;

    const ACCESS_LIST: &str = "system.posix_acl_access";

    /// Read and write for the owner and for user 1234, and nothing for the group or others.
    fn access_list() -> Vec<u8> {
        let anyone = u32::MAX;
        let entries = [
            (1_u16, 6_u16, anyone),
            (2, 6, 1234),
            (4, 0, anyone),
            (16, 6, anyone),
            (32, 0, anyone),
        ];
        let entries = entries.map(|(tag, rights, id)| {
            [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
        });
        [2_u32.to_le_bytes().to_vec(), entries.concat()].concat()
    }

    fn attribute(path: &Path, name: &str) -> Option<Vec<u8>> {
        let mut value = [0; 256];
        getxattr(path, name, &mut value).ok().map(|length| value[..length].to_vec())
    }

    #[test]
    fn access_lists_and_attributes_survive_a_write_and_a_copy() {
        let desktop = &Desktop::none();
        let (mut server, file) = (desktop.serve(), desktop.write("shared", "old"));
        let kept = [(ACCESS_LIST, access_list()), ("user.xdg.tags", b"taxes".to_vec())];
        for (name, value) in &kept {
            setxattr(&file, *name, value, XattrFlags::empty()).unwrap();
        }

        on_file(desktop, &mut server, "write", "shared", json!({"content": "new"}));
        let copy = desktop.path("copy");
        on_file(desktop, &mut server, "copy", "shared", json!({"destination": copy}));
        for path in [file, copy] {
            assert_eq!(fs::read(&path).unwrap(), b"new");
            for (name, value) in &kept {
                assert_eq!(attribute(&path, name).as_ref(), Some(value), "{name}");
            }
        }
    }

    #[test]
    fn a_write_does_not_give_a_file_the_default_access_list_of_its_folder() {
        let desktop = &Desktop::none();
        let (file, folder) = (desktop.write("team/mine", "old"), desktop.path("team"));
        setxattr(folder, "system.posix_acl_default", &access_list(), XattrFlags::empty()).unwrap();
        let mode = file.metadata().unwrap().mode();

        on_file(desktop, &mut desktop.serve(), "write", "team/mine", json!({"content": "new"}));
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!((attribute(&file, ACCESS_LIST), file.metadata().unwrap().mode()), (None, mode));
    }

    #[test]
    fn a_write_in_place_that_runs_out_of_room_puts_the_old_text_back() {
        let desktop = &Desktop::none();
        let file = desktop.write("linked", "precious");
        fs::hard_link(&file, desktop.path("other")).unwrap();
        let limited = r#"trap '' XFSZ; ulimit -f 8; exec "$0" serve"#;
        let mut shell = desktop.command("sh");
        let mut server =
            lab::Client::start(shell.args(["-c", limited]).arg(desktop.deskhand_path()));

        let rest = json!({"content": "x".repeat(100_000)});
        assert_eq!(on_file(desktop, &mut server, "write", "linked", rest).code(), "IO");
        assert_eq!(fs::read(file).unwrap(), b"precious");
    }

    #[test]
    fn a_move_from_another_file_system_trashes_what_it_replaces() {
        let desktop = &Desktop::none();
        let (trash, other) = (Trash::of(desktop), tempfile::tempdir_in("/dev/shm").unwrap());
        let (from, to) = (other.path().join("report"), desktop.write("report", "old"));
        fs::write(&from, "new").unwrap();

        let call = json!({"mode": "move", "path": from, "destination": to, "overwrite": true});
        desktop.serve().ok("FileSystem", call);
        assert_eq!((from.exists(), fs::read(to).unwrap()), (false, b"new".to_vec()));
        trash.assert_holds("report*", "old");
    }

    #[test]
    fn without_a_trash_only_permanent_replaces() {
        let desktop = &Desktop::none();
        let mut command = desktop.deskhand(&["serve"]);
        let not_a_folder = desktop.write("data", "");
        let mut server = lab::Client::start(command.env("XDG_DATA_HOME", not_a_folder));
        for mode in ["copy", "move"] {
            let (from, to) = (desktop.write("t/from", "new"), desktop.write("t/to", "old"));
            let mut rest = json!({"destination": to, "overwrite": true});
            let refused = on_file(desktop, &mut server, mode, "t/from", rest.clone());
            assert!(refused.message().contains("permanent=true"), "{refused}");
            assert_eq!([&from, &to].map(|it| fs::read(it).unwrap()), [b"new", b"old"]);
            assert_eq!(fs::read_dir(desktop.path("t")).unwrap().count(), 2);

            rest["permanent"] = true.into();
            on_file(desktop, &mut server, mode, "t/from", rest).assert_contains("for good");
            assert_eq!(fs::read(to).unwrap(), b"new");
        }
    }
}
