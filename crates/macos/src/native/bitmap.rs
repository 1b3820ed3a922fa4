//! Our images as Quartz's, and back. Both are in sRGB.

use std::ptr;

use desktop::{Image, Rect};
use objc2_core_foundation::{CFData, CFRetained};
use objc2_core_graphics::{
    CGBitmapContextCreate, CGBitmapInfo, CGColorRenderingIntent, CGColorSpace, CGContext,
    CGDataProvider, CGImage, CGImageAlphaInfo, kCGColorSpaceSRGB,
};

use super::convert::frame;

fn srgb() -> Option<CFRetained<CGColorSpace>> {
    // SAFETY: Core Graphics sets the constant as it loads.
    CGColorSpace::with_name(Some(unsafe { kCGColorSpaceSRGB }))
}

/// `None` for an empty image.
pub fn to_quartz(image: &Image) -> Option<CFRetained<CGImage>> {
    let (width, height) = (image.width as usize, image.height as usize);
    let pixels = CFData::from_bytes(image.rgba.get(..width * height * 4)?);
    let (provider, space) = (CGDataProvider::with_cf_data(Some(&pixels))?, srgb()?);
    // SAFETY: the provider owns a copy of all the rows, and the decode array may be null.
    unsafe {
        CGImage::new(
            width,
            height,
            8,
            32,
            width * 4,
            Some(&space),
            CGBitmapInfo(CGImageAlphaInfo::Last.0),
            Some(&provider),
            ptr::null(),
            true,
            CGColorRenderingIntent::RenderingIntentDefault,
        )
    }
}

/// `source` scaled to the size of `place`. The alpha bytes mean nothing.
pub fn from_quartz(source: &CGImage, place: Rect) -> Option<Image> {
    let (width, height) = (place.width().try_into().ok()?, place.height().try_into().ok()?);
    let (mut image, space) = (Image::filled(width, height, [0; 4]), srgb()?);
    let (pixels, row) = (image.rgba.as_mut_ptr().cast(), width as usize * 4);
    let format = CGImageAlphaInfo::NoneSkipLast.0;
    // SAFETY: the buffer has that many rows of that length, and outlives the context.
    let context = unsafe {
        CGBitmapContextCreate(pixels, width as usize, height as usize, 8, row, Some(&space), format)
    }?;
    let whole = frame(Rect::sized(0, 0, place.width(), place.height()));
    CGContext::draw_image(Some(&context), whole, Some(source));
    drop(context);
    Some(image)
}
