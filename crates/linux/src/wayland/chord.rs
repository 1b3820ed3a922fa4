//! Has the compositor report Ctrl+Alt+Shift+Backspace.
//!
//! Each binding is left in place, since another server may be listening for it too.

use std::os::unix::net::UnixStream;
use std::sync::{Arc, Weak};
use std::thread;

use desktop::{PersonEvent, Result};
use futures_util::StreamExt as _;
use swayipc::{Event, EventType, WorkspaceChange};

use super::Family;
use super::activity::Activity;
use super::client::Client;
use super::compositor::{extension, sway};
use crate::bus::{self, Service};

const SWAY_COMMAND: &str = "nop stop deskhand";

const KDE_SHORTCUTS: Service =
    Service::new("org.kde.kglobalaccel", "/kglobalaccel", "org.kde.KGlobalAccel");
const KDE_OURS: Service =
    Service::new("org.kde.kglobalaccel", "/component/deskhand", "org.kde.kglobalaccel.Component");

/// The component, the action, and what the person's settings call them.
const KDE_ACTION: [&str; 4] = ["deskhand", "stop", "deskhand", "Take the desktop back"];

/// Qt's numbers for Ctrl, Alt, Shift and Backspace.
const QT_CHORD: i32 = 0x0400_0000 | 0x0800_0000 | 0x0200_0000 | 0x0100_0003;

/// KDE's flag that makes a shortcut active.
const SET_PRESENT: u32 = 2;

/// If it fails, the chord still counts as any other key does.
pub(super) fn watch(family: Family, client: &Client, activity: &Arc<Activity>) {
    let activity = Arc::downgrade(activity);
    match family {
        Family::Gnome => bus::spawn("the stop chord", relay(extension::SERVICE, "Chord", activity)),
        Family::Kde => {
            KDE_SHORTCUTS.ask::<()>("doRegister", (Vec::from(KDE_ACTION),));
            let binding = (Vec::from(KDE_ACTION), vec![QT_CHORD], SET_PRESENT);
            KDE_SHORTCUTS.ask::<Vec<i32>>("setShortcut", binding);
            bus::spawn("the stop chord", relay(KDE_OURS, "globalShortcutPressed", activity));
        }
        Family::Sway => {
            let watched = watch_sway(client.pid, activity);
            watched.unwrap_or_else(|error| tracing::warn!("the stop chord is not bound: {error}"));
        }
        Family::Other => {}
    }
}

fn report(activity: &Weak<Activity>) {
    activity.upgrade().inspect(|activity| activity.report(PersonEvent::TakeoverChord));
}

async fn relay(
    service: Service,
    signal: &'static str,
    activity: Weak<Activity>,
) -> zbus::Result<()> {
    let mut signals = service.signals(&bus::background_session().await?, signal).await?;
    while signals.next().await.is_some() {
        report(&activity);
    }
    Ok(())
}

fn watch_sway(pid: u32, activity: Weak<Activity>) -> Result<()> {
    let bind = move || {
        sway::run(pid, &format!("bindsym --no-warn Ctrl+Alt+Shift+BackSpace {SWAY_COMMAND}"))
    };
    let socket = UnixStream::connect(sway::socket(pid)).map_err(sway::failure)?;
    let events =
        swayipc::Connection::from(socket).subscribe([EventType::Binding, EventType::Workspace]);
    let events = events.map_err(sway::failure)?.map_while(Result::ok);
    thread::spawn(move || {
        events.for_each(|event| match event {
            Event::Binding(it) if it.binding.command == SWAY_COMMAND => report(&activity),
            Event::Workspace(it) if it.change == WorkspaceChange::Reload => drop(bind()),
            _ => {}
        });
    });
    bind()
}
