//! Turns a capture into what a model is shown: scaled, marked and encoded.

mod encode;
mod marks;
pub(crate) mod paint;
#[cfg(test)]
mod tests;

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
pub fn render(image: Image, area: Rect, options: &Options) -> Result<Encoded> {
    let mut image = shrink(image, options.scale)?;
    let onto = paint::bounds(&image);
    let boxes: Vec<_> = options
        .boxes
        .iter()
        .filter_map(|&(label, rect)| Some((label, project(rect, area, onto)?)))
        .collect();
    let cursor = options.cursor.and_then(|at| project(Rect::sized(at.x, at.y, 1, 1), area, onto));
    marks::grid(&mut image, options.grid.0, options.grid.1);
    marks::annotate(&mut image, &boxes, cursor.map(Rect::origin));
    encode::encode(&image)
}

/// Scales and encodes `image`, which shows `area` of the desktop, with a frame around `mark`.
pub fn render_marked(image: Image, area: Rect, scale: f64, mark: Option<Rect>) -> Result<Encoded> {
    let mut image = shrink(image, scale)?;
    if let Some(mark) = mark.and_then(|mark| project(mark, area, paint::bounds(&image))) {
        marks::frame(&mut image, mark);
    }
    encode::encode(&image)
}

/// Blacks out `hidden` in `image`, which shows `area` of the desktop.
pub fn blank(image: &mut Image, area: Rect, hidden: Rect) {
    if let Some(pixels) = project(hidden, area, paint::bounds(image)) {
        paint::fill(image, pixels, [0; 3]);
    }
}

/// Every pixel that shows any of `rect`, in an image of `area` whose own bounds are `onto`.
fn project(rect: Rect, area: Rect, onto: Rect) -> Option<Rect> {
    let rect = rect.intersection(area)?;
    let scaled =
        |offset: i32, new: i32, old: i32| f64::from(offset) * f64::from(new) / f64::from(old);
    let x = |x: i32| scaled(x - area.left, onto.width(), area.width());
    let y = |y: i32| scaled(y - area.top, onto.height(), area.height());
    let (right, bottom) = (x(rect.right).ceil(), y(rect.bottom).ceil());
    Some(Rect::new(x(rect.left) as i32, y(rect.top) as i32, right as i32, bottom as i32))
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
