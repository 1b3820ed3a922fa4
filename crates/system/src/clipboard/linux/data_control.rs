//! A Wayland clipboard through data-control, which KWin and sway offer to programs without a window.

use std::os::fd::{AsFd as _, BorrowedFd};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, thread};

use desktop::{Listing, Offer, OwnerEvent, OwnerSink, Result, Selection, pipe};
use parking_lot::Mutex;
use wayland_client::globals::{GlobalList, GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_callback::{self, WlCallback};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{
    Connection, Dispatch, Proxy as _, QueueHandle, delegate_noop, event_created_child,
};
use wayland_protocols::ext::data_control::v1::client as ext;
use wayland_protocols_wlr::data_control::v1::client as wlr;

use crate::clipboard::{TIMEOUT, failure};

/// How long a clipboard manager may take to read new content, which is no app's paste.
const MANAGER_TIME: Duration = Duration::from_millis(30);

pub(super) struct DataControl {
    connection: Connection,
    queue: QueueHandle<State>,
    /// Makes a source of these offers the selection, or empties it.
    publish: Publish,
    state: State,
}

type Publish = Box<dyn Fn(Option<Source>) + Send + Sync>;

/// Has the owner write a format into a pipe.
type Receive = Box<dyn Fn(String, BorrowedFd) + Send>;

#[derive(Clone, Default)]
struct State(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    current: Option<(Vec<String>, Receive)>,
    version: i64,
    /// Counts our sources, of which only the last one matters.
    sources: u64,
    sink: Option<OwnerSink>,
    is_replaced: bool,
}

struct Source {
    number: u64,
    offers: Arc<[Offer]>,
}

impl DataControl {
    /// `None` if the compositor has no such protocol.
    pub fn connect() -> Option<Self> {
        let connection = Connection::from_socket(desktop::wayland::connect().ok()?).ok()?;
        let (globals, mut events) = registry_queue_init(&connection).ok()?;
        let queue = events.handle();
        let seat = globals.bind(&queue, 1..=1, ()).ok()?;
        let publish =
            bind_ext(&globals, &queue, &seat).or_else(|| bind_wlr(&globals, &queue, &seat))?;
        let state = State::default();
        let mut own = state.clone();
        events.roundtrip(&mut own).ok()?;
        thread::spawn(move || {
            while events.blocking_dispatch(&mut own).is_ok() {}
            own.report(OwnerEvent::Replaced);
        });
        Some(Self { connection, queue, publish, state })
    }
}

impl Drop for DataControl {
    fn drop(&mut self) {
        // That ends the thread.
        rustix::net::shutdown(self.connection.backend().poll_fd(), rustix::net::Shutdown::Both)
            .ok();
    }
}

impl State {
    fn report(&self, event: OwnerEvent) {
        let mut shared = self.0.lock();
        shared.is_replaced |= event == OwnerEvent::Replaced;
        shared.sink.as_ref().inspect(|sink| sink(event));
    }
}

impl Selection for DataControl {
    fn listing(&self) -> Result<Option<Listing>> {
        let Shared { current, version, .. } = &*self.state.0.lock();
        let listing = |(formats, _): &(Vec<String>, _)| Listing {
            formats: formats.clone(),
            source: None,
            version: *version,
        };
        Ok(current.as_ref().map(listing).filter(|listing| !listing.formats.is_empty()))
    }

    fn read(&self, format: &str, limit: usize) -> Result<Option<Offer>> {
        let (ours, theirs) = io::pipe().map_err(failure)?;
        match &self.state.0.lock().current {
            Some((_, receive)) => receive(format.to_owned(), theirs.as_fd()),
            None => return Ok(None),
        }
        self.connection.flush().map_err(failure)?;
        drop(theirs);
        Ok(Some(Offer::new(format, pipe::drain(ours.into(), limit).map_err(failure)?)))
    }

    fn own(&self, offers: Vec<Offer>, sink: OwnerSink) -> Result<()> {
        let mut shared = self.state.0.lock();
        (shared.sources, shared.sink) = (shared.sources + 1, None);
        let source = Source { number: shared.sources, offers: offers.into() };
        if !shared.is_replaced {
            (self.publish)((!source.offers.is_empty()).then_some(source));
        }
        drop(shared);
        // Only our thread may read, so `roundtrip` is no use here.
        let (done, is_done) = mpsc::channel();
        self.connection.display().sync(&self.queue, done);
        self.connection.flush().map_err(failure)?;
        is_done.recv_timeout(TIMEOUT).map_err(failure)?;
        thread::sleep(MANAGER_TIME);
        let mut shared = self.state.0.lock();
        if shared.is_replaced {
            sink(OwnerEvent::Replaced);
        }
        shared.sink = Some(sink);
        Ok(())
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for State {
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

impl Dispatch<WlCallback, mpsc::Sender<()>> for State {
    fn event(
        _: &mut Self,
        _: &WlCallback,
        _: wl_callback::Event,
        done: &mpsc::Sender<()>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        done.send(()).ok();
    }
}

delegate_noop!(State: ignore WlSeat);

/// The standard protocol and wlroots' older one differ only in their names.
macro_rules! protocol {
    ($bind:ident, $family:ident, $manager:ident::$Manager:ident, $device:ident::$Device:ident,
     $offer:ident::$Offer:ident, $source:ident::$Source:ident) => {
        fn $bind(globals: &GlobalList, queue: &QueueHandle<State>, seat: &WlSeat) -> Option<Publish> {
            let manager: $family::$manager::$Manager = globals.bind(queue, 1..=1, ()).ok()?;
            let (device, queue) = (manager.get_data_device(seat, queue, ()), queue.clone());
            Some(Box::new(move |source| {
                let source = source.map(|source| {
                    let offers = source.offers.clone();
                    let source = manager.create_data_source(&queue, source);
                    offers.iter().for_each(|offer| source.offer(offer.format.clone()));
                    source
                });
                device.set_selection(source.as_ref());
            }))
        }

        delegate_noop!(State: $family::$manager::$Manager);

        impl Dispatch<$family::$device::$Device, ()> for State {
            fn event(state: &mut Self, _: &$family::$device::$Device, event: $family::$device::Event, (): &(), _: &Connection, _: &QueueHandle<Self>) {
                let $family::$device::Event::Selection { id: offer } = event else { return };
                let mut shared = state.0.lock();
                shared.version += 1;
                shared.current = offer.map(|offer| {
                    let formats = offer.data::<Mutex<Vec<String>>>().map(|it| it.lock().clone());
                    let receive: Receive = Box::new(move |format, end| offer.receive(format, end));
                    (formats.unwrap_or_default(), receive)
                });
            }

            event_created_child!(State, $family::$device::$Device, [
                $family::$device::EVT_DATA_OFFER_OPCODE => ($family::$offer::$Offer, Mutex::default()),
            ]);
        }

        impl Dispatch<$family::$offer::$Offer, Mutex<Vec<String>>> for State {
            fn event(_: &mut Self, _: &$family::$offer::$Offer, event: $family::$offer::Event, formats: &Mutex<Vec<String>>, _: &Connection, _: &QueueHandle<Self>) {
                if let $family::$offer::Event::Offer { mime_type } = event {
                    formats.lock().push(mime_type);
                }
            }
        }

        impl Dispatch<$family::$source::$Source, Source> for State {
            fn event(state: &mut Self, _: &$family::$source::$Source, event: $family::$source::Event, source: &Source, _: &Connection, _: &QueueHandle<Self>) {
                match event {
                    $family::$source::Event::Send { mime_type: format, fd } => {
                        pipe::fill(fd, source.offers.clone(), format.clone(), drop);
                        state.report(OwnerEvent::Read { format, reader: None });
                    }
                    _ if source.number == state.0.lock().sources => state.report(OwnerEvent::Replaced),
                    _ => {}
                }
            }
        }
    };
}

protocol!(
    bind_ext,
    ext,
    ext_data_control_manager_v1::ExtDataControlManagerV1,
    ext_data_control_device_v1::ExtDataControlDeviceV1,
    ext_data_control_offer_v1::ExtDataControlOfferV1,
    ext_data_control_source_v1::ExtDataControlSourceV1
);
protocol!(
    bind_wlr,
    wlr,
    zwlr_data_control_manager_v1::ZwlrDataControlManagerV1,
    zwlr_data_control_device_v1::ZwlrDataControlDeviceV1,
    zwlr_data_control_offer_v1::ZwlrDataControlOfferV1,
    zwlr_data_control_source_v1::ZwlrDataControlSourceV1
);
