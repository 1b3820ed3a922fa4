//! Our connection to the compositor. One thread hands each event to its object's handler, in order.

use std::ops::RangeInclusive;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use desktop::{Code, Error, Result};
use wayland_client::globals::{GlobalList, GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_shm::WlShm;
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle};

/// How long the compositor may take to answer.
const TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Client {
    connection: Connection,
    globals: GlobalList,
    shared_memory: WlShm,
    pub queue: QueueHandle<Events>,
    /// The compositor's process.
    pub pid: u32,
}

/// The queue's state, of which there is none: each object has a [`Handler`].
pub(super) struct Events;

pub(super) struct Handler<I: Proxy>(Box<dyn Fn(I::Event) + Send + Sync>);

impl<I: Proxy + 'static> Handler<I> {
    pub fn new(handle: impl Fn(I::Event) + Send + Sync + 'static) -> Self {
        Self(Box::new(handle))
    }

    pub fn deaf() -> Self {
        Self::new(drop)
    }

    /// One that passes the events on.
    pub fn channel() -> (Self, Receiver<I::Event>)
    where
        I::Event: Send + 'static,
    {
        let (sender, events) = mpsc::channel();
        (Self::new(move |event| drop(sender.send(event))), events)
    }
}

impl<I: Proxy> Dispatch<I, Handler<I>> for Events {
    fn event(
        _: &mut Self,
        _: &I,
        event: I::Event,
        handler: &Handler<I>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        handler.0(event);
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Events {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Client {
    pub fn connect() -> Result<Self> {
        let absent = |cause: &dyn std::fmt::Display| {
            Code::Unsupported.because(format!(
                "the Wayland compositor cannot be reached ({cause}); pass WAYLAND_DISPLAY and \
                 XDG_RUNTIME_DIR on to deskhand, or use a label or target with background=true"
            ))
        };
        let socket = desktop::wayland::connect().map_err(|error| absent(&error))?;
        let peer = rustix::net::sockopt::socket_peercred(&socket).map_err(|it| absent(&it))?;
        let connection = Connection::from_socket(socket).map_err(|error| absent(&error))?;
        let (globals, mut events) = registry_queue_init(&connection).map_err(|it| absent(&it))?;
        let queue = events.handle();
        let shared_memory =
            globals.bind(&queue, 1..=1, Handler::deaf()).map_err(|it| absent(&it))?;
        let dispatch = move || while events.blocking_dispatch(&mut Events).is_ok() {};
        thread::Builder::new().name("wayland".into()).spawn(dispatch).map_err(|it| absent(&it))?;
        Ok(Self {
            connection,
            globals,
            shared_memory,
            queue,
            pid: peer.pid.as_raw_pid().cast_unsigned(),
        })
    }

    pub fn shared_memory(&self) -> &WlShm {
        &self.shared_memory
    }

    pub fn offers(&self, interface: &str) -> bool {
        self.globals.contents().with_list(|all| all.iter().any(|it| it.interface == interface))
    }

    /// A global whose events do not matter, if the compositor has it.
    pub fn bind<I: Proxy + 'static>(&self, versions: RangeInclusive<u32>) -> Option<I> {
        self.globals.bind(&self.queue, versions, Handler::deaf()).ok()
    }

    /// Each global of a kind, with its events.
    pub fn bind_all<I>(&self, version: u32) -> Vec<(I, Receiver<I::Event>)>
    where
        I: Proxy<Event: Send> + 'static,
    {
        let all = self.globals.contents().clone_list().into_iter();
        let bind = |global: wayland_client::globals::Global| {
            let ((handler, events), version) = (Handler::channel(), version.min(global.version));
            (self.globals.registry().bind(global.name, version, &self.queue, handler), events)
        };
        all.filter(|global| global.interface == I::interface().name).map(bind).collect()
    }

    /// Returns once the compositor has dealt with all that was sent, and its events are handled.
    pub fn sync(&self) -> Result<()> {
        let (handler, done) = Handler::channel();
        self.connection.display().sync(&self.queue, handler);
        self.next(&done).map(drop)
    }

    /// Sends what is waiting, and gives the next of `events`.
    pub fn next<T>(&self, events: &Receiver<T>) -> Result<T> {
        self.connection.flush().map_err(|_| gone())?;
        events.recv_timeout(TIMEOUT).map_err(|_| gone())
    }
}

fn gone() -> Error {
    Code::DesktopUnavailable.because("the Wayland compositor has ended, or is not answering")
}
