//! Desktop notifications.

#[cfg(target_os = "linux")]
mod freedesktop;
#[cfg(target_os = "macos")]
mod osascript;
#[cfg(windows)]
mod toast;

use std::time::Duration;

use desktop::{Cancel, Code, Result};

#[cfg(target_os = "linux")]
use self::freedesktop::show;
#[cfg(target_os = "macos")]
use self::osascript::show;
#[cfg(windows)]
use self::toast::show;
use crate::worker;

const TIMEOUT: Duration = Duration::from_secs(15);

/// Far more than a banner shows.
const MOST_CHARACTERS: usize = 4000;

/// What to tell the person.
#[derive(Clone, Debug)]
pub struct Notification {
    /// The first line.
    pub title: String,
    /// The rest, as plain text.
    pub message: String,
    /// Who it is from: an AppUserModelID on Windows, and any name elsewhere.
    pub app_id: String,
}

impl Notification {
    /// Hands it to the desktop, which decides whether to show a banner.
    pub fn send(self, cancel: &Cancel) -> Result<()> {
        let all = || self.title.chars().chain(self.message.chars()).chain(self.app_id.chars());
        if all().count() > MOST_CHARACTERS {
            return Err(Code::TooLarge
                .because(format!("a notification holds at most {MOST_CHARACTERS} characters")));
        }
        if let Some(control) = all().find(|c| c.is_control() && !matches!(c, '\n' | '\r' | '\t')) {
            return Err(Code::InvalidArgument
                .because(format!("a notification cannot hold the character {control:?}")));
        }
        if self.app_id.trim().is_empty() {
            return Err(Code::InvalidArgument.because("app_id is empty; name the sending app"));
        }
        worker::within("send the notification", TIMEOUT, cancel, move || show(&self))
    }
}

#[cfg(not(any(windows, target_os = "linux", target_os = "macos")))]
fn show(_: &Notification) -> Result<()> {
    Err(Code::Unsupported.because("notifications are not available on this system"))
}
