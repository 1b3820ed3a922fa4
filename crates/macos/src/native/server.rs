//! The window server and the list of running apps.

use std::time::{Duration, Instant};

use desktop::{App, AppCommand, Code, Display, Point, Rect, Result, WindowId};
use objc2::rc::{Retained, autoreleasepool};
use objc2_app_kit::{
    NSApplicationActivationOptions, NSApplicationActivationPolicy, NSRunningApplication, NSWindow,
    NSWorkspace,
};
use objc2_core_foundation::CGPoint;
use objc2_core_graphics::{
    self as quartz, CGWindowListCopyWindowInfo, CGWindowListOption, kCGNullWindowID,
};
use serde_json::Value;

use super::convert::{frame, json, string};
use super::element::Remote;
use super::{Native, apps, main_thread, screen, undocumented};
use crate::records;
use crate::windows::{Process, RunningApp, Surface, WindowServer, level};

const _: () = assert!(
    level::DESKTOP_ICONS == quartz::kCGDesktopIconWindowLevel
        && level::DOCK == quartz::kCGDockWindowLevel
        && level::MENU_BAR == quartz::kCGMainMenuWindowLevel
        && level::STATUS_ITEM == quartz::kCGStatusWindowLevel
        && level::MENU == quartz::kCGPopUpMenuWindowLevel
        && level::OVERLAY == quartz::kCGAssistiveTechHighWindowLevel
);

/// The question of who has the keys is put to the app that has them, which may be hung.
const FOCUS_TIMEOUT: Duration = Duration::from_millis(50);

impl WindowServer for Native {
    type Element = Remote;

    fn surfaces(&self) -> Result<Vec<Surface>> {
        let on_screen = window_list(CGWindowListOption::OptionOnScreenOnly)?;
        Ok(records::surfaces(&on_screen, &window_list(CGWindowListOption::OptionAll)?))
    }

    fn surface_at(&self, point: Point) -> Result<Option<WindowId>> {
        let number = main_thread::now(|main| {
            let spot = frame(screen::flipped(Rect::sized(point.x, point.y, 1, 1), main));
            let centre: CGPoint = spot.mid();
            NSWindow::windowNumberAtPoint_belowWindowWithWindowNumber(centre, 0, main)
        });
        Ok(u64::try_from(number).ok().filter(|&number| number != 0).map(WindowId))
    }

    fn is_on_another_space(&self, surface: WindowId) -> bool {
        records::is_elsewhere(&undocumented::display_spaces(), &undocumented::spaces_of(surface))
    }

    fn displays(&self) -> Result<Vec<Display>> {
        screen::displays()
    }

    fn process(&self, pid: u32) -> Option<Process> {
        // A request to our own process would run AppKit on the calling thread.
        if pid == std::process::id() {
            return None;
        }
        autoreleasepool(|_| {
            let app = running(pid)?;
            let file = app.executableURL().and_then(|url| url.lastPathComponent());
            let executable = string(&*file.or_else(|| app.localizedName())?);
            let id = app.bundleIdentifier().map(|id| string(&id));
            // The process may call itself otherwise (`Code`) than Finder and the Dock do.
            let name = app.bundleURL().and_then(|url| apps::shown_name(&url));
            Some(Process {
                app: App { pid, executable, id, name },
                is_regular: app.activationPolicy() == NSApplicationActivationPolicy::Regular,
                is_hidden: app.isHidden(),
            })
        })
    }

    fn running_apps(&self) -> Vec<RunningApp> {
        let entry = |app: Retained<NSRunningApplication>| {
            let (pid, policy) = (app.processIdentifier().try_into().ok()?, app.activationPolicy());
            let shows_things = policy != NSApplicationActivationPolicy::Prohibited;
            let is_regular = policy == NSApplicationActivationPolicy::Regular;
            shows_things.then_some(RunningApp { pid, is_regular })
        };
        autoreleasepool(|_| {
            NSWorkspace::sharedWorkspace().runningApplications().iter().filter_map(entry).collect()
        })
    }

    fn numbered_element(&self, pid: u32, number: u64) -> Option<Remote> {
        undocumented::numbered_element(pid, number).map(Remote::new)
    }

    fn app_element(&self, pid: u32) -> Remote {
        Remote::of_app(pid)
    }

    fn keyboard_owners(&self) -> Vec<u32> {
        let deadline = Instant::now() + FOCUS_TIMEOUT;
        let focused = Remote::system_wide().only("AXFocusedApplication", deadline).ok();
        let in_front = main_thread::now(|_| {
            let app = NSWorkspace::sharedWorkspace().frontmostApplication()?;
            u32::try_from(app.processIdentifier()).ok()
        });
        focused.and_then(|app| app.pid()).into_iter().chain(in_front).collect()
    }

    fn activate(&self, pid: u32) {
        autoreleasepool(|_| {
            if let Some(app) = running(pid) {
                app.unhide();
                app.activateWithOptions(NSApplicationActivationOptions::empty());
            }
        });
    }

    fn command_app(&self, pid: u32, command: AppCommand) {
        // Their results are not to be trusted, and the caller watches for the outcome.
        autoreleasepool(|_| {
            running(pid).map(|app| match command {
                AppCommand::Hide => app.hide(),
                AppCommand::Quit => app.terminate(),
            })
        });
    }
}

/// Apple documents the class as safe on any thread.
fn running(pid: u32) -> Option<Retained<NSRunningApplication>> {
    NSRunningApplication::runningApplicationWithProcessIdentifier(pid.cast_signed())
}

fn window_list(which: CGWindowListOption) -> Result<Value> {
    let list = CGWindowListCopyWindowInfo(which, kCGNullWindowID).ok_or_else(|| {
        Code::DesktopUnavailable.because("the window server is gone; the user has to log in again")
    })?;
    Ok(json(&list))
}
