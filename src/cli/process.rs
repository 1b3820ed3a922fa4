//! What a command that runs tools needs of its process: a log, a runtime, and word of when to stop.

use std::fs::OpenOptions;
use std::io;
use std::time::Duration;

use anyhow::{Context, Result};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::config::Settings;

/// How long a thread waits for another call. Each keeps up to 240 KB of freed memory until it ends.
const SPARE_THREAD_TIME: Duration = Duration::from_secs(1);

/// Long enough for idle threads to end, and no burden where one is stuck reading.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(50);

/// Starts the log, and any private desktop, which lasts as long as the result. No thread may
/// have been started yet.
pub fn prepare(settings: &Settings) -> Result<impl Sized + use<>> {
    start_log(settings)?;
    settings.headless.then(headless).transpose()
}

#[cfg(target_os = "linux")]
fn headless() -> Result<deskhand_linux::Headless> {
    Ok(deskhand_linux::Headless::start()?)
}

#[cfg(not(target_os = "linux"))]
fn headless() -> Result<()> {
    anyhow::bail!("--headless needs Linux; here, run deskhand inside a virtual machine")
}

/// Sends the log to standard error or a file, since standard output belongs to the protocol.
fn start_log(settings: &Settings) -> Result<()> {
    let writer = match &settings.log_file {
        Some(path) => {
            let file = OpenOptions::new().create(true).append(true).open(path);
            BoxMakeWriter::new(file.with_context(|| format!("could not open {}", path.display()))?)
        }
        None => BoxMakeWriter::new(io::stderr),
    };
    let level = if settings.debug { LevelFilter::DEBUG } else { LevelFilter::INFO };
    // Libraries log whole messages, and a message may hold a password.
    let ours = Targets::new().with_target("deskhand", level);
    let lines = tracing_subscriber::fmt::layer().with_writer(writer).with_target(false);
    Ok(tracing_subscriber::registry()
        .with(lines.log_internal_errors(false))
        .with(ours)
        .try_init()?)
}

/// Runs `work` to its end.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_all().thread_keep_alive(SPARE_THREAD_TIME).build()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_timeout(SHUTDOWN_TIMEOUT);
    outcome
}

/// Completes when the process is asked to end. From now on, that no longer ends it by itself.
#[cfg(unix)]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

/// Completes when the process is asked to end. From now on, that no longer ends it by itself.
#[cfg(windows)]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
    let (mut interrupt, mut break_key, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = break_key.recv() => {}
            _ = close.recv() => {}
        }
    })
}
