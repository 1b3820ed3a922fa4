//! A bitmap that both GDI and we can draw on.

use std::ptr::null_mut;

use desktop::Result;
use windows::Win32::Graphics::Gdi::{
    BI_RGB, BITMAPINFO, BITMAPINFOHEADER, CreateCompatibleDC, CreateDIBSection, DIB_RGB_COLORS,
    DeleteDC, DeleteObject, GdiFlush, HBITMAP, HDC, SelectObject,
};

use crate::error::{self, Context};

/// Rows from the top, of blue, green, red and alpha. It starts as zeros.
pub struct Canvas {
    context: HDC,
    bitmap: HBITMAP,
    pixels: *mut [u8],
}

impl Canvas {
    /// Fails if a side is zero, or there is not enough memory.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let header = BITMAPINFOHEADER {
            biSize: size_of::<BITMAPINFOHEADER>() as u32,
            biWidth: width.cast_signed(),
            biHeight: height.cast_signed().wrapping_neg(),
            biPlanes: 1,
            biBitCount: 32,
            biCompression: BI_RGB.0,
            ..Default::default()
        };
        let info = BITMAPINFO { bmiHeader: header, ..Default::default() };
        let mut start = null_mut();
        // SAFETY: `info` and `start` outlive the call.
        let bitmap = unsafe { CreateDIBSection(None, &info, DIB_RGB_COLORS, &mut start, None, 0) }
            .context(format_args!("make a {width}x{height} bitmap"))?;
        let length = width as usize * height as usize * 4;
        let pixels = std::ptr::slice_from_raw_parts_mut(start.cast(), length);
        // SAFETY: the call takes no pointers.
        let canvas = Self { context: unsafe { CreateCompatibleDC(None) }, bitmap, pixels };
        // SAFETY: both handles are ours, and a null context only makes the call fail.
        if unsafe { SelectObject(canvas.context, bitmap.into()) }.is_invalid() {
            return Err(error::last("draw on a bitmap"));
        }
        Ok(canvas)
    }

    /// Its device context, which is valid for as long as `self` lives.
    pub fn context(&self) -> HDC {
        self.context
    }

    /// Its bytes, with all of GDI's drawing done.
    pub fn pixels(&mut self) -> &mut [u8] {
        // SAFETY: the bitmap owns this memory for as long as `self` lives, and after the flush GDI
        // has nothing left to write there.
        unsafe {
            let _ = GdiFlush();
            &mut *self.pixels
        }
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        // SAFETY: both are ours alone. The context goes first, since it holds the bitmap.
        unsafe {
            let _ = DeleteDC(self.context);
            let _ = DeleteObject(self.bitmap.into());
        }
    }
}
