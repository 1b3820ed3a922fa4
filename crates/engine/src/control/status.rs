//! Who has the desktop, as clients are told.

use std::time::Duration;

use desktop::{Code, Error};
use serde_json::{Value, json};

use super::settings::{Policy, Settings};

/// Who has the desktop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Nobody is watched for.
    Disabled,
    /// Nobody does; the next to act gets it.
    Ready,
    /// The agent does.
    Agent,
    /// The agent does, and the person's mouse is moving.
    TakeoverPending,
    /// The person does.
    Person,
    /// The person's input cannot be watched.
    Unavailable,
}

impl State {
    /// The state as clients see it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Disabled => "disabled",
            Self::Ready => "ready",
            Self::Agent => "ai",
            Self::TakeoverPending => "takeover_pending",
            Self::Person => "user",
            Self::Unavailable => "unavailable",
        }
    }

    pub(super) fn is_leased(self) -> bool {
        matches!(self, Self::Agent | Self::TakeoverPending)
    }
}

/// The lease at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// Who has the desktop.
    pub state: State,
    /// Rises with every change of state.
    pub generation: u64,
    /// How much longer the person keeps the desktop if they do nothing more.
    pub wait: Duration,
    /// Which calls need the lease.
    pub policy: Policy,
    /// How long the person keeps the desktop after their last input.
    pub idle_timeout: Duration,
}

impl Status {
    /// The status of a server that has no desktop to watch.
    pub fn without_desktop(settings: &Settings) -> Self {
        Self {
            state: if settings.enabled { State::Unavailable } else { State::Disabled },
            generation: 0,
            wait: Duration::ZERO,
            policy: settings.policy,
            idle_timeout: settings.idle_timeout,
        }
    }

    /// The form that clients get.
    pub fn to_json(&self) -> Value {
        json!({
            "state": self.state.as_str(),
            "generation": self.generation,
            "wait_seconds": self.wait_seconds(),
            "enabled": self.state != State::Disabled,
            "policy": self.policy.as_str(),
            "idle_timeout_seconds": self.idle_timeout.as_secs_f64(),
        })
    }

    /// Rounded up, so that a client that waits this long is not refused again.
    pub(super) fn wait_seconds(&self) -> f64 {
        (self.wait.as_secs_f64() * 10.0).ceil() / 10.0
    }

    pub(super) fn refusal(&self, code: Code, message: impl Into<String>) -> Error {
        code.because(message).with("status", self.to_json())
    }
}

/// A change of hands that clients are told of without asking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Notice {
    /// The lease just after the change.
    pub status: Status,
}

impl Notice {
    /// The data of the MCP log message.
    pub fn to_json(&self) -> Value {
        let taken = self.status.state == State::Person;
        let event = if taken { "USER_CONTROL" } else { "AI_CONTROL_AVAILABLE" };
        json!({ "event": event, "status": self.status.to_json() })
    }
}
