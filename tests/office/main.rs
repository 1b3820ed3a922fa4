//! Office work, judged by the saved files. A job takes at most 10 calls.
#![cfg(not(target_os = "macos"))]

#[cfg(target_os = "linux")]
mod apps;
#[cfg(target_os = "linux")]
mod documents;
mod file_dialogs;
mod pasting;
#[cfg(target_os = "linux")]
mod sheets;
#[cfg(target_os = "linux")]
mod terminals;

use lab::{Client, Reply, Value};

/// The calls of one job, none of which may fail.
struct Job<'a> {
    server: &'a mut Client,
    calls: usize,
}

impl<'a> Job<'a> {
    fn new(server: &'a mut Client) -> Self {
        Self { server, calls: 0 }
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        self.calls += 1;
        assert!(self.calls <= 10, "the job takes too many calls");
        self.server.ok(tool, arguments)
    }

    /// An action, which has to be confirmed.
    #[track_caller]
    fn act(&mut self, tool: &str, arguments: Value) -> Reply {
        let reply = self.call(tool, arguments);
        assert!(reply.is_confirmed(), "{reply}");
        reply
    }
}
