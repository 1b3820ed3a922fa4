//! Input that the X server attributes to its own mouse and keyboard, not to XTEST.

use std::io::IoSlice;

use anyhow::{Context, Result};
use x11rb::connection::RequestConnection;
use x11rb::protocol::xinput::{self, ConnectionExt as _};
use x11rb::protocol::xproto::ConnectionExt as _;
use x11rb::protocol::xtest;

use super::screen::Screen;
use crate::keys;

/// A stand-in for someone at the mouse and keyboard.
///
/// Keys and buttons have the names that [`Desktop::held`](crate::Desktop::held) gives. Wine notices
/// the mouse only over one of its windows, and keys only while one has the focus.
pub struct Person<'a> {
    screen: &'a Screen,
    mouse: u8,
    keyboard: u8,
    xtest_opcode: u8,
    first_xinput_event: u8,
}

impl<'a> Person<'a> {
    pub(super) fn new(screen: &'a Screen) -> Result<Self> {
        let devices = screen.x.xinput_xi_query_device(xinput::Device::ALL)?.reply()?.infos;
        let device = |name: &str| -> Result<u8> {
            let found = devices.iter().find(|device| device.name == name.as_bytes());
            Ok(found.with_context(|| format!("no {name}"))?.deviceid.try_into()?)
        };
        let extension = |name| screen.x.extension_information(name)?.context(name);
        Ok(Self {
            screen,
            mouse: device("Xvfb mouse")?,
            keyboard: device("Xvfb keyboard")?,
            xtest_opcode: extension(xtest::X11_EXTENSION_NAME)?.major_opcode,
            first_xinput_event: extension(xinput::X11_EXTENSION_NAME)?.first_event,
        })
    }

    /// Where the pointer is, whoever moved it.
    pub fn pointer(&self) -> [i32; 2] {
        let query = self.screen.x.query_pointer(self.screen.root).expect("the X server is there");
        let pointer = query.reply().expect("the X server answers");
        [pointer.root_x.into(), pointer.root_y.into()]
    }

    /// Moves the mouse by a distance.
    pub fn move_by(&self, dx: i32, dy: i32) {
        const RELATIVE: u8 = 1;
        let mut axes = self.event(xinput::DEVICE_VALUATOR_EVENT, self.mouse, 0);
        axes[6] = 2;
        axes[8..12].copy_from_slice(&dx.to_ne_bytes());
        axes[12..16].copy_from_slice(&dy.to_ne_bytes());
        self.send(&[self.event(xinput::DEVICE_MOTION_NOTIFY_EVENT, RELATIVE, self.mouse), axes]);
    }

    /// Moves the mouse to a point.
    pub fn move_to(&self, [x, y]: [i32; 2]) {
        let [from_x, from_y] = self.pointer();
        self.move_by(x - from_x, y - from_y);
    }

    /// Presses a key or button and keeps it down.
    #[track_caller]
    pub fn press(&self, name: &str) {
        self.change(name, xinput::DEVICE_KEY_PRESS_EVENT, xinput::DEVICE_BUTTON_PRESS_EVENT);
    }

    /// Lets go of a key or button.
    #[track_caller]
    pub fn release(&self, name: &str) {
        self.change(name, xinput::DEVICE_KEY_RELEASE_EVENT, xinput::DEVICE_BUTTON_RELEASE_EVENT);
    }

    /// Presses and releases `"a"`, `"left button"` or a chord such as `"ctrl+s"`.
    #[track_caller]
    pub fn tap(&self, chord: &str) {
        chord.split('+').for_each(|name| self.press(name));
        chord.rsplit('+').for_each(|name| self.release(name));
    }

    #[track_caller]
    fn change(&self, name: &str, key_event: u8, button_event: u8) {
        if let Some((_, button)) = keys::BUTTONS.iter().zip(1..).find(|(b, _)| b.0 == name) {
            return self.send(&[self.event(button_event, button, self.mouse)]);
        }
        let keyboard = self.screen.keyboard().expect("the X server has a keyboard");
        let Some((code, _)) = keyboard.iter().find(|key| key.1 == name) else {
            panic!("no key or button is named {name:?}")
        };
        self.send(&[self.event(key_event, *code, self.keyboard)]);
    }

    /// An XInput 1 event as it is on the wire.
    fn event(&self, kind: u8, detail: u8, device: u8) -> [u8; 32] {
        let mut event = [0; 32];
        (event[0], event[1], event[31]) = (self.first_xinput_event + kind, detail, device);
        event
    }

    /// Sends XTEST's `FakeInput` by hand, as x11rb's form has no room for a motion's second event.
    fn send(&self, events: &[[u8; 32]]) {
        let words = 1 + 8 * events.len() as u16;
        let header = [[self.xtest_opcode, xtest::FAKE_INPUT_REQUEST], words.to_ne_bytes()];
        let request = [header.as_flattened(), events.as_flattened()].map(IoSlice::new);
        let sent = self.screen.x.send_request_without_reply(&request, Vec::new());
        sent.expect("the X server is there").check().expect("the X server takes the input");
    }
}
