//! Watches the person's devices through XInput 2 raw events, which arrive whoever has a grab.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::thread;

use desktop::{Button, Error, Held, Key, Motion, PersonEvent, Presence, Result};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{
    self, ConnectionExt as _, DeviceClassData, DeviceId, Fp3232, InputStateData, KeyEventFlags,
    RawKeyPressEvent, RawMotionEvent, ValuatorMode, XIDeviceInfo, XIEventMask,
};
use x11rb::protocol::xproto::{ConnectionExt as _, GrabMode, ModMask};
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

use super::input::BUTTONS;
use super::keymap::Keymap;
use super::server::{self, Answer, Server, unless_gone};
use super::{devices, keyboard};
use crate::keysyms;

const WHEEL_BUTTONS: std::ops::RangeInclusive<u32> = 4..=7;

pub(super) struct RawInput {
    server: Arc<Server>,
}

impl RawInput {
    pub fn new(server: Arc<Server>) -> Self {
        Self { server }
    }

    fn any_device_held(&self) -> Answer<bool> {
        let states = devices::physical(&self.server)?
            .iter()
            .map(|device| self.server.conn.xinput_query_device_state(device.deviceid as u8))
            .collect::<Result<Vec<_>, _>>()?;
        let mut classes = Vec::new();
        for state in states {
            classes.extend(unless_gone(state.reply())?.into_iter().flat_map(|it| it.classes));
        }
        Ok(classes.iter().any(|class| match &class.data {
            InputStateData::Key(state) => state.keys != [0; 32],
            InputStateData::Button(state) => state.buttons != [0; 32],
            _ => false,
        }))
    }
}

impl Presence for RawInput {
    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) -> Result<()> {
        let mut watch = Watch::start(self.server.clone())?;
        let report = move || {
            loop {
                match watch.next() {
                    Ok(Some(event)) => sink(event),
                    Ok(None) => {}
                    Err(fault) => {
                        fault.log("the person's input cannot be watched");
                        return sink(PersonEvent::Lost);
                    }
                }
            }
        };
        let started = thread::Builder::new().name("presence".into()).spawn(report);
        started.map(drop).map_err(|error| Error::io("watch for input", &error))
    }

    fn anything_held(&self) -> bool {
        self.any_device_held().unwrap_or(false)
    }
}

struct Watch {
    server: Arc<Server>,
    events: RustConnection,
    devices: HashMap<DeviceId, Device>,
    /// Read when a key needs a name, since our own typing can change it many times a second.
    keymap: Option<Keymap>,
    modifiers: HashSet<Key>,
}

impl Watch {
    fn start(server: Arc<Server>) -> Answer<Self> {
        let (events, _) = server::open()?;
        events.xinput_xi_query_version(2, 2)?.reply()?;
        let mask = XIEventMask::HIERARCHY
            | XIEventMask::RAW_KEY_PRESS
            | XIEventMask::RAW_KEY_RELEASE
            | XIEventMask::RAW_BUTTON_PRESS
            | XIEventMask::RAW_BUTTON_RELEASE
            | XIEventMask::RAW_MOTION
            | XIEventMask::RAW_TOUCH_BEGIN
            | XIEventMask::RAW_TOUCH_UPDATE
            | XIEventMask::RAW_TOUCH_END;
        let all = xinput::EventMask { deviceid: xinput::Device::ALL.into(), mask: vec![mask] };
        events.xinput_xi_select_events(server.root, &[all])?.check()?;
        let mut watch = Self {
            server,
            events,
            devices: HashMap::new(),
            keymap: None,
            modifiers: HashSet::new(),
        };
        watch.find_devices()?;
        watch.swallow_chord()?;
        Ok(watch)
    }

