//! The general pasteboard, which does not say who wrote to it.

use desktop::Result;
use objc2::rc::autoreleasepool;
use objc2_app_kit::NSPasteboard;
use objc2_foundation::{NSString, ns_string};

use super::{Content, Source, Summary, failure};

/// A type that marks the content as ours.
const OWN_TYPE: &str = "deskhand.text";

pub(super) fn summary() -> Result<Summary> {
    autoreleasepool(|_| {
        let board = NSPasteboard::generalPasteboard();
        let version = board.changeCount() as i64;
        let types: Vec<_> = board.types().into_iter().flatten().map(|it| it.to_string()).collect();
        let is_ours = types.iter().any(|name| name == OWN_TYPE);
        let source = if is_ours { Source::Deskhand } else { Source::Unknown };
        Ok(Summary { content: Content::of(&types), source, version })
    })
}

pub(super) fn set(text: &str) -> Result<()> {
    autoreleasepool(|_| {
        let board = NSPasteboard::generalPasteboard();
        board.clearContents();
        // Each fails if another app has cleared the pasteboard since.
        let is_set = board
            .setString_forType(&NSString::from_str(text), ns_string!("public.utf8-plain-text"))
            && board.setString_forType(ns_string!(""), ns_string!(OWN_TYPE));
        if is_set { Ok(()) } else { Err(failure("another app wrote to it at the same time")) }
    })
}
