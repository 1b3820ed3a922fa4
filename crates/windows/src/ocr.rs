//! Text recognition through Windows.Media.Ocr.

use std::time::Instant;

use desktop::{Code, Image, Ocr, Rect, Result, TextLine};
use fast_image_resize::images::{Image as Pixels, ImageRef};
use fast_image_resize::{PixelType, ResizeOptions, Resizer};
use windows::Graphics::Imaging::{BitmapPixelFormat, SoftwareBitmap};
use windows::Media::Ocr::{OcrEngine, OcrWord};
use windows::Storage::Streams::DataWriter;
use windows::Win32::System::Com::COINIT_MULTITHREADED;

use crate::com_thread;
use crate::error::Context;

/// The engine misses text of the size that controls use at 100% scaling.
const ENLARGEMENT: f64 = 2.0;

/// Enlarging stops at this length of side. A bigger image comes from a dense display.
const LONGEST_ENLARGED: f64 = 4000.0;

/// The text recognition that Windows includes.
pub struct MediaOcr;

impl Ocr for MediaOcr {
    fn recognize(&self, image: &Image, deadline: Instant) -> Result<Vec<TextLine>> {
        let image = image.clone();
        com_thread::run("recognise text", COINIT_MULTITHREADED, deadline, move || {
            let (engine, limit) = engine().map_err(|_| {
                Code::Unsupported.because(
                    "Windows has no text recognition here; in Settings > Time & language, add a \
                     language with its Optical character recognition feature",
                )
            })?;
            let scale = scale(image.width.max(image.height), limit);
            read(&engine, &resized_bgra(&image, scale)?, scale).context("recognise text")
        })
    }
}

/// An engine for the person's languages or else for any, and the longest side that it takes.
fn engine() -> windows_core::Result<(OcrEngine, u32)> {
    let engine = OcrEngine::TryCreateFromUserProfileLanguages().or_else(|_| {
        OcrEngine::TryCreateFromLanguage(&OcrEngine::AvailableRecognizerLanguages()?.GetAt(0)?)
    })?;
    Ok((engine, OcrEngine::MaxImageDimension()?))
}

fn scale(longest_side: u32, limit: u32) -> f64 {
    let side = f64::from(longest_side);
    (LONGEST_ENLARGED / side).clamp(1.0, ENLARGEMENT).min(f64::from(limit) / side)
}

fn resized_bgra(image: &Image, scale: f64) -> Result<Pixels<'static>> {
    let failed = |why: &dyn std::error::Error| Code::Io.because(format!("could not scale: {why}"));
    let side = |pixels: u32| ((f64::from(pixels) * scale) as u32).max(1);
    let source = ImageRef::new(image.width, image.height, &image.rgba, PixelType::U8x4)
        .map_err(|why| failed(&why))?;
    let mut resized = Pixels::new(side(image.width), side(image.height), PixelType::U8x4);
    let opaque = ResizeOptions::new().use_alpha(false);
    Resizer::new().resize(&source, &mut resized, &opaque).map_err(|why| failed(&why))?;
    resized.buffer_mut().chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
    Ok(resized)
}

fn read(engine: &OcrEngine, bgra: &Pixels, scale: f64) -> windows_core::Result<Vec<TextLine>> {
    let writer = DataWriter::new()?;
    writer.WriteBytes(bgra.buffer())?;
    let (width, height) = (bgra.width().cast_signed(), bgra.height().cast_signed());
    let format = BitmapPixelFormat::Bgra8;
    let bitmap =
        SoftwareBitmap::CreateCopyFromBuffer(&writer.DetachBuffer()?, format, width, height)?;
    let mut words = Vec::new();
    for line in engine.RecognizeAsync(&bitmap)?.join()?.Lines()? {
        for found in line.Words()? {
            words.push(word(&found, scale)?);
        }
    }
    Ok(words)
}

fn word(word: &OcrWord, scale: f64) -> windows_core::Result<TextLine> {
    let found = word.BoundingRect()?;
    let [left, top, right, bottom] =
        [found.X, found.Y, found.X + found.Width, found.Y + found.Height]
            .map(|edge| (f64::from(edge) / scale).round() as i32);
    Ok(TextLine {
        text: word.Text()?.to_string_lossy(),
        bounds: Rect::new(left, top, right, bottom),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_are_enlarged_within_the_limit_of_the_engine() {
        assert_eq!(scale(800, 10_000), 2.0);
        assert_eq!(scale(5120, 10_000), 1.0);
        assert_eq!(scale(5200, 2600), 0.5);
    }

    #[test]
    fn the_engine_gets_blue_first() {
        let resized = resized_bgra(&Image::filled(3, 2, [200, 100, 0, 255]), 2.0).unwrap();
        assert_eq!(resized.buffer(), [0, 100, 200, 255].repeat(6 * 4));
    }
}
