//! Top-level windows and the native windows inside them.

mod command;
mod list;
mod message;
mod store_app;

use std::time::{Duration, Instant};

use desktop::{
    App, ChangeSink, ChildWindow, Code, FileDialogs, Message, Point, Result, Subscription, Window,
    WindowCommand, WindowId, Windows,
};
use windows::Win32::UI::WindowsAndMessaging::WM_SETTEXT;

pub use self::command::focus;
use self::list::Apps;
pub use self::list::{check_foreground, foreground};
use crate::accessibility::{Call, Element, Memory, secret};
use crate::events;
use crate::win32::{self, Control, Hwnd, Kind};

/// The most characters of a child's text in a listing.
const EXCERPT: usize = 200;
/// The most characters of a window's text.
const TEXT_LIMIT: usize = 16 << 20;

/// The window manager.
#[derive(Default)]
pub struct Manager {
    apps: Apps,
}

impl Windows for Manager {
    fn file_dialogs(&self) -> FileDialogs {
        // That is `IDOK`. The address bar is no place for a path, since it would run the file.
        FileDialogs { accept_button: Some("1"), ..FileDialogs::default() }
    }

    fn list(&self) -> Result<Vec<Window>> {
        Ok(list::windows(&self.apps, false))
    }

    fn list_all(&self) -> Result<Vec<Window>> {
        Ok(list::windows(&self.apps, true))
    }

    fn describe(&self, window: WindowId) -> Result<Option<Window>> {
        Ok(list::window(&self.apps, window.into()))
    }

    fn subscribe(&self, sink: ChangeSink) -> Result<Subscription> {
        events::subscribe_to_windows(sink)
    }

    fn foreground(&self) -> Result<Option<WindowId>> {
        Ok(foreground().map(Hwnd::id))
    }

    fn at(&self, point: Point) -> Result<Option<WindowId>> {
        Ok(Hwnd::at(point).and_then(Hwnd::top_level).map(Hwnd::id))
    }

    fn command(&self, window: WindowId, command: WindowCommand) -> Result<()> {
        command::run(Hwnd::from(window).alive()?, command)
    }

    fn await_input_taken(&self, window: WindowId, deadline: Instant) -> Result<()> {
        win32::await_idle(window.into(), deadline)
    }

    fn processor_time(&self, app: &App) -> Option<Duration> {
        desktop::process::processor_time(app.pid)
    }

    fn children(&self, window: WindowId, deadline: Instant) -> Result<Vec<ChildWindow>> {
        let describe = |child: Hwnd| {
            let text = match read_text(child, EXCERPT, deadline) {
                Err(error) if error.code == Code::Unresponsive => return Err(error),
                text => text.unwrap_or_default(),
            };
            Ok(ChildWindow {
                id: child.id(),
                parent: child.parent().map_or(window, Hwnd::id),
                class: child.class(),
                text,
                bounds: child.bounds(),
                visible: child.is_visible(),
                enabled: child.is_enabled(),
            })
        };
        Hwnd::from(window).alive()?.descendants().into_iter().map(describe).collect()
    }

    fn text(&self, window: WindowId, deadline: Instant) -> Result<String> {
        read_text(Hwnd::from(window).alive()?, TEXT_LIMIT, deadline)
    }

    fn set_text(&self, window: WindowId, text: &str, deadline: Instant) -> Result<()> {
        let window = Hwnd::from(window).alive()?;
        match Kind::of(window, deadline)? {
            // An edit tells its app of a replacement, and not always of WM_SETTEXT.
            Some(kind @ (Kind::Edit | Kind::RichEdit)) => {
                let memory = Memory::new(window, window.pid());
                let call = Call::new(window.top_level().unwrap_or(window), &memory, deadline);
                Control::new(window, kind).act(&desktop::Action::SetText(text.to_owned()), &call)
            }
            _ => window.send_text(WM_SETTEXT, 0, text, deadline).map(drop),
        }
    }

    fn top_level(&self, window: WindowId) -> Result<Option<WindowId>> {
        Ok(Hwnd::from(window).top_level().map(Hwnd::id))
    }

    fn message(
        &self,
        window: WindowId,
        message: Message,
        deadline: Instant,
    ) -> Result<Option<i64>> {
        message::deliver(Hwnd::from(window).alive()?, message, deadline)
    }
}

fn read_text(window: Hwnd, limit: usize, deadline: Instant) -> Result<String> {
    let is_edit = matches!(Kind::of(window, deadline)?, Some(Kind::Edit | Kind::RichEdit));
    if is_edit && win32::is_password(window, deadline)? {
        Err(secret())
    } else {
        window.text(limit, deadline)
    }
}
