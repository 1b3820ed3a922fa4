//! Suspends an input method that would compose typed letters into other text, as Pinyin does.

use std::time::Duration;
use std::{env, fs};

use zbus::{Connection, Variant};

use crate::bus;

/// Switching may have to start an engine's process.
const TIMEOUT: Duration = Duration::from_secs(3);

const IBUS: &str = "org.freedesktop.IBus";
/// IBus's engines for plain layouts pass every key on. Choosing one does not change X's layout.
const IBUS_PLAIN_PREFIX: &str = "xkb:";
const IBUS_PLAIN_ENGINE: &str = "xkb:us::eng";

const FCITX: &str = "org.fcitx.Fcitx5";
const FCITX_ACTIVE: i32 = 2;
const FCITX_PLAIN_PREFIX: &str = "keyboard-";

/// What has to be switched on again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Suspended {
    Fcitx,
    Ibus { engine: String },
}

/// The input method framework that runs on this desktop.
pub(crate) enum Framework {
    Fcitx(Connection),
    Ibus(Connection),
}

impl Framework {
    /// Fcitx comes first, since it also poses as IBus.
    pub fn find() -> Option<Self> {
        let session = bus::run(TIMEOUT, bus::session());
        if let Some((bus, _)) = session.filter(|(_, names)| names.iter().any(|it| it == FCITX)) {
            return Some(Self::Fcitx(bus));
        }
        let address = ibus_address()?;
        bus::run(TIMEOUT, async { zbus::connection::Builder::address(&*address).build().await })
            .map(Self::Ibus)
    }

    /// What is composing in the focused field, if anything is.
    pub fn composing(&self) -> Option<Suspended> {
        let ask = async {
            match self {
                Self::Fcitx(bus) => {
                    if fcitx(bus, "State").await?.body().deserialize::<i32>()? != FCITX_ACTIVE {
                        return Ok(None);
                    }
                    let name: String =
                        fcitx(bus, "CurrentInputMethod").await?.body().deserialize()?;
                    Ok((!name.starts_with(FCITX_PLAIN_PREFIX)).then_some(Suspended::Fcitx))
                }
                Self::Ibus(bus) => {
                    let body = ibus(bus, "GetGlobalEngine", &()).await?.body();
                    let engine = engine_name(&body.deserialize()?);
                    let engine = engine.filter(|name| !name.starts_with(IBUS_PLAIN_PREFIX));
                    Ok(engine.map(|engine| Suspended::Ibus { engine }))
                }
            }
        };
        bus::run(TIMEOUT, ask).flatten()
    }

    pub fn suspend(&self) {
        match self {
            Self::Fcitx(bus) => bus::run(TIMEOUT, fcitx(bus, "Deactivate")),
            Self::Ibus(bus) => bus::run(TIMEOUT, ibus(bus, "SetGlobalEngine", &IBUS_PLAIN_ENGINE)),
        };
    }

    pub fn resume(&self, suspended: &Suspended) {
        match (self, suspended) {
            (Self::Fcitx(bus), Suspended::Fcitx) => bus::run(TIMEOUT, fcitx(bus, "Activate")),
            (Self::Ibus(bus), Suspended::Ibus { engine }) => {
                bus::run(TIMEOUT, ibus(bus, "SetGlobalEngine", engine))
            }
            _ => None,
        };
    }
}

async fn fcitx(bus: &Connection, method: &str) -> zbus::Result<zbus::Message> {
    let interface = "org.fcitx.Fcitx.Controller1";
    bus.call_method(Some(FCITX), "/controller", Some(interface), method, &()).await
}

async fn ibus(
    bus: &Connection,
    method: &str,
    arguments: &(impl serde::Serialize + zbus::DynamicType),
) -> zbus::Result<zbus::Message> {
    bus.call_method(Some(IBUS), "/org/freedesktop/IBus", Some(IBUS), method, arguments).await
}

/// An engine's description starts with its type, its attachments and its name.
fn engine_name(description: &Variant) -> Option<String> {
    match description {
        Variant::Variant(inner) => engine_name(inner),
        Variant::Structure(fields) => match fields.fields().get(2)? {
            Variant::Str(name) => Some(name.to_string()),
            _ => None,
        },
        _ => None,
    }
}

/// IBus has a bus of its own, whose address is in a file named for the machine and the display.
fn ibus_address() -> Option<String> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    if let Some(address) = variable("IBUS_ADDRESS") {
        return Some(address);
    }
    let display = match desktop::wayland::is_session() {
        true => format!(":{}", variable("WAYLAND_DISPLAY")?),
        false => variable("DISPLAY")?,
    };
    let (host, number) = display.rsplit_once(':')?;
    let (host, number) = (if host.is_empty() { "unix" } else { host }, number.split('.').next()?);
    let machine = ["/var/lib/dbus/machine-id", "/etc/machine-id"].map(fs::read_to_string);
    let machine = machine.into_iter().flatten().next().unwrap_or_else(|| "machine-id".into());
    let config = variable("XDG_CONFIG_HOME").or_else(|| Some(variable("HOME")? + "/.config"))?;
    let file = format!("{config}/ibus/bus/{}-{host}-{number}", machine.trim());
    let content = fs::read_to_string(file).ok()?;
    content.lines().find_map(|line| line.strip_prefix("IBUS_ADDRESS=")).map(String::from)
}
