//! Notifications through `org.freedesktop.Notifications` on the session bus.

use std::collections::HashMap;

use desktop::{Code, Error, Result};
use zbus::{Connection, Variant};

use super::{Notification, TIMEOUT};
use crate::text::escape_markup;

const SERVICE: Option<&str> = Some("org.freedesktop.Notifications");
const OBJECT: &str = "/org/freedesktop/Notifications";

pub(super) fn show(notification: &Notification) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::io("reach the session bus", &error))?;
    runtime.block_on(notify(notification)).map_err(|error| {
        Code::DesktopUnavailable.because(format!(
            "no notification service answers on the session bus; start one, such as dunst: {error}"
        ))
    })
}

async fn notify(Notification { title, message, app_id }: &Notification) -> zbus::Result<()> {
    let bus: Connection =
        zbus::connection::Builder::session().method_timeout(TIMEOUT).build().await?;
    let reply = bus.call_method(SERVICE, OBJECT, SERVICE, "GetCapabilities", &()).await?;
    let capabilities: Vec<String> = reply.body().deserialize()?;
    let reads_markup = capabilities.iter().any(|capability| capability == "body-markup");
    let body = if reads_markup { escape_markup(message) } else { message.clone() };

    let (replaces, icon, default_expiry) = (0_u32, "", -1_i32);
    let (actions, hints) = (Vec::<&str>::new(), HashMap::<&str, Variant>::new());
    let arguments = (app_id, replaces, icon, title, body, actions, hints, default_expiry);
    bus.call_method(SERVICE, OBJECT, SERVICE, "Notify", &arguments).await.map(drop)
}
