//! Hints that something has changed, which end a wait early. Only a read says what changed.

use std::any::Any;
use std::sync::Arc;

/// Takes one hint. It never blocks, and may be called from any thread, too often or not at all.
pub type ChangeSink = Arc<dyn Fn() + Send + Sync>;

/// Keeps hints coming until it is dropped. Neither taking nor dropping one waits for an app.
pub type Subscription = Box<dyn Any + Send + Sync>;
