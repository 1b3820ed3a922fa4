//! Finds a tool by name, validates its arguments, and runs it through the gate.

use std::sync::Arc;
use std::time::Instant;

use desktop::{Code, Error, Result, did_you_mean};
use engine::control::Permit;
use serde_json::Value;

use super::arguments::shorten;
use super::{Call, Caller, Definition, Prepared, Reply};
use crate::config::Settings;
use crate::desk::Desk;
use crate::tools;

/// The tools that the settings offer, and the desktop that they share.
pub struct Toolbox {
    settings: Arc<Settings>,
    offered: Vec<Definition>,
    desk: Desk,
}

impl Toolbox {
    /// Touches nothing outside the process.
    pub fn new(settings: Settings) -> Self {
        let settings = Arc::new(settings);
        let offered = tools::all().into_iter().filter(|tool| settings.tools.keeps(tool.name));
        Self { offered: offered.collect(), desk: Desk::new(Arc::clone(&settings)), settings }
    }

    /// The server's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The desktop.
    pub fn desk(&self) -> &Desk {
        &self.desk
    }

    /// The tools on offer.
    pub fn list(&self) -> &[Definition] {
        &self.offered
    }

    /// Runs a tool to its end, on this thread.
    pub fn call(&self, tool: &str, arguments: Value, caller: &dyn Caller) -> Result<Reply> {
        let start = Instant::now();
        let prepared = self.prepare(tool, arguments)?;
        let permit = match self.desk.connect() {
            Ok(connection) => connection.control.admit(prepared.access, caller.cancel())?,
            Err(_) => Permit::ungated(caller.cancel()),
        };
        let reply = prepared.run(&Call { toolbox: self, caller, permit: &permit, is_last: true });
        let outcome = reply.as_ref().map_or_else(|error| error.code.as_str(), |_| "ok");
        tracing::debug!("{tool}: {outcome} after {:.1?}", start.elapsed());
        reply
    }

    pub(super) fn prepare(&self, tool: &str, arguments: Value) -> Result<Prepared> {
        let definition = self.offered.iter().find(|offered| offered.name == tool);
        definition.ok_or_else(|| self.absent(tool))?.prepare(arguments)
    }

    fn absent(&self, tool: &str) -> Error {
        if tools::all().iter().any(|known| known.name == tool) {
            return Code::PolicyDenied.because(format!("this server's settings turn {tool} off"));
        }
        let offered = self.offered.iter().map(|offered| offered.name);
        let hint = did_you_mean(tools::local_name(tool), offered);
        Code::NotFound.because(format!("there is no tool {:?} here{hint}", shorten(tool, 60)))
    }
}
