//! Counts the changes that a back end reports in the windows that one call works on.
//!
//! Subscriptions end with the call, so an idle server hears nothing, however busy the apps are.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use desktop::{Backend, ChangeSink, Subscription, Window};

pub(crate) struct ChangeFeed<'a> {
    backend: &'a Backend,
    wake: ChangeSink,
    window_list: OnceCell<Option<Subscription>>,
    followed: RefCell<Vec<Followed>>,
}

struct Followed {
    window: Window,
    changes: Arc<AtomicU64>,
    subscription: OnceCell<Option<Subscription>>,
}

impl<'a> ChangeFeed<'a> {
    pub fn new(backend: &'a Backend, wake: ChangeSink) -> Self {
        Self { backend, wake, window_list: OnceCell::new(), followed: RefCell::default() }
    }

    /// Notes that changes in `window` matter to this call. It costs nothing until the call waits.
    pub fn follow(&self, window: &Window) {
        let mut followed = self.followed.borrow_mut();
        if followed.iter().all(|each| each.window.id != window.id) {
            let (window, subscription) = (window.clone(), OnceCell::new());
            followed.push(Followed { window, changes: Arc::default(), subscription });
        }
    }

    /// Subscribes to all that is followed. Where that fails, waits fall back on their poll.
    pub fn listen(&self) {
        let Backend { accessibility, windows, .. } = self.backend;
        self.window_list.get_or_init(|| windows.subscribe(Arc::clone(&self.wake)).ok());
        for Followed { window, changes, subscription } in self.followed.borrow().iter() {
            subscription.get_or_init(|| {
                let (changes, wake) = (Arc::clone(changes), Arc::clone(&self.wake));
                let sink = move || {
                    changes.fetch_add(1, Ordering::Relaxed);
                    wake();
                };
                accessibility.subscribe(window, Arc::new(sink)).ok()
            });
        }
    }

    /// How many changes have been reported in the windows that are followed.
    pub fn count(&self) -> u64 {
        self.followed.borrow().iter().map(|each| each.changes.load(Ordering::Relaxed)).sum()
    }
}
