//! Keystrokes, in the layout of the window that gets them.

use std::collections::HashMap;

use desktop::{Code, Key, Result};
use windows::Win32::UI::Input::KeyboardAndMouse::{
    GetAsyncKeyState, GetKeyboardLayout, HKL, INPUT, INPUT_0, INPUT_KEYBOARD, KEYBD_EVENT_FLAGS,
    KEYBDINPUT, KEYEVENTF_EXTENDEDKEY, KEYEVENTF_KEYUP, KEYEVENTF_UNICODE, MAPVK_VK_TO_VSC,
    MapVirtualKeyExW, VIRTUAL_KEY, VK_BACK, VK_IME_OFF, VK_KANA, VK_LBUTTON, VK_OEM_102, VK_PAUSE,
    VK_SNAPSHOT, VkKeyScanExW,
};
use windows::Win32::UI::WindowsAndMessaging::{
    GUITHREADINFO, GetForegroundWindow, GetGUIThreadInfo, GetWindowThreadProcessId,
};

use super::TAG;
use super::keys::{self, Fingering};

const DOWN: KEYBD_EVENT_FLAGS = KEYBD_EVENT_FLAGS(0);

/// The keys that we hold, with the code that each went down as. The layout can change before the
/// release, and the same code has to come up.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    held: HashMap<Key, VIRTUAL_KEY>,
}

impl Keyboard {
    /// The strokes that leave `key`, and nothing else, newly down.
    pub fn press(&mut self, key: Key, layout: Layout) -> Result<Vec<INPUT>> {
        let Fingering { mut modifiers, code } = layout.fingering(key)?;
        modifiers.retain(|modifier| !self.held.values().any(|held| held == modifier));
        self.held.insert(key, code);
        let downs = modifiers.iter().chain([&code]).map(|&code| layout.stroke(code, DOWN));
        let ups = modifiers.iter().rev().map(|&code| layout.stroke(code, KEYEVENTF_KEYUP));
        Ok(downs.chain(ups).collect())
    }

    /// The stroke that lets `key` up.
    pub fn release(&mut self, key: Key, layout: Layout) -> Result<INPUT> {
        let code = match self.held.remove(&key) {
            Some(code) => code,
            None => layout.fingering(key)?.code,
        };
        Ok(layout.stroke(code, KEYEVENTF_KEYUP))
    }
}

/// A keyboard layout. Each thread has its own.
#[derive(Clone, Copy)]
pub struct Layout(HKL);

impl Layout {
    /// That of the focused control, which in a Store app is not on its frame's thread.
    pub fn in_focus() -> Self {
        let mut gui =
            GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
        // SAFETY: `gui` states its size. The other calls take any handle, null included.
        unsafe {
            let has_focus = GetGUIThreadInfo(0, &mut gui).is_ok() && !gui.hwndFocus.is_invalid();
            let window = if has_focus { gui.hwndFocus } else { GetForegroundWindow() };
            Self(GetKeyboardLayout(GetWindowThreadProcessId(window, None)))
        }
    }

    /// The strokes that let every key up that is down now.
    pub fn releases_of_held_keys(self) -> impl Iterator<Item = INPUT> {
        let keys = holdable().filter(|code| code.0 >= VK_BACK.0 && is_down(*code));
        keys.map(move |code| self.stroke(code, KEYEVENTF_KEYUP))
    }

    fn fingering(self, key: Key) -> Result<Fingering> {
        // SAFETY: the call takes no pointers.
        keys::fingering(key, |unit| unsafe { VkKeyScanExW(unit, self.0) }).ok_or_else(|| {
            Code::InvalidArgument.because(match key {
                Key::Character(character) => format!(
                    "the keyboard layout has no key for {character:?}; Type can enter it as text"
                ),
                _ => format!("Windows has no key {key:?}"),
            })
        })
    }

    fn stroke(self, code: VIRTUAL_KEY, mut flags: KEYBD_EVENT_FLAGS) -> INPUT {
        let scan = match code {
            // The layout gives SysRq's code for the first of these, and none for the second.
            VK_SNAPSHOT => 0x37,
            VK_PAUSE => 0x45,
            // SAFETY: the call takes no pointers.
            _ => unsafe { MapVirtualKeyExW(code.0.into(), MAPVK_VK_TO_VSC, Some(self.0)) as u16 },
        };
        if keys::is_extended(code) {
            flags |= KEYEVENTF_EXTENDEDKEY;
        }
        input(code, scan, flags)
    }
}

/// The strokes that deliver `text` as characters, past the layout, Caps Lock and any input method.
pub fn characters(text: &str) -> Vec<INPUT> {
    let strokes = |unit| {
        [DOWN, KEYEVENTF_KEYUP].map(|way| input(VIRTUAL_KEY(0), unit, KEYEVENTF_UNICODE | way))
    };
    text.encode_utf16().flat_map(strokes).collect()
}

/// The keys and buttons whose state shows a finger.
pub fn holdable() -> impl Iterator<Item = VIRTUAL_KEY> {
    // Input methods' keys, here and above this range, report a mode as if it were a press.
    let is_mode = |code: &u16| (VK_KANA.0..=VK_IME_OFF.0).contains(code);
    (VK_LBUTTON.0..=VK_OEM_102.0).filter(move |code| !is_mode(code)).map(VIRTUAL_KEY)
}

/// Whether a key or mouse button is down, whoever pressed it.
pub fn is_down(code: VIRTUAL_KEY) -> bool {
    // SAFETY: the call takes no pointers.
    unsafe { GetAsyncKeyState(code.0.into()) < 0 }
}

fn input(code: VIRTUAL_KEY, scan: u16, flags: KEYBD_EVENT_FLAGS) -> INPUT {
    let ki = KEYBDINPUT { wVk: code, wScan: scan, dwFlags: flags, time: 0, dwExtraInfo: TAG };
    INPUT { r#type: INPUT_KEYBOARD, Anonymous: INPUT_0 { ki } }
}
