//! Endurance: mixed calls while apps open, freeze, move and die. docs/performance.md describes it.

mod calls;
mod trouble;
mod witness;

use std::collections::BTreeMap;
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::ValueEnum;
use fastrand::Rng;
use lab::{Client, Compositor, Desktop, Reply, System, Value, json};

use self::witness::Witness;
use crate::report::{Report, attempt};
use crate::{setup, usage};

const BRIEF_CALLS: usize = 150;

/// What may not keep growing, how to read it, and how far it may rise from the second quarter of
/// the run to the last.
type Gauge = (&'static str, fn(u32) -> f64, f64);

const GAUGES: [Gauge; 3] = [
    ("MB resident", usage::resident, 16.0),
    ("threads", |pid| usage::threads(pid) as f64, 6.0),
    ("descriptors", |pid| usage::descriptors(pid) as f64, 24.0),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Place {
    Linux,
    Windows,
    Gnome,
}

impl Place {
    fn start(self) -> Desktop {
        match self {
            Self::Linux => Desktop::linux(),
            Self::Windows => Desktop::start(System::Windows, Desktop::SCREEN),
            Self::Gnome => Desktop::wayland(Compositor::Gnome),
        }
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// Only this desktop.
    place: Option<Place>,
    /// How many calls to make on each.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(100..))]
    calls: u32,
    /// Chooses the calls and the trouble.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    setup::everything()?.print();
    let mut report = Report::default();
    for &place in Place::value_variants() {
        if options.place.is_none_or(|only| only == place) {
            let command = |desktop: &Desktop| desktop.command(lab::release_build(desktop.system()));
            report.step(&format!("soak on {place:?}, seed {}", options.seed), || {
                attempt(|| soak(place, command, options.calls as usize, options.seed))
            });
        }
    }
    Ok(report.conclude())
}

/// The short form, on the build that the tests use.
pub fn briefly(report: &mut Report) {
    for place in [Place::Linux, Place::Windows] {
        report.step(&format!("a short soak on {place:?}"), || {
            attempt(|| soak(place, |desktop| desktop.deskhand(&[]), BRIEF_CALLS, 1))
        });
    }
}

struct Soak<'a> {
    desktop: &'a Desktop,
    server: Client,
    random: Rng,
    boards: Vec<Witness>,
    opened: usize,
    /// Labels of keys whose board has gone.
    dead_labels: Vec<u64>,
    /// How many calls have ended in each way: `ok`, `cancelled` or an error code.
    outcomes: BTreeMap<String, usize>,
}

fn soak(place: Place, deskhand: impl Fn(&Desktop) -> Command, calls: usize, seed: u64) {
    let desktop = place.start();
    let mut soak = Soak {
        desktop: &desktop,
        server: Client::start(deskhand(&desktop).arg("serve")),
        random: Rng::with_seed(seed),
        boards: Vec::new(),
        opened: 0,
        dead_labels: Vec::new(),
        outcomes: BTreeMap::new(),
    };
    if desktop.is_wayland() {
        for (tool, arguments) in
            [("Shortcut", json!({"shortcut": "shift"})), ("Screenshot", json!({}))]
        {
            let reply = desktop.seat().allowing(&mut soak.server, tool, arguments);
            assert!(!reply.is_error(), "{reply}");
        }
    }
    soak.open();
    soak.open();

    let pid = soak.server.process().pid();
    let mut readings = Vec::new();
    // Even a short run meets each kind of trouble.
    let calm = (calls / 10).min(50);
    while soak.calls() < calls {
        let until = soak.calls() + calm;
        while soak.calls() < until {
            soak.work();
        }
        readings.push(GAUGES.map(|(_, read, _)| read(pid)));
        soak.make_trouble(readings.len());
    }
    soak.conclude();
    assert_level(&readings);
}

impl Soak<'_> {
    fn calls(&self) -> usize {
        self.outcomes.values().sum()
    }

    fn count(&mut self, outcome: &str) {
        *self.outcomes.entry(outcome.into()).or_default() += 1;
    }

    /// Makes a call, which may fail, but only with a code and not for its arguments.
    fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        let reply = self.server.call(tool, arguments.clone());
        let outcome = if reply.is_error() { reply.code() } else { "ok".into() };
        assert!(outcome != "INVALID_ARGUMENT", "{tool} {arguments}: {reply}");
        self.count(&outcome);
        reply
    }

    fn conclude(mut self) {
        while !self.boards.is_empty() {
            self.kill(0);
        }
        self.assert_nothing_held();
        eprintln!("{} calls on {} boards: {:?}", self.calls(), self.opened, self.outcomes);
        assert!(self.outcomes["ok"] > self.calls() / 2, "most calls failed");
        let output = self.server.close();
        assert!(output.code == Some(0) && !output.stderr.contains("panicked"), "{output:?}");
    }

    fn assert_nothing_held(&self) {
        // No client can ask a compositor that. A key left down would spoil the next clicks' count.
        if !self.desktop.is_wayland() {
            lab::wait_eq(|| self.desktop.held(), [""; 0]);
        }
    }
}

fn assert_level(readings: &[[f64; GAUGES.len()]]) {
    let quarter = readings.len().div_ceil(4);
    let parts = [&readings[quarter..2 * quarter], &readings[readings.len() - quarter..]];
    for (index, (name, _, allowance)) in GAUGES.into_iter().enumerate() {
        let [early, late] =
            parts.map(|part| usage::median(part.iter().map(|reading| reading[index]).collect()));
        eprintln!("{name}: {early:.0} in the second quarter, {late:.0} in the last");
        assert!(late <= early + allowance, "{name} grew from {early:.0} to {late:.0}");
    }
}
