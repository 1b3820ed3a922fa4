//! Finds a tool by name, validates its arguments, and runs it through the gate.

use std::path::Path;
use std::sync::Arc;

use desktop::{Code, Error, Result, did_you_mean};
use engine::Trace;
use engine::control::Access;
use serde_json::Value;

use super::arguments::shorten;
use super::{Call, Caller, Definition, Prepared, Reply};
use crate::config::Settings;
use crate::gate::{self, Gate, Origin};
use crate::lazy_desktop::LazyDesktop;
use crate::record::Recorder;
use crate::tools;

/// The tools that the settings offer, and the desktop that they share.
pub struct Toolbox {
    settings: Arc<Settings>,
    offered: Vec<Definition>,
    desktop: LazyDesktop,
    pub(super) gate: Gate,
}

impl Toolbox {
    /// Touches nothing outside the process.
    pub fn new(settings: Settings) -> Self {
        let settings = Arc::new(settings);
        let offered = tools::all().into_iter().filter(|tool| settings.tools.keeps(tool.name));
        let gate = Gate::new(&settings);
        let offered = offered.filter_map(|tool| gate.offer(tool)).collect();
        Self { offered, desktop: LazyDesktop::new(Arc::clone(&settings)), gate, settings }
    }

    /// The same, writing what its clients do to a new step file.
    pub fn recording(mut self, path: &Path) -> anyhow::Result<Self> {
        self.gate.recorder = Some(Recorder::create(path, self.settings.network.secrets())?);
        Ok(self)
    }

    /// The server's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The desktop.
    pub fn desktop(&self) -> &LazyDesktop {
        &self.desktop
    }

    /// The tools on offer.
    pub fn list(&self) -> &[Definition] {
        &self.offered
    }

    /// Runs a tool to its end, on this thread.
    pub fn call(&self, tool: &str, arguments: Value, caller: &dyn Caller) -> Result<Reply> {
        let prepared = self.prepare(Origin::Client, tool, arguments)?;
        let trace = &self.gate.trace();
        self.gate.pass(Origin::Client, prepared, trace, |prepared| {
            self.hold(prepared.access, caller, |call| prepared.run(&Call { trace, ..*call }))?
        })
    }

    /// Validates a step of a file, and refuses it if the gate would.
    pub fn prepare_step(&self, tool: &str, arguments: Value) -> Result<Prepared> {
        let prepared = self.prepare(Origin::Batch, tool, arguments)?;
        self.gate.check(&prepared).map(|()| prepared)
    }

    /// Gives `work` one permit for `access`, under which it can run steps.
    pub fn hold<T>(
        &self,
        access: Access,
        caller: &dyn Caller,
        work: impl FnOnce(&Call) -> T,
    ) -> Result<T> {
        let (permit, trace) =
            (&gate::admit(&self.desktop, access, caller.cancel())?, &Trace::default());
        Ok(work(&Call { toolbox: self, caller, permit, trace, is_last: true, environment: &[] }))
    }

    pub(super) fn prepare(&self, origin: Origin, tool: &str, arguments: Value) -> Result<Prepared> {
        self.gate.validate(origin, tool, arguments, |arguments| {
            let definition = self.offered.iter().find(|offered| offered.name == tool);
            definition.ok_or_else(|| self.absent(tool))?.prepare(arguments)
        })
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
