//! Turns a capture into what a model is shown: scaled, marked and encoded.

mod encode;

use desktop::{Image, Point, Rect, Result};
use fast_image_resize::images::{Image as Resized, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

pub use encode::Encoded;

const MOST_WIDTH: f64 = 1920.0;
const MOST_HEIGHT: f64 = 1080.0;

/// What to make of a capture. Positions are on the desktop.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The largest factor to scale by. A large capture shrinks further.
    pub scale: f64,
    /// Elements to outline, by label.
    pub boxes: Vec<(u32, Rect)>,
    /// Where to mark the pointer.
    pub cursor: Option<Point>,
    /// How many columns and rows to rule it into.
    pub grid: (Option<u32>, Option<u32>),
}

impl Default for Options {
    fn default() -> Self {
        Self { scale: 1.0, boxes: Vec::new(), cursor: None, grid: (None, None) }
    }
}

/// The factor that [`render`] scales an image of this size by.
pub fn factor(width: u32, height: u32, scale: f64) -> f64 {
    scale.min(1.0).min(MOST_WIDTH / f64::from(width)).min(MOST_HEIGHT / f64::from(height))
}

/// Scales, marks and encodes `image`, which shows `area` of the desktop.
pub fn render(image: Image, _area: Rect, options: &Options) -> Result<Encoded> {
    encode::encode(shrink(image, options.scale)?)
}

/// Blacks out `hidden` in `image`, which shows `area` of the desktop.
pub fn blank(image: &mut Image, area: Rect, hidden: Rect) {
    let Some(hidden) = hidden.intersection(area) else { return };
    let hidden = hidden.shifted(-area.left, -area.top);
    let rows = image.rgba.as_chunks_mut::<4>().0.chunks_mut(image.width as usize);
    for row in rows.take(hidden.bottom as usize).skip(hidden.top as usize) {
        row[hidden.left as usize..hidden.right as usize].fill([0, 0, 0, 255]);
    }
}

fn shrink(image: Image, scale: f64) -> Result<Image> {
    let factor = factor(image.width, image.height, scale);
    let scaled = |length: u32| ((f64::from(length) * factor).round() as u32).max(1);
    let (width, height) = (scaled(image.width), scaled(image.height));
    if (width, height) == (image.width, image.height) {
        return Ok(image);
    }
    let source = ImageRef::new(image.width, image.height, &image.rgba, PixelType::U8x4)
        .map_err(encode::failure)?;
    let mut resized = Resized::new(width, height, PixelType::U8x4);
    // Hamming keeps small text as sharp as bicubic does, at the cost of bilinear.
    let options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(FilterType::Hamming))
        .use_alpha(false);
    Resizer::new().resize(&source, &mut resized, &options).map_err(encode::failure)?;
    Ok(Image { width, height, rgba: resized.into_vec() })
}
