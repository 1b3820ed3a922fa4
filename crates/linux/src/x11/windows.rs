//! Lists windows, and asks the window manager to change them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{
    App, ChangeSink, ChildWindow, Code, FileDialogs, Point, Rect, Result, Subscription, Window,
    WindowCommand, WindowId, WindowState, Windows,
};
use parking_lot::Mutex;
use x11rb::properties::WmSizeHints;
use x11rb::protocol::xproto::{
    self, Atom, AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, EventMask,
    Gravity, InputFocus, MapState, PropMode, StackMode,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::events::WindowEvents;
use super::frame::{Area, Margins};
use super::listing::{self, EVERY_DESKTOP, ICONIC, Names, id, split_class};
use super::server::{Answer, Server, coordinate, unless_gone};
use super::settle::Settler;
use super::stack;

/// Marks a request as the person's own wish, which focus-stealing prevention lets through.
const FROM_PAGER: u32 = 2;
const MAX_CHILDREN: usize = 10_000;

pub(super) struct Ewmh {
    server: Arc<Server>,
    settler: Arc<Settler>,
    /// Started by the first subscriber.
    events: Mutex<Option<Arc<WindowEvents>>>,
}

impl Ewmh {
    pub fn new(server: Arc<Server>, settler: Arc<Settler>) -> Self {
        Self { server, settler, events: Mutex::default() }
    }
}

impl Windows for Ewmh {
    fn list(&self) -> Result<Vec<Window>> {
        let mut windows = listing::list(&self.server, false)?;
        windows.retain(|window| window.state != WindowState::Elsewhere);
        Ok(windows)
    }

    fn list_all(&self) -> Result<Vec<Window>> {
        Ok(listing::list(&self.server, true)?)
    }

    fn foreground(&self) -> Result<Option<WindowId>> {
        Ok(stack::foreground(&self.server)?.map(id))
    }

    fn at(&self, point: Point) -> Result<Option<WindowId>> {
        match frame_at(&self.server, point)? {
            NONE => Ok(None),
            frame => self.top_level(id(frame)),
        }
    }

    fn command(&self, window: WindowId, command: WindowCommand) -> Result<()> {
        let subject = Subject::find(&self.server, window)?;
        match command {
            WindowCommand::Focus => subject.focus(),
            WindowCommand::Place(bounds) => subject.place(bounds),
            WindowCommand::Minimize => subject.minimize(),
            WindowCommand::Maximize => subject.set_maximized(true),
            WindowCommand::Restore => subject.set_maximized(false),
            WindowCommand::Close => subject.close(),
        }?;
        Ok(self.server.sync()?)
    }

    fn await_input_taken(&self, window: WindowId, deadline: Instant) -> Result<()> {
        let Ok(window) = window.0.try_into() else { return Ok(()) };
        Ok(self.settler.await_input_taken(window, deadline)?)
    }

    fn subscribe(&self, sink: ChangeSink) -> Result<Subscription> {
        let mut events = self.events.lock();
        let events = match &mut *events {
            Some(events) => events,
            none => none.insert(WindowEvents::start(Arc::clone(&self.server))?),
        };
        Ok(events.subscribe(sink)?)
    }

    fn processor_time(&self, app: &App) -> Option<Duration> {
        desktop::process::processor_time(app.pid)
    }

    fn is_file_dialog(&self, window: WindowId) -> bool {
        let role = |window| self.server.ask(window, self.server.atoms.WM_WINDOW_ROLE)?.text();
        window.0.try_into().is_ok_and(|it| role(it).is_ok_and(|it| it == "GtkFileChooserDialog"))
    }

    fn file_dialogs(&self) -> FileDialogs {
        crate::window_list::FILE_DIALOGS
    }

    fn children(&self, window: WindowId, _: Instant) -> Result<Vec<ChildWindow>> {
        Ok(Subject::find(&self.server, window)?.descendants()?)
    }

    fn text(&self, window: WindowId, _: Instant) -> Result<String> {
        let subject = Subject::find(&self.server, window)?;
        Ok(Names::ask(&self.server, subject.window)?.read()?.0)
    }

    fn set_text(&self, window: WindowId, text: &str, _: Instant) -> Result<()> {
        let subject = Subject::find(&self.server, window)?;
        if self.top_level(window)? != Some(window) {
            return Err(Code::Unsupported
                .because("on X11 only a top-level window has text to set; use Act set_value"));
        }
        Ok(subject.set_title(text)?)
    }

    fn top_level(&self, window: WindowId) -> Result<Option<WindowId>> {
        let Ok(window) = window.0.try_into() else { return Ok(None) };
        Ok(stack::holder(&self.server, &stack::tops(&self.server)?, window)?.map(id))
    }
}

pub(super) fn focus(server: &Server, window: WindowId) -> Answer<()> {
    Subject::find(server, window)?.focus()?;
    server.sync()
}

/// The server heeds input shapes here, so the overlay is passed over.
fn frame_at(server: &Server, point: Point) -> Answer<xproto::Window> {
    let (x, y) = (coordinate(point.x), coordinate(point.y));
    Ok(server.conn.translate_coordinates(server.root, server.root, x, y)?.reply()?.child)
}

/// A window that existed a moment ago.
struct Subject<'a> {
    server: &'a Server,
    window: xproto::Window,
    /// What the window manager can do. Empty when there is none.
    supported: Vec<Atom>,
}

