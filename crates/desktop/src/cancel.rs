//! Tells blocking work that its caller has given up.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::{Code, Result};

/// A flag shared between a call and whoever may cancel it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<(Mutex<bool>, Condvar)>);

impl Cancel {
    /// Cancels the call, and wakes it if it is pausing.
    pub fn cancel(&self) {
        let (cancelled, wake) = &*self.0;
        *cancelled.lock() = true;
        wake.notify_all();
    }

    /// Fails once the call is cancelled.
    pub fn check(&self) -> Result<()> {
        if *self.0.0.lock() {
            Err(Code::Cancelled.because("the call was cancelled"))
        } else {
            Ok(())
        }
    }

    /// Waits for `duration`, or fails as soon as the call is cancelled.
    pub fn pause(&self, duration: Duration) -> Result<()> {
        let (cancelled, wake) = &*self.0;
        wake.wait_while_for(&mut cancelled.lock(), |cancelled| !*cancelled, duration);
        self.check()
    }
}
