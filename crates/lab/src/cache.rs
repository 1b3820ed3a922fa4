//! Where `cargo xtask setup` keeps what it downloads: one folder for all of a user's checkouts.

use std::path::PathBuf;

/// The folder itself: `LAB_CACHE`, or `deskhand-lab` in the user's cache folder.
pub fn root() -> PathBuf {
    std::env::var_os("LAB_CACHE").map_or_else(
        || dirs::cache_dir().expect("the user has a cache folder").join("deskhand-lab"),
        PathBuf::from,
    )
}

/// A Debian root that holds Wine.
pub fn wine() -> PathBuf {
    root().join("wine")
}

/// A Debian root that holds GNOME, KDE and sway, and apps to run under them.
pub fn compositors() -> PathBuf {
    root().join("compositors")
}

/// The Wine prefix that each Windows desktop starts as a copy of.
pub fn wine_template() -> PathBuf {
    root().join("wine-template")
}

/// PowerShell 7 for Windows.
pub fn powershell() -> PathBuf {
    root().join("powershell")
}

/// Wine's `uiautomationcore.dll`, rebuilt with control patterns.
pub fn wine_uia() -> PathBuf {
    root().join("wine-uia")
}

/// A Java Development Kit for Windows.
pub fn java() -> PathBuf {
    root().join("java")
}

/// Chromium and wxPython for Windows.
pub fn windows_wheels() -> PathBuf {
    root().join("windows-wheels")
}

/// Python for Windows, with PyQt6.
pub fn windows_python() -> PathBuf {
    root().join("windows-python")
}

/// A virtual environment of the host's Python, with the official `mcp` SDK, ruff and mypy.
pub fn venv() -> PathBuf {
    root().join("python")
}

/// The interpreter of [`venv`].
pub fn python() -> PathBuf {
    venv().join(if cfg!(windows) { r"Scripts\python.exe" } else { "bin/python" })
}

/// Node.js, since the distribution's may be too old for [`npm_project`].
pub fn nodejs() -> PathBuf {
    root().join("nodejs")
}

/// The interpreter of [`nodejs`].
pub fn node() -> PathBuf {
    nodejs().join(if cfg!(windows) { "node.exe" } else { "bin/node" })
}

/// An npm project with `@modelcontextprotocol/sdk` and `@modelcontextprotocol/conformance`.
pub fn npm_project() -> PathBuf {
    root().join("node")
}

/// An npm project with the widget libraries that the tests operate, their bundler and their linter.
pub fn widget_libraries() -> PathBuf {
    root().join("widgets")
}

/// An npm project with Claude Code, Codex and Gemini CLI.
pub fn clients() -> PathBuf {
    root().join("clients")
}

/// An npm project with `@anthropic-ai/mcpb`, the official tool for MCP bundles.
pub fn mcpb() -> PathBuf {
    root().join("mcpb")
}

/// actionlint, ShellCheck, cargo-deny and uv.
pub fn release_tools() -> PathBuf {
    root().join("release-tools")
}

/// A program of [`release_tools`].
pub fn release_tool(name: &str) -> PathBuf {
    release_tools().join("bin").join(name)
}

/// A virtual environment with cua-driver and xa11y, for the benchmark.
pub fn peers() -> PathBuf {
    root().join("peers")
}

/// An npm project with `@playwright/mcp`, for the benchmark.
pub fn playwright_mcp() -> PathBuf {
    root().join("playwright-mcp")
}

/// windows-mcp and its dependencies, for the benchmark to run on [`windows_python`].
pub fn windows_mcp() -> PathBuf {
    root().join("windows-mcp")
}

/// `path`, which a test is about to use.
#[track_caller]
pub(crate) fn installed(path: PathBuf) -> PathBuf {
    assert!(path.exists(), "{} is missing: run `cargo xtask setup`", path.display());
    path
}
