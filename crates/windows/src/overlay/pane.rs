//! One sprite on the screen.

use std::sync::Arc;

use desktop::{Rect, Result, Sprite};
use windows::Win32::Foundation::{COLORREF, POINT, SIZE};
use windows::Win32::Graphics::Gdi::{AC_SRC_ALPHA, AC_SRC_OVER, BLENDFUNCTION};
use windows::Win32::UI::WindowsAndMessaging::{
    GetWindowDisplayAffinity, HWND_TOPMOST, SWP_HIDEWINDOW, SWP_NOACTIVATE, SWP_NOMOVE, SWP_NOSIZE,
    SWP_SHOWWINDOW, SetWindowDisplayAffinity, SetWindowPos, ULW_ALPHA, UpdateLayeredWindow,
    WDA_EXCLUDEFROMCAPTURE, WS_EX_LAYERED, WS_EX_NOACTIVATE, WS_EX_TOOLWINDOW, WS_EX_TOPMOST,
    WS_EX_TRANSPARENT,
};
use windows_core::w;

use crate::canvas::Canvas;
use crate::error::Context;
use crate::pump::{self, OwnWindow};

/// A layered window that takes no click and no focus, and has no taskbar button.
pub struct Pane {
    window: OwnWindow,
    sprite: Sprite,
    visible: bool,
    /// Whether Windows would not keep it out of captures.
    pub capturable: bool,
}

impl Pane {
    /// Draws `sprite` in a window that is still hidden.
    pub fn new(sprite: &Sprite) -> Result<Self> {
        let style =
            WS_EX_LAYERED | WS_EX_TRANSPARENT | WS_EX_NOACTIVATE | WS_EX_TOOLWINDOW | WS_EX_TOPMOST;
        let window =
            OwnWindow::new(w!("DeskhandOverlay"), Some(pump::default_procedure), style, None)?;
        paint(&window, sprite)?;
        let capturable = !exclude_from_captures(&window);
        Ok(Self { window, sprite: sprite.clone(), visible: false, capturable })
    }

    /// Whether it was made from this very sprite.
    pub fn shows(&self, sprite: &Sprite) -> bool {
        self.sprite.origin == sprite.origin && Arc::ptr_eq(&self.sprite.image, &sprite.image)
    }

    /// The area that it would spoil in a capture now, if any.
    pub fn exposed_area(&self) -> Option<Rect> {
        let Sprite { origin, image } = &self.sprite;
        let (width, height) = (image.width.cast_signed(), image.height.cast_signed());
        (self.visible && self.capturable).then(|| Rect::sized(origin.x, origin.y, width, height))
    }

    /// Shows it over all other windows, or hides it.
    pub fn set_visible(&mut self, visible: bool) {
        if std::mem::replace(&mut self.visible, visible) == visible {
            return;
        }
        let change = if visible { SWP_SHOWWINDOW } else { SWP_HIDEWINDOW };
        let flags = change | SWP_NOACTIVATE | SWP_NOMOVE | SWP_NOSIZE;
        // SAFETY: the window is this thread's own.
        let _ = unsafe { SetWindowPos(self.window.raw(), Some(HWND_TOPMOST), 0, 0, 0, 0, flags) };
    }
}

fn paint(window: &OwnWindow, Sprite { origin, image }: &Sprite) -> Result<()> {
    let mut canvas = Canvas::new(image.width, image.height)?;
    for (to, &from) in canvas.pixels().as_chunks_mut().0.iter_mut().zip(image.rgba.as_chunks().0) {
        *to = premultiplied_bgra(from);
    }
    let blend = BLENDFUNCTION {
        BlendOp: AC_SRC_OVER as u8,
        BlendFlags: 0,
        SourceConstantAlpha: u8::MAX,
        AlphaFormat: AC_SRC_ALPHA as u8,
    };
    // SAFETY: every pointer is to a value that outlives the call, and Windows copies the pixels.
    unsafe {
        UpdateLayeredWindow(
            window.raw(),
            None,
            Some(&POINT { x: origin.x, y: origin.y }),
            Some(&SIZE { cx: image.width.cast_signed(), cy: image.height.cast_signed() }),
            Some(canvas.context()),
            Some(&POINT::default()),
            COLORREF(0),
            Some(&blend),
            ULW_ALPHA,
        )
    }
    .context("draw the overlay")
}

/// Some builds refuse this for a translucent window, and those before 19041 accept it but capture a
/// black box, so the setting is read back.
fn exclude_from_captures(window: &OwnWindow) -> bool {
    let mut affinity = 0;
    // SAFETY: the window is ours, and `affinity` outlives the call.
    unsafe {
        SetWindowDisplayAffinity(window.raw(), WDA_EXCLUDEFROMCAPTURE).is_ok()
            && GetWindowDisplayAffinity(window.raw(), &mut affinity).is_ok()
            && affinity == WDA_EXCLUDEFROMCAPTURE.0
    }
}

fn premultiplied_bgra([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let scale = |channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
    [scale(blue), scale(green), scale(red), alpha]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_swapped_and_weighted_by_their_alpha() {
        assert_eq!(premultiplied_bgra([255, 100, 0, 255]), [0, 100, 255, 255]);
        assert_eq!(premultiplied_bgra([255, 100, 0, 128]), [0, 50, 128, 128]);
        assert_eq!(premultiplied_bgra([255, 100, 9, 0]), [0; 4]);
    }
}