    /// Waits for one event, which may be nothing that the person did.
    fn next(&mut self) -> Answer<Option<PersonEvent>> {
        let touch = Some(Held::Button(Button::Left));
        Ok(match self.events.wait_for_event()? {
            Event::XinputHierarchy(_) => self.find_devices().map(|()| None)?,
            Event::MappingNotify(_) => {
                self.keymap = None;
                None
            }
            Event::XinputRawMotion(raw) => {
                self.devices.get_mut(&raw.deviceid).and_then(|device| device.moved(&raw))
            }
            Event::XinputRawKeyPress(raw) if self.is_physical(raw.deviceid) => {
                self.key_down(&raw)?
            }
            Event::XinputRawKeyRelease(raw) if self.is_physical(raw.deviceid) => {
                let key = self.key(&raw)?;
                self.modifiers.retain(|&held| Some(held) != key);
                Some(PersonEvent::Released(key.map(Held::Key)))
            }
            Event::XinputRawButtonPress(raw) if self.is_physical(raw.deviceid) => {
                Some(if WHEEL_BUTTONS.contains(&raw.detail) {
                    PersonEvent::Scrolled
                } else {
                    PersonEvent::Pressed(self.button(raw.detail)?)
                })
            }
            Event::XinputRawButtonRelease(raw)
                if self.is_physical(raw.deviceid) && !WHEEL_BUTTONS.contains(&raw.detail) =>
            {
                Some(PersonEvent::Released(self.button(raw.detail)?))
            }
            Event::XinputRawTouchBegin(raw) if self.is_physical(raw.deviceid) => {
                Some(PersonEvent::Pressed(touch))
            }
            Event::XinputRawTouchEnd(raw) if self.is_physical(raw.deviceid) => {
                Some(PersonEvent::Released(touch))
            }
            _ => None,
        })
    }

    fn is_physical(&self, device: DeviceId) -> bool {
        self.devices.contains_key(&device)
    }

    fn find_devices(&mut self) -> Answer<()> {
        let screen = self.server.extent()?;
        let size = [screen.width(), screen.height()].map(f64::from);
        let found = devices::physical(&self.server)?;
        self.devices = found.iter().map(|info| (info.deviceid, Device::new(info, size))).collect();
        Ok(())
    }

    fn key_down(&mut self, raw: &RawKeyPressEvent) -> Answer<Option<PersonEvent>> {
        if raw.flags.contains(KeyEventFlags::KEY_REPEAT) {
            return Ok(None);
        }
        let key = self.key(raw)?;
        self.modifiers.extend(key.filter(|key| key.is_modifier()));
        let chord_is_ready = [
            [Key::Control, Key::RightControl],
            [Key::Alt, Key::RightAlt],
            [Key::Shift, Key::RightShift],
        ]
        .iter()
        .all(|either| either.iter().any(|key| self.modifiers.contains(key)));
        if chord_is_ready {
            if key == Some(Key::Backspace) {
                return Ok(Some(PersonEvent::TakeoverChord));
            }
            // Only one client can have the grab, and the server that had it may have ended.
            self.swallow_chord()?;
        }
        Ok(Some(PersonEvent::Pressed(key.map(Held::Key))))
    }

    fn swallow_chord(&mut self) -> Answer<()> {
        let backspace = self.keymap()?.stroke(Keysym::BackSpace, 0, ModMask::default());
        let Some(key) = backspace.map(|stroke| stroke.keycode) else { return Ok(()) };
        let chord = ModMask::CONTROL | ModMask::M1 | ModMask::SHIFT;
        let (caps, num, mode) = (ModMask::LOCK, ModMask::M2, GrabMode::ASYNC);
        for mods in [chord, chord | caps, chord | num, chord | caps | num] {
            unless_gone(
                self.events.grab_key(false, self.server.root, mods, key, mode, mode)?.check(),
            )?;
        }
        Ok(())
    }

    fn keymap(&mut self) -> Answer<&Keymap> {
        let keymap = match self.keymap.take() {
            Some(keymap) => keymap,
            None => Keymap::read(&self.server, keyboard::core())?,
        };
        Ok(self.keymap.insert(keymap))
    }

    fn key(&mut self, raw: &RawKeyPressEvent) -> Answer<Option<Key>> {
        let Ok(keycode) = raw.detail.try_into() else { return Ok(None) };
        Ok(keysyms::to_key(self.keymap()?.plain(keycode)))
    }

