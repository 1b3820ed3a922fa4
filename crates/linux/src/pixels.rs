//! Changing the size of an image.

use desktop::{Code, Image, Result};
use fast_image_resize::images::{Image as Canvas, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

/// An opaque `image`, smoothly stretched to this size.
pub(crate) fn resized(image: &Image, width: u32, height: u32) -> Result<Image> {
    let failed = |error: &dyn std::error::Error| {
        Code::Io.because(format!("could not resize the image: {error}"))
    };
    let source = ImageRef::new(image.width, image.height, &image.rgba, PixelType::U8x4)
        .map_err(|error| failed(&error))?;
    let mut canvas = Canvas::new(width, height, PixelType::U8x4);
    let smooth = ResizeAlg::Convolution(FilterType::CatmullRom);
    let options = ResizeOptions::new().resize_alg(smooth).use_alpha(false);
    Resizer::new().resize(&source, &mut canvas, &options).map_err(|error| failed(&error))?;
    Ok(Image { width, height, rgba: canvas.into_vec() })
}
