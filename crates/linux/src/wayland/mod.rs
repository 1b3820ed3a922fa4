//! Windows, input and pixels on a Wayland desktop.
//!
//! No one protocol gives these, so each part takes the route that the compositor offers. Positions
//! are in the compositor's logical pixels. X11 apps are reached the same way as all others.

mod access;
mod activity;
mod chord;
mod client;
mod compositor;
mod input;
mod ledger;
mod outputs;
mod portal;
mod screen;
mod windows;

use std::sync::Arc;
use std::time::Duration;

use desktop::{Code, Error, Overlay, Result, Sprite};

use self::access::Access;
use self::activity::{Activity, Person};
use self::client::Client;
pub use self::compositor::extension;
use self::input::Seat;
pub use self::portal::memory::{consent_files, forget_refusals};
use self::screen::Monitors;
use self::windows::{Toplevels, WindowList};
use crate::Parts;

/// Which compositor it is, where that decides a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Gnome,
    Kde,
    Sway,
    Other,
}

impl Family {
    fn of(client: &Client) -> Self {
        match () {
            () if client.offers("gtk_shell1") => Self::Gnome,
            () if client.offers("org_kde_plasma_shell") => Self::Kde,
            () if compositor::sway::socket(client.pid).exists() => Self::Sway,
            () => Self::Other,
        }
    }
}

/// Connects to the compositor. Without one, trees and their actions still work.
pub(crate) fn connect() -> Result<Parts> {
    let client = Client::connect().map(Arc::new);
    let family = client.as_deref().map_or(Family::Other, Family::of);
    let toplevels = Toplevels::new(family, client.clone());
    let activity = Activity::start(family, client.clone());
    let access = Access::new(family, client.clone(), &toplevels, &activity);
    Ok(Parts {
        atspi: toplevels.atspi.clone(),
        input: Box::new(Seat::new(access.clone(), toplevels.clone(), activity.clone())),
        presence: Box::new(Person { activity, toplevels: toplevels.clone() }),
        overlay: Box::new(NoOverlay),
        screen: Box::new(Monitors { access: access.clone(), toplevels: toplevels.clone() }),
        windows: Box::new(WindowList(toplevels)),
        consent: Some(Box::new(access)),
    })
}

/// `doing` completes "does not let a program …".
fn refusal(doing: &str) -> Error {
    Code::Unsupported.because(format!(
        "this Wayland desktop does not let a program {doing}; use Act, Click or Type on a label or \
         target with background=true, and see `deskhand doctor`"
    ))
}

/// GNOME and KDE show a sign of their own while a program may send input.
struct NoOverlay;

impl Overlay for NoOverlay {
    fn show(&self, _: Vec<Sprite>) {}

    fn flash(&self, _: Vec<Sprite>, _: Duration) {}
}
