//! Releasing what a server held when it was killed, which Windows would keep down.

use std::path::PathBuf;
use std::{env, fs};

use desktop::{Button, Result};
use windows::Win32::UI::Input::KeyboardAndMouse::{VK_LBUTTON, VK_MBUTTON, VK_RBUTTON};
use windows::Win32::UI::WindowsAndMessaging::{GetSystemMetrics, SM_SWAPBUTTON};

use super::keyboard::{self, Layout};
use super::{inject, mouse};

/// A file that exists for as long as a call sends input, and so outlasts one that is killed.
pub struct CallMarker(PathBuf);

impl CallMarker {
    /// The caller has the input lock.
    pub fn set() -> Result<Self> {
        let path = env::temp_dir().join("deskhand-input");
        if fs::File::create_new(&path).is_err_and(|_| path.exists()) {
            release_all()?;
        }
        Ok(Self(path))
    }
}

impl Drop for CallMarker {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// Only what is down is released, since the release of a button alone can open a menu.
fn release_all() -> Result<()> {
    let mut buttons = [Button::Left, Button::Right, Button::Middle];
    // SAFETY: the call takes no pointers.
    if unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0 {
        buttons.swap(0, 1);
    }
    let buttons = [VK_LBUTTON, VK_RBUTTON, VK_MBUTTON].into_iter().zip(buttons);
    let held = buttons.filter(|&(code, _)| keyboard::is_down(code));
    let releases = held.map(|(_, button)| mouse::strokes(button)[1]);
    inject(&releases.chain(Layout::in_focus().releases_of_held_keys()).collect::<Vec<_>>())
}