impl<'a> Subject<'a> {
    fn find(server: &'a Server, id: WindowId) -> Answer<Self> {
        let window =
            id.0.try_into().map_err(|_| Code::Stale.because(format!("there is no window {id}")))?;
        let supported = server.ask(server.root, server.atoms._NET_SUPPORTED)?;
        server.conn.get_window_attributes(window)?.reply()?;
        Ok(Self { server, window, supported: supported.numbers()? })
    }

    fn focus(&self) -> Answer<()> {
        let Server { conn, atoms, root, .. } = self.server;
        if !self.supported.contains(&atoms._NET_ACTIVE_WINDOW) {
            conn.map_window(self.window)?;
            let raised = ConfigureWindowAux::new().stack_mode(StackMode::ABOVE);
            conn.configure_window(self.window, &raised)?;
            conn.set_input_focus(InputFocus::POINTER_ROOT, self.window, CURRENT_TIME)?;
            return Ok(());
        }
        // Some window managers would otherwise fetch the window from its workspace.
        let desktop = self.server.ask(self.window, atoms._NET_WM_DESKTOP)?;
        let current = self.server.ask(*root, atoms._NET_CURRENT_DESKTOP)?.number()?;
        if let Some(desktop) = desktop.number()?
            && desktop != EVERY_DESKTOP
            && Some(desktop) != current
        {
            self.request(*root, atoms._NET_CURRENT_DESKTOP, [desktop, CURRENT_TIME, 0, 0, 0])?;
        }
        self.request(self.window, atoms._NET_ACTIVE_WINDOW, [FROM_PAGER, CURRENT_TIME, 0, 0, 0])
    }

    fn place(&self, bounds: Rect) -> Answer<()> {
        const ALL_FOUR_GIVEN: u32 = 0b1111 << 8;
        let frame = Margins::ask(self.server, self.window)?.read()?;
        let area = frame.inside(bounds);
        // Openbox later reads the position by the window's own gravity, whichever came with it.
        let (gravity, corner) = if self.has_static_gravity()? {
            (Gravity::STATIC, area.origin())
        } else {
            (Gravity::NORTH_WEST, frame.decorated(area).origin())
        };
        let [x, y] = [corner.x, corner.y].map(|it| i32::from(coordinate(it)));
        let [width, height] = [area.width(), area.height()].map(|it| coordinate(it).max(1) as u32);
        let message = self.server.atoms._NET_MOVERESIZE_WINDOW;
        if self.supported.contains(&message) {
            let flags = u32::from(gravity) | ALL_FOUR_GIVEN | FROM_PAGER << 12;
            return self.request(self.window, message, [flags, x as u32, y as u32, width, height]);
        }
        let placed = ConfigureWindowAux::new().x(x).y(y).width(width).height(height);
        self.server.conn.configure_window(self.window, &placed)?;
        Ok(())
    }

