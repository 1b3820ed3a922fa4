//! The connection that all parts share, and reading properties through it.

use desktop::{Code, Error, Rect};
use parking_lot::{Mutex, MutexGuard};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::cookie::Cookie;
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::xinput::{self, ConnectionExt as _};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, CreateWindowAux, GetGeometryReply, GetPropertyReply,
    Window, WindowClass,
};
use x11rb::protocol::{ErrorKind, xtest};
use x11rb::rust_connection::RustConnection;
use x11rb::{COPY_FROM_PARENT, atom_manager};

/// The most that is read of one property, in 32-bit units.
const PROPERTY_LIMIT: u32 = 16 * 1024;

atom_manager! {
    pub(super) Atoms: AtomsCookie {
        UTF8_STRING,
        WM_CHANGE_STATE,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        WM_STATE,
        WM_WINDOW_ROLE,
        _COMPTON_SHADOW,
        _DESKHAND_INPUT,
        _DESKHAND_JOURNAL,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_CLOSE_WINDOW,
        _NET_CURRENT_DESKTOP,
        _NET_DESKTOP_NAMES,
        _NET_FRAME_EXTENTS,
        _NET_MOVERESIZE_WINDOW,
        _NET_NUMBER_OF_DESKTOPS,
        _NET_SUPPORTED,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT,
        _NET_WM_STATE_MODAL,
        _NET_WM_STRUT,
        _NET_WM_STRUT_PARTIAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_COMBO,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_DND,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_DROPDOWN_MENU,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WM_WINDOW_TYPE_POPUP_MENU,
        _NET_WM_WINDOW_TYPE_SPLASH,
        _NET_WM_WINDOW_TYPE_TOOLBAR,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
        _NET_WM_WINDOW_TYPE_UTILITY,
    }
}

/// A [`desktop::Error`] that `?` can make from x11rb's errors.
#[derive(Debug)]
pub(super) struct Fault(Error);

pub(super) type Answer<T> = Result<T, Fault>;

impl Fault {
    /// Logs what a background thread stopped for. Calls report a lost display themselves, and
    /// every headless desktop ends that way.
    pub fn log(self, stopped: &str) {
        match self.0.code {
            Code::DesktopUnavailable => tracing::debug!("{stopped}: {}", self.0),
            _ => tracing::warn!("{stopped}: {}", self.0),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.0
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<ConnectionError> for Fault {
    fn from(error: ConnectionError) -> Self {
        Self(match error {
            ConnectionError::UnsupportedExtension => {
                Code::Unsupported.because("the X server lacks an extension that this needs")
            }
            _ => Code::DesktopUnavailable
                .because(format!("the X display is gone ({error}); restart deskhand")),
        })
    }
}

impl From<ReplyError> for Fault {
    fn from(error: ReplyError) -> Self {
        match error {
            ReplyError::ConnectionError(error) => error.into(),
            ReplyError::X11Error(error) => Self(match error.error_kind {
                ErrorKind::Window | ErrorKind::Drawable => Code::Stale
                    .because(format!("window {} is gone; list the windows again", error.bad_value)),
                kind => Code::Io.because(format!(
                    "the X server refused {}: {kind:?}",
                    error.request_name.unwrap_or("a request")
                )),
            }),
        }
    }
}

impl From<ReplyOrIdError> for Fault {
    fn from(error: ReplyOrIdError) -> Self {
        match error {
            ReplyOrIdError::ConnectionError(error) => error.into(),
            ReplyOrIdError::X11Error(error) => ReplyError::from(error).into(),
            ReplyOrIdError::IdsExhausted => Self(Code::Io.because(error.to_string())),
        }
    }
}

/// A connection for requests and their replies. Whoever waits for events [`open`]s another.
pub(super) struct Server {
    pub conn: RustConnection,
    pub screen: usize,
    pub root: Window,
    pub atoms: Atoms,
    /// Never mapped.
    pub unseen: Window,
    grabbing: Mutex<()>,
}

impl Server {
    pub fn connect() -> Answer<Self> {
        let (conn, screen) = open()?;
        let root = conn.setup().roots[screen].root;
        for name in [xtest::X11_EXTENSION_NAME, xkb::X11_EXTENSION_NAME, xinput::X11_EXTENSION_NAME]
        {
            if conn.extension_information(name)?.is_none() {
                let message = format!("the X server lacks the {name} extension; turn it on");
                return Err(Code::DesktopUnavailable.because(message).into());
            }
        }
        // A client that strips the environment leaves a Wayland session looking like X11.
        let is_asked_for = std::env::var_os("XDG_SESSION_TYPE").is_some_and(|kind| kind == "x11");
        if !is_asked_for && conn.extension_information("XWAYLAND")?.is_some() {
            let message = "DISPLAY leads to Xwayland, which has only some of the windows; pass on \
                           the session's WAYLAND_DISPLAY, or set XDG_SESSION_TYPE=x11 for only those";
            return Err(Code::DesktopUnavailable.because(message).into());
        }
        conn.xkb_use_extension(1, 0)?.reply()?;
        conn.xinput_xi_query_version(2, 2)?.reply()?;
        let atoms = Atoms::new(&conn)?.reply()?;
        let unseen = unmapped_window(&conn, root, &CreateWindowAux::new())?;
        Ok(Self { conn, screen, root, atoms, unseen, grabbing: Mutex::new(()) })
    }

    /// Asks for a property without waiting, so that many share one round trip.
    pub fn ask(&self, window: Window, name: impl Into<Atom>) -> Answer<Asked<'_>> {
        let cookie =
            self.conn.get_property(false, window, name, AtomEnum::ANY, 0, PROPERTY_LIMIT)?;
        Ok(Asked(cookie))
    }

    pub fn intern(&self, name: &str) -> Answer<Atom> {
        Ok(self.conn.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    /// The root window, which every monitor shows a part of.
    pub fn extent(&self) -> Answer<Rect> {
        Ok(area_of(&self.conn.get_geometry(self.root)?.reply()?))
    }

    /// Whether a compositing manager draws the screen.
    pub fn is_composited(&self) -> Answer<bool> {
        let selection = self.intern(&format!("_NET_WM_CM_S{}", self.screen))?;
        Ok(self.conn.get_selection_owner(selection)?.reply()?.owner != x11rb::NONE)
    }

    /// Waits until the server has carried out every request so far.
    pub fn sync(&self) -> Answer<()> {
        self.conn.get_input_focus()?.reply()?;
        // Nobody reads this connection's events, which are errors about windows that have gone.
        while self.conn.poll_for_event()?.is_some() {}
        Ok(())
    }

    /// Makes the server put off all other clients until the guard is dropped.
    pub fn grab(&self) -> Answer<Grab<'_>> {
        let lock = self.grabbing.lock();
        self.conn.grab_server()?;
        Ok(Grab { conn: &self.conn, _lock: lock })
    }
}

pub(super) struct Grab<'a> {
    conn: &'a RustConnection,
    _lock: MutexGuard<'a, ()>,
}

impl Drop for Grab<'_> {
    fn drop(&mut self) {
        // This fails only when the connection has ended, and the grab with it.
        let _ = self.conn.ungrab_server().and_then(|_| self.conn.flush());
    }
}

/// A property on its way. One that is missing, or whose window has gone, reads as empty.
pub(super) struct Asked<'a>(Cookie<'a, RustConnection, GetPropertyReply>);

