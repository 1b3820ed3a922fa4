//! The desktop portals, through which GNOME and KDE ask the person before they let us in.

mod clipboard;
pub(super) mod memory;
mod screenshot;
mod session;
mod shortcut;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use desktop::{Cancel, Code, Error, Image, Result, Selection};
use parking_lot::{Condvar, Mutex};

use self::memory::Memory;
use super::Family;
use super::activity::Activity;
use super::input::eis::{self, Eis};
use crate::bus::{self, Service};

const NAME: &str = "org.freedesktop.portal.Desktop";
const PATH: &str = "/org/freedesktop/portal/desktop";
const PROPERTIES: Service = Service::new(NAME, PATH, "org.freedesktop.DBus.Properties");

/// How long a call waits for the person's answer. Clients commonly give up on a call after 60 s.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A request that takes longer than this has shown a dialog, for all we can tell.
const DIALOG_TIME: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub(super) struct Portal(Arc<Shared>);

struct Shared {
    family: Family,
    activity: Arc<Activity>,
    state: Mutex<State>,
    changed: Condvar,
    /// How many requests are waiting that may have opened a dialog.
    questions: AtomicUsize,
    /// One at a time, so that there is never a second dialog for it.
    screenshots: tokio::sync::Mutex<()>,
}

#[derive(Default)]
enum State {
    #[default]
    Closed,
    Opening,
    Open(Arc<Session>),
    /// The next call tries again.
    Failed(Error),
}

/// What the person has allowed.
pub(super) struct Session {
    pub devices: Arc<Eis>,
    pub clipboard: Option<Arc<dyn Selection>>,
}

impl Portal {
    pub fn new(family: Family, activity: Arc<Activity>) -> Self {
        let (state, changed, questions, screenshots) = Default::default();
        Self(Arc::new(Shared { family, activity, state, changed, questions, screenshots }))
    }

    /// The session that is open.
    pub fn session(&self) -> Result<Arc<Session>> {
        match &*self.0.state.lock() {
            State::Open(session) if !session.devices.has_ended() => Ok(session.clone()),
            _ => Err(eis::ended()),
        }
    }

    /// The same, which is asked for if there is none. The asking goes on if this gives up.
    pub fn open(&self, cancel: &Cancel) -> Result<Arc<Session>> {
        let (mut state, deadline) = (self.0.state.lock(), Instant::now() + ANSWER_TIMEOUT);
        let mut has_asked = false;
        loop {
            match &*state {
                // One whose devices have gone is still being cleared up.
                State::Open(session) if !session.devices.has_ended() => return Ok(session.clone()),
                State::Failed(error) if has_asked => return Err(error.clone()),
                State::Closed if has_asked => return Err(eis::ended()),
                State::Closed | State::Failed(_) => {
                    check_not_refused()?;
                    *state = State::Opening;
                    bus::spawn("the portal's session", session::run(self.clone()));
                }
                _ if Instant::now() >= deadline => {
                    return Err(unanswered("use the pointer and the keyboard"));
                }
                _ => cancel.check()?,
            }
            has_asked |= matches!(*state, State::Opening);
            self.0.changed.wait_for(&mut state, POLL_INTERVAL);
        }
    }

    /// All monitors, in their own pixels.
    pub fn screenshot(&self) -> Result<Image> {
        let taken = bus::wait(ANSWER_TIMEOUT, bus::detached(screenshot::take(self.clone())));
        taken.flatten().unwrap_or_else(|| Err(unanswered("capture the screen")))
    }

    pub fn is_asking(&self) -> bool {
        self.0.questions.load(Ordering::Relaxed) > 0
    }

    pub fn input_route(&self) -> Result<String> {
        check_offers("RemoteDesktop", 2)?;
        check_not_refused()?;
        Ok(match Memory::Token.recall() {
            Some(_) => "through the RemoteDesktop portal, which you have allowed; nothing was sent",
            None => "through the RemoteDesktop portal, which asks you once; `deskhand wayland allow` asks now",
        }
        .into())
    }

    pub fn screenshot_route(&self) -> Result<String> {
        check_offers("Screenshot", 1)?;
        Ok("through the Screenshot portal, which may ask you once; `deskhand wayland allow` tries it".into())
    }

