//! The parts that come from PyPI, conda-forge and npm.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use lab::cache;

use super::Part;
use crate::process::{Run, python_module};

/// py-rattler is a conda client, so the machine needs none of its own.
const PYTHON_TOOLS: [&str; 4] = ["mcp==2.4.1", "mypy==2.5.0", "py-rattler==0.30.0", "ruff==0.17.8"];

/// Later releases do not load under Wine.
const QT: [&str; 2] = ["PyQt6==6.7.1", "PyQt6-Qt6==6.7.3"];

pub const WINDOWS_PYTHON: &str = "3.14";

const NPM_PACKAGES: [&str; 2] =
    ["@modelcontextprotocol/conformance@0.1.16", "@modelcontextprotocol/sdk@1.32.3"];

const WIDGET_LIBRARIES: &[&str] = &[
    "@emotion/react@11.14.0",
    "@emotion/styled@11.14.1",
    "@mantine/core@9.9.1",
    "@mantine/dates@9.9.1",
    "@mantine/hooks@9.9.1",
    "@mui/material@9.6.0",
    "@mui/x-date-pickers@9.19.0",
    "@popperjs/core@2.11.8",
    "ag-grid-community@36.3.0",
    "antd@6.7.5",
    "bootstrap@5.3.9",
    "codemirror@6.0.2",
    "dayjs@1.11.23",
    "esbuild@0.28.2",
    "oxlint@1.99.0",
    "radix-ui@1.10.1",
    "react@19.3.1",
    "react-aria-components@1.23.0",
    "react-dom@19.3.1",
    "react-select@5.10.2",
    "sortablejs@1.15.7",
];

pub fn venv() -> Part {
    // A Windows host runs its fixtures on this Python too.
    let wanted = [&PYTHON_TOOLS[..], if cfg!(windows) { &QT } else { &[] }].concat();
    Part::folder("Python tools", cache::venv(), &wanted.clone(), move || {
        let python = match env::consts::OS {
            "windows" => "python",
            // The one that comes with macOS is too old.
            "macos" => "python3",
            _ => "/usr/bin/python3",
        };
        Command::new(python).args(["-m", "venv"]).arg(cache::venv()).run()?;
        pip_install().args(&wanted).run()
    })
}

pub fn windows_python() -> Part {
    let recipe = [&[WINDOWS_PYTHON][..], &QT].concat();
    Part::folder("Python for Windows", cache::windows_python(), &recipe, || {
        conda(&cache::windows_python(), "win-64", &format!("python={WINDOWS_PYTHON}"))?;
        let mut pip = pip_install();
        pip.args(["--platform=win_amd64", "--only-binary=:all:", "--no-compile"]);
        pip.args(["--python-version", WINDOWS_PYTHON, "--target"]);
        pip.arg(cache::windows_python().join("Lib/site-packages")).args(QT).run()
    })
}

#[cfg(target_os = "linux")]
pub fn peers() -> Part {
    // Unlike pip, uv can choose a package's dependencies for another system.
    const WANTED: [&str; 3] = ["cua-driver==0.37.0", "xa11y==0.15.4", "uv==0.13.15"];
    Part::folder("cua-driver and xa11y", cache::peers(), &WANTED, || {
        Command::new("/usr/bin/python3").args(["-m", "venv"]).arg(cache::peers()).run()?;
        Command::new(cache::peers().join("bin/pip")).args(["install", "--quiet"]).args(WANTED).run()
    })
}

#[cfg(target_os = "linux")]
pub fn playwright_mcp() -> Part {
    npm("Playwright MCP", cache::playwright_mcp(), &["@playwright/mcp@0.0.86"])
}

#[cfg(target_os = "linux")]
pub fn windows_mcp() -> Part {
    const SPEC: &str = "windows-mcp==0.8.8";
    Part::folder("windows-mcp", cache::windows_mcp(), &[WINDOWS_PYTHON, SPEC], || {
        let mut uv = Command::new(cache::peers().join("bin/uv"));
        uv.args(["pip", "install", "--quiet", "--no-cache", "--python"]).arg(cache::python());
        uv.args(["--python-platform=x86_64-pc-windows-msvc", "--python-version", WINDOWS_PYTHON]);
        uv.arg("--target").arg(cache::windows_mcp()).arg(SPEC).run()
    })
}

pub fn nodejs() -> Part {
    const SPEC: &str = "nodejs=24";
    Part::folder("Node.js", cache::nodejs(), &[SPEC], || conda(&cache::nodejs(), "host", SPEC))
}

pub fn npm_project() -> Part {
    npm("the MCP packages for Node.js", cache::npm_project(), &NPM_PACKAGES)
}

pub fn widget_libraries() -> Part {
    npm("widget libraries", cache::widget_libraries(), WIDGET_LIBRARIES)
}

pub fn clients() -> Part {
    const WANTED: [&str; 3] =
        ["@anthropic-ai/claude-code@2.1.358", "@google/gemini-cli@0.72.0", "@openai/codex@0.177.4"];
    npm("Claude Code, Codex and Gemini CLI", cache::clients(), &WANTED)
}

pub fn mcpb() -> Part {
    npm("the MCP bundle tool", cache::mcpb(), &["@anthropic-ai/mcpb@2.1.2"])
}

pub fn release_tools() -> Part {
    const SPECS: &str = "actionlint=1.7 cargo-deny=0.19 shellcheck=0.11 uv=0.12";
    Part::folder("actionlint, cargo-deny and uv", cache::release_tools(), &[SPECS], || {
        conda(&cache::release_tools(), "host", SPECS)
    })
}

fn npm(name: &str, folder: PathBuf, wanted: &'static [&str]) -> Part {
    Part::folder(name, folder.clone(), wanted, move || {
        let npm = cache::node().with_file_name(if cfg!(windows) { "npm.cmd" } else { "npm" });
        let path = env::var_os("PATH").unwrap_or_default();
        let path = npm.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&path));
        let mut install = Command::new(&npm);
        install.env("PATH", env::join_paths(path)?);
        install.args(["install", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix"]);
        install.arg(&folder).args(wanted).run()
    })
}

/// Installs space-separated `specs` from conda-forge into `folder`, for `platform` or `"host"`.
pub fn conda(folder: &Path, platform: &str, specs: &str) -> Result<()> {
    let mut python = Command::new(cache::python());
    python.env("RATTLER_CACHE_DIR", cache::root().join("conda"));
    python.args(["-c", include_str!("conda.py")]).arg(folder).arg(platform);
    python.args(specs.split(' ')).run()
}

pub fn pip_install() -> Command {
    let mut pip = python_module("pip");
    pip.args(["install", "--quiet", "--disable-pip-version-check"]);
    pip
}
