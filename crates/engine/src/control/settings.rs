//! What a call does to the desktop, and which of those need the lease.

use std::time::Duration;

/// What a call can do. Later variants ask for more, so the greatest covers a whole batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Asks who has the desktop. It is never refused.
    Status,
    /// Reads and changes nothing.
    Observe,
    /// Changes something that the person does not see, such as a file.
    Change,
    /// May get in the person's way, such as by opening a window or replacing the clipboard.
    Disturb,
    /// Operates an app without the pointer, the keyboard or the focus.
    Background,
    /// Focuses, moves or closes windows.
    Arrange,
    /// Uses the pointer or the keyboard too.
    Input,
}

impl Access {
    /// Whether the call may leave anything different.
    pub fn changes(self) -> bool {
        self > Self::Observe
    }
}

/// How much has to wait while the person is active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    /// Only what uses the pointer, the keyboard or the focus.
    #[default]
    Relaxed,
    /// Also what may get in the person's way.
    Balanced,
    /// Everything but asking for the status.
    Strict,
}

impl Policy {
    /// Every policy, from the most lenient.
    pub const ALL: [Self; 3] = [Self::Relaxed, Self::Balanced, Self::Strict];

    /// Its name in settings and in the status.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Relaxed => "relaxed",
            Self::Balanced => "balanced",
            Self::Strict => "strict",
        }
    }

    /// Whether a call needs the lease.
    pub fn gates(self, access: Access) -> bool {
        access
            >= match self {
                Self::Relaxed => Access::Arrange,
                Self::Balanced => Access::Disturb,
                Self::Strict => Access::Observe,
            }
    }
}

/// How the desktop is shared.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Whether the person is watched for at all.
    pub enabled: bool,
    /// Which calls need the lease.
    pub policy: Policy,
    /// How long the person keeps the desktop after their last input.
    pub idle_timeout: Duration,
    /// How far a mouse travels to take over, in its own counts.
    pub takeover_units: u32,
    /// The same for a device that reports positions, in pixels.
    pub takeover_pixels: u32,
    /// Whether a border marks what was captured.
    pub flash: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: true,
            policy: Policy::default(),
            idle_timeout: Duration::from_secs(10),
            takeover_units: 500,
            takeover_pixels: 120,
            flash: true,
        }
    }
}
