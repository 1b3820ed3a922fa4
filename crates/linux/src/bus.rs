//! Short questions to the desktop's services over D-Bus.

use std::sync::LazyLock;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::Mutex;
use zbus::Connection;

/// The calling thread drives it, so nothing runs between calls.
static RUNTIME: LazyLock<Option<Runtime>> =
    LazyLock::new(|| Builder::new_current_thread().enable_all().build().ok());

static SESSION: Mutex<Option<Connection>> = Mutex::const_new(None);

/// The result of `work`, unless it fails or outlasts `timeout`.
pub fn run<T>(timeout: Duration, work: impl Future<Output = zbus::Result<T>>) -> Option<T> {
    let bounded = async { tokio::time::timeout(timeout, Box::pin(work)).await };
    let result = RUNTIME.as_ref()?.block_on(bounded).ok()?;
    result.inspect_err(|error| tracing::trace!("a D-Bus call failed: {error}")).ok()
}

/// The session bus, and the services now running on it. Calling any other would start it.
pub async fn session() -> zbus::Result<(Connection, Vec<String>)> {
    let bus = {
        let mut cached = SESSION.lock().await;
        match cached.as_ref().filter(|bus| !bus.is_closed()) {
            Some(bus) => bus.clone(),
            None => cached.insert(Connection::session().await?).clone(),
        }
    };
    let (daemon, path) = (Some("org.freedesktop.DBus"), "/org/freedesktop/DBus");
    let names = bus.call_method(daemon, path, daemon, "ListNames", &()).await?;
    Ok((bus, names.body().deserialize()?))
}
