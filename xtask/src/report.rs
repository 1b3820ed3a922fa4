//! A run of steps that goes on after a failure, and sums up at its end.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;

#[derive(Default)]
pub struct Report {
    steps: Vec<Step>,
}

struct Step {
    name: String,
    took: Duration,
    outcome: Result<()>,
}

/// Runs work that uses the lab, whose failures are panics.
#[cfg(target_os = "linux")]
pub fn attempt<T>(work: impl FnOnce() -> T) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        anyhow::anyhow!("{}", text.lines().next().unwrap_or("a panic"))
    })
}

impl Report {
    pub fn step(&mut self, name: &str, work: impl FnOnce() -> Result<()>) {
        eprintln!("==> {name}");
        let start = Instant::now();
        let outcome = work();
        if let Err(error) = &outcome {
            eprintln!("!!! {name} FAILED: {error:#}");
        }
        self.steps.push(Step { name: name.into(), took: start.elapsed(), outcome });
    }

    pub fn passed(&self) -> bool {
        self.steps.iter().all(|step| step.outcome.is_ok())
    }

    pub fn print(&self) {
        for Step { name, took, outcome } in &self.steps {
            let seconds = took.as_secs();
            match outcome {
                Ok(()) => eprintln!("ok     {seconds:>4} s  {name}"),
                Err(error) => eprintln!("FAILED {seconds:>4} s  {name}: {error:#}"),
            }
        }
    }

    /// Prints the summary, and gives the exit code to go with it.
    pub fn conclude(self) -> ExitCode {
        self.print();
        if self.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
