//! The RemoteDesktop session, from its dialog to its end.

use std::sync::Arc;
use std::time::Duration;

use ashpd::desktop::clipboard::Clipboard;
use ashpd::desktop::remote_desktop::{
    DeviceType, RemoteDesktop, SelectDevicesOptions, SelectedDevices,
};
use ashpd::desktop::{PersistMode, ResponseError};
use desktop::{Code, Error, PersonEvent, Result};
use futures_util::StreamExt as _;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use zbus::Connection;

use super::clipboard::SharedClipboard;
use super::memory::{self, Memory};
use super::{Portal, Session, State, check_not_refused, refused, restart, shortcut};
use crate::screen_lock;
use crate::wayland::Family;
use crate::wayland::input::eis::Eis;

const APP_ID: &str = "org.deskhand.Deskhand";

const BOTH_DEVICES: DeviceType = DeviceType::KEYBOARD.union(DeviceType::POINTER);

/// How long after its devices have gone the portal may take to say that it closed the session.
const CLOSING_TIME: Duration = Duration::from_millis(250);

/// How long a session that only releases keys may take to start. By then it has opened a dialog.
const CLEARING_TIMEOUT: Duration = Duration::from_secs(5);

type RemoteSession = ashpd::desktop::Session<RemoteDesktop>;

/// Opens a session, publishes it, and returns when it is over.
pub(super) async fn run(portal: Portal) -> zbus::Result<()> {
    let served = connected(async |bus| serve(&portal, &bus).await).await;
    // The compositor counts the release of what we held as input.
    portal.0.activity.excuse(false);
    portal.session().inspect(|session| session.devices.close()).ok();
    if served == Ok(Ending::Withdrawn) {
        portal.0.activity.report(PersonEvent::TakeoverChord);
    }
    let was_open = matches!(*portal.0.state.lock(), State::Open(_));
    if was_open && portal.0.family == Family::Kde && portal.0.activity.has_leftovers() {
        timeout(CLEARING_TIMEOUT, connected(async |bus| clear_up(&portal, &bus).await)).await.ok();
    }
    if served == Ok(Ending::Withdrawn) {
        Memory::Token.forget();
    }
    portal.enter(served.map_or_else(State::Failed, |_| State::Closed));
    Ok(())
}

#[derive(PartialEq)]
enum Ending {
    /// The person has stopped it.
    Withdrawn,
    Lost,
}

fn failure(error: impl Into<ashpd::Error>) -> Error {
    super::failure("RemoteDesktop", error.into())
}

/// Runs `work` on a connection of its own, to which the portal ties our name and our sessions.
async fn connected<T>(work: impl AsyncFnOnce(Connection) -> Result<T>) -> Result<T> {
    let bus = Connection::session().await.map_err(failure)?;
    let restart = restart(&bus).await.map_err(failure)?;
    introduce(&bus).await;
    let outcome = tokio::select! {
        outcome = work(bus.clone()) => outcome,
        () = restart => Err(Code::DesktopUnavailable.because("the desktop's portal has restarted; retry")),
    };
    bus.close().await.ok();
    outcome
}

async fn serve(portal: &Portal, bus: &Connection) -> Result<Ending> {
    let turn = spawn_blocking(memory::lock).await;
    // The server that we waited for may have had its answer.
    check_not_refused()?;
    let (remote, session) = prepare(bus).await.map_err(failure)?;
    let mut closed = std::pin::pin!(session.receive_closed().await.map_err(failure)?);
    let clipboard = match Clipboard::with_connection(bus.clone()).await {
        Ok(it) if portal.0.family == Family::Gnome => {
            SharedClipboard::request(it, session.clone()).await.ok()
        }
        _ => None,
    };
    let allowed = start(portal, &remote, &session).await?;
    let socket = remote.connect_to_eis(&session, Default::default()).await.map_err(failure)?;
    let (ended, end) = oneshot::channel();
    let devices = Eis::start(socket, || _ = ended.send(())).map_err(failure)?;
    let chord = shortcut::bind(portal, bus).await;
    drop(turn);
    let clipboard =
        clipboard.filter(|_| allowed.is_clipboard_enabled()).map(|it| Arc::new(it) as _);
    portal.enter(State::Open(Arc::new(Session { devices, clipboard })));

    let was_closed = tokio::select! {
        _ = closed.next() => true,
        _ = end => timeout(CLOSING_TIME, closed.next()).await.is_ok(),
        never = chord => match never {},
    };
    // GNOME also closes it as the screen locks, which takes no consent back.
    let is_locked = was_closed && spawn_blocking(screen_lock::is_active).await.unwrap_or(false);
    Ok(if was_closed && !is_locked { Ending::Withdrawn } else { Ending::Lost })
}

