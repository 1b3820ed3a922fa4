//! The RemoteDesktop session, from its dialog to its end.

use std::sync::Arc;
use std::time::Duration;

use ashpd::desktop::clipboard::Clipboard;
use ashpd::desktop::remote_desktop::{DeviceType, RemoteDesktop, SelectDevicesOptions};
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

/// How long after its devices have gone the portal may take to say that it closed the session.
const CLOSING_TIME: Duration = Duration::from_millis(250);

/// Opens a session, publishes it, and returns when it is over.
pub(super) async fn run(portal: Portal) -> zbus::Result<()> {
    let served = async {
        // The portal ties our name and our sessions to the connection.
        let bus = Connection::session().await.map_err(failure)?;
        let restart = restart(&bus).await.map_err(failure)?;
        let served = tokio::select! {
            served = serve(&portal, &bus) => served,
            () = restart => Err(Code::DesktopUnavailable.because("the desktop's portal has restarted; retry")),
        };
        bus.close().await.ok();
        served
    };
    let served = served.await;
    portal.session().inspect(|session| session.devices.close()).ok();
    portal.enter(served.map_or_else(State::Failed, |()| State::Closed));
    Ok(())
}

fn failure(error: impl Into<ashpd::Error>) -> Error {
    super::failure("RemoteDesktop", error.into())
}

async fn serve(portal: &Portal, bus: &Connection) -> Result<()> {
    let turn = spawn_blocking(memory::lock).await;
    // The server that we waited for may have had its answer.
    check_not_refused()?;
    introduce(bus).await;
    let remote = RemoteDesktop::with_connection(bus.clone()).await.map_err(failure)?;
    let session = Arc::new(remote.create_session(Default::default()).await.map_err(failure)?);
    let mut closed = std::pin::pin!(session.receive_closed().await.map_err(failure)?);

    let both = DeviceType::KEYBOARD | DeviceType::POINTER;
    let wish = SelectDevicesOptions::default()
        .set_devices(both)
        .set_persist_mode(PersistMode::ExplicitlyRevoked)
        .set_restore_token(Memory::Token.recall().filter(|it| is_token(it)).as_deref());
    remote.select_devices(&session, wish).await.map_err(failure)?;
    let clipboard = match Clipboard::with_connection(bus.clone()).await {
        Ok(clipboard) if portal.0.family == Family::Gnome => {
            SharedClipboard::request(clipboard, session.clone()).await.ok()
        }
        _ => None,
    };
    let answer = portal.asking(remote.start(&session, None, Default::default())).await;
    let allowed = match answer.and_then(|request| request.response()) {
        Ok(allowed) if allowed.devices().contains(both) => allowed,
        Ok(_) | Err(ashpd::Error::Response(ResponseError::Cancelled)) => {
            Memory::Token.forget();
            Memory::Refusal.keep("");
            return Err(refused());
        }
        Err(error) => return Err(failure(error)),
    };
    allowed
        .restore_token()
        .map_or_else(|| Memory::Token.forget(), |token| Memory::Token.keep(token));

    let socket = remote.connect_to_eis(&session, Default::default()).await.map_err(failure)?;
    let (ended, end) = oneshot::channel();
    let devices = Eis::start(socket, || _ = ended.send(())).map_err(failure)?;
    let chord = shortcut::bind(portal, bus).await;
    drop(turn);
    let clipboard = clipboard.filter(|_| allowed.is_clipboard_enabled());
    portal.enter(State::Open(Arc::new(Session {
        devices,
        clipboard: clipboard.map(|it| Arc::new(it) as _),
    })));

    let was_closed = tokio::select! {
        _ = closed.next() => true,
        _ = end => timeout(CLOSING_TIME, closed.next()).await.is_ok(),
        never = chord => match never {},
    };
    // GNOME also closes it as the screen locks, which takes no consent back.
    if was_closed && !spawn_blocking(screen_lock::is_active).await.unwrap_or(false) {
        Memory::Token.forget();
        portal.0.activity.report(PersonEvent::TakeoverChord);
    }
    Ok(())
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