    pub fn clipboard_route(&self) -> Result<String> {
        check_offers("Clipboard", 1)?;
        Ok("through the portal, if you allow it along with input".into())
    }

    pub fn chord_route(&self) -> Result<String> {
        check_offers("GlobalShortcuts", 1)?;
        match Memory::NoChord.recall() {
            None => Ok("through the GlobalShortcuts portal, once input is allowed".into()),
            Some(_) => Err(Code::PermissionDenied.because(
                "it was not allowed, so it counts only as any other key does; run `deskhand wayland allow`",
            )),
        }
    }

    fn enter(&self, state: State) {
        *self.0.state.lock() = state;
        self.0.changed.notify_all();
    }

    /// Awaits a request that may show a dialog, and then the dialog's going.
    async fn asking<T>(&self, request: impl Future<Output = T>) -> T {
        let mut request = std::pin::pin!(request);
        let _question = Question::new(&self.0);
        if let Ok(answer) = tokio::time::timeout(DIALOG_TIME, &mut request).await {
            return answer;
        }
        let _excuse = Excuse::new(&self.0.activity);
        let answer = request.await;
        tokio::time::sleep(DIALOG_TIME).await;
        answer
    }
}

struct Question<'a>(&'a Shared);

impl<'a> Question<'a> {
    fn new(shared: &'a Shared) -> Self {
        shared.questions.fetch_add(1, Ordering::Relaxed);
        Self(shared)
    }
}

impl Drop for Question<'_> {
    fn drop(&mut self) {
        self.0.questions.fetch_sub(1, Ordering::Relaxed);
    }
}

/// While it lasts, the person's input is their answer.
struct Excuse<'a>(&'a Activity);

impl<'a> Excuse<'a> {
    fn new(activity: &'a Activity) -> Self {
        activity.excuse(true);
        Self(activity)
    }
}

impl Drop for Excuse<'_> {
    fn drop(&mut self) {
        self.0.excuse(false);
    }
}

fn check_offers(portal: &str, version: u32) -> Result<()> {
    let property = (format!("org.freedesktop.portal.{portal}"), "version");
    let offered =
        PROPERTIES.ask::<zbus::OwnedVariant>("Get", property).and_then(|it| u32::try_from(it).ok());
    offered.filter(|&it| it >= version).map(drop).ok_or_else(|| missing(portal))
}

fn check_not_refused() -> Result<()> {
    Memory::Refusal.recall().map_or(Ok(()), |_| Err(refused()))
}

fn missing(portal: &str) -> Error {
    Code::Unsupported.because(format!(
        "this Wayland desktop has no {portal} portal that is new enough; install xdg-desktop-portal \
         with its GNOME or KDE back end, or use a label or target with background=true"
    ))
}

fn refused() -> Error {
    Code::PermissionDenied.because(
        "the person did not allow deskhand to use the pointer, the keyboard or the clipboard, and is \
         not asked again until they run `deskhand wayland allow` or log in anew; reading works, and so \
         do Act, Click and Type with background=true",
    )
}

fn unanswered(doing: &str) -> Error {
    Code::Timeout.because(format!(
        "the desktop is asking the person whether deskhand may {doing}; retry once they have answered"
    ))
}

fn failure(portal: &str, error: ashpd::Error) -> Error {
    match error {
        ashpd::Error::PortalNotFound(_) | ashpd::Error::RequiresVersion(..) => missing(portal),
        error => Code::DesktopUnavailable.because(format!(
            "the desktop's {portal} portal failed ({error}); retry, or run `deskhand doctor`"
        )),
    }
}

/// Ends when the portal's process does, which then answers nothing that it was asked.
async fn restart(bus: &zbus::Connection) -> zbus::Result<impl Future<Output = ()> + use<>> {
    let rule = zbus::MatchRule::builder().sender("org.freedesktop.DBus").member("NameOwnerChanged");
    let mut changes =
        zbus::MessageStream::for_match_rule(rule.arg(0, NAME).build()?, bus, None).await?;
    Ok(async move {
        use futures_util::StreamExt as _;
        while let Some(Ok(change)) = changes.next().await {
            if change
                .body()
                .deserialize::<(&str, &str, &str)>()
                .is_ok_and(|(_, old, _)| !old.is_empty())
            {
                break;
            }
        }
    })
}
