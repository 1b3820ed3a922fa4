//! Captures through ScreenCaptureKit, which answers on queues of its own.
//!
//! What it hands to a completion handler is used inside that handler, and only plain data leaves.

use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use block2::RcBlock;
use desktop::{Code, Error, Image, Rect, Result};
use objc2::AnyThread;
use objc2::rc::autoreleasepool;
use objc2::runtime::AnyClass;
use objc2_core_graphics::CGImage;
use objc2_foundation::{NSArray, NSError};
use objc2_screen_capture_kit::{
    SCContentFilter, SCDisplay, SCScreenshotManager, SCShareableContent, SCStreamConfiguration,
    SCWindow,
};

use super::bitmap;
use super::convert::{complaint, frame, rect};
use crate::coordinates;
use crate::windows::level;

/// Pixels that are on their way.
type Pixels = Receiver<Result<Image>>;

/// `place` lies on one display.
pub fn shoot(place: Rect, deadline: Instant) -> Result<Image> {
    if AnyClass::get(c"SCScreenshotManager").is_none() {
        return Err(Code::Unsupported.because("captures need macOS 14 or later; use Snapshot"));
    }
    let (sender, begun) = mpsc::channel();
    let handler = RcBlock::new(move |content: *mut SCShareableContent, error: *mut NSError| {
        // SAFETY: each argument is null, or valid until the handler returns.
        let content = unsafe { content.as_ref().ok_or_else(|| failure(&complaint(error))) };
        _ = sender.send(content.and_then(|content| autoreleasepool(|_| begin(content, place))));
    });
    // SAFETY: the block is copied, and all that it holds may be used on any thread.
    autoreleasepool(|_| unsafe {
        SCShareableContent::getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler(false, true, &handler);
    });
    receive(&receive(&begun, deadline)?, deadline)
}

fn begin(content: &SCShareableContent, place: Rect) -> Result<Pixels> {
    // SAFETY: these only read properties of a finished listing.
    let (displays, overlays) = unsafe {
        let mut windows = content.windows().to_vec();
        windows.retain(|window| window.windowLayer() == level::OVERLAY as isize);
        (content.displays(), NSArray::from_retained_slice(&windows))
    };
    let pixels = displays.iter().find_map(|display| request(&display, &overlays, place));
    pixels.ok_or_else(|| Code::DesktopUnavailable.because("the display is asleep; wake it first"))
}

/// `None` unless `place` is on `display`.
fn request(display: &SCDisplay, overlays: &NSArray<SCWindow>, place: Rect) -> Option<Pixels> {
    // SAFETY: it only reads a property.
    let bounds = Some(rect(unsafe { display.frame() })).filter(|bounds| bounds.holds(place))?;
    let (sender, pixels) = mpsc::channel();
    let handler = RcBlock::new(move |image: *mut CGImage, error: *mut NSError| {
        // SAFETY: each argument is null, or valid until the handler returns.
        let image = unsafe { image.as_ref().ok_or_else(|| failure(&complaint(error))) };
        let copy = |it| bitmap::from_quartz(it, place).ok_or_else(|| failure("out of memory"));
        _ = sender.send(image.and_then(copy));
    });
    // SAFETY: the filter and the settings are new and ours alone, and the source lies inside the
    // display. The block is copied, and all that it holds may be used on any thread.
    unsafe {
        let filter = SCContentFilter::alloc();
        let filter = SCContentFilter::initWithDisplay_excludingWindows(filter, display, overlays);
        let settings = SCStreamConfiguration::new();
        settings.setSourceRect(frame(coordinates::within(place, bounds)));
        settings.setWidth(place.width() as usize);
        settings.setHeight(place.height() as usize);
        settings.setShowsCursor(false);
        SCScreenshotManager::captureImageWithFilter_configuration_completionHandler(
            &filter,
            &settings,
            Some(&handler),
        );
    }
    Some(pixels)
}

fn receive<T>(answer: &Receiver<Result<T>>, deadline: Instant) -> Result<T> {
    answer.recv_timeout(deadline.saturating_duration_since(Instant::now())).map_err(|_| {
        Code::Timeout
            .because("macOS did not deliver the capture; it may be asking the user to allow it")
    })?
}

fn failure(reason: &str) -> Error {
    Code::Io.because(format!("could not capture the screen: {reason}"))
}