/// KWin leaves down what a session held when it ended, and only another can release that.
async fn clear_up(portal: &Portal, bus: &Connection) -> Result<()> {
    let _turn = spawn_blocking(memory::lock).await;
    Memory::Token.recall().ok_or_else(refused)?;
    let (remote, session) = prepare(bus).await.map_err(failure)?;
    start(portal, &remote, &session).await?;
    let socket = remote.connect_to_eis(&session, Default::default()).await.map_err(failure)?;
    let (devices, activity) =
        (Eis::start(socket, || {}).map_err(failure)?, portal.0.activity.clone());
    let release = move || {
        let released = activity.release_leftovers(&*devices);
        devices.close();
        released
    };
    spawn_blocking(release).await.unwrap_or(Ok(()))
}

async fn prepare(bus: &Connection) -> ashpd::Result<(RemoteDesktop, Arc<RemoteSession>)> {
    let remote = RemoteDesktop::with_connection(bus.clone()).await?;
    let session = remote.create_session(Default::default()).await?;
    let wish = SelectDevicesOptions::default()
        .set_devices(BOTH_DEVICES)
        .set_persist_mode(PersistMode::ExplicitlyRevoked)
        .set_restore_token(Memory::Token.recall().filter(|it| is_token(it)).as_deref());
    remote.select_devices(&session, wish).await?;
    Ok((remote, Arc::new(session)))
}

/// Asks the person unless the token speaks for them, and keeps their answer.
async fn start(
    portal: &Portal,
    remote: &RemoteDesktop,
    session: &RemoteSession,
) -> Result<SelectedDevices> {
    let answer = portal.asking(remote.start(session, None, Default::default())).await;
    match answer.and_then(|request| request.response()) {
        Ok(allowed) if allowed.devices().contains(BOTH_DEVICES) => {
            allowed
                .restore_token()
                .map_or_else(|| Memory::Token.forget(), |it| Memory::Token.keep(it));
            Ok(allowed)
        }
        Ok(_) | Err(ashpd::Error::Response(ResponseError::Cancelled)) => {
            Memory::Token.forget();
            Memory::Refusal.keep("");
            Err(refused())
        }
        Err(error) => Err(failure(error)),
    }
}

/// The portal refuses a session whose token is no UUID.
fn is_token(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.chars().all(|it| it == '-' || it.is_ascii_hexdigit())
}

/// Has the dialogs name deskhand, and keep their answers for it whichever client has started it.
/// The portal takes a name only from a program with a desktop entry, and an old one takes none.
async fn introduce(bus: &Connection) {
    let entry = "[Desktop Entry]\nType=Application\nName=deskhand\nExec=true\nNoDisplay=true\n";
    let Some(folder) = dirs::data_dir().map(|data| data.join("applications")) else { return };
    let path = folder.join(format!("{APP_ID}.desktop"));
    if !path.exists() {
        std::fs::create_dir_all(folder).and_then(|()| std::fs::write(path, entry)).ok();
    }
    if let Ok(id) = APP_ID.parse()
        && let Err(error) = ashpd::register_host_app_with_connection(bus.clone(), id).await
    {
        tracing::debug!("the portal does not take our name: {error}");
    }
}
