//! The stop chord on a GNOME without our extension.

use std::convert::Infallible;
use std::time::Duration;

use ashpd::desktop::global_shortcuts::{GlobalShortcuts, NewShortcut};
use desktop::PersonEvent;
use futures_util::StreamExt as _;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use zbus::Connection;

use super::Portal;
use super::memory::Memory;
use crate::wayland::Family;
use crate::wayland::compositor::extension;

/// How long its dialog may hold input up, which has been allowed by then.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);

/// Binds it where that is our part, and gives what reports it from then on.
pub(super) async fn bind<'a>(
    portal: &'a Portal,
    bus: &Connection,
) -> impl Future<Output = Infallible> + use<'a> {
    let is_wanted = portal.0.family == Family::Gnome
        && Memory::NoChord.recall().is_none()
        && !spawn_blocking(extension::is_running).await.unwrap_or(false);
    let shortcuts = if is_wanted { ask(portal, bus).await.ok() } else { None };
    async move {
        if let Some(shortcuts) = shortcuts
            && let Ok(presses) = shortcuts.receive_activated().await
        {
            let report = async |_| portal.0.activity.report(PersonEvent::TakeoverChord);
            presses.for_each(report).await;
        }
        std::future::pending().await
    }
}

async fn ask(portal: &Portal, bus: &Connection) -> ashpd::Result<GlobalShortcuts> {
    let shortcuts = GlobalShortcuts::with_connection(bus.clone()).await?;
    let session = shortcuts.create_session(Default::default()).await?;
    let stop = [NewShortcut::new("stop", "Take the desktop back")
        .preferred_trigger("CTRL+ALT+SHIFT+BackSpace")];
    let request = shortcuts.bind_shortcuts(&session, &stop, None, Default::default());
    // GNOME 48 reports a failure even when it has bound them, so they are asked for.
    let is_bound = portal.asking(timeout(ANSWER_TIMEOUT, request)).await.is_ok()
        && !shortcuts
            .list_shortcuts(&session, Default::default())
            .await?
            .response()?
            .shortcuts()
            .is_empty();
    if !is_bound {
        Memory::NoChord.keep("");
        session.close().await?;
    }
    Ok(shortcuts)
}
