//! Turns pixels into a file that every client accepts.

use desktop::{Code, Error, Image, Result};

/// In base64 this is 880 kB, which leaves room for a snapshot's text in a reply of 1 MB.
pub const MOST_BYTES: usize = 660_000;

/// The last of these fits a full-size image of black and white noise.
const JPEG_QUALITIES: [u8; 5] = [85, 60, 30, 12, 4];

/// An image file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encoded {
    /// `image/png` or `image/jpeg`.
    pub mime_type: &'static str,
    /// The file.
    pub bytes: Vec<u8>,
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

/// PNG, which keeps text sharp, unless photographs make it too large.
pub fn encode(image: Image) -> Result<Encoded> {
    let (width, height) = (image.width, image.height);
    let rgb = without_alpha(image.rgba);
    let png = png(&rgb, width, height).map_err(failure)?;
    if png.len() <= MOST_BYTES {
        return Ok(Encoded { mime_type: "image/png", bytes: png, width, height });
    }
    let mut bytes = Vec::new();
    for quality in JPEG_QUALITIES {
        bytes.clear();
        jpeg_encoder::Encoder::new(&mut bytes, quality)
            .encode(&rgb, width as u16, height as u16, jpeg_encoder::ColorType::Rgb)
            .map_err(failure)?;
        if bytes.len() <= MOST_BYTES {
            break;
        }
    }
    Ok(Encoded { mime_type: "image/jpeg", bytes, width, height })
}

fn png(rgb: &[u8], width: u32, height: u32) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    writer.finish()?;
    Ok(bytes)
}

/// In place, because fresh memory for a whole screen costs as much as compressing it.
fn without_alpha(mut pixels: Vec<u8>) -> Vec<u8> {
    let count = pixels.len() / 4;
    for index in 1..count {
        pixels.copy_within(index * 4..index * 4 + 4, index * 3);
    }
    pixels.truncate(count * 3);
    pixels
}

pub fn failure(source: impl std::fmt::Display) -> Error {
    Code::Io.because(format!("could not make the image: {source}"))
}
