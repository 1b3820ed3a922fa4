//! KWin, through a script that stays loaded while it is in use.

use std::io::Write as _;
use std::time::Duration;

use desktop::{Code, Error, Result, Window, WindowCommand};
use futures_util::StreamExt as _;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use zbus::{Connection, Message, MessageStream};

use super::{Compositor, Scene, script};
use crate::bus::{self, Service};
use crate::wayland::outputs::Output;

const SCRIPTING: Service = Service::new("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting");
const LAYOUTS: Service = Service::new("org.kde.keyboard", "/Layouts", "org.kde.KeyboardLayouts");

const TIMEOUT: Duration = Duration::from_secs(5);

/// How long the script waits for a request. KWin gives up on a D-Bus call after 25 s.
const LIFETIME: Duration = Duration::from_secs(15);

type Request = (String, oneshot::Sender<String>);

#[derive(Default)]
pub(super) struct KWin(Mutex<Option<mpsc::UnboundedSender<Request>>>);

impl KWin {
    fn ask(&self, request: &str) -> Result<String> {
        // The second try is for a script that was just ending.
        self.try_ask(request).or_else(|| self.try_ask(request)).ok_or_else(silence)
    }

    fn try_ask(&self, request: &str) -> Option<String> {
        let mut running = self.0.lock();
        running.take_if(|requests| requests.is_closed());
        let requests = running.get_or_insert_with(|| {
            let (sender, requests) = mpsc::unbounded_channel();
            bus::spawn("KWin's script", relay(requests));
            sender
        });
        let (sender, answer) = oneshot::channel();
        requests.send((request.to_owned(), sender)).ok()?;
        drop(running);
        bus::wait(TIMEOUT, answer)?.ok()
    }
}

fn silence() -> Error {
    Code::DesktopUnavailable.because(
        "KWin does not run our script; deskhand needs Plasma 6, and the desktop's D-Bus session",
    )
}

/// Loads the script, and passes `requests` on until none has come for a while.
async fn relay(mut requests: mpsc::UnboundedReceiver<Request>) -> zbus::Result<()> {
    let bus = Connection::session().await?;
    let own_name = bus.unique_name().map(ToString::to_string).unwrap_or_default();
    let mut file =
        tempfile::Builder::new().suffix(".js").tempfile_in(desktop::wayland::runtime_folder())?;
    file.write_all(include_str!("kwin.js").replace("BUS_NAME", &own_name).as_bytes())?;

    let mut messages = MessageStream::from(&bus);
    let (path, name) = (file.path().to_string_lossy().into_owned(), format!("deskhand{own_name}"));
    let loaded = SCRIPTING.send(&bus, "loadScript", &(path, &name)).await?;
    let kwin = loaded.header().sender().map(ToString::to_string);
    let mut next_call = async || {
        let is_it = |call: &Message| {
            let header = call.header();
            header.member().is_some_and(|it| it == "Next")
                && header.sender().map(ToString::to_string) == kwin
        };
        while let Ok(Some(message)) = timeout(TIMEOUT, messages.next()).await {
            if let Some(call) = message.ok().filter(is_it) {
                return Ok(call);
            }
        }
        Err(zbus::Error::InvalidReply)
    };
    let served = async {
        // A script's own path can be that of another, once one has been unloaded.
        SCRIPTING.send(&bus, "start", &()).await?;
        let mut call = next_call().await?;
        drop(file);
        while let Ok(Some((request, answer))) = timeout(LIFETIME, requests.recv()).await {
            bus.reply(&call.header(), &request).await?;
            call = next_call().await?;
            answer.send(call.body().deserialize()?).ok();
        }
        bus.reply(&call.header(), &"").await
    };
    let served = served.await;
    drop(requests);
    SCRIPTING.send(&bus, "unloadScript", &name).await.and(served)
}

impl Compositor for KWin {
    fn scene(&self, outputs: &[Output]) -> Result<Scene> {
        Ok(script::parse::<script::Told>(&self.ask(script::SCENE)?)?.scene(outputs))
    }

    fn command(&self, window: &Window, command: WindowCommand) -> Result<()> {
        script::parse(&self.ask(&script::command(window.id, command))?)
    }

    fn keyboard(&self) -> (Option<u32>, Option<bool>) {
        // With one layout, there is no such service.
        (Some(LAYOUTS.ask("getLayout", ()).unwrap_or(0)), None)
    }

    fn route(&self) -> Result<String> {
        self.scene(&[]).map(|_| "listed, placed and arranged through a KWin script".into())
    }
}
