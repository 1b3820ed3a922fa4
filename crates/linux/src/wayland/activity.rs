//! Notices the person. A compositor tells only that there has been input, ours included, so what
//! comes while no deskhand server is sending is taken for theirs.

use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;
use std::{process, thread};

use desktop::{PersonEvent, Presence, Result};
use futures_util::StreamExt as _;
use parking_lot::Mutex;
use wayland_client::Proxy as _;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notification_v1::Event as Idleness;
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notifier_v1::{
    ExtIdleNotifierV1, REQ_GET_INPUT_IDLE_NOTIFICATION_SINCE,
};

use super::client::{Client, Handler};
use super::input::{Devices, Step};
use super::ledger::{Entry, Ledger, now};
use super::windows::Toplevels;
use super::{Family, chord, refusal};
use crate::bus::{self, Service};
use crate::idle::Thread;

const IDLE_MONITOR: Service = Service::new(
    "org.gnome.Mutter.IdleMonitor",
    "/org/gnome/Mutter/IdleMonitor/Core",
    "org.gnome.Mutter.IdleMonitor",
);

/// After how long without input a compositor reports the next.
const IDLE_MILLISECONDS: u32 = 1;

/// How long after our input has begun to arrive GNOME may still count more of it. It takes input on
/// a thread that nothing can wait for.
const GNOME_LAG: Duration = Duration::from_millis(30);

/// The same for another server's input, of which we may hear late.
const OTHERS_LAG: Duration = Duration::from_millis(150);

/// The longest that one step of input takes to arrive.
const SENDING_LIMIT: Duration = Duration::from_secs(5);
const ARRIVAL_TIMEOUT: Duration = Duration::from_millis(100);

/// Input that goes on for this long on GNOME is paused, so that the person's can be seen.
const BURST_LIMIT: Duration = Duration::from_millis(500);
const LISTENING_TIME: Duration = Duration::from_millis(60);

/// How long the key or click that started this program, or answered a dialog, takes to end.
const RELEASE_TIME: Duration = Duration::from_millis(300);

const ARRIVAL_POLL_INTERVAL: Duration = Duration::from_micros(500);
const GNOME_POLL_INTERVAL: Duration = Duration::from_millis(5);

pub(super) struct Activity {
    family: Family,
    client: Result<Arc<Client>>,
    /// GNOME passes our input through it, and counts it only then.
    input_thread: Option<Thread>,
    ledger: Result<Ledger>,
    sink: OnceLock<Box<dyn Fn(PersonEvent) + Send + Sync>>,
    watch: OnceLock<Result<()>>,
    times: Mutex<Times>,
}

/// By the ledger's clock.
#[derive(Default)]
struct Times {
    last_person: Duration,
    /// Until when their input is no sign that they want the desktop.
    excused_until: Duration,
    burst_start: Duration,
}

impl Activity {
    pub fn start(family: Family, client: Result<Arc<Client>>) -> Arc<Self> {
        let times = Mutex::new(Times { excused_until: now() + RELEASE_TIME, ..Times::default() });
        let (sink, watch) = Default::default();
        let input_thread =
            client.as_ref().ok().and_then(|it| Thread::named(it.pid, "Mutter Input"));
        let ledger = Ledger::open();
        let activity = Arc::new(Self { family, client, input_thread, ledger, sink, watch, times });
        activity.watch.get_or_init(|| match family {
            Family::Gnome => watch_idle_monitor(Arc::downgrade(&activity)),
            _ => watch_notifications(&*activity.client.clone()?, Arc::downgrade(&activity)),
        });
        activity
    }

    pub fn ledger(&self) -> Result<&Ledger> {
        self.ledger.as_ref().map_err(Clone::clone)
    }

    pub fn report(&self, event: PersonEvent) {
        self.sink.get().inspect(|sink| sink(event));
    }

    /// Whether the person has given any input since `time`.
    pub fn has_acted_since(&self, time: Duration) -> bool {
        self.times.lock().last_person > time
    }

    /// While a dialog of ours `is_open`, their input is the answer to it.
    pub fn excuse(&self, is_open: bool) {
        self.times.lock().excused_until =
            if is_open { Duration::MAX } else { now() + RELEASE_TIME };
    }

    /// Plays `steps`, and keeps them from being taken for the person's.
    pub fn play(&self, devices: &dyn Devices, steps: &[Step]) -> Result<()> {
        let ledger = self.ledger()?;
        let Entry { until, held: before, .. } = ledger.read();
        if self.family == Family::Gnome {
            self.break_burst(until);
        }
        let (mut after, start) = (before.clone(), now());
        for step in steps {
            if let Step::Key(code, is_down) | Step::Button(code, is_down) = *step {
                after.retain(|&held| held != code);
                after.extend(is_down.then_some(code));
            }
        }
        // Until the compositor answers, any part of them may have gone out.
        let touched = [&before[..], &after[..]].concat();
        ledger.write(start + SENDING_LIMIT, &touched)?;
        let sent = devices.play(steps).and_then(|()| self.await_arrival(start));
        ledger.write(now(), if sent.is_ok() { &after } else { &touched }).and(sent)
    }

