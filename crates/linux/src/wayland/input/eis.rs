//! The pointer and the keyboard that GNOME and KDE give through the portal.

use std::fs::File;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt as _;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use desktop::{Axis, Code, Error, Result};
use parking_lot::{Condvar, Mutex, MutexGuard};
use reis::ei::button::ButtonState;
use reis::ei::keyboard::KeyState;
use reis::event::{Connection, Device, DeviceCapability as Capability, EiEvent, EiEventConverter};
use reis::{PendingRequestResult, ei};
use rustix::event::{PollFd, PollFlags, poll};

use super::{Devices, Keymap, Locks, Step};
use crate::wayland::ledger::now;

/// How long the compositor may take to give devices, or to answer.
const TIMEOUT: Duration = Duration::from_secs(5);

/// What one notch of a wheel counts as.
const NOTCH: i32 = 120;

pub(in crate::wayland) struct Eis {
    socket: UnixStream,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    connection: Option<Connection>,
    /// Those that take input now. A change of layout or monitors brings new ones.
    devices: Vec<Device>,
    keymap: Option<Result<Arc<Keymap>>>,
    /// GNOME 48 and Plasma 6.3 do not tell.
    locks: Option<Locks>,
    syncs_answered: u64,
    has_ended: bool,
}

impl State {
    fn device(&self, capability: Capability) -> Option<&Device> {
        self.devices.iter().rev().find(|device| device.has_capability(capability))
    }
}

impl Eis {
    /// Starts talking over `socket`, and calls `on_end` once the other side has stopped.
    pub fn start(socket: OwnedFd, on_end: impl FnOnce() + Send + 'static) -> io::Result<Arc<Self>> {
        let socket = UnixStream::from(socket);
        let context = ei::Context::new(socket.try_clone()?)?;
        let eis = Arc::new(Self { socket, state: Mutex::default(), changed: Condvar::new() });
        let listener = eis.clone();
        thread::Builder::new().name("eis".into()).spawn(move || {
            let Err(cause) = listener.listen(&context);
            tracing::debug!("the compositor's devices have gone: {cause}");
            listener.update(|state| state.has_ended = true);
            on_end();
        })?;
        Ok(eis)
    }

    /// Gives the devices up.
    pub fn close(&self) {
        self.update(|state| state.has_ended = true);
        self.socket.shutdown(Shutdown::Both).ok();
    }

    pub fn has_ended(&self) -> bool {
        self.state.lock().has_ended
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock());
        self.changed.notify_all();
    }

    fn listen(
        &self,
        context: &ei::Context,
    ) -> Result<std::convert::Infallible, Box<dyn std::error::Error>> {
        let sender = ei::handshake::ContextType::Sender;
        let greeting = reis::handshake::ei_handshake_blocking(context, "deskhand", sender)?;
        let mut converter = EiEventConverter::new(context, greeting);
        self.update(|state| state.connection = Some(converter.connection().clone()));
        loop {
            while let Some(event) = context.pending_event() {
                match event {
                    PendingRequestResult::Request(ei::Event::Callback(..)) => {
                        self.update(|state| state.syncs_answered += 1);
                    }
                    PendingRequestResult::Request(event) => converter.handle_event(event)?,
                    PendingRequestResult::ParseError(error) => return Err(error.into()),
                    PendingRequestResult::InvalidObject(_) => {}
                }
                while let Some(event) = converter.next_event() {
                    self.update(|state| take(state, event));
                }
            }
            context.flush()?;
            rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(context, PollFlags::IN)], None))?;
            context.read()?;
        }
    }

    /// The state, once it has a pointer and a keyboard.
    fn ready(&self) -> Result<MutexGuard<'_, State>> {
        let lacks = |state: &State| {
            [Capability::PointerAbsolute, Capability::Keyboard]
                .iter()
                .any(|&it| state.device(it).is_none())
        };
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |state| lacks(state) && !state.has_ended, TIMEOUT);
        if state.has_ended || lacks(&state) { Err(ended()) } else { Ok(state) }
    }
}

