//! The virtual pointer and keyboard of sway and its kin. The keyboard brings a keymap of its own, so
//! the person's layout and Caps Lock do not matter.

use std::fs::File;
use std::io::Write as _;
use std::os::fd::AsFd as _;
use std::sync::Arc;

use desktop::{Axis, Error, Result};
use parking_lot::Mutex;
use rustix::fs::{MemfdFlags, memfd_create};
use wayland_client::protocol::wl_keyboard::KeymapFormat;
use wayland_client::protocol::wl_pointer::{self, AxisSource, ButtonState};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1;

use super::keymap::NUM_LOCK;
use super::{Devices, Keymap, Locks, Step};
use crate::keysyms;
use crate::wayland::client::{Client, Handler};
use crate::wayland::ledger::now;
use crate::wayland::{outputs, refusal};

/// The key between Shift and Z, which a US layout can spare for any other character. Browsers
/// ignore keys that no keyboard has.
const SPARE_KEY: (&str, u32) = ("LSGT", 86);

/// How far a notch of the wheel scrolls, as libinput counts it.
const NOTCH: f64 = 15.0;

/// A position is given in these parts of a pixel, so that rounding cannot take it to the one before.
const PARTS: u32 = 4;

pub(in crate::wayland) struct VirtualDevices {
    client: Arc<Client>,
    pointer: ZwlrVirtualPointerV1,
    keyboard: ZwpVirtualKeyboardV1,
    keymap: Arc<Keymap>,
    held: Mutex<Vec<u32>>,
}

impl VirtualDevices {
    pub fn are_offered(client: &Client) -> bool {
        client.offers("zwlr_virtual_pointer_manager_v1")
            && client.offers("zwp_virtual_keyboard_manager_v1")
    }

    pub fn new(client: Arc<Client>) -> Result<Self> {
        let missing = || refusal("use the pointer or the keyboard");
        let seat: WlSeat = client.bind(1..=1).ok_or_else(missing)?;
        let pointers: ZwlrVirtualPointerManagerV1 = client.bind(1..=1).ok_or_else(missing)?;
        let keyboards: ZwpVirtualKeyboardManagerV1 = client.bind(1..=1).ok_or_else(missing)?;
        let devices = Self {
            pointer: pointers.create_virtual_pointer(Some(&seat), &client.queue, Handler::deaf()),
            keyboard: keyboards.create_virtual_keyboard(&seat, &client.queue, Handler::deaf()),
            keymap: Arc::new(Keymap::parse(source(' ').as_bytes())?),
            held: Mutex::default(),
            client,
        };
        devices.load(' ')?;
        devices.client.sync().map(|()| devices)
    }

    fn load(&self, spare: char) -> Result<()> {
        let source = source(spare) + "\0";
        let file = memfd_create("keymap", MemfdFlags::CLOEXEC).map(File::from).map_err(Into::into);
        let file = file.and_then(|mut file| file.write_all(source.as_bytes()).map(|()| file));
        let file = file.map_err(|error| Error::io("write a keymap", &error))?;
        self.keyboard.keymap(KeymapFormat::XkbV1.into(), file.as_fd(), source.len() as u32);
        self.send_modifiers();
        Ok(())
    }

    fn send_modifiers(&self) {
        self.keyboard.modifiers(self.keymap.modifiers(&self.held.lock()), 0, NUM_LOCK, 0);
    }

    fn key(&self, code: u32, is_down: bool) {
        self.keyboard.key(time(), code, is_down.into());
        let mut held = self.held.lock();
        held.retain(|&other| other != code);
        held.extend(is_down.then_some(code));
        drop(held);
        self.send_modifiers();
    }
}

/// A US layout, in which the spare key writes `spare`.
fn source(spare: char) -> String {
    let (name, keysym) = (SPARE_KEY.0, keysyms::of_character(spare).raw());
    format!(
        r#"xkb_keymap {{
            xkb_keycodes {{ include "evdev" }};
            xkb_types {{ include "complete" }};
            xkb_compat {{ include "complete" }};
            xkb_symbols {{
                include "pc+us+inet(evdev)"
                replace key <{name}> {{ type = "ONE_LEVEL", [{keysym:#x}] }};
            }};
        }};"#
    )
}

fn time() -> u32 {
    now().as_millis() as u32
}

impl Devices for VirtualDevices {
    fn keymap(&self) -> Result<Arc<Keymap>> {
        Ok(self.keymap.clone())
    }

    fn locks(&self) -> Option<Locks> {
        Some(Locks { layout: Some(0), modifiers: NUM_LOCK })
    }

    fn writes_any_character(&self) -> bool {
        true
    }

    fn play(&self, steps: &[Step]) -> Result<()> {
        for &step in steps {
            match step {
                Step::Key(code, is_down) => self.key(code, is_down),
                Step::Character(character) => {
                    self.load(character)?;
                    [true, false].into_iter().for_each(|is_down| self.key(SPARE_KEY.1, is_down));
                }
                Step::Move(point) => {
                    let all = outputs::layout(&outputs::list(&self.client)?);
                    let parts = |length: i32| length.max(0).cast_unsigned() * PARTS;
                    let (x, y) = (parts(point.x - all.left) + 1, parts(point.y - all.top) + 1);
                    self.pointer.motion_absolute(
                        time(),
                        x,
                        y,
                        parts(all.width()),
                        parts(all.height()),
                    );
                }
                Step::Button(code, true) => self.pointer.button(time(), code, ButtonState::Pressed),
                Step::Button(code, false) => {
                    self.pointer.button(time(), code, ButtonState::Released)
                }
                Step::Wheel(axis, notches) => {
                    let axis = match axis {
                        Axis::Vertical => wl_pointer::Axis::VerticalScroll,
                        Axis::Horizontal => wl_pointer::Axis::HorizontalScroll,
                    };
                    self.pointer.axis_discrete(time(), axis, NOTCH * f64::from(notches), notches);
                    self.pointer.axis_source(AxisSource::Wheel);
                }
            }
            if !matches!(step, Step::Key(..) | Step::Character(_)) {
                self.pointer.frame();
            }
        }
        self.client.sync()
    }
}
