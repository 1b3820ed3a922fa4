//! Bringing a slider or a stepper to a number.

use std::time::Instant;

use super::act::{self, await_change, perform};
use super::element::{Answer, Element, Fault, Value};

pub fn set<E: Element>(element: &E, goal: f64, deadline: Instant) -> Answer<()> {
    match act::set(element, "AXValue", Value::Number(goal), deadline) {
        // SwiftUI calls the value settable and then rejects it.
        Err(Fault::Unsupported | Fault::Failed(_)) => step_to(element, goal, deadline),
        outcome => outcome,
    }
}

/// Ends on the step that is nearest to `goal`.
fn step_to<E: Element>(element: &E, goal: f64, deadline: Instant) -> Answer<()> {
    let read = || element.read(&["AXValue"], deadline)?.number("AXValue").ok_or(Fault::Unsupported);
    let step = |from: f64| {
        perform(element, &[if from < goal { "AXIncrement" } else { "AXDecrement" }], deadline)?;
        await_change(&from, read, deadline)
    };
    let distance = |number: f64| (goal - number).abs();
    let mut now = read()?;
    while distance(now) > 1e-9 {
        let Some(next) = step(now)? else { break };
        if distance(next) >= distance(now) {
            return step(next).map(drop);
        }
        if distance(next) <= (next - now).abs() / 2.0 {
            break;
        }
        now = next;
    }
    Ok(())
}
