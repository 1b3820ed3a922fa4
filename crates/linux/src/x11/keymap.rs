//! The keyboard layout: which key, in which state, gives a keysym.

use std::borrow::Cow;

use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{self, DeviceSpec, KeySymMap, KeyType, MapPart};
use x11rb::protocol::xproto::{Keycode, ModMask};
use xkeysym::Keysym;

use super::server::{Answer, Server};
use crate::keysyms;

/// The key type that every layout has second: only Shift changes what the key gives.
const TWO_LEVEL: u8 = 1;

pub(super) struct Keymap {
    device: DeviceSpec,
    keycodes: (Keycode, Keycode),
    types: Vec<KeyType>,
    keys: Vec<(Keycode, KeySymMap)>,
    /// Shift and AltGr, where the layout has them, with the modifier that each sets.
    shifters: Vec<(Keycode, u16)>,
}

/// How to reach a keysym.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stroke {
    pub keycode: Keycode,
    /// The keys to hold meanwhile.
    pub shifters: Vec<Keycode>,
    /// Which of the configured layouts has to be active.
    pub group: u8,
}

impl Keymap {
    pub fn read(server: &Server, device: DeviceSpec) -> Answer<Self> {
        let request = xkb::GetMapRequest {
            device_spec: device,
            full: MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP,
            ..Default::default()
        };
        let reply = server.conn.send_trait_request_with_reply(request)?.reply()?;
        let mut keymap = Self {
            device,
            keycodes: (reply.min_key_code, reply.max_key_code),
            types: reply.map.types_rtrn.unwrap_or_default(),
            keys: (reply.first_key_sym..=Keycode::MAX)
                .zip(reply.map.syms_rtrn.unwrap_or_default())
                .collect(),
            shifters: Vec::new(),
        };
        let modifiers = reply.map.modmap_rtrn.unwrap_or_default();
        keymap.shifters = [Keysym::Shift_L, Keysym::ISO_Level3_Shift]
            .into_iter()
            .filter_map(|keysym| modifiers.iter().find(|it| keymap.plain(it.keycode) == keysym))
            .map(|modifier| (modifier.keycode, modifier.mods.into()))
            .collect();
        Ok(keymap)
    }

    /// What a key gives in the first layout with no modifier.
    pub fn plain(&self, keycode: Keycode) -> Keysym {
        let key = self.keys.iter().find(|(code, _)| *code == keycode);
        key.and_then(|(_, key)| self.keysym(key, 0, 0)).unwrap_or(Keysym::NoSymbol)
    }

    /// Finds `wanted` while the modifiers in `locked` are on, in `group` if it can. The lowest
    /// keycode wins, since those are the keys that every keyboard has.
    pub fn stroke(&self, wanted: Keysym, group: u8, locked: ModMask) -> Option<Stroke> {
        let groups = std::iter::once(group).chain((0..4).filter(|&other| other != group));
        for group in groups {
            for (keycode, key) in &self.keys {
                if !key.syms.iter().any(|&sym| keysyms::mean_the_same(wanted, sym.into())) {
                    continue;
                }
                for choice in 0..1 << self.shifters.len() {
                    let chosen = || {
                        let shifters = self.shifters.iter().enumerate();
                        shifters.filter(|(bit, _)| choice >> bit & 1 == 1).map(|(_, it)| *it)
                    };
                    let mods = chosen().fold(u16::from(locked), |mods, (_, mask)| mods | mask);
                    let given = self.keysym(key, group, mods);
                    if given.is_some_and(|given| keysyms::mean_the_same(wanted, given)) {
                        let shifters = chosen().map(|(keycode, _)| keycode).collect();
                        return Some(Stroke { keycode: *keycode, shifters, group });
                    }
                }
            }
        }
        None
    }

    /// Keycodes that give nothing. The first of all is left out: apps take it for "no key".
    pub fn unused(&self) -> impl Iterator<Item = Keycode> {
        let unused = self.keys.iter().skip(1).filter(|(_, key)| key.syms.iter().all(|&it| it == 0));
        unused.map(|&(keycode, _)| keycode)
    }

    /// Gives keys one keysym each, or none. Every app reloads the whole layout after each change,
    /// so this is a single request, which repeats the keys in between as they are.
    pub fn rebind(&mut self, server: &Server, changes: &[(Keycode, Option<Keysym>)]) -> Answer<()> {
        let changed = || changes.iter().map(|&(keycode, _)| keycode);
        let Some((first, last)) = changed().min().zip(changed().max()) else { return Ok(()) };
        let mut span = Vec::new();
        for (keycode, key) in self.keys.iter_mut().filter(|it| (first..=last).contains(&it.0)) {
            if let Some((_, keysym)) = changes.iter().find(|(changed, _)| changed == keycode) {
                *key = keysym.map_or_else(KeySymMap::default, |keysym| KeySymMap {
                    kt_index: [TWO_LEVEL; 4],
                    group_info: 1,
                    width: 2,
                    syms: vec![keysym.raw(), keysyms::shifted(keysym).raw()],
                });
            }
            span.push(key.clone());
        }
        let request = xkb::SetMapRequest {
            device_spec: self.device,
            min_key_code: self.keycodes.0,
            max_key_code: self.keycodes.1,
            first_key_sym: first,
            n_key_syms: span.len() as u8,
            total_syms: span.iter().map(|key| key.syms.len() as u16).sum(),
            values: Cow::Owned(xkb::SetMapAux::new().syms(span)),
            flags: Default::default(),
            virtual_mods: Default::default(),
            first_type: 0,
            n_types: 0,
            first_key_action: 0,
            n_key_actions: 0,
            total_actions: 0,
            first_key_behavior: 0,
            n_key_behaviors: 0,
            total_key_behaviors: 0,
            first_key_explicit: 0,
            n_key_explicit: 0,
            total_key_explicit: 0,
            first_mod_map_key: 0,
            n_mod_map_keys: 0,
            total_mod_map_keys: 0,
            first_v_mod_map_key: 0,
            n_v_mod_map_keys: 0,
            total_v_mod_map_keys: 0,
        };
        Ok(server.conn.send_trait_request_without_reply(request)?.check()?)
    }

    fn keysym(&self, key: &KeySymMap, group: u8, mods: u16) -> Option<Keysym> {
        let group = usize::from(group.checked_rem(key.group_info & 0x0F)?);
        let key_type = self.types.get(usize::from(*key.kt_index.get(group)?))?;
        let mods = mods & u16::from(key_type.mods_mask);
        let entry = key_type.map.iter().find(|it| it.active && u16::from(it.mods_mask) == mods);
        let level = entry.map_or(0, |entry| usize::from(entry.level));
        key.syms.get(group * usize::from(key.width) + level).map(|&sym| sym.into())
    }
}
