//! Waiting for a browser's other processes, which answer it in their own time.

use std::fs;
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A page that animates is never idle.
const TIMEOUT: Duration = Duration::from_millis(120);

/// Returns once no thread of `pid` or its descendants has been runnable for two looks in a row.
pub async fn await_idle(pid: u32) {
    let (end, mut idle_looks) = (Instant::now() + TIMEOUT, 0);
    while idle_looks < 2 && Instant::now() < end {
        tokio::time::sleep(POLL_INTERVAL).await;
        idle_looks = if is_at_work(pid) { 0 } else { idle_looks + 1 };
    }
}

/// Only each main thread counts, which is where a page runs and from where children are started.
fn is_at_work(pid: u32) -> bool {
    let read =
        |file| fs::read_to_string(format!("/proc/{pid}/task/{pid}/{file}")).unwrap_or_default();
    let is_runnable =
        read("stat").rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with('R'));
    is_runnable || read("children").split_whitespace().flat_map(str::parse).any(is_at_work)
}
