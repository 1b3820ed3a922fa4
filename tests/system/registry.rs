use lab::{Client, Desktop, Reply, Value, json};

use crate::next_offset;

/// A key of the test's own, and `reg.exe` to judge by.
struct Key {
    desktop: Desktop,
    server: Client,
}

const ROOT: &str = r"Software\DeskhandTest";

impl Key {
    fn new() -> Self {
        let desktop = Desktop::windows();
        Self { server: desktop.serve(), desktop }
    }

    fn call(&mut self, mode: &str, subkey: &str, mut arguments: Value) -> Reply {
        arguments["mode"] = mode.into();
        arguments["path"] = format!(r"HKCU:\{ROOT}{subkey}").into();
        self.server.call("Registry", arguments)
    }

    fn reg(&self, verb: &str, rest: &[&str]) -> lab::Output {
        lab::run(self.desktop.command("reg").args([verb, &format!(r"HKCU\{ROOT}")]).args(rest))
    }

    /// The whole key in the format of a `.reg` file.
    fn exported(&self) -> String {
        let file = self.desktop.path("export.reg");
        self.reg("export", &[&self.desktop.spell(&file), "/y"]).success();
        encoding_rs::UTF_16LE.decode(&std::fs::read(file).unwrap()).0.into_owned()
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        self.reg("delete", &["/f"]);
    }
}

#[test]
fn each_type_is_stored_exactly_and_reads_back() {
    let mut key = Key::new();
    let cases = [
        ("String", json!("é 文"), "é 文", "\"é 文\""),
        ("ExpandString", json!("%A%"), "%A%", "hex(2):25,00,41,00,25,00,00,00"),
        ("Binary", json!("01,FF"), "01 ff", "hex:01,ff"),
        ("DWord", json!(-1), "4294967295", "dword:ffffffff"),
        ("MultiString", json!(["a", "b"]), r#"["a","b"]"#, "hex(7):61,00,00,00,62,00,00,00,00,00"),
        ("QWord", json!("0x100000000"), "4294967296", "hex(b):00,00,00,00,01,00,00,00"),
    ];
    for (kind, value, shown, _) in &cases {
        key.call("set", "", json!({"name": kind, "value": value, "type": kind}));
        let expected = format!("Registry value [HKCU:\\{ROOT}] \"{kind}\" = {shown}\nType: {kind}");
        assert_eq!(key.call("get", "", json!({"name": kind})).text(), expected);
    }
    let too_large = json!({"name": "DWord", "value": "4294967296", "type": "DWord"});
    assert_eq!(key.call("set", "", too_large).code(), "INVALID_ARGUMENT");

    let exported = key.exported();
    for (kind, .., stored) in cases {
        assert!(exported.contains(&format!("\"{kind}\"={stored}\r\n")), "{kind} in {exported}");
    }
}

#[test]
fn quotes_and_wildcards_are_only_text() {
    let mut key = Key::new();
    let text = "it’s ‘quoted’; $(1) 'too'";
    let reply = key.call("set", r"\a[b]", json!({"name": text, "value": text}));
    let expected =
        format!(r#"Registry value [HKCU:\{ROOT}\a[b]] "{text}" set to "{text}" (type: String)."#);
    assert_eq!(reply.text(), expected);
    assert_eq!(key.call("delete", r"\*", json!({})).code(), "NOT_FOUND");
    assert!(key.exported().contains(&format!("\\a[b]]\r\n\"{text}\"=\"{text}\"")));

    let file = key.desktop.write("folder/file", "");
    let folder = key.desktop.spell(file.parent().unwrap());
    let reply = key.server.call("Registry", json!({"mode": "delete", "path": folder}));
    assert!(reply.code() == "INVALID_ARGUMENT" && file.exists());
}

#[test]
fn delete_takes_the_whole_key_only_when_no_name_is_given() {
    let mut key = Key::new();
    key.reg("add", &["/v", "Colour", "/d", "red", "/f"]).success();
    key.reg("add", &["/ve", "/d", "own", "/f"]).success();
    key.call("set", r"\Sub\Deep", json!({"name": "x", "value": ""}));
    let listing = format!(
        "Registry key [HKCU:\\{ROOT}]:\nValues:\n(default) : own\nColour : red\nSub-Keys:\nSub"
    );
    assert_eq!(key.call("list", "", json!({})).text(), listing);

    assert_eq!(key.call("delete", "", json!({"name": ""})).code(), "INVALID_ARGUMENT");
    assert!(key.call("get", "", json!({"name": "Color"})).message().contains("\"Colour\"?"));
    assert!(key.call("list", r"\Subb", json!({})).message().contains("\"Sub\"?"));
    key.call("set", "", json!({"name": "Colour", "value": 7, "type": "DWord"}))
        .assert_contains("\nIt was \"red\" (type: String).");
    key.call("delete", "", json!({"name": "colour"}))
        .assert_contains("\"colour\" deleted.\nIt was \"7\" (type: DWord).");
    let exported = key.exported();
    assert!(exported.contains("@=\"own\"") && !exported.contains("Colour"), "{exported}");

    assert_eq!(
        key.call("delete", "", json!({})).text(),
        format!(r"Registry key [HKCU:\{ROOT}] deleted.")
    );
    assert_eq!(key.reg("query", &[]).code, Some(1));
}

#[test]
fn a_large_value_comes_in_parts() {
    let mut key = Key::new();
    let value = "ab".repeat(9_999) + "cd";
    key.call("set", "", json!({"name": "big", "value": value, "type": "Binary"}));
    let offset = next_offset(&key.call("get", "", json!({"name": "big"})));
    key.call("get", "", json!({"name": "big", "offset": offset})).assert_contains("ab cd\nType");
    assert!(key.call("list", "", json!({})).text().len() < 1000);
}
