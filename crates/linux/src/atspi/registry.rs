//! The accessibility bus, and the apps that have registered on it.
//!
//! Listing apps asks only the bus and its registry, so an app that is frozen cannot hold it up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use desktop::{Code, Result, Scope};
use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use zbus::{Connection, Variant, as_variant};

use super::bulk::{Bulk, BulkProperties};
use super::object::{ACCESSIBLE, APPLICATION, Answer, Direct, Fault, Link, Object, PROPERTIES};
use super::vocabulary::{Reference, Toolkit};

const LAUNCHER: &str = "org.a11y.Bus";
const LAUNCHER_PATH: &str = "/org/a11y/bus";
const STATUS: &str = "org.a11y.Status";

/// How long running apps may take to register once accessibility is switched on.
const JOINING_TIME: Duration = Duration::from_millis(1500);

/// A bulk read covers all of an app's windows and closed menus. Past this many objects, it takes longer
/// than asking about what shows.
const BULK_LIMIT: usize = 1_000;

/// About how many objects a bulk read tells of in the time that asking about one takes.
const BULK_SPEEDUP: usize = 10;

/// A process that offers a tree.
pub struct App {
    pub pid: u32,
    /// Whether it has shown a web page.
    pub is_awake: AtomicBool,
    /// How many objects its last bulk read told of.
    bulk_size: AtomicUsize,
    /// The way to it through the bus, which is known without asking it.
    by_bus: Link,
    link: OnceCell<Arc<Link>>,
}

impl App {
    pub fn serial(&self) -> u64 {
        self.by_bus.serial
    }

    pub fn bus_name(&self) -> String {
        self.by_bus.name.clone()
    }

    /// The object that holds its frames. The first call waits for the app.
    pub async fn root(&self) -> Answer<Object> {
        let link = self.link.get_or_try_init(|| async {
            let root = Object::root(Arc::new(self.by_bus.clone()));
            let toolkit = Toolkit::named(&root.get::<String>(APPLICATION, "ToolkitName").await?);
            let address = match toolkit {
                Toolkit::Qt | Toolkit::Gtk4 => None,
                _ => root.call(APPLICATION, "GetApplicationBusAddress", &()).await.ok(),
            };
            let direct = match address {
                Some(address) => Direct::open(address).await,
                None => None,
            };
            Ok::<_, Fault>(Arc::new(Link { toolkit, direct, ..self.by_bus.clone() }))
        });
        Ok(Object::root(link.await?.clone()))
    }

    /// One of its objects, made quick to walk from where a bulk read does that.
    pub async fn ready_to_walk(&self, object: &Object, scope: Scope) -> Object {
        let size = self.bulk_size.load(Ordering::Relaxed);
        match object.toolkit() {
            Toolkit::Atk if size <= BULK_LIMIT => {
                let bulk = object.read_bulk().await;
                let size = bulk.as_ref().map_or(usize::MAX, BulkProperties::size);
                self.bulk_size.store(size, Ordering::Relaxed);
                bulk.map_or_else(|_| object.clone(), |bulk| object.with(Bulk::made(bulk)))
            }
            // Its answer covers every tab, so a short page is quicker without.
            Toolkit::Chromium if scope == Scope::Everything => {
                object.with(Bulk::put_off(BULK_LIMIT.max(size / BULK_SPEEDUP)))
            }
            _ => object.clone(),
        }
    }

    /// Learns from the walk that started at `object` what a bulk read costs.
    pub fn note_walk(&self, object: &Object) {
        object.bulk_size().inspect(|&size| self.bulk_size.store(size, Ordering::Relaxed));
    }

    /// Whether its own socket is open, if it has one.
    fn socket_is_open(&self) -> Option<bool> {
        Some(!self.link.get()?.direct.as_ref()?.connection.is_closed())
    }
}

/// Connects on first use, and again whenever the bus has gone.
#[derive(Default)]
pub struct Registry {
    bus: tokio::sync::Mutex<Option<Connection>>,
    address: Mutex<Option<String>>,
    apps: Mutex<Vec<Arc<App>>>,
    serials: AtomicU64,
    /// When we switched accessibility on, if it was off.
    switched_on: Mutex<Option<Instant>>,
}

impl Registry {
    /// The apps that are registered now.
    pub async fn apps(&self) -> Result<Vec<Arc<App>>> {
        let mut bus = self.bus.lock().await;
        if let Some(bus) = &*bus
            && let Ok(apps) = self.list(bus).await
        {
            return Ok(apps);
        }
        let apps = async { self.list(bus.insert(self.connect().await?)).await };
        apps.await.map_err(|error| {
            Code::NoTree.because(format!(
                "the accessibility bus cannot be reached ({error}); install at-spi2-core and run \
                 inside the desktop's D-Bus session, or use Screenshot and Read mode=ocr"
            ))
        })
    }

