//! The one error type: a stable code, and a message that names the cause and the next move.

use std::fmt;

use serde_json::{Map, Value};

/// The result of anything that a tool can do.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $text:literal,)*) => {
        /// What kind of failure happened. Clients match on the spelling, so it never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($(#[$doc])* $variant,)*
        }

        impl Code {
            /// The code as clients see it.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

codes! {
    /// An argument is missing, malformed or at odds with another.
    InvalidArgument = "INVALID_ARGUMENT",
    /// Nothing matches.
    NotFound = "NOT_FOUND",
    /// Several things match.
    Ambiguous = "AMBIGUOUS",
    /// The element or window is gone, or has become something else.
    Stale = "STALE",
    /// The control does not take input now.
    Disabled = "DISABLED",
    /// Something else would get the click.
    Covered = "COVERED",
    /// Another window would get the keys.
    NotForeground = "NOT_FOREGROUND",
    /// The app has settled, and holds something other than what was asked for.
    Mismatch = "MISMATCH",
    /// The window offers no accessibility tree.
    NoTree = "NO_TREE",
    /// The app did not answer by the deadline.
    Unresponsive = "UNRESPONSIVE",
    /// What was awaited did not happen in time.
    Timeout = "TIMEOUT",
    /// The system refuses.
    PermissionDenied = "PERMISSION_DENIED",
    /// The server's own settings refuse.
    PolicyDenied = "POLICY_DENIED",
    /// There is no desktop, or it is locked.
    DesktopUnavailable = "DESKTOP_UNAVAILABLE",
    /// The system or the control cannot do this.
    Unsupported = "UNSUPPORTED",
    /// A stated limit is passed.
    TooLarge = "TOO_LARGE",
    /// Any other failure of the system.
    Io = "IO",
    /// The caller gave up.
    Cancelled = "CANCELLED",
    /// The person has the desktop.
    UserControl = "USER_CONTROL",
    /// The person is moving the mouse, and may be about to take over.
    TakeoverPending = "TAKEOVER_PENDING",
    /// The person's input cannot be watched, so none is sent.
    ControlUnavailable = "CONTROL_UNAVAILABLE",
    /// The person is holding a key or a button.
    PhysicalInputHeld = "PHYSICAL_INPUT_HELD",
    /// The person took over in the middle of the call.
    ControlPreempted = "CONTROL_PREEMPTED",
}

impl Code {
    /// An error of this kind.
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), details: Box::default() }
    }
}

/// A failure, written for the model that has to get past it.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// What kind of failure it is.
    pub code: Code,
    /// The cause, and what to try.
    pub message: String,
    /// Further fields of the JSON form, such as `candidates`.
    pub details: Box<Map<String, Value>>,
}

impl Error {
    /// Describes an I/O failure. `doing` completes "could not …".
    pub fn io(doing: impl fmt::Display, source: &std::io::Error) -> Self {
        use std::io::ErrorKind;
        let code = match source.kind() {
            ErrorKind::NotFound => Code::NotFound,
            ErrorKind::PermissionDenied => Code::PermissionDenied,
            ErrorKind::TimedOut => Code::Timeout,
            ErrorKind::InvalidInput | ErrorKind::InvalidFilename => Code::InvalidArgument,
            _ => Code::Io,
        };
        code.because(format!("could not {doing}: {source}"))
    }

    /// Adds a field to the JSON form.
    #[must_use]
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.details.insert(field.to_owned(), value.into());
        self
    }

    /// Adds how far a call of many steps got before this stopped it.
    #[must_use]
    pub fn after(mut self, done: usize, total: usize, steps: &str) -> Self {
        self.message += &format!(" ({done} of {total} {steps} were done)");
        self
    }

    /// The form that clients get: `code`, `message`, then the details.
    pub fn to_json(&self) -> Value {
        let mut fields = Map::new();
        fields.insert("code".into(), self.code.as_str().into());
        fields.insert("message".into(), self.message.as_str().into());
        fields.extend(Map::clone(&self.details));
        Value::Object(fields)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code.as_str(), self.message)
    }
}

impl std::error::Error for Error {}