fn take(state: &mut State, event: EiEvent) {
    match event {
        EiEvent::SeatAdded(it) => it.seat.bind_capabilities(
            Capability::PointerAbsolute
                | Capability::Button
                | Capability::Scroll
                | Capability::Keyboard,
        ),
        EiEvent::DeviceResumed(it) => {
            if let Some(keymap) = it.device.keymap() {
                state.keymap = Some(read(keymap).map(Arc::new));
            }
            it.device.device().start_emulating(it.serial, it.serial);
            state.devices.push(it.device);
        }
        EiEvent::DevicePaused(it) => state.devices.retain(|device| *device != it.device),
        EiEvent::DeviceRemoved(it) => state.devices.retain(|device| *device != it.device),
        EiEvent::KeyboardModifiers(it) => {
            state.locks = Some(Locks { layout: Some(it.group), modifiers: it.locked });
        }
        EiEvent::Disconnected(_) => state.has_ended = true,
        _ => {}
    }
}

fn read(keymap: &reis::event::Keymap) -> Result<Keymap> {
    let mut source = vec![0; keymap.size as usize];
    let file = keymap.fd.try_clone().map(File::from);
    let length = file.and_then(|file| file.read_at(&mut source, 0));
    Keymap::parse(&source[..length.map_err(|error| Error::io("read the keymap", &error))?])
}

pub(in crate::wayland) fn ended() -> Error {
    Code::DesktopUnavailable.because(
        "the desktop has taken the pointer and the keyboard back; take a new Snapshot, and the next \
         call asks for them again",
    )
}

impl Devices for Eis {
    fn keymap(&self) -> Result<Arc<Keymap>> {
        let missing = || Err(Code::Unsupported.because("the compositor gives no keymap"));
        self.ready()?.keymap.clone().unwrap_or_else(missing)
    }

    fn locks(&self) -> Option<Locks> {
        self.state.lock().locks
    }

    fn play(&self, steps: &[Step]) -> Result<()> {
        let mut state = self.ready()?;
        let connection = state.connection.clone().ok_or_else(ended)?;
        for &step in steps {
            let is_key = matches!(step, Step::Key(..));
            let device = state.device(if is_key {
                Capability::Keyboard
            } else {
                Capability::PointerAbsolute
            });
            let device = device.ok_or_else(ended)?;
            emit(device, step).ok_or_else(|| {
                Code::Unsupported.because("the compositor's devices cannot do this")
            })?;
            device.device().frame(connection.serial(), now().as_micros() as u64);
        }
        let answered = state.syncs_answered;
        connection.connection().sync(1);
        connection.flush().map_err(|_| ended())?;
        let is_waiting = |state: &mut State| state.syncs_answered == answered && !state.has_ended;
        self.changed.wait_while_for(&mut state, is_waiting, TIMEOUT);
        if state.syncs_answered == answered { Err(ended()) } else { Ok(()) }
    }
}

fn emit(device: &Device, step: Step) -> Option<()> {
    match step {
        Step::Move(point) => device
            .interface::<ei::PointerAbsolute>()?
            .motion_absolute(point.x as f32, point.y as f32),
        Step::Button(code, is_down) => {
            let state = if is_down { ButtonState::Press } else { ButtonState::Released };
            device.interface::<ei::Button>()?.button(code, state);
        }
        Step::Wheel(axis, notches) => {
            let (across, down) = if axis == Axis::Vertical { (0, notches) } else { (notches, 0) };
            device.interface::<ei::Scroll>()?.scroll_discrete(across * NOTCH, down * NOTCH);
        }
        Step::Key(code, is_down) => {
            let state = if is_down { KeyState::Press } else { KeyState::Released };
            device.interface::<ei::Keyboard>()?.key(code, state);
        }
        Step::Character(_) => return None,
    }
    Some(())
}