    /// Where the bus is, once it has been found.
    pub fn address(&self) -> Option<String> {
        self.address.lock().clone()
    }

    /// Whether `app` was still there when the apps were last listed.
    pub fn holds(&self, app: &App) -> bool {
        self.apps.lock().iter().any(|held| held.serial() == app.serial())
    }

    /// Whether apps may still be registering because accessibility has just been switched on.
    pub fn apps_are_joining(&self) -> bool {
        self.switched_on.lock().is_some_and(|since| since.elapsed() < JOINING_TIME)
    }

    async fn connect(&self) -> zbus::Result<Connection> {
        let session = Connection::session().await;
        if let Ok(session) = &session
            && let Err(error) = self.switch_on(session).await
        {
            tracing::debug!("accessibility could not be switched on: {error}");
        }
        let address = match std::env::var("AT_SPI_BUS_ADDRESS") {
            Ok(address) if !address.is_empty() => address,
            _ => session?
                .call_method(Some(LAUNCHER), LAUNCHER_PATH, Some(LAUNCHER), "GetAddress", &())
                .await?
                .body()
                .deserialize()?,
        };
        *self.address.lock() = Some(address.clone());
        zbus::connection::Builder::address(&*address).build().await
    }

    /// Qt and Firefox offer a tree only while `IsEnabled` is set. `ScreenReaderEnabled` is left
    /// alone, since it can start a screen reader.
    async fn switch_on(&self, session: &Connection) -> zbus::Result<()> {
        let property = (STATUS, "IsEnabled");
        let reply =
            session.call_method(Some(LAUNCHER), LAUNCHER_PATH, Some(PROPERTIES), "Get", &property);
        if !reply.await?.body().deserialize::<as_variant::Deserialize<bool>>()?.0 {
            *self.switched_on.lock() = Some(Instant::now());
            set_enabled(session, true).await?;
        }
        Ok(())
    }

    /// Switches accessibility on again, in case another server has put it back on its way out.
    pub async fn keep_switched_on(&self) {
        if let Ok(session) = Connection::session().await {
            self.switch_on(&session).await.ok();
        }
    }

    /// Puts `IsEnabled` back as it was found.
    pub async fn restore(&self) -> zbus::Result<()> {
        if self.switched_on.lock().take().is_none() {
            return Ok(());
        }
        set_enabled(&Connection::session().await?, false).await
    }

    async fn list(&self, bus: &Connection) -> zbus::Result<Vec<Arc<App>>> {
        let (registry, root) = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root");
        let reply = bus.call_method(Some(registry), root, Some(ACCESSIBLE), "GetChildren", &());
        let listed: Vec<Reference> = reply.await?.body().deserialize()?;
        let mut unknown: Vec<String> = listed.into_iter().map(|(name, _)| name).collect();
        self.apps.lock().retain(|app| {
            if app.by_bus.bus.server_guid() != bus.server_guid() {
                // Apps do not join a restarted bus, but their own sockets go on working.
                return app.socket_is_open() == Some(true);
            }
            let place = unknown.iter().position(|name| *name == app.by_bus.name);
            let place = place.filter(|_| app.socket_is_open() != Some(false));
            place.map(|place| unknown.swap_remove(place)).is_some()
        });
        let joined = join_all(unknown.into_iter().map(|name| self.admit(bus, name))).await;
        let mut apps = self.apps.lock();
        apps.extend(joined.into_iter().flatten());
        Ok(apps.clone())
    }

    async fn admit(&self, bus: &Connection, name: String) -> zbus::Result<Arc<App>> {
        let (daemon, path) = (Some("org.freedesktop.DBus"), "/org/freedesktop/DBus");
        let reply =
            bus.call_method(daemon, path, daemon, "GetConnectionUnixProcessID", &name).await;
        let pid = reply?.body().deserialize()?;
        let serial = self.serials.fetch_add(1, Ordering::Relaxed);
        let (toolkit, bus) = (Toolkit::Atk, bus.clone());
        let by_bus = Link { serial, name, toolkit, bus, direct: None, bulk: None };
        let (is_awake, bulk_size) = Default::default();
        Ok(Arc::new(App { pid, is_awake, bulk_size, by_bus, link: OnceCell::new() }))
    }
}

async fn set_enabled(session: &Connection, enabled: bool) -> zbus::Result<()> {
    let change = (STATUS, "IsEnabled", Variant::from(enabled));
    session.call_method(Some(LAUNCHER), LAUNCHER_PATH, Some(PROPERTIES), "Set", &change).await?;
    Ok(())
}
