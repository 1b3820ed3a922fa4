//! The toolbox as an MCP server, whatever carries the messages.

#![expect(deprecated, reason = "logging and sampling are part of the versions that clients speak")]

mod call;
mod handler;
pub mod message;
mod pipe;
pub mod stdio;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};
use tokio_util::sync::CancellationToken;

pub use call::Hangup;
pub use handler::Handler;
pub use pipe::Pipe;

use crate::tools::Toolbox;

/// Each running call has a thread. Further calls wait their turn.
const MAX_RUNNING_CALLS: u32 = 256;

/// How long cancelled calls get to end what they started, such as a shell's processes.
const WIND_DOWN: Duration = Duration::from_millis(600);

/// How long after the last call its memory is given back. Its threads have ended by then.
const REST: Duration = Duration::from_secs(2);

/// What every client of this process shares.
pub struct Server {
    toolbox: Toolbox,
    running: Arc<Semaphore>,
    call_ended: Notify,
    stopping: CancellationToken,
}

impl Server {
    /// Connects the desktop in the background, so that the person is noticed before the first call.
    pub fn start(toolbox: Toolbox) -> Arc<Self> {
        let running = Arc::new(Semaphore::new(MAX_RUNNING_CALLS as usize));
        let (call_ended, stopping) = Default::default();
        let server = Arc::new(Self { toolbox, running, call_ended, stopping });
        tokio::spawn(Arc::clone(&server).shrink_at_rest());
        let early = Arc::clone(&server);
        tokio::task::spawn_blocking(move || {
            if let Err(error) = early.toolbox.desktop().connect() {
                tracing::warn!("no desktop yet: {}", error.message);
            }
        });
        server
    }

    async fn shrink_at_rest(self: Arc<Self>) {
        loop {
            self.call_ended.notified().await;
            while tokio::time::timeout(REST, self.call_ended.notified()).await.is_ok() {}
            #[cfg(target_os = "linux")]
            deskhand_linux::give_back_free_memory();
        }
    }

    /// Cancels every call, and releases whatever is held.
    pub async fn stop(&self) {
        self.stopping.cancel();
        _ = tokio::time::timeout(WIND_DOWN, self.running.acquire_many(MAX_RUNNING_CALLS)).await;
        self.toolbox.desktop().close();
    }
}
