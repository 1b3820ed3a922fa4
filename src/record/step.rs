//! Turns a call into a step that means the same in another process, on another day.

use desktop::Point;
use engine::By;
use engine::describe::{Exposure, Placement, Scene};
use serde_json::{Map, Value, json};

use super::places::Places;
use super::variables::{Kind, Variables};
use crate::gate::Entry;
use crate::replay::template::Part;

const UNPROVEN: &str = "This text may have been a password. If it is none, write it here.";
const PLACING: &str = "Puts the window where it was, for the points that follow.";

pub struct Step {
    pub tool: &'static str,
    pub arguments: Value,
    /// What is written in place of the arguments at these JSON pointers.
    pub variables: Vec<(String, Vec<Part>)>,
    pub comment: Option<&'static str>,
}

pub struct Rewritten {
    pub step: Step,
    /// The first element that it needs: as the call named it, and as the step does.
    pub element: Option<(By, String)>,
    /// The points that it still has.
    pub points: Vec<Point>,
}

impl Step {
    pub fn new(tool: &'static str, arguments: Value) -> Self {
        Self { tool, arguments, variables: Vec::new(), comment: None }
    }

    pub fn placing((window, placement): &(String, Placement)) -> Self {
        let arguments = match placement {
            Placement::Maximized => json!({"mode": "maximize", "window": window}),
            Placement::At(at) => json!({
                "mode": "move",
                "window": window,
                "window_loc": [at.left, at.top],
                "window_size": [at.width(), at.height()],
            }),
        };
        Self { comment: Some(PLACING), ..Self::new("Window", arguments) }
    }

    pub fn awaits_the_same_as(&self, other: &Self) -> bool {
        let subject = |step: &Self| {
            let is_absence =
                step.arguments["condition"].as_str().is_some_and(|it| it.contains("gone"));
            let target = step.arguments["target"].as_str().map(String::from);
            (
                step.tool,
                is_absence,
                target.map_or_else(|| Err(step.arguments["window"].clone()), Ok),
            )
        };
        subject(self) == subject(other)
    }

    /// On another day, a handle or a process id belongs to something else.
    fn replace_numbers(&mut self, scene: &Scene, variables: &mut Variables) {
        let (names, kind): (&[_], _) = match (self.tool, self.arguments["mode"].as_str()) {
            ("Process", _) => (&["pid"], Kind::Process),
            ("App", None | Some("launch" | "open")) => return,
            ("App", _) => (&["name"], Kind::Window),
            _ => (&["window", "window_name"], Kind::Window),
        };
        for name in names {
            let Some(given) = self.arguments.get_mut(name) else { continue };
            let text = given.as_str().map_or_else(|| given.to_string(), String::from);
            if let Some(window) = scene.lasting_name(&text).filter(|_| kind == Kind::Window) {
                *given = window.into();
            } else {
                let variable = Part::Variable(variables.name(kind, &text));
                self.variables.push((format!("/{name}"), vec![variable]));
            }
        }
    }

    fn replace_secrets(&mut self, exposures: &[(String, Exposure)], variables: &mut Variables) {
        for Entry { pointer, text, .. } in Entry::all_in(self.tool, &self.arguments) {
            let is_exposed = |exposure| exposures.contains(&(text.clone(), exposure));
            let kind = if is_exposed(Exposure::Password) {
                Kind::Password
            } else if is_exposed(Exposure::Unknown) {
                self.comment = self.comment.or(Some(UNPROVEN));
                Kind::Secret
            } else {
                continue;
            };
            // A final Enter or Tab is no part of the secret.
            let (secret, keys) = text.split_at(text.trim_end_matches(['\t', '\r', '\n']).len());
            let parts = vec![Part::Variable(variables.name(kind, secret)), Part::Text(keys.into())];
            self.variables.push((pointer, parts));
        }
    }
}

pub fn rewrite(
    tool: &'static str,
    arguments: Value,
    scene: &Scene,
    variables: &mut Variables,
) -> Rewritten {
    // Judged before the arguments change, while each text's field is as the call named it.
    let exposures: Vec<_> = (Entry::all_in(tool, &arguments).iter())
        .map(|entry| (entry.text.clone(), entry.exposure(scene, true)))
        .collect();
    let Places { arguments, comment, element, points, .. } =
        Places::rewrite(tool, arguments, scene);
    let mut step = Step { comment, ..Step::new(tool, in_reading_order(arguments)) };
    step.replace_numbers(scene, variables);
    step.replace_secrets(&exposures, variables);
    Rewritten { step, element, points }
}

fn in_reading_order(mut arguments: Map<String, Value>) -> Value {
    let first = ["mode", "condition", "action", "window", "from_target", "target", "targets"];
    let first = first.map(|name| arguments.shift_remove_entry(name));
    first.into_iter().flatten().chain(arguments).collect()
}
