//! `serve --record`: writes what clients do as a step file.
//!
//! The gate hands over each call that succeeded, with what it saw. `step` makes that a step which
//! lasts, `waits` says what has to be awaited before it, and `file` keeps the file whole.

mod file;

mod places;
mod step;
mod variables;
mod waits;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use engine::control::Access;
use engine::describe::{Placement, Scene};
use parking_lot::Mutex;
use serde_json::Value;

use self::file::RecordingFile;
use self::step::{Rewritten, Step};
use self::variables::Variables;
use crate::config::Secret;
use crate::replay::MOST_STEPS;

/// The recording of one server.
pub struct Recorder(Mutex<Recording>);

struct Recording {
    file: RecordingFile,
    /// With their secrets, since one that is found out later has to be taken out of all of them.
    steps: Vec<Step>,
    variables: Variables,
    last: Option<LastAction>,
    /// The window that has been put in its place, for the points of the last steps.
    placed: Option<(String, Placement)>,
}

struct LastAction {
    scene: Scene,
    ended: Instant,
    /// Whether the client has looked at the desktop since, as it does while it waits.
    was_followed_by_look: bool,
}

impl Recorder {
    /// Starts a file. `credentials` are the server's own.
    pub fn create<'a>(path: &Path, credentials: impl Iterator<Item = &'a Secret>) -> Result<Self> {
        Ok(Self(Mutex::new(Recording {
            file: RecordingFile::create(path)?,
            steps: Vec::new(),
            variables: Variables::new(credentials.map(Secret::expose)),
            last: None,
            placed: None,
        })))
    }

    /// Takes in a call that has succeeded.
    pub fn record(
        &self,
        tool: &'static str,
        access: Access,
        arguments: Value,
        scene: Scene,
    ) -> Result<()> {
        let mut recording = self.0.lock();
        match tool {
            // Its steps have come one by one.
            "Batch" => Ok(()),
            "Wait" | "WaitFor" => recording.add_wait(tool, arguments, &scene),
            _ if access.changes() => recording.add_action(tool, arguments, scene),
            _ => {
                recording.last.iter_mut().for_each(|last| last.was_followed_by_look = true);
                Ok(())
            }
        }
    }
}

impl Recording {
    fn add_wait(&mut self, tool: &'static str, arguments: Value, scene: &Scene) -> Result<()> {
        self.last.iter_mut().for_each(|last| last.was_followed_by_look = false);
        let Rewritten { step, .. } = step::rewrite(tool, arguments, scene, &mut self.variables);
        self.add(vec![step])
    }

    fn add_action(&mut self, tool: &'static str, arguments: Value, scene: Scene) -> Result<()> {
        let action = step::rewrite(tool, arguments, &scene, &mut self.variables);
        let mut steps =
            self.last.as_ref().map_or_else(Vec::new, |last| waits::before(&action, &scene, last));
        steps.retain(|wait| self.steps.last().is_none_or(|last| !last.awaits_the_same_as(wait)));
        for place in action.points.iter().filter_map(|&point| scene.placement(point)) {
            if self.placed.as_ref() != Some(&place) {
                steps.push(Step::placing(&place));
                self.placed = Some(place);
            }
        }
        self.placed.take_if(|_| action.points.is_empty());
        steps.push(action.step);

        // A script tells nothing of the desktop, so the next step is still compared with the last sight.
        let earlier = self.last.take().map(|last| last.scene).filter(|_| !scene.is_on_desktop());
        let scene = earlier.unwrap_or(scene);
        self.last = Some(LastAction { scene, ended: Instant::now(), was_followed_by_look: false });
        self.add(steps)
    }

    fn add(&mut self, steps: Vec<Step>) -> Result<()> {
        let written = self.steps.len();
        self.steps.extend(steps);
        if self.steps.len() > MOST_STEPS {
            // The one over keeps later calls out too, which would make no sense without this one.
            self.steps.truncate(MOST_STEPS + 1);
            anyhow::bail!("a file holds up to {MOST_STEPS} steps");
        }
        let lines: Vec<_> =
            self.steps[written..].iter().map(|it| self.variables.conceal(it)).collect();
        if self.file.is_current() && !self.variables.take_news() {
            return self.file.append(&lines);
        }
        let lines: Vec<_> = self.steps.iter().map(|step| self.variables.conceal(step)).collect();
        self.file.rewrite(self.variables.names(), &lines)
    }
}
