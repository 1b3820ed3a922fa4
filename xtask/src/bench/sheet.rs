//! The results, their goals, and the tables that show both.

use std::fmt;

use anyhow::{Result, ensure};

use super::servers::Server;
use crate::report::attempt;

#[derive(Clone, Copy)]
pub struct Figure {
    pub value: f64,
    unit: &'static str,
    /// The reply left out part of what shows on the screen.
    pub incomplete: bool,
}

impl Figure {
    pub fn new(value: f64, unit: &'static str) -> Self {
        Self { value, unit, incomplete: false }
    }

    pub fn ms(value: f64) -> Self {
        Self::new(value, " ms")
    }

    pub fn mb(value: f64) -> Self {
        Self::new(value, " MB")
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = match self.value.abs() {
            ..1.0 => 2,
            ..100.0 => 1,
            _ => 0,
        };
        let mark = if self.incomplete { " (incomplete)" } else { "" };
        write!(formatter, "{:.decimals$}{}{mark}", self.value, self.unit)
    }
}

/// Prints as Markdown.
#[derive(Default)]
pub struct Sheet {
    limits: Vec<String>,
    ratios: Vec<String>,
    failures: Vec<String>,
}

impl Sheet {
    /// Takes a group of measurements, and fails if any of them does. A missed goal is no failure.
    pub fn group(&mut self, name: &str, measure: fn(&mut Self)) -> Result<()> {
        let before = self.failures.len();
        let outcome = attempt(|| measure(self));
        self.note(name, outcome);
        ensure!(self.failures.len() == before, "{}", self.failures[before..].join("; "));
        Ok(())
    }

    /// A figure that should be under `limit`.
    pub fn under(&mut self, work: &str, limit: f64, measure: impl FnOnce() -> Figure) {
        if let Some(figure) = self.note(work, attempt(measure)) {
            let met = verdict(figure.value < limit);
            self.limits
                .push(format!("| {work} | {figure} | under {limit}{} | {met} |", figure.unit));
        }
    }

    /// A figure of deskhand's that should be so many times smaller than each peer's.
    pub fn beside(
        &mut self,
        work: &str,
        goals: &[(Server, f64)],
        mut measure: impl FnMut(Server) -> Figure,
    ) {
        let ours = attempt(|| measure(Server::Deskhand));
        let peers = goals.iter().map(|&(peer, goal)| (peer, goal, attempt(|| measure(peer))));
        self.compare(work, ours, peers);
    }

    /// As [`beside`](Self::beside), for figures that have been taken.
    pub fn compare(
        &mut self,
        work: &str,
        ours: Result<Figure>,
        peers: impl IntoIterator<Item = (Server, f64, Result<Figure>)>,
    ) {
        let Some(ours) = self.note(work, ours) else { return };
        for (peer, goal, theirs) in peers {
            let Some(theirs) = self.note(&format!("{work}, {peer}"), theirs) else { continue };
            let ratio = Figure::new(theirs.value / ours.value, "×");
            let met = verdict(ratio.value >= goal && !ours.incomplete);
            let row =
                format!("| {work} | {ours} | {peer} | {theirs} | {ratio} | {goal}× | {met} |");
            self.ratios.push(row);
        }
    }

    fn note<T>(&mut self, work: &str, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.failures.push(format!("{work}: {error}"))).ok()
    }
}

fn verdict(met: bool) -> &'static str {
    if met { "yes" } else { "**no**" }
}

impl fmt::Display for Sheet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let failures = self.failures.iter().map(|failure| format!("- {failure}")).collect();
        let parts = [
            ("| Work | deskhand | Goal | Met |\n|---|--:|--:|---|", &self.limits),
            (
                "| Work | deskhand | Peer | Its figure | Ratio | Goal | Met |\n\
                 |---|--:|---|--:|--:|--:|---|",
                &self.ratios,
            ),
            ("Not measured:\n", &failures),
        ];
        let parts = parts.iter().filter(|(_, lines)| !lines.is_empty());
        let parts: Vec<_> =
            parts.map(|(head, lines)| format!("{head}\n{}\n", lines.join("\n"))).collect();
        formatter.write_str(&parts.join("\n"))
    }
}
