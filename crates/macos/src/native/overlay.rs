//! The overlay: a borderless window for each sprite. The windows never leave the main thread.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use desktop::{Overlay, Rect, Sprite};
use dispatch2::{DispatchQueue, DispatchTime};
use objc2::rc::Retained;
use objc2::{AnyThread, MainThreadMarker, MainThreadOnly};
use objc2_app_kit::{
    NSBackingStoreType, NSColor, NSImage, NSImageView, NSWindow, NSWindowAnimationBehavior,
    NSWindowCollectionBehavior, NSWindowStyleMask,
};

use super::convert::frame;
use super::{Native, bitmap, main_thread, screen};
use crate::windows::level;

thread_local! {
    static SHOWN: RefCell<Vec<Pane>> = const { RefCell::new(Vec::new()) };
    static FLASHED: RefCell<Vec<Pane>> = const { RefCell::new(Vec::new()) };
}

/// Counts flashes, so that the end of one does not take down the next.
static FLASHES: AtomicU64 = AtomicU64::new(0);

impl Overlay for Native {
    fn show(&self, sprites: Vec<Sprite>) {
        main_thread::soon(move |main| drop(SHOWN.replace(open(&sprites, main))));
    }

    fn flash(&self, sprites: Vec<Sprite>, duration: Duration) {
        let Ok(end) = DispatchTime::try_from(duration) else { return };
        let flash = FLASHES.fetch_add(1, Ordering::SeqCst) + 1;
        main_thread::soon(move |main| {
            drop(FLASHED.replace(open(&sprites, main)));
            _ = DispatchQueue::main().after(end, move || {
                if FLASHES.load(Ordering::SeqCst) == flash {
                    main_thread::now(|_| drop(FLASHED.take()));
                }
            });
        });
    }
}

fn open(sprites: &[Sprite], main: MainThreadMarker) -> Vec<Pane> {
    sprites.iter().filter_map(|sprite| Pane::open(sprite, main)).collect()
}

struct Pane(Retained<NSWindow>);

impl Pane {
    fn open(Sprite { origin, image }: &Sprite, main: MainThreadMarker) -> Option<Self> {
        let (width, height) = (image.width.cast_signed(), image.height.cast_signed());
        let place = frame(screen::flipped(Rect::sized(origin.x, origin.y, width, height), main));
        let pixels = bitmap::to_quartz(image)?;
        let picture = NSImage::initWithCGImage_size(NSImage::alloc(), &pixels, place.size);
        // SAFETY: a window would release itself on closing, which is turned off before it can.
        let window = unsafe {
            let window = NSWindow::initWithContentRect_styleMask_backing_defer(
                NSWindow::alloc(main),
                place,
                NSWindowStyleMask::Borderless,
                NSBackingStoreType::Buffered,
                false,
            );
            window.setReleasedWhenClosed(false);
            window
        };
        window.setContentView(Some(&NSImageView::imageViewWithImage(&picture, main)));
        window.setLevel(level::OVERLAY as isize);
        window.setOpaque(false);
        window.setBackgroundColor(Some(&NSColor::clearColor()));
        window.setHasShadow(false);
        window.setIgnoresMouseEvents(true);
        window.setCanHide(false);
        window.setAnimationBehavior(NSWindowAnimationBehavior::None);
        window.setCollectionBehavior(
            NSWindowCollectionBehavior::CanJoinAllSpaces
                | NSWindowCollectionBehavior::FullScreenAuxiliary
                | NSWindowCollectionBehavior::Stationary
                | NSWindowCollectionBehavior::IgnoresCycle,
        );
        window.orderFrontRegardless();
        Some(Self(window))
    }
}

impl Drop for Pane {
    fn drop(&mut self) {
        self.0.close();
    }
}