    pub fn has_leftovers(&self) -> bool {
        self.ledger().is_ok_and(|ledger| !ledger.read().held.is_empty())
    }

    /// Releases what was left down by devices that have gone. GNOME does so by itself, sway only for
    /// keys, and KWin for neither.
    pub fn release_leftovers(&self, devices: &dyn Devices) -> Result<()> {
        let steps = Vec::from_iter(self.ledger()?.read().held.into_iter().rev().map(Step::release));
        if steps.is_empty() { Ok(()) } else { self.play(devices, &steps) }
    }

    fn break_burst(&self, last_sent: Duration) {
        let listened_at = last_sent + GNOME_LAG + LISTENING_TIME;
        if now() < listened_at && now() - self.times.lock().burst_start < BURST_LIMIT {
            return;
        }
        thread::sleep(listened_at.saturating_sub(now()).min(GNOME_LAG + LISTENING_TIME));
        self.times.lock().burst_start = now();
    }

    /// Returns once the compositor has counted the input that was sent at `start`.
    fn await_arrival(&self, start: Duration) -> Result<()> {
        if self.family != Family::Gnome {
            return self.client.clone()?.sync();
        }
        // On a busy machine, the last of the steps can come long after the first.
        while self.input_thread.as_ref().is_some_and(Thread::has_work)
            && now() < start + SENDING_LIMIT / 2
        {
            thread::sleep(ARRIVAL_POLL_INTERVAL);
        }
        let has_arrived = || {
            let idle = IDLE_MONITOR.ask("GetIdletime", ()).map(Duration::from_millis);
            idle.is_none_or(|idle| idle <= now() - start)
        };
        while !has_arrived() && now() < start + ARRIVAL_TIMEOUT {
            thread::sleep(ARRIVAL_POLL_INTERVAL);
        }
        Ok(())
    }

    /// Takes note of input that came no earlier than `time`.
    fn note(&self, time: Duration) {
        let Ok(Entry { pid, until, .. }) = self.ledger().map(Ledger::read) else { return };
        let lag = match self.family {
            _ if pid != process::id() => OTHERS_LAG,
            Family::Gnome => GNOME_LAG,
            _ => Duration::ZERO,
        };
        if time <= until + lag {
            return;
        }
        let mut times = self.times.lock();
        times.last_person = time;
        let is_excused = time <= times.excused_until;
        drop(times);
        if !is_excused {
            self.report(PersonEvent::Pressed(None));
        }
    }
}

fn watch_notifications(client: &Client, activity: Weak<Activity>) -> Result<()> {
    let (notifier, seat): (ExtIdleNotifierV1, WlSeat) =
        (client.bind(1..=2).zip(client.bind(1..=1)))
            .ok_or_else(|| refusal("watch the pointer and the keyboard"))?;
    let handler = Handler::new(move |event| {
        if let (Idleness::Resumed, Some(activity)) = (event, activity.upgrade()) {
            activity.note(now());
        }
    });
    // The older kind is silent while an app, such as a video player, keeps the screen awake.
    match notifier.version() >= REQ_GET_INPUT_IDLE_NOTIFICATION_SINCE {
        true => {
            notifier.get_input_idle_notification(IDLE_MILLISECONDS, &seat, &client.queue, handler)
        }
        false => notifier.get_idle_notification(IDLE_MILLISECONDS, &seat, &client.queue, handler),
    };
    client.sync()
}

fn watch_idle_monitor(activity: Weak<Activity>) -> Result<()> {
    let is_there = IDLE_MONITOR.ask::<u64>("GetIdletime", ());
    is_there.ok_or_else(|| refusal("watch the pointer and the keyboard"))?;
    bus::spawn("the watch for the person", async move {
        let bus = bus::background_session().await?;
        let mut fired = IDLE_MONITOR.signals(&bus, "WatchFired").await?;
        let mut seen = now();
        let mut check = async || {
            let (asked, reply) = (now(), IDLE_MONITOR.send(&bus, "GetIdletime", &()).await?);
            let idle = Duration::from_millis(reply.body().deserialize()?);
            // The idle time is rounded down, and was read at some moment of the call.
            let earliest = asked.saturating_sub(idle + Duration::from_millis(1));
            if earliest > seen {
                seen = now().saturating_sub(idle);
                activity.upgrade().inspect(|activity| activity.note(earliest));
            }
            Ok::<_, zbus::Error>(())
        };
        loop {
            // A watch fires once, so what came before it was set is asked for.
            IDLE_MONITOR.send(&bus, "AddUserActiveWatch", &()).await?;
            check().await?;
            fired.next().await.ok_or(zbus::Error::InvalidReply)??;
            check().await?;
            tokio::time::sleep(GNOME_POLL_INTERVAL).await;
        }
    });
    Ok(())
}

pub(super) struct Person {
    pub activity: Arc<Activity>,
    pub toplevels: Arc<Toplevels>,
}

impl Presence for Person {
    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        self.activity.ledger()?;
        self.activity.watch.wait().clone()?;
        self.activity.sink.get_or_init(|| sink);
        chord::watch(self.toplevels.family, &*self.toplevels.client.clone()?, &self.activity);
        Ok(())
    }

    fn anything_held(&self) -> bool {
        false
    }
}
