//! Captures through ScreenCaptureKit, which answers on queues of its own.
//!
//! What it hands to a completion handler is used inside that handler, and only plain data leaves.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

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

use super::convert::{complaint, frame, rect};
use super::{bitmap, privacy, server};
use crate::windows::level;
use crate::{coordinates, mosaic};

const TIMEOUT: Duration = Duration::from_secs(10);

/// How often a capture is made again because an overlay appeared in the middle of it.
const RETAKES: usize = 2;

/// One display's part of the area, and its pixels once they come.
type Piece = (Rect, Receiver<Result<Image>>);

pub fn capture(area: Rect) -> Result<Image> {
    if AnyClass::get(c"SCScreenshotManager").is_none() {
        return Err(Code::Unsupported.because("captures need macOS 14 or later; use Snapshot"));
    }
    privacy::check_screen_recording()?;
    let deadline = Instant::now() + TIMEOUT;
    for _ in 0..RETAKES {
        let left_out = server::overlays()?;
        let image = attempt(area, deadline)?;
        if server::overlays()?.iter().all(|overlay| left_out.contains(overlay)) {
            return Ok(image);
        }
    }
    attempt(area, deadline)
}

fn attempt(area: Rect, deadline: Instant) -> Result<Image> {
    let (sender, begun) = mpsc::channel();
    let handler = RcBlock::new(move |content: *mut SCShareableContent, error: *mut NSError| {
        // SAFETY: each argument is null, or valid until the handler returns.
        let content = unsafe { content.as_ref().ok_or_else(|| failure(&complaint(error))) };
        _ = sender.send(content.and_then(|content| autoreleasepool(|_| begin(content, area))));
    });
    // SAFETY: the block is copied, and all that it holds may be used on any thread.
    autoreleasepool(|_| unsafe {
        SCShareableContent::getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler(false, true, &handler);
    });
    let pieces = receive(&begun, deadline)?.into_iter();
    let pieces = pieces.map(|(place, pixels)| Ok((place, receive(&pixels, deadline)?)));
    Ok(mosaic::join(area, &pieces.collect::<Result<Vec<_>>>()?))
}

fn begin(content: &SCShareableContent, area: Rect) -> Result<Vec<Piece>> {
    // SAFETY: these only read properties of a finished listing.
    let (displays, overlays) = unsafe {
        let mut windows = content.windows().to_vec();
        windows.retain(|window| window.windowLayer() == level::OVERLAY as isize);
        (content.displays(), NSArray::from_retained_slice(&windows))
    };
    if displays.is_empty() {
        return Err(Code::DesktopUnavailable.because("the displays are asleep; wake them first"));
    }
    Ok(displays.iter().filter_map(|display| piece(&display, &overlays, area)).collect())
}

fn piece(display: &SCDisplay, overlays: &NSArray<SCWindow>, area: Rect) -> Option<Piece> {
    // SAFETY: it only reads a property.
    let bounds = rect(unsafe { display.frame() });
    let place = bounds.intersection(area)?;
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
    Some((place, pixels))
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
