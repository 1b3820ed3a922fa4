//! Remembers every key and button that we hold, so that each press gets exactly one release.

use desktop::{Code, Error, Held, Input, InputEvent, Result};

#[derive(Debug, Default)]
pub struct HeldInput {
    /// In the order of pressing.
    down: Vec<Held>,
}

impl HeldInput {
    pub fn is_empty(&self) -> bool {
        self.down.is_empty()
    }

    /// Sends `events`, less any press of what is down and any release of what is not.
    pub fn send(&mut self, input: &dyn Input, events: &[InputEvent]) -> Result<()> {
        let mut after = self.down.clone();
        let mut touched = self.down.clone();
        let mut sending = Vec::with_capacity(events.len());
        for &event in events {
            match event {
                InputEvent::Down(held) if after.contains(&held) => continue,
                InputEvent::Up(held) if !after.contains(&held) => continue,
                InputEvent::Down(held) => {
                    after.push(held);
                    touched.extend((!touched.contains(&held)).then_some(held));
                }
                InputEvent::Up(held) => after.retain(|down| *down != held),
                InputEvent::MoveTo(_) | InputEvent::Wheel(..) => {}
            }
            sending.push(event);
        }

        // Until the back end answers, any part of the events may have gone out.
        let before = std::mem::replace(&mut self.down, touched);
        let sent = input.send(&sending);
        match &sent {
            Ok(()) => self.down = after,
            Err(error) if is_inexpressible(error) => self.down = before,
            Err(_) => {}
        }
        sent
    }

    /// Releases everything, the last pressed first, except what the person holds too: releasing
    /// that would let go of it under their finger. It stays on record for a later call, as does
    /// anything whose release fails.
    pub fn release(&mut self, input: &dyn Input, person_holds: &[Held]) {
        for index in (0..self.down.len()).rev() {
            let held = self.down[index];
            if person_holds.contains(&held) {
                continue;
            }
            match input.send(&[InputEvent::Up(held)]) {
                Err(error) if !is_inexpressible(&error) => {
                    tracing::warn!("could not release a key or button yet: {error}");
                }
                _ => _ = self.down.remove(index),
            }
        }
    }
}

/// Whether the back end refused the events as a whole, and so sent none.
fn is_inexpressible(error: &Error) -> bool {
    matches!(error.code, Code::Unsupported | Code::InvalidArgument)
}
