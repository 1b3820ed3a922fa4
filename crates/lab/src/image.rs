//! Pictures, as plain pixels.

use std::fs::File;
use std::io::{BufWriter, Cursor};
use std::path::Path;

/// An RGB image.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    /// Decodes a colour PNG.
    #[track_caller]
    pub fn from_png(bytes: &[u8]) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().expect("a PNG");
        let mut samples = vec![0; reader.output_buffer_size().expect("a size that fits in memory")];
        let frame = reader.next_frame(&mut samples).expect("a whole PNG");
        let pixels = samples.chunks(frame.color_type.samples());
        let pixels = pixels.map(|pixel| *pixel.first_chunk().expect("a colour PNG")).collect();
        Self { width: frame.width, height: frame.height, pixels }
    }

    /// The colour at a point.
    #[track_caller]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        assert!(x < self.width && y < self.height, "({x},{y}) is outside the image");
        self.pixels[(y * self.width + x) as usize]
    }

    /// Writes it as a PNG, to be looked at.
    #[track_caller]
    pub fn save(&self, path: impl AsRef<Path>) {
        let file = BufWriter::new(File::create(path).expect("a writable path"));
        let mut encoder = png::Encoder::new(file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().expect("the header is written");
        writer.write_image_data(self.pixels.as_flattened()).expect("the pixels are written");
    }
}
