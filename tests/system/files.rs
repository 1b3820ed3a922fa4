use std::fs::{self, File};
use std::io::Write;

use lab::{Desktop, json};

use crate::{Trash, next_offset, on_file};

fn content(desktop: &Desktop, name: &str) -> String {
    fs::read_to_string(desktop.path(name)).unwrap()
}

fn names(desktop: &Desktop, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desktop.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn spelled(desktop: &Desktop, name: &str) -> String {
    desktop.spell(desktop.path(name))
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

lab::on_both! {
    fn a_write_is_byte_exact_and_a_failed_one_changes_nothing(desktop: &Desktop) {
        let mut server = desktop.serve();
        let mut write = |rest| on_file(desktop, &mut server, "write", "new/é 文.txt", rest);
        let path = spelled(desktop, "new/é 文.txt");

        write(json!({"content": "old"}));
        let written = write(json!({"content": "a\r\nb\n".repeat(205)}));
        assert_eq!(written.text(), format!("Written to {path} (1,025 bytes)\nIt replaced a file of 3 bytes."));
        let appended = write(json!({"content": "€", "append": "True"}));
        assert_eq!(appended.text(), format!("Appended to {path} (1,028 bytes)"));

        assert_eq!(write(json!({"content": "€", "encoding": "ascii"})).code(), "INVALID_ARGUMENT");
        assert_eq!(
            write(json!({"content": "x", "encoding": "klingon"})).code(),
            "INVALID_ARGUMENT"
        );
        assert_eq!(write(json!({})).code(), "INVALID_ARGUMENT");
        let file = desktop.path("new/é 文.txt");
        let writable = fs::metadata(&file).unwrap().permissions();
        let mut read_only = writable.clone();
        read_only.set_readonly(true);
        fs::set_permissions(&file, read_only).unwrap();
        assert_eq!(write(json!({"content": "x"})).code(), "PERMISSION_DENIED");
        fs::set_permissions(&file, writable).unwrap();

        assert_eq!(content(desktop, "new/é 文.txt"), "a\r\nb\n".repeat(205) + "€");
        assert_eq!(names(desktop, "new"), ["é 文.txt"]);
    }

    fn files_as_windows_tools_save_them_read_like_clean_ones(desktop: &Desktop) {
        let mut server = desktop.serve();
        let header = format!("File: {}\n", spelled(desktop, "note"));
        let mut read = |bytes: &[u8], rest| {
            desktop.write("note", bytes);
            on_file(desktop, &mut server, "read", "note", rest)
        };
        let text = "café\r\n文件 🦊\r\n";
        let marked = format!("\u{FEFF}{text}");
        let big_endian: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &utf16(&marked), &big_endian] {
            assert_eq!(read(bytes, json!({})).text(), format!("{header}{text}"));
        }
        assert_eq!(read(b"", json!({})).text(), header);
        assert_eq!(read(b"caf\xE9", json!({"encoding": "cp1252"})).text(), format!("{header}café"));
        assert!(read(&utf16(text), json!({})).message().contains("utf-16-le"));

        read(&utf16(&marked), json!({}));
        on_file(desktop, &mut server, "write", "note", json!({"content": "é", "append": true}));
        assert_eq!(fs::read(desktop.path("note")).unwrap(), utf16(&(marked + "é")));
    }

    fn ranges_work_on_a_file_of_any_size(desktop: &Desktop) {
        let mut server = desktop.serve();
        let mut read = |name, rest| on_file(desktop, &mut server, "read", name, rest);
        desktop.write("small", "one\rtwo\r\nthree\nfour");
        assert!(
            read("small", json!({"offset": 2, "limit": "2"}))
                .text()
                .ends_with("\nLines 2-3 of 4:\ntwo\r\nthree\n")
        );
        assert!(read("small", json!({"offset": 4})).text().ends_with("\nLines 4-4 of 4:\nfour"));
        assert!(read("small", json!({"offset": 5})).message().contains("4 lines"));

        let mut huge = File::create(desktop.path("huge")).unwrap();
        huge.write_all("line\n".repeat(100).as_bytes()).unwrap();
        huge.set_len(1 << 30).unwrap();
        let expected = format!("Lines 1-100 of at least 101:\n{}", "line\n".repeat(100));
        assert!(read("huge", json!({"limit": 100})).text().ends_with(&expected));
    }

    fn a_long_file_comes_in_parts_that_join_up(desktop: &Desktop) {
        let mut server = desktop.serve();
        let whole: String = (1..=9000).map(|number| format!("{number} é🦊\n")).collect();
        desktop.write("long", &whole);
        let (mut joined, mut offset) = (String::new(), 1);
        loop {
            let reply = on_file(desktop, &mut server, "read", "long", json!({"offset": offset}));
            let (_, lines) = reply.text().split_once(" of 9000:\n").unwrap();
            joined += lines.split("\n... [").next().unwrap();
            if !reply.contains("truncated") {
                break;
            }
            offset = next_offset(&reply);
        }
        assert!(joined == whole && offset > 1);

        desktop.write("minified", "🦊".repeat(20_000));
        on_file(desktop, &mut server, "read", "minified", json!({})).assert_contains("limit=1");
        let line = on_file(desktop, &mut server, "read", "minified", json!({"limit": 1}));
        assert!(line.text().ends_with(&"🦊".repeat(20_000)));
    }

    fn copy_and_move_replace_only_when_told_to(desktop: &Desktop) {
        let (trash, name) = (Trash::of(desktop), desktop.pick("Trash", "Recycle Bin"));
        let replaced = format!("It replaced a directory, which is in the {name}.");
        let mut server = desktop.serve();
        let mut transfer = |mode, from, to, overwrite| {
            let rest = json!({"destination": spelled(desktop, to), "overwrite": overwrite});
            on_file(desktop, &mut server, mode, from, rest)
        };
        let route = |from, to| format!("{} -> {}", spelled(desktop, from), spelled(desktop, to));
        desktop.write("t/a/deep/file", "new");
        desktop.write("t/b/stale", "old");
        desktop.write("t/single", "old");

        assert!(transfer("copy", "t/a", "t/b", false).message().contains("overwrite"));
        assert_eq!(
            transfer("copy", "t/a", "t/b", true).text(),
            format!("Copied directory: {}\n{replaced}", route("t/a", "t/b"))
        );
        assert_eq!(
            (names(desktop, "t/b"), content(desktop, "t/b/deep/file")),
            (vec!["deep".into()], "new".into())
        );

        assert!(
            transfer("move", "t/b/deep/file", "t/single", false).message().contains("overwrite")
        );
        assert_eq!(content(desktop, "t/single"), "old");
        transfer("move", "t/b/deep/file", "t/single", true);
        assert_eq!(
            (content(desktop, "t/single"), names(desktop, "t/b/deep").len()),
            ("new".into(), 0)
        );

        assert_eq!(
            transfer("move", "t/a", "t/b", true).text(),
            format!("Moved: {}\n{replaced}", route("t/a", "t/b"))
        );
        assert_eq!(
            transfer("copy", "t/b/deep/file", "t/c/twin", false).text(),
            format!("Copied file: {}", route("t/b/deep/file", "t/c/twin"))
        );
        assert_eq!(content(desktop, "t/c/twin"), "new");
        assert_eq!(names(desktop, "t"), ["b", "c", "single"]);
        trash.assert_holds("b*/stale", "old");
        trash.assert_holds("single*", "old");
        transfer("move", "t/single", "t/SINGLE", false).assert_contains("Moved: ");
        on_file(desktop, &mut server, "read", "t/SINGLE", json!({})).assert_contains("\nnew");
    }

    fn an_overwrite_never_destroys_its_own_source_or_a_folder_meant_as_the_place(
        desktop: &Desktop,
    ) {
        let mut server = desktop.serve();
        desktop.write("t/outer/inner/file", "precious");
        desktop.write("t/loose", "loose");
        for mode in ["copy", "move"] {
            for (from, to) in [
                ("t/outer", "t/outer"),
                ("t/outer/inner", "t/outer"),
                ("t/outer", "t/outer/inner"),
                ("t/outer", "t/outer/fresh/deeper"),
                ("t/outer/inner/file", "t/outer/../outer/inner/file"),
                ("t/loose", "t/outer"),
                ("t/outer", "t/loose"),
                ("t/absent", "t/outer"),
            ] {
                let rest = json!({"destination": spelled(desktop, to), "overwrite": true});
                assert!(
                    on_file(desktop, &mut server, mode, from, rest).is_error(),
                    "{mode} {from} {to}"
                );
            }
        }
        assert_eq!(
            [content(desktop, "t/outer/inner/file"), content(desktop, "t/loose")],
            ["precious", "loose"]
        );
        assert_eq!(names(desktop, "t/outer"), ["inner"]);
    }

    fn delete_needs_recursive_for_a_full_folder_and_spares_the_desktop(desktop: &Desktop) {
        let mut server = desktop.serve();
        let file = desktop.write("full/file", "");
        let mut delete = |name, rest| on_file(desktop, &mut server, "delete", name, rest);
        assert!(delete("full", json!({"permanent": true})).message().contains("recursive"));
        assert!(delete("full", json!({"recursive": true, "pattern": "*.tmp"})).is_error());
        assert!(delete("ful", json!({})).message().contains("did you mean \"full\""));
        assert!(file.exists());
        let deleted = delete("full", json!({"permanent": true, "recursive": true}));
        assert_eq!(deleted.text(), format!("Deleted directory: {}", spelled(desktop, "full")));
        assert!(!desktop.path("full").exists());

        // Not recursive, so that even a broken check could not empty a real Desktop.
        fs::create_dir_all(desktop.home().join("Desktop")).unwrap();
        server.ok("FileSystem", json!({"mode": "write", "path": "deskhand-test", "content": ""}));
        for (path, code) in
            [("", "INVALID_ARGUMENT"), (" ", "INVALID_ARGUMENT"), (".", "POLICY_DENIED")]
        {
            assert_eq!(
                server.call("FileSystem", json!({"mode": "delete", "path": path})).code(),
                code
            );
        }
        fs::remove_file(desktop.home().join("Desktop/deskhand-test")).unwrap();
    }

    fn delete_goes_to_the_trash(desktop: &Desktop) {
        let file = desktop.write("regretted.txt", "wanted after all");
        let trash = Trash::of(desktop);
        let reply = on_file(desktop, &mut desktop.serve(), "delete", "regretted.txt", json!({}));
        let first_line = format!("Deleted file: {}\n", spelled(desktop, "regretted.txt"));
        assert!(reply.text().starts_with(&first_line) && !file.exists(), "{reply}");
        trash.assert_holds("regretted.txt*", "wanted after all");
    }

    fn list_search_and_info_describe_what_is_there(desktop: &Desktop) {
        let mut server = desktop.serve();
        for name in ["t/B.txt", "t/.hidden.txt", "t/sub/c.txt", "t/sub/d.md"] {
            desktop.write(name, "");
        }
        desktop.write("t/a.txt", [b'x'; 1536]);
        let (folder, inner) = (spelled(desktop, "t"), desktop.pick("sub/c.txt", r"sub\c.txt"));
        let mut ask = |mode, name, rest| on_file(desktop, &mut server, mode, name, rest);

        let rows = "  [DIR ] sub\n  [FILE] a.txt  1.5 KB\n  [FILE] B.txt  0 B";
        assert_eq!(ask("list", "t", json!({})).text(), format!("Directory: {folder}\n{rows}"));
        ask("list", "t", json!({"show_hidden": true})).assert_contains(".hidden.txt");
        assert!(!ask("list", "t", json!({"pattern": "a*"})).contains("B.txt"));

        ask("search", "t", json!({"pattern": "*.txt"})).assert_contains("(3 matches)");
        let expected = format!("Search: \"c.*\" in {folder} (1 matches)\n  [FILE] {inner}  0 B");
        assert_eq!(
            ask("search", "t", json!({"pattern": "c.*", "recursive": true})).text(),
            expected
        );
        ask("search", "t", json!({"pattern": "**/*.txt"})).assert_contains("(4 matches)");
        assert_eq!(ask("search", "t", json!({"pattern": "[a"})).code(), "INVALID_ARGUMENT");
        assert_eq!(ask("list", "t/a.txt", json!({})).code(), "INVALID_ARGUMENT");
        assert_eq!(ask("read", "t", json!({})).code(), "INVALID_ARGUMENT");
        assert_eq!(ask("info", "t/absent", json!({})).code(), "NOT_FOUND");

        let mid_june_2001 = std::time::UNIX_EPOCH + std::time::Duration::from_secs(992_600_000);
        let file = File::options().write(true).open(desktop.path("t/a.txt")).unwrap();
        file.set_modified(mid_june_2001).unwrap();
        let info = ask("info", "t/a.txt", json!({}));
        info.assert_contains("\nType: File\nSize: 1.5 KB (1,536 bytes)\nCreated: ");
        info.assert_contains("\nModified: 2001-06-1")
            .assert_contains("\nRead-only: False\nExtension: .txt");
        ask("info", "t", json!({})).assert_contains("Contents: 3 files, 1 directories");
    }

    fn a_large_folder_is_listed_500_at_a_time(desktop: &Desktop) {
        let mut server = desktop.serve();
        for number in 1..=501 {
            desktop.write(format!("many/{number:03}"), "");
        }
        let first = on_file(desktop, &mut server, "list", "many", json!({}));
        first.assert_contains("[FILE] 500  0 B\n... (truncated, 500+ items)");
        let rest =
            on_file(desktop, &mut server, "list", "many", json!({"offset": next_offset(&first)}));
        assert!(rest.text().ends_with("many\n  [FILE] 501  0 B"), "{rest}");
    }
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use super::*;

    #[test]
    fn delete_removes_links_and_never_what_they_point_to() {
        let desktop = &Desktop::none();
        let mut server = desktop.serve();
        let kept = desktop.write("kept/file", "");
        for permanent in [true, false] {
            desktop.write("t/folder/file", "");
            for link in ["t/folder/link", "t/link", "t/slash"] {
                symlink(desktop.path("kept"), desktop.path(link)).unwrap();
            }
            for name in ["folder", "link", "slash/"] {
                let path = format!("{}/{name}", spelled(desktop, "t"));
                let delete = json!({"mode": "delete", "path": path, "recursive": true, "permanent": permanent});
                server.ok("FileSystem", delete);
            }
            assert!(names(desktop, "t").is_empty() && kept.exists());
        }
    }

    #[test]
    fn a_write_swaps_the_file_whole_and_keeps_its_permissions_and_links() {
        let desktop = &Desktop::none();
        let script = desktop.write("script", "old");
        fs::set_permissions(&script, PermissionsExt::from_mode(0o750)).unwrap();
        symlink("script", desktop.path("link")).unwrap();
        let reader = File::open(&script).unwrap();

        on_file(desktop, &mut desktop.serve(), "write", "link", json!({"content": "new"}));
        assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
        assert_eq!(content(desktop, "script"), "new");
        assert!(desktop.path("link").is_symlink());
        assert_eq!(fs::metadata(script).unwrap().mode() & 0o777, 0o750);
    }

    #[test]
    fn a_pipe_blocks_nothing_and_a_copy_that_fails_on_it_leaves_the_old_folder() {
        let desktop = &Desktop::none();
        let mut server = desktop.serve();
        desktop.write("t/new/a", "");
        desktop.write("t/old/file", "old");
        lab::run(desktop.command("mkfifo").arg("t/new/pipe")).success();

        for mode in ["read", "write"] {
            let reply = on_file(desktop, &mut server, mode, "t/new/pipe", json!({"content": ""}));
            assert_eq!(reply.code(), "INVALID_ARGUMENT");
        }
        let rest = json!({"destination": spelled(desktop, "t/old"), "overwrite": true});
        assert_eq!(on_file(desktop, &mut server, "copy", "t/new", rest).code(), "IO");
        assert_eq!([names(desktop, "t"), names(desktop, "t/old")].concat(), ["new", "old", "file"]);
    }

    #[test]
    fn a_folder_moves_to_another_file_system_with_its_links() {
        let desktop = &Desktop::none();
        let other = tempfile::tempdir_in("/dev/shm").unwrap();
        let file = desktop.write("folder/file", "moved");
        assert_ne!(file.metadata().unwrap().dev(), other.path().metadata().unwrap().dev());
        symlink("file", desktop.path("folder/link")).unwrap();

        let to = other.path().join("folder");
        on_file(desktop, &mut desktop.serve(), "move", "folder", json!({"destination": to}));
        assert_eq!(fs::read_to_string(to.join("link")).unwrap(), "moved");
        assert!(to.join("link").is_symlink() && !desktop.path("folder").exists());
    }
}
