//! Pixels in memory.

use std::fmt;

use crate::Rect;

/// Rows from the top, with no padding; each pixel is red, green, blue and straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// `width * height * 4` bytes.
    pub rgba: Vec<u8>,
}

impl Image {
    /// An image of one colour.
    pub fn filled(width: u32, height: u32, colour: [u8; 4]) -> Self {
        Self { width, height, rgba: colour.repeat(width as usize * height as usize) }
    }

    /// Takes over a screen buffer of blue, green, red and a byte that means nothing.
    pub fn from_bgrx(width: u32, height: u32, mut pixels: Vec<u8>) -> Self {
        for pixel in pixels.as_chunks_mut::<4>().0 {
            *pixel = (u32::from_be_bytes(*pixel) >> 8 | 0xFF00_0000).to_le_bytes();
        }
        Self { width, height, rgba: pixels }
    }

    /// Lays it over white, so that it is opaque.
    pub fn flatten(&mut self) {
        for [colour @ .., alpha] in self.rgba.as_chunks_mut::<4>().0 {
            let ink = |part: u8| u16::from(255 - part) * u16::from(*alpha) / 255;
            (*colour, *alpha) = (colour.map(|part| 255 - ink(part) as u8), 255);
        }
    }

    /// The `part` of the desktop, from this image of `area`. What it lacks is black.
    pub fn cropped(&self, area: Rect, part: Rect) -> Self {
        let mut image = Self::filled(part.width() as u32, part.height() as u32, [0, 0, 0, 255]);
        image.paste(part, self, area, part);
        image
    }

    /// Copies `part` of the desktop from `source`, which shows `source_area` of it, into this image
    /// of `area`. What either lacks is left as it is.
    pub fn paste(&mut self, area: Rect, source: &Self, source_area: Rect, part: Rect) {
        let Some(part) = part.intersection(area).and_then(|it| it.intersection(source_area)) else {
            return;
        };
        let row = |whole: Rect, y: i32| {
            let start = (y - whole.top) as usize * whole.width() as usize
                + (part.left - whole.left) as usize;
            start * 4..(start + part.width() as usize) * 4
        };
        for y in part.top..part.bottom {
            self.rgba[row(area, y)].copy_from_slice(&source.rgba[row(source_area, y)]);
        }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_screen_buffer_becomes_opaque_rgba() {
        assert_eq!(Image::from_bgrx(1, 1, vec![1, 2, 3, 0]).rgba, [3, 2, 1, 255]);
    }
}