    fn has_static_gravity(&self) -> Answer<bool> {
        let hints =
            unless_gone(WmSizeHints::get_normal_hints(&self.server.conn, self.window)?.reply())?;
        Ok(hints.flatten().is_some_and(|hints| hints.win_gravity == Some(Gravity::STATIC)))
    }

    fn minimize(&self) -> Answer<()> {
        self.need_manager()?;
        self.request(self.window, self.server.atoms.WM_CHANGE_STATE, [ICONIC, 0, 0, 0, 0])
    }

    fn set_maximized(&self, maximized: bool) -> Answer<()> {
        self.need_manager()?;
        let atoms = &self.server.atoms;
        if self.server.ask(self.window, atoms.WM_STATE)?.number()? == Some(ICONIC) {
            self.focus()?;
        }
        let change = |first, second| {
            let data = [maximized.into(), first, second, FROM_PAGER, 0];
            self.request(self.window, atoms._NET_WM_STATE, data)
        };
        if !maximized {
            change(atoms._NET_WM_STATE_FULLSCREEN, NONE)?;
        }
        change(atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT)
    }

    fn close(&self) -> Answer<()> {
        let Server { conn, atoms, .. } = self.server;
        if self.supported.contains(&atoms._NET_CLOSE_WINDOW) {
            let data = [CURRENT_TIME, FROM_PAGER, 0, 0, 0];
            return self.request(self.window, atoms._NET_CLOSE_WINDOW, data);
        }
        let data = [atoms.WM_DELETE_WINDOW, CURRENT_TIME, 0, 0, 0];
        let event = ClientMessageEvent::new(32, self.window, atoms.WM_PROTOCOLS, data);
        conn.send_event(false, self.window, EventMask::NO_EVENT, event)?;
        Ok(())
    }

    fn set_title(&self, title: &str) -> Answer<()> {
        let Server { conn, atoms, .. } = self.server;
        for name in [atoms._NET_WM_NAME, AtomEnum::WM_NAME.into()] {
            let (mode, utf8) = (PropMode::REPLACE, atoms.UTF8_STRING);
            conn.change_property8(mode, self.window, name, utf8, title.as_bytes())?.check()?;
        }
        Ok(())
    }

    /// Depth first, so that each window follows its parent.
    fn descendants(&self) -> Answer<Vec<ChildWindow>> {
        let server = self.server;
        let mut found = Vec::new();
        let mut waiting = vec![(NONE, self.window)];
        while let Some((parent, window)) = waiting.pop()
            && found.len() < MAX_CHILDREN
        {
            let (names, area) = (Names::ask(server, window)?, Area::ask(server, window)?);
            let attributes = server.conn.get_window_attributes(window)?;
            let Some(tree) = unless_gone(server.conn.query_tree(window)?.reply())? else {
                continue;
            };
            waiting.extend(tree.children.into_iter().rev().map(|child| (window, child)));
            if parent != NONE {
                let (text, wm_class) = names.read()?;
                found.push(ChildWindow {
                    id: id(window),
                    parent: id(parent),
                    class: split_class(&wm_class).1.to_owned(),
                    text,
                    bounds: area.read()?.unwrap_or_default(),
                    visible: unless_gone(attributes.reply())?
                        .is_some_and(|attributes| attributes.map_state == MapState::VIEWABLE),
                    enabled: true,
                });
            }
        }
        Ok(found)
    }

    fn need_manager(&self) -> Answer<()> {
        if self.supported.is_empty() {
            let message = "this needs a window manager, and none is running; start one";
            return Err(Code::Unsupported.because(message).into());
        }
        Ok(())
    }

    fn request(&self, about: xproto::Window, message: Atom, data: [u32; 5]) -> Answer<()> {
        let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let event = ClientMessageEvent::new(32, about, message, data);
        self.server.conn.send_event(false, self.server.root, to_manager, event)?;
        Ok(())
    }
}