impl Asked<'_> {
    /// `None` when the property is missing, as opposed to empty.
    pub fn list(self) -> Answer<Option<Vec<u32>>> {
        Ok(unless_gone(self.0.reply())?.and_then(|reply| Some(reply.value32()?.collect())))
    }

    pub fn numbers(self) -> Answer<Vec<u32>> {
        Ok(self.list()?.unwrap_or_default())
    }

    pub fn number(self) -> Answer<Option<u32>> {
        Ok(self.numbers()?.first().copied())
    }

    pub fn text(self) -> Answer<String> {
        Ok(unless_gone(self.0.reply())?.map_or_else(String::new, |reply| {
            if reply.type_ == Atom::from(AtomEnum::STRING) {
                reply.value.into_iter().map(char::from).collect()
            } else {
                String::from_utf8_lossy(&reply.value).into_owned()
            }
        }))
    }
}

/// Opens a new connection, and tells which screen is its own.
pub(super) fn open() -> Answer<(RustConnection, usize)> {
    RustConnection::connect(None).map_err(|error| {
        let message = format!(
            "could not open the X display ({error}); set DISPLAY and XAUTHORITY to those of a \
             desktop session, or start deskhand with `serve --headless`"
        );
        Code::DesktopUnavailable.because(message).into()
    })
}

/// `None` for a request that the server refused: any window can go between two requests.
pub(super) fn unless_gone<T>(reply: Result<T, ReplyError>) -> Answer<Option<T>> {
    match reply {
        Ok(reply) => Ok(Some(reply)),
        Err(ReplyError::X11Error(_)) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

pub(super) fn unmapped_window(
    conn: &RustConnection,
    root: Window,
    attributes: &CreateWindowAux,
) -> Answer<Window> {
    let id = conn.generate_id()?;
    let class = WindowClass::INPUT_ONLY;
    conn.create_window(0, id, root, 0, 0, 1, 1, 0, class, COPY_FROM_PARENT, attributes)?;
    Ok(id)
}

/// A window's area within its parent.
pub(super) fn area_of(geometry: &GetGeometryReply) -> Rect {
    Rect::sized(geometry.x.into(), geometry.y.into(), geometry.width.into(), geometry.height.into())
}

/// The nearest coordinate that the protocol can carry.
pub(super) fn coordinate(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
