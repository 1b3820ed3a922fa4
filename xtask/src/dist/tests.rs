//! Packages the debug builds, installs each package with its usual tool, and uses the result.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use flate2::Compression;
use lab::{Client, Desktop, System, Value, cache, json, wait_until};

use super::{Program, Release, bundle, checksum, inspect};
use crate::process::python_module;
use crate::{demo, workspace};

const VERSION: &str = env!("CARGO_PKG_VERSION");

static PROGRAMS: LazyLock<[Program; 2]> = LazyLock::new(|| {
    [System::Linux, System::Windows]
        .map(|system| Program::load(system, &lab::debug_build(system), VERSION).unwrap())
});

static PACKAGES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let repository = "owner/name".parse().unwrap();
    let release = Release::describe(Some(repository), Compression::fast()).unwrap();
    release.write(&PROGRAMS, &workspace().join("target/tmp/dist")).unwrap()
});

#[track_caller]
fn package(ending: &str) -> &'static Path {
    PACKAGES.iter().find(|path| path.to_string_lossy().ends_with(ending)).expect(ending)
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Has the server that `serve` starts work a real app.
#[track_caller]
fn assert_operates(desktop: &Desktop, serve: &mut Command) {
    let mut server = Client::start(serve);
    assert_eq!(server.handshake()["serverInfo"]["version"], VERSION);
    if desktop.system() == System::Linux {
        let _calculator = desktop.launch(&mut desktop.command("galculator"), "galculator");
        server.ok("WaitFor", json!({"condition": "element_exists", "target": "button \"=\""}));
        for key in demo::KEYS {
            server.ok("Click", json!({"target": format!("button {key:?}")}));
        }
        let shown = json!({"condition": "value_equals", "target": "edit", "text": demo::PRODUCT});
        server.ok("WaitFor", shown);
    } else {
        let note = desktop.write("note.txt", "");
        let _editor = desktop.launch(desktop.command("notepad").arg(desktop.spell(&note)), "note");
        server.ok("Type", json!({"target": "edit", "text": "hello"}));
        server.ok("Shortcut", json!({"shortcut": "ctrl+s"}));
        wait_until("the note is saved", || fs::read(&note).unwrap() == b"hello");
    }
}

#[track_caller]
fn assert_has_notices(folder: &Path) {
    assert!(fs::read_to_string(folder.join("LICENSE")).unwrap().starts_with("MIT License"));
    let crates = fs::read_to_string(folder.join("third-party/crates.txt")).unwrap();
    for text in ["UBUNTU FONT LICENCE", "Source Foundry", "\ntokio v", "\nzbus v", "\nwindows v"] {
        assert!(crates.contains(text), "the notices lack {text:?}");
    }
    assert!(!crates.contains("\nproptest v"), "the notices name a crate that only tests use");
}

lab::on_both! {
    fn the_archive_holds_a_working_program_and_its_manual(desktop: &Desktop) {
        let (mut unpack, archive) = match desktop.system() {
            System::Windows => (python_module("zipfile"), package(".zip")),
            _ => (Command::new("tar"), package(".tar.gz")),
        };
        unpack.arg(desktop.pick("-xzf", "-e")).arg(archive).args(desktop.pick(None, Some(".")));
        lab::run(unpack.current_dir(desktop.path(""))).success();

        let system = desktop.pick("linux", "windows");
        let folder = desktop.path(format!("deskhand-{VERSION}-{system}-x86_64"));
        assert_has_notices(&folder);
        assert!(folder.join("docs/installing.md").exists() && folder.join("SECURITY.md").exists());
        let program = folder.join(desktop.pick("deskhand", "deskhand.exe"));
        assert_operates(desktop, desktop.command(program).arg("serve"));
    }

    fn the_bundle_starts_as_its_manifest_says(desktop: &Desktop) {
        let folder = desktop.path("bundle");
        lab::run(bundle::mcpb().arg("unpack").arg(package(".mcpb")).arg(&folder)).success();
        assert_has_notices(&folder);
        let manifest = read_json(&folder.join("manifest.json"));
        assert_eq!(manifest["version"], VERSION);

        fs::create_dir(desktop.home().join(".deskhand")).unwrap();
        let settings = desktop.home().join(".deskhand/config.toml");
        fs::write(settings, "server.transport = 'sse'\nserver.port = 0").unwrap();
        let config = &manifest["server"]["mcp_config"];
        let command = &desktop.pick(config, &config["platform_overrides"]["win32"])["command"];
        let program = command.as_str().unwrap().replace("${__dirname}", folder.to_str().unwrap());
        let arguments = config["args"].as_array().unwrap().iter().flat_map(Value::as_str);
        assert_operates(desktop, desktop.command(program).args(arguments));
    }
}

