//! Passes on an app's signals as hints that its windows have changed.
//!
//! They come over a connection of their own, so a flood of them delays no call. With no subscriber
//! there is no match rule, and the bus sends nothing.

use std::num::NonZeroUsize;
use std::sync::Arc;

use desktop::{ChangeSink, Code, Result, Subscription};
use futures_util::StreamExt as _;
use tokio::sync::Mutex;
use tokio::task::AbortHandle;
use zbus::{Connection, MatchRule, MessageStream};

/// Toolkits send these only once some client has asked for them.
const WANTED: [&str; 4] = [
    "object:children-changed",
    "object:property-change",
    "object:state-changed",
    "object:text-changed",
];

const QUEUE_LENGTH: NonZeroUsize = NonZeroUsize::new(16).unwrap();

#[derive(Default)]
pub struct Events {
    bus: Arc<Mutex<Option<Connection>>>,
}

struct Relay(AbortHandle);

impl Drop for Relay {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Events {
    /// Relays the signals of the app called `sender` on the bus at `address`.
    pub fn subscribe(
        &self,
        address: String,
        sender: String,
        sink: ChangeSink,
    ) -> Result<Subscription> {
        let runtime = crate::bus::background()
            .ok_or_else(|| Code::Io.because("could not start a thread for events"))?;
        let bus = Arc::clone(&self.bus);
        let relay = async move {
            let bus = connect(&bus, &address).await?;
            let rule = MatchRule::builder()
                .msg_type(zbus::message::Type::Signal)
                .sender(&*sender)
                .build()?;
            let mut signals = MessageStream::for_match_rule(rule, &bus, Some(QUEUE_LENGTH)).await?;
            while signals.next().await.is_some() {
                sink();
            }
            Ok::<_, zbus::Error>(())
        };
        Ok(Box::new(Relay(runtime.spawn(relay).abort_handle())))
    }
}

async fn connect(cached: &Mutex<Option<Connection>>, address: &str) -> zbus::Result<Connection> {
    let mut cached = cached.lock().await;
    if let Some(bus) = cached.as_ref().filter(|bus| !bus.is_closed()) {
        return Ok(bus.clone());
    }
    let bus = zbus::connection::Builder::address(address).build().await?;
    let registry = Some("org.a11y.atspi.Registry");
    for event in WANTED {
        bus.call_method(registry, "/org/a11y/atspi/registry", registry, "RegisterEvent", &event)
            .await?;
    }
    Ok(cached.insert(bus).clone())
}
