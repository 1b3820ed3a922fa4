//! Asks the desktop whether the screen is locked. GNOME and KDE show no window that would tell.

use std::time::Duration;

use desktop::{Code, Error};
use futures_util::future::join_all;

use crate::bus;

/// A service that is stuck holds up each call by this much.
const TIMEOUT: Duration = Duration::from_millis(500);

const GNOME: &str = "org.gnome.ScreenSaver";
const FREEDESKTOP: &str = "org.freedesktop.ScreenSaver";

/// The bus name, path and interface of each service that has `GetActive`.
const SERVICES: [(&str, &str, &str); 4] = [
    // The Shell itself. Since GNOME 40 the next name is a relay that runs only on demand.
    ("org.gnome.Shell.ScreenShield", "/org/gnome/ScreenSaver", GNOME),
    (GNOME, "/org/gnome/ScreenSaver", GNOME),
    (FREEDESKTOP, "/org/freedesktop/ScreenSaver", FREEDESKTOP),
    (FREEDESKTOP, "/ScreenSaver", FREEDESKTOP),
];

/// Whether a screen saver service says that it covers the screen.
pub fn is_active() -> bool {
    let ask_all = async {
        let (bus, running) = bus::session().await?;
        let ask = async |(name, path, interface): (&str, &str, &str)| {
            let reply = bus.call_method(Some(name), path, Some(interface), "GetActive", &());
            reply.await?.body().deserialize::<bool>()
        };
        let services = SERVICES.into_iter().filter(|it| running.iter().any(|name| name == it.0));
        Ok(join_all(services.map(ask)).await.iter().any(|answer| matches!(answer, Ok(true))))
    };
    bus::run(TIMEOUT, ask_all).unwrap_or(false)
}

pub fn refusal() -> Error {
    Code::DesktopUnavailable.because("the screen is locked; ask the person to unlock it")
}
