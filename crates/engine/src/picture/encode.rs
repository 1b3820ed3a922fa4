//! Turns pixels into a file that every client accepts.

use std::io::{Cursor, Write};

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
pub fn encode(image: &Image) -> Result<Encoded> {
    let (mime_type, bytes) = match png(image) {
        Ok(bytes) => ("image/png", bytes),
        Err(_) => ("image/jpeg", jpeg(image).map_err(failure)?),
    };
    Ok(Encoded { mime_type, bytes, width: image.width, height: image.height })
}

/// Gives up as soon as the file outgrows the limit.
fn png(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Cursor::new(vec![0; MOST_BYTES].into_boxed_slice());
    let mut encoder = png::Encoder::new(&mut file, image.width, image.height);
    encoder.set_color(png::ColorType::Rgb);
    // The crate's fastest mode finds no repeats, so a page of text comes out twice as large.
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;

    // Each pixel is copied whole, in one move, and the next overwrites its alpha.
    let width = image.width as usize;
    let mut rgb = vec![0; width * 3 + 1];
    for row in image.rgba.as_chunks::<4>().0.chunks(width) {
        for (index, pixel) in row.iter().enumerate() {
            rgb[index * 3..index * 3 + 4].copy_from_slice(pixel);
        }
        stream.write_all(&rgb[..width * 3])?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(file.get_ref()[..file.position() as usize].to_vec())
}

fn jpeg(image: &Image) -> Result<Vec<u8>, jpeg_encoder::EncodingError> {
    let mut bytes = Vec::new();
    for quality in JPEG_QUALITIES {
        bytes.clear();
        let (width, height) = (image.width as u16, image.height as u16);
        let encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
        encoder.encode(&image.rgba, width, height, jpeg_encoder::ColorType::Rgba)?;
        if bytes.len() <= MOST_BYTES {
            break;
        }
    }
    Ok(bytes)
}

pub fn failure(source: impl std::fmt::Display) -> Error {
    Code::Io.because(format!("could not make the image: {source}"))
}
