//! Starting deskhand and its peers, and asking each for the same thing in its own words.

use std::fmt;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use lab::{Client, Desktop, Value, Window, cache, json};

use super::sheet::Figure;
use super::{SCREEN, timing};
use crate::{usage, workspace};

const NO_TELEMETRY: [(&str, &str); 4] = [
    ("CUA_DRIVER_RS_TELEMETRY_ENABLED", "false"),
    ("CUA_DRIVER_RS_UPDATE_CHECK", "false"),
    ("CUA_TELEMETRY_ENABLED", "false"),
    ("DO_NOT_TRACK", "1"),
];

/// By then a server that has no calls has let go of its threads and their spare memory.
pub const REST: Duration = Duration::from_secs(3);

/// The program that `--baseline` names.
pub static BASELINE: OnceLock<PathBuf> = OnceLock::new();

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Server {
    Deskhand,
    Baseline,
    CuaDriver,
    Xa11y,
    WindowsMcp,
    Playwright,
}

impl Server {
    pub fn command(self, desktop: &Desktop) -> Command {
        let (program, arguments) = match self {
            Self::Deskhand => (lab::release_build(desktop.system()), vec!["serve".into()]),
            Self::Baseline => (BASELINE.get().expect("a baseline").clone(), vec!["serve".into()]),
            Self::CuaDriver => {
                // The program itself, so that its Python launcher's time and memory do not count.
                let mut pythons = fs::read_dir(cache::peers().join("lib")).into_iter().flatten();
                let python = pythons.find_map(Result::ok).expect("the peers are installed").path();
                (python.join("site-packages/cua_driver/bin/cua-driver"), vec!["mcp".into()])
            }
            Self::Xa11y => (cache::peers().join("bin/xa11y"), vec!["mcp".into()]),
            Self::Playwright => {
                let offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
                let launch = json!({"executablePath": "/usr/bin/chromium", "args": [offline]});
                let config = desktop.write(
                    "playwright.json",
                    json!({"browser": {"browserName": "chromium", "launchOptions": launch}})
                        .to_string(),
                );
                let script = cache::playwright_mcp().join("node_modules/@playwright/mcp/cli.js");
                let (config, output) = (
                    format!("--config={}", config.display()),
                    format!("--output-dir={}", desktop.path("output").display()),
                );
                (
                    cache::node(),
                    vec![
                        desktop.spell(script),
                        "--isolated".into(),
                        "--no-sandbox".into(),
                        config,
                        output,
                    ],
                )
            }
            Self::WindowsMcp => {
                let arguments = vec![
                    // Wine cannot write to the cache, and each start would compile every module.
                    format!("-Xpycache_prefix={}", desktop.spell(desktop.path("bytecode"))),
                    desktop.spell(workspace().join("xtask/src/bench/start_windows_mcp.py")),
                    desktop.spell(cache::windows_mcp()),
                    "serve".into(),
                ];
                (cache::windows_python().join("python.exe"), arguments)
            }
        };
        let mut command = desktop.command(program);
        command.args(arguments).envs(NO_TELEMETRY);
        command
    }

    pub fn start(self, desktop: &Desktop) -> Client {
        Client::start(&mut self.command(desktop))
    }

    /// The time from starting the process to its answer to `initialize`.
    pub fn time_start(self, desktop: &Desktop) -> Figure {
        timing::median(|_| {
            let mut command = self.command(desktop);
            let start = Instant::now();
            let client = Client::start(&mut command);
            assert!(client.handshake()["capabilities"]["tools"].is_object(), "it has no tools");
            client.traffic().latest - start
        })
    }

    /// The call that reads a window's tree, without a picture.
    pub fn snapshot(self, window: &Window) -> (&'static str, Value) {
        match self {
            Self::Deskhand | Self::Baseline | Self::WindowsMcp => {
                ("Snapshot", json!({"window": window.id.to_string()}))
            }
            Self::CuaDriver => (
                "get_window_state",
                json!({"pid": window.pid, "window_id": window.id, "include_screenshot": false}),
            ),
            Self::Playwright => ("browser_snapshot", json!({})),
            Self::Xa11y => ("tree", json!({"pid": window.pid})),
        }
    }

    pub fn time_screenshot(self, client: &mut Client) -> Figure {
        let tool = match self {
            Self::Deskhand | Self::Baseline | Self::WindowsMcp => "Screenshot",
            Self::CuaDriver => "get_desktop_state",
            Self::Xa11y => "screenshot",
            Self::Playwright => "browser_take_screenshot",
        };
        timing::call(client, tool, &json!({}), |reply| {
            let image = reply.image();
            assert_eq!([image.width, image.height], SCREEN.map(u32::from), "the picture's size");
        })
    }
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Deskhand => "deskhand",
            Self::Baseline => "the baseline",
            Self::CuaDriver => "cua-driver",
            Self::Xa11y => "xa11y",
            Self::WindowsMcp => "windows-mcp",
            Self::Playwright => "Playwright MCP",
        })
    }
}

pub fn memory(client: &mut Client) -> Figure {
    Figure::mb(usage::resident(client.process().pid()))
}
