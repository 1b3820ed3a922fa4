//! The desktop's services on D-Bus.

use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::Mutex;
use zbus::{Connection, DynamicType, MatchRule, Message, MessageStream, Type};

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
    let bus = connect(&SESSION).await?;
    let (daemon, path) = (Some("org.freedesktop.DBus"), "/org/freedesktop/DBus");
    let names = bus.call_method(daemon, path, daemon, "ListNames", &()).await?;
    Ok((bus, names.body().deserialize()?))
}

async fn connect(cached: &Mutex<Option<Connection>>) -> zbus::Result<Connection> {
    let mut cached = cached.lock().await;
    match cached.as_ref().filter(|bus| !bus.is_closed()) {
        Some(bus) => Ok(bus.clone()),
        None => Ok(cached.insert(Connection::session().await?).clone()),
    }
}

/// The thread for what has to be heard between calls. It starts on first use.
pub fn background() -> Option<&'static Handle> {
    static HANDLE: LazyLock<Option<Handle>> = LazyLock::new(|| {
        let runtime = Builder::new_current_thread().enable_all().build().ok()?;
        let handle = runtime.handle().clone();
        let run = move || runtime.block_on(std::future::pending::<()>());
        std::thread::Builder::new().name("d-bus".into()).spawn(run).ok().map(|_| handle)
    });
    HANDLE.as_ref()
}

/// The session bus, for work in the [`background`].
pub async fn background_session() -> zbus::Result<Connection> {
    static SESSION: Mutex<Option<Connection>> = Mutex::const_new(None);
    connect(&SESSION).await
}

/// Leaves `work` to the [`background`].
pub fn spawn(what: &'static str, work: impl Future<Output = zbus::Result<()>> + Send + 'static) {
    let logged =
        async move { work.await.inspect_err(|error| tracing::debug!("{what} ended: {error}")) };
    background().map(|runtime| runtime.spawn(logged));
}

/// The result of `work` in the [`background`], which is given up after `timeout`.
pub fn wait<T: Send + 'static>(
    timeout: Duration,
    work: impl Future<Output = T> + Send + 'static,
) -> Option<T> {
    let (sender, result) = mpsc::channel();
    background()?.spawn(async move { sender.send(tokio::time::timeout(timeout, work).await) });
    result.recv().ok()?.ok()
}

/// `work` as a task of its own, which goes on if this is given up.
pub async fn detached<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> Option<T> {
    tokio::spawn(work).await.ok()
}

/// One interface of an object on the session bus.
#[derive(Clone, Copy)]
pub struct Service {
    name: &'static str,
    path: &'static str,
    interface: &'static str,
}

impl Service {
    /// How long a service may take to answer, which may include its start.
    const TIMEOUT: Duration = Duration::from_secs(5);

    pub const fn new(name: &'static str, path: &'static str, interface: &'static str) -> Self {
        Self { name, path, interface }
    }

    pub async fn send(
        self,
        bus: &Connection,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<Message> {
        bus.call_method(Some(self.name), self.path, Some(self.interface), method, arguments).await
    }

    /// The answer to a call, unless there is none.
    pub fn ask<T>(
        self,
        method: &'static str,
        arguments: impl Serialize + DynamicType + Send + Sync + 'static,
    ) -> Option<T>
    where
        T: DeserializeOwned + Type + Send + 'static,
    {
        let call = async move {
            self.send(&background_session().await?, method, &arguments).await?.body().deserialize()
        };
        wait::<zbus::Result<T>>(Self::TIMEOUT, call)?
            .inspect_err(|error| tracing::trace!("{method} failed: {error}"))
            .ok()
    }

    pub async fn signals(
        self,
        bus: &Connection,
        signal: &'static str,
    ) -> zbus::Result<MessageStream> {
        let rule = MatchRule::builder().msg_type(zbus::message::Type::Signal).path(self.path);
        MessageStream::for_match_rule(
            rule.interface(self.interface).member(signal).build()?,
            bus,
            None,
        )
        .await
    }
}
