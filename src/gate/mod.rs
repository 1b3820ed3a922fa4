//! The one gate that every call passes, whether it comes from MCP, the command line or a `Batch`.
//!
//! It offers the tools that the settings allow, refuses changes that they forbid or that could not
//! be recorded, takes the lease, and writes the audit log and any recording. Which app a call reaches
//! is known only once its target is found, so the engine applies the app lists.

mod audit;
mod entry;
mod processes;
mod redaction;
mod secrets;
#[cfg(test)]
mod tests;

use std::time::Instant;

use desktop::{Cancel, Code, Result};
use engine::control::{Access, Permit};
use engine::describe::Scene;
use engine::{Keep, Trace};
use serde_json::Value;

use crate::config::Settings;
use crate::lazy_desktop::LazyDesktop;
use crate::record::Recorder;
use crate::tools::{Definition, Hints, Prepared, Reply};
use audit::{AuditLog, Line};
pub use entry::Entry;
pub use processes::ProcessPolicy;
pub use redaction::{TOKEN_PREFIX, WITHHELD, tokens_in};
pub use secrets::Secrets;

/// The tools that can change things, and have a mode that only observes.
const PARTLY_OBSERVING: [&str; 6] =
    ["Batch", "Clipboard", "FileSystem", "Process", "Registry", "Window"];

/// Who asked for a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An MCP client, or the command line.
    Client,
    /// A `Batch`, whose permit covers the call.
    Batch,
}

/// The guard rails of one server.
pub struct Gate {
    read_only: bool,
    audit: Option<AuditLog>,
    pub recorder: Option<Recorder>,
}

impl Gate {
    /// Opens nothing yet.
    pub fn new(settings: &Settings) -> Self {
        let credentials = || settings.network.secrets().cloned().collect();
        let audit = settings.audit_log.clone().map(|path| AuditLog::new(path, credentials()));
        Self { read_only: settings.read_only, audit, recorder: None }
    }

    /// The tool as clients see it listed, if they do.
    pub fn offer(&self, tool: Definition) -> Option<Definition> {
        if !self.read_only || tool.hints.read_only {
            return Some(tool);
        }
        let mut tool = PARTLY_OBSERVING.contains(&tool.name).then_some(tool)?;
        tool.hints = Hints::READ_ONLY;
        Some(tool)
    }

    /// Validates a call with `prepare`, and records it if that fails.
    pub fn validate(
        &self,
        origin: Origin,
        tool: &str,
        arguments: Value,
        prepare: impl FnOnce(Value) -> Result<Prepared>,
    ) -> Result<Prepared> {
        let Some(audit) = &self.audit else { return prepare(arguments) };
        let (start, outline) = (Instant::now(), redaction::outline(&arguments));
        prepare(arguments).inspect_err(|error| {
            let (arguments, failure) = (outline, Some(error.code));
            audit.record(Line { origin, tool, arguments, app: None, failure, start });
        })
    }

    /// A trace that keeps what this gate needs of a call.
    pub fn trace(&self) -> Trace {
        Trace::keeping(if self.recorder.is_some() { Keep::Readings } else { Keep::Nothing })
    }

    /// Lets `run` make a valid call if the settings allow it, and records the outcome.
    pub fn pass(
        &self,
        origin: Origin,
        call: Prepared,
        trace: &Trace,
        run: impl FnOnce(Prepared) -> Result<Reply>,
    ) -> Result<Reply> {
        let (start, tool, access) = (Instant::now(), call.name, call.access);
        let audited =
            self.audit.as_ref().map(|it| (it, call.arguments.clone(), call.inputs.secrets.clone()));
        let recorded = self.recorder.as_ref().map(|recorder| (recorder, call.arguments.clone()));
        let mut reply = self.check(&call).and_then(|()| run(call));
        let failure = reply.as_ref().err().map(|error| error.code);
        tracing::debug!("{tool}: {} after {:.1?}", audit::outcome(failure), start.elapsed());
        if let Some((audit, mut arguments, secrets)) = audited {
            // A call that fails part way has not shown where the rest of its text would have gone.
            let went_to_plain_field = failure.is_none() && trace.may_show_text();
            redaction::withhold_secrets(tool, &mut arguments, went_to_plain_field);
            secrets.hide_in(&mut arguments);
            audit.record(Line { origin, tool, arguments, app: trace.app(), failure, start });
        }
        if let (Some((recorder, arguments)), Ok(reply)) = (recorded, &mut reply)
            && let Err(error) = recorder.record(tool, access, arguments, Scene::of(trace))
        {
            tracing::error!("{tool} is not in the recording: {error:#}");
            reply.text += &format!("\nThis was done, but is not in the recording: {error:#}.");
        }
        reply
    }

    /// Fails if the settings forbid the call.
    pub fn check(&self, call: &Prepared) -> Result<()> {
        if !call.access.changes() {
            return Ok(());
        }
        if self.read_only {
            return Err(Code::PolicyDenied.because(format!(
                "this server is read-only, and this {} call would change something; \
                 only calls that observe are allowed",
                call.name
            )));
        }
        self.audit.as_ref().map_or(Ok(()), AuditLog::check_writable)
    }
}

/// Takes the lease if the call needs it. Without a desktop there is nobody to share with.
pub fn admit(desktop: &LazyDesktop, access: Access, cancel: &Cancel) -> Result<Permit> {
    match desktop.connect() {
        Ok(connection) => connection.control.admit(access, cancel),
        Err(error) if access >= Access::Background => Err(error),
        Err(_) => Ok(Permit::ungated(cancel)),
    }
}
