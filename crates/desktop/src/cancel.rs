//! Tells blocking work that its caller has given up, or that there is something new to look at.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::{Code, Result};

/// A flag shared between a call and whoever may cancel or wake it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<(Mutex<Flags>, Condvar)>);

#[derive(Debug, Default)]
struct Flags {
    cancelled: bool,
    woken: bool,
}

impl Cancel {
    /// Cancels the call, and ends any pause or sleep.
    pub fn cancel(&self) {
        self.raise(|flags| flags.cancelled = true);
    }

    /// Ends the call's [`sleep`](Self::sleep), or else its next one.
    pub fn wake(&self) {
        self.raise(|flags| flags.woken = true);
    }

    fn raise(&self, flag: impl FnOnce(&mut Flags)) {
        let (flags, changed) = &*self.0;
        flag(&mut flags.lock());
        changed.notify_all();
    }

    /// Fails once the call is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.0.0.lock().cancelled {
            Err(Code::Cancelled.because("the call was cancelled"))
        } else {
            Ok(())
        }
    }

    /// Waits for `duration`, or fails as soon as the call is cancelled.
    pub fn pause(&self, duration: Duration) -> Result<()> {
        let (flags, changed) = &*self.0;
        changed.wait_while_for(&mut flags.lock(), |flags| !flags.cancelled, duration);
        self.check()
    }

    /// Like [`pause`](Self::pause), but [`wake`](Self::wake) ends it too. Says whether it did.
    pub fn sleep(&self, duration: Duration) -> Result<bool> {
        let (flags, changed) = &*self.0;
        let mut flags = flags.lock();
        changed.wait_while_for(&mut flags, |flags| !flags.cancelled && !flags.woken, duration);
        let woken = std::mem::take(&mut flags.woken);
        drop(flags);
        self.check().map(|()| woken)
    }
}