    fn button(&self, physical: u32) -> Answer<Option<Held>> {
        let mapping = self.events.get_pointer_mapping()?.reply()?.map;
        let meant = (1..).zip(mapping).find(|&(number, _)| number == physical).map(|it| it.1);
        Ok(BUTTONS.iter().find(|it| Some(it.1) == meant).map(|it| Held::Button(it.0)))
    }
}

/// How to read one device's axes. The first two are its position.
#[derive(Default)]
struct Device {
    /// Pixels to a unit, for an axis that reports positions.
    absolute: [Option<f64>; 2],
    last: [Option<f64>; 2],
    scroll_axes: Vec<u16>,
}

impl Device {
    fn new(info: &XIDeviceInfo, screen: [f64; 2]) -> Self {
        let mut device = Self::default();
        for class in &info.classes {
            match &class.data {
                DeviceClassData::Valuator(axis)
                    if axis.number < 2 && axis.mode == ValuatorMode::ABSOLUTE =>
                {
                    let (index, range) =
                        (usize::from(axis.number), real(axis.max) - real(axis.min));
                    device.absolute[index] =
                        Some(if range > 0.0 { screen[index] / range } else { 1.0 });
                }
                DeviceClassData::Scroll(axis) => device.scroll_axes.push(axis.number),
                _ => {}
            }
        }
        device
    }

    fn moved(&mut self, raw: &RawMotionEvent) -> Option<PersonEvent> {
        let mask = raw.valuator_mask.first().copied().unwrap_or(0);
        let axes = (0..32_u16).filter(|axis| mask >> axis & 1 == 1);
        let (mut steps, mut scrolled) = ([0.0; 2], false);
        for (axis, value) in axes.zip(raw.axisvalues_raw.iter().copied().map(real)) {
            let index = usize::from(axis);
            match self.absolute.get(index) {
                Some(None) => steps[index] = value,
                Some(Some(scale)) => {
                    steps[index] =
                        (value - self.last[index].replace(value).unwrap_or(value)) * scale;
                }
                None => scrolled |= self.scroll_axes.contains(&axis) && value != 0.0,
            }
        }
        let length = steps[0].hypot(steps[1]);
        if length == 0.0 {
            return scrolled.then_some(PersonEvent::Scrolled);
        }
        let motion = if self.absolute[0].is_some() { Motion::Pixels } else { Motion::Units };
        Some(PersonEvent::Moved { device: raw.deviceid.into(), motion: motion(length) })
    }
}

fn real(fixed: Fp3232) -> f64 {
    f64::from(fixed.integral) + f64::from(fixed.frac) / (f64::from(u32::MAX) + 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(axes: u32, values: &[i32]) -> RawMotionEvent {
        RawMotionEvent {
            valuator_mask: vec![axes],
            axisvalues_raw: values.iter().map(|&integral| Fp3232 { integral, frac: 0 }).collect(),
            ..Default::default()
        }
    }

    fn moved(motion: Motion) -> Option<PersonEvent> {
        Some(PersonEvent::Moved { device: 0, motion })
    }

    #[test]
    fn a_mouse_reports_its_own_counts_and_its_wheel() {
        let mut mouse = Device { scroll_axes: vec![3], ..Device::default() };
        assert_eq!(mouse.moved(&report(0b11, &[3, -4])), moved(Motion::Units(5.0)));
        assert_eq!(mouse.moved(&report(0b1000, &[120])), Some(PersonEvent::Scrolled));
    }

    #[test]
    fn a_tablet_reports_the_pixels_between_its_positions() {
        let mut tablet = Device { absolute: [Some(0.5); 2], ..Device::default() };
        assert_eq!(tablet.moved(&report(0b11, &[30_000, 20_000])), None);
        assert_eq!(tablet.moved(&report(0b10, &[20_040])), moved(Motion::Pixels(20.0)));
        assert_eq!(tablet.moved(&report(0b100, &[77])), None, "pressure is no movement");
    }
}
