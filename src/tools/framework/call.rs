//! What a running tool can reach.

use desktop::{Cancel, Result};
use engine::control::Permit;
use engine::{CallContext, ClientState, Trace};
use serde_json::Value;

use super::{Prepared, Reply, Toolbox};
use crate::config::Settings;
use crate::gate::Origin;
use crate::lazy_desktop::LazyDesktop;

/// Whoever asked for a call: an MCP client, or the command line.
pub trait Caller {
    /// Set once the caller gives up.
    fn cancel(&self) -> &Cancel;

    /// What this caller has seen of the desktop.
    fn client(&self) -> &ClientState;

    /// Passes on how far a long call has got.
    fn progress(&self, _done: f64, _total: f64, _message: &str) {}

    /// Asks the caller's own model. `None` if it offers none.
    fn sample(&self, _request: Sampling) -> Option<Result<String>> {
        None
    }
}

/// A question for the caller's model.
pub struct Sampling {
    /// The system prompt.
    pub instructions: String,
    /// The one user message.
    pub prompt: String,
    /// The most that the answer may take.
    pub max_tokens: u32,
}

/// One call that the gate has let through.
pub struct Call<'a> {
    pub(super) toolbox: &'a Toolbox,
    pub(super) caller: &'a dyn Caller,
    pub(super) permit: &'a Permit,
    pub(super) trace: &'a Trace,
    pub(super) is_last: bool,
    pub(super) environment: &'a [(String, String)],
}

impl Call<'_> {
    /// Set once the caller gives up.
    pub fn cancel(&self) -> &Cancel {
        self.caller.cancel()
    }

    /// The server's settings.
    pub fn settings(&self) -> &Settings {
        self.toolbox.settings()
    }

    /// The variables that a script of this call refers to.
    pub fn environment(&self) -> &[(String, String)] {
        self.environment
    }

    /// What the gate granted.
    pub fn permit(&self) -> &Permit {
        self.permit
    }

    /// The desktop.
    pub fn desktop(&self) -> &LazyDesktop {
        self.toolbox.desktop()
    }

    /// Tells the caller how far the call has got, if it asked to be told. It does not block.
    pub fn progress(&self, done: f64, total: f64, message: &str) {
        self.caller.progress(done, total, message);
    }

    /// Asks the caller's own model, through MCP sampling. `None` if it offers none.
    pub fn sample(&self, request: Sampling) -> Option<Result<String>> {
        self.caller.sample(request)
    }

    /// This call's hold on the engine. A step of a batch that others follow lists no changes.
    pub fn context(&self) -> Result<CallContext<'_>> {
        let engine = &self.desktop().connect()?.engine;
        let context = CallContext::new(engine, self.caller.client(), self.permit, self.trace);
        Ok(if self.is_last { context } else { context.without_element_diff() })
    }

    /// Validates a step without running it. It fails if the settings do not offer the tool.
    pub fn prepare(&self, tool: &str, arguments: Value) -> Result<Prepared> {
        self.toolbox.prepare(Origin::Batch, tool, arguments)
    }

    /// Runs a step inside this call, under its permit, so this call's access must cover the step's.
    pub fn run_step(&self, step: Prepared, is_last: bool) -> Result<Reply> {
        self.run_traced(step, is_last, &self.toolbox.gate.trace())
    }

    /// The same, leaving what it saw in `trace`.
    pub fn run_traced(&self, step: Prepared, is_last: bool, trace: &Trace) -> Result<Reply> {
        self.toolbox.gate.pass(Origin::Batch, step, trace, |step| {
            self.permit.check()?;
            step.run(&Call { is_last: is_last && self.is_last, trace, ..*self })
        })
    }
}
