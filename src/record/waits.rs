//! The waits that stand in for a client's own patience. It looked until it saw what it needed, and a
//! replay has only the steps.

use std::ops::RangeInclusive;

use engine::describe::{Precondition, Scene};
use serde_json::{Value, json};

use super::LastAction;
use super::step::{Rewritten, Step};

/// From `WaitFor`'s default to its limit, in seconds.
const TIMEOUTS: RangeInclusive<u64> = 10..=120;

/// A `WaitFor` for each thing that has come about since the `last` action, and that `action` needs.
pub fn before(action: &Rewritten, scene: &Scene, last: &LastAction) -> Vec<Step> {
    let window = action.step.arguments["window"].as_str();
    let (by, target) = action.element.as_ref().map(|(by, target)| (by, target)).unzip();
    // However long it took, it took no longer than this.
    let seconds = last.ended.elapsed().as_secs();
    let timeout = (seconds >= *TIMEOUTS.start()).then(|| (2 * seconds).min(*TIMEOUTS.end()));

    let wait = |precondition| {
        let mut arguments = match precondition {
            Precondition::Closed(dialog) => json!({"condition": "element_gone", "window": dialog}),
            Precondition::Open(window) => json!({"condition": "element_exists", "window": window}),
            Precondition::Ready => {
                json!({"condition": "element_enabled", "window": window, "target": target})
            }
            Precondition::Shown(_) if !last.was_followed_by_look => return None,
            Precondition::Shown(text) => {
                json!({"condition": "text_exists", "window": window, "text": text})
            }
        };
        arguments["timeout"] = Value::from(timeout);
        arguments.as_object_mut()?.retain(|_, value| !value.is_null());
        Some(Step::new("WaitFor", arguments))
    };
    scene.preconditions(&last.scene, window, by).into_iter().filter_map(wait).collect()
}