#[test]
fn the_bundles_options_guard_and_left_alone_they_undo_no_setting() {
    // The format's own library fills in the options, as a client would have it do.
    const CONFIGURE: &str = "
        const [library, folder, options] = process.argv.slice(1);
        const {getMcpConfigForManifest} = await import(library);
        console.log(JSON.stringify(await getMcpConfigForManifest({
            manifest: JSON.parse(fs.readFileSync(folder + '/manifest.json')), extensionPath: folder,
            systemDirs: {}, userConfig: JSON.parse(options), pathSeparator: '/'})));";
    let desktop = Desktop::linux();
    let _calculator = desktop.launch(&mut desktop.command("galculator"), "galculator");
    let folder = desktop.path("bundle");
    lab::run(bundle::mcpb().arg("unpack").arg(package(".mcpb")).arg(&folder)).success();
    let library = cache::mcpb().join("node_modules/@anthropic-ai/mcpb/dist/shared/config.js");
    fs::create_dir(desktop.home().join(".deskhand")).unwrap();
    let guarded = "[security]\nread_only = true\ndeny_apps = ['galculator']";
    for (settings, options, can_click, can_read) in [
        ("", json!({}), true, true),
        ("", json!({"read_only": true, "deny_apps": "mousepad, galculator"}), false, false),
        ("", json!({"allow_apps": "mousepad"}), true, false),
        (guarded, json!({}), false, false),
    ] {
        fs::write(desktop.home().join(".deskhand/config.toml"), settings).unwrap();
        let mut node = Command::new(cache::node());
        node.args(["--input-type=module", "--eval", CONFIGURE]).args([&library, &folder]);
        let config = lab::run(node.arg(options.to_string())).success();
        let config: Value = serde_json::from_str(&config).unwrap();
        let mut serve = desktop.command(config["command"].as_str().unwrap());
        serve.args(config["args"].as_array().unwrap().iter().flat_map(Value::as_str));
        for (name, value) in config["env"].as_object().unwrap() {
            serve.env(name, value.as_str().unwrap());
        }
        let mut server = Client::start(&mut serve);
        assert_eq!(server.tool_names().contains(&"Click".into()), can_click, "{options}");
        let found = server.call("Find", json!({"window": "galculator", "target": "button"}));
        assert_eq!(found.contains("[action: click]"), can_read, "{options}: {found}");
    }
}

#[test]
fn uvx_serves_from_the_linux_wheel() {
    let desktop = Desktop::linux();
    let mut uvx = desktop.command(cache::release_tool("uvx"));
    uvx.args(["--offline", "--from"]).arg(package("_x86_64.whl"));
    assert_operates(&desktop, uvx.args(["deskhand", "serve"]));
}

#[test]
fn pip_installs_the_program_from_the_windows_wheel() {
    let folder = tempfile::tempdir().unwrap();
    let mut pip = python_module("pip");
    pip.args(["install", "--no-index", "--no-deps", "--platform=win_amd64", "--target"]);
    lab::run(pip.arg(folder.path()).arg(package("-win_amd64.whl"))).success();
    assert!(*fs::read(folder.path().join("bin/deskhand.exe")).unwrap() == *PROGRAMS[1].bytes);

    let mut names = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let info = names.find(|path| path.extension().is_some_and(|it| it == "dist-info"));
    assert_has_notices(&info.unwrap().join("licenses"));
}

#[test]
fn the_checksums_cover_every_file() {
    let sums = package("SHA256SUMS");
    let mut check = Command::new("sha256sum");
    check.args(["--check", "--strict"]).arg(sums).current_dir(sums.parent().unwrap());
    assert_eq!(lab::run(&mut check).success().lines().count(), PACKAGES.len() - 1);
}

#[test]
fn the_listing_points_at_the_bundle() {
    let listing = read_json(package("server.json"));
    assert_eq!(listing["name"], "io.github.owner/deskhand");
    assert_eq!(listing["version"], VERSION);
    let asset = format!("/owner/name/releases/download/v{VERSION}/deskhand-{VERSION}.mcpb");
    assert!(listing["packages"][0]["identifier"].as_str().unwrap().ends_with(&asset));
    assert_eq!(
        listing["packages"][0]["fileSha256"],
        checksum(&fs::read(package(".mcpb")).unwrap())
    );
}

/// The program with each `old` in it overwritten by `new`, which is as long.
fn patched(program: &Program, old: &str, new: &str) -> Vec<u8> {
    let mut bytes = program.bytes.to_vec();
    for start in memchr::memmem::find_iter(&program.bytes, old) {
        bytes[start..][..old.len()].copy_from_slice(new.as_bytes());
    }
    bytes
}

#[test]
fn an_unfit_program_is_refused() {
    let [linux, windows] = &*PROGRAMS;
    let refusal = |exe: &[u8], version| inspect::windows(exe, version).unwrap_err().to_string();
    for (refusal, cause) in [
        (refusal(&windows.bytes, "0.0.0"), "not 0.0.0"),
        (refusal(&patched(windows, "PerMonitorV2", "unaware     "), VERSION), "DPI"),
        (refusal(&patched(windows, "msvcrt.dll", "libgcc.dll"), VERSION), "needs libgcc.dll"),
        (
            inspect::linux(&patched(linux, "libm.so.6", "libz.so.1")).unwrap_err().to_string(),
            "libz",
        ),
    ] {
        assert!(refusal.contains(cause), "{cause:?} in {refusal:?}");
    }
}
