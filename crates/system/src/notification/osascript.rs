//! Notifications through AppleScript, since Notification Center takes them only from app bundles.

use std::process::Command;

use desktop::{Code, Error, Result};

use super::Notification;

/// The texts are arguments, so none of them can become code.
const SCRIPT: &str = "on run texts
display notification (item -1 of texts) with title (item -3 of texts) subtitle (item -2 of texts)
end run";

pub(super) fn show(Notification { title, message, app_id }: &Notification) -> Result<()> {
    let mut osascript = Command::new("/usr/bin/osascript");
    let output = osascript.args(["-e", SCRIPT, "--", title, app_id, message]).output();
    let output = output.map_err(|error| Error::io("run osascript", &error))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Code::DesktopUnavailable.because(format!(
        "macOS took no notification; it needs the user logged in at the screen: {}",
        said.trim()
    )))
}
