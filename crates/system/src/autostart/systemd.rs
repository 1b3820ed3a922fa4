//! A systemd user unit.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use desktop::{Code, Error, Result};

use super::Service;
use crate::private;

/// What the system calls it.
pub const NAME: &str = "deskhand.service";

/// Whether the unit exists.
pub fn is_installed() -> Result<bool> {
    Ok(unit_path()?.exists())
}

/// Writes, enables and starts the unit. A failure leaves none behind.
pub fn install(service: &Service) -> Result<()> {
    let path = unit_path()?;
    private::write(&path, unit(service))?;
    let start = || {
        systemctl(&["daemon-reload"])?;
        systemctl(&["reenable", NAME])?;
        systemctl(&["restart", NAME])
    };
    start().inspect_err(|_| {
        _ = systemctl(&["disable", NAME]);
        _ = fs::remove_file(&path);
    })
}

/// Stops and removes the unit, which must exist.
pub fn uninstall() -> Result<()> {
    let path = unit_path()?;
    systemctl(&["disable", "--now", NAME])?;
    fs::remove_file(&path)
        .map_err(|error| Error::io(format_args!("remove {}", path.display()), &error))?;
    systemctl(&["daemon-reload"])
}

fn unit_path() -> Result<PathBuf> {
    let settings = dirs::config_dir().filter(|_| cfg!(target_os = "linux"));
    let settings = settings
        .ok_or_else(|| Code::Unsupported.because("this needs Windows, macOS or systemd"))?;
    Ok(settings.join("systemd/user").join(NAME))
}

fn unit(service: &Service) -> String {
    let command: Vec<_> = service.command.iter().map(|word| quote(word)).collect();
    let (order, target) = if service.needs_desktop {
        ("After=graphical-session.target\nPartOf=graphical-session.target\n", "graphical-session")
    } else {
        ("", "default")
    };
    // The colon turns `$` expansion off, and `KillMode` lets launched apps outlive the server.
    format!(
        "[Unit]\nDescription=deskhand MCP server\n{order}\n\
         [Service]\nExecStart=:{}\nRestart=on-failure\nRestartSec=5\nKillMode=process\n\n\
         [Install]\nWantedBy={target}.target\n",
        command.join(" ")
    )
}

fn quote(word: &str) -> String {
    let escaped = word.chars().map(|letter| match letter {
        '%' => "%%".to_owned(),
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\x{:02x}", u32::from(letter)),
        _ => letter.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn systemctl(arguments: &[&str]) -> Result<()> {
    let output = Command::new("systemctl").arg("--user").args(arguments).output();
    let output = output.map_err(|error| Error::io("run systemctl", &error))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Code::Io.because(format!(
        "systemctl --user {} failed: {}",
        arguments.join(" "),
        said.trim()
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_path_stays_one_word_on_one_line() {
        let command =
            ["/opt/my app/deskhand", "100%h \"$x\"\\\nUser=root"].map(String::from).into();
        let unit = unit(&Service { command, needs_desktop: false });
        let expected = r#"ExecStart=:"/opt/my app/deskhand" "100%%h \"$x\"\\\x0aUser=root""#;
        assert!(unit.lines().any(|line| line == expected), "{unit}");
        assert!(unit.ends_with("WantedBy=default.target\n"));
    }
}
