//! Text recognition through Vision.

use std::time::Instant;

use desktop::{Code, Image, Ocr, Result, TextLine};
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::NSObjectProtocol;
use objc2::{AnyThread, sel};
use objc2_foundation::{NSArray, NSDictionary};
use objc2_vision::{
    VNImageRequestHandler, VNRecognizeTextRequest, VNRecognizedTextObservation, VNRequest,
    VNRequestTextRecognitionLevel,
};

use super::convert::{sides, string};
use super::{Native, bitmap};
use crate::{coordinates, worker};

/// Vision refuses an image with a shorter side.
const LEAST_SIDE: u32 = 3;

impl Ocr for Native {
    fn recognize(&self, image: &Image, deadline: Instant) -> Result<Vec<TextLine>> {
        if image.width.min(image.height) < LEAST_SIDE {
            return Ok(Vec::new());
        }
        let image = image.clone();
        worker::until(deadline, move || autoreleasepool(|_| recognize(&image))).ok_or_else(
            || {
                Code::Timeout
                    .because("text recognition did not finish in time; its first use is slow")
            },
        )?
    }
}

fn recognize(image: &Image) -> Result<Vec<TextLine>> {
    let failure = |reason: &str| Code::Io.because(format!("could not recognize text: {reason}"));
    let picture = bitmap::to_quartz(image).ok_or_else(|| failure("out of memory"))?;
    let request = VNRecognizeTextRequest::new();
    request.setRecognitionLevel(VNRequestTextRecognitionLevel::Accurate);
    // A screen is full of names and numbers, which must not be turned into words.
    request.setUsesLanguageCorrection(false);
    request.setMinimumTextHeight(0.0);
    if request.respondsToSelector(sel!(setAutomaticallyDetectsLanguage:)) {
        request.setAutomaticallyDetectsLanguage(true);
    }
    // SAFETY: the handler retains the image, and there are no options to be of a wrong type.
    let handler = unsafe {
        let handler = VNImageRequestHandler::alloc();
        VNImageRequestHandler::initWithCGImage_options(handler, &picture, &NSDictionary::new())
    };
    let requests = NSArray::<VNRequest>::from_slice(&[&request]);
    let performed = handler.performRequests_error(&requests);
    performed.map_err(|error| failure(&string(&error.localizedDescription())))?;

    let line = |found: Retained<VNRecognizedTextObservation>| {
        // SAFETY: it only reads a property of a finished request's result.
        let fractions = sides(unsafe { found.boundingBox() });
        Some(TextLine {
            text: string(&found.topCandidates(1).firstObject()?.string()),
            bounds: coordinates::from_fractions(fractions, [image.width, image.height]),
        })
    };
    let lines = request.results().into_iter().flatten().filter_map(line);
    Ok(lines.collect())
}
