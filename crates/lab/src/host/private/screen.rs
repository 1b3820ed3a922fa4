//! An X server with a window manager, and what can be seen on it.

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{self, Atom, AtomEnum, ConnectionExt, ImageFormat, MapState};
use x11rb::rust_connection::RustConnection;

use super::login::Login;
use crate::{Image, Window, keys};

x11rb::atom_manager! {
    Atoms: AtomsCookie { _NET_ACTIVE_WINDOW, _NET_CLIENT_LIST, _NET_WM_NAME, _NET_WM_PID, }
}

pub(super) struct Screen {
    pub(super) x: RustConnection,
    pub(super) root: xproto::Window,
    atoms: Atoms,
}

impl Screen {
    pub(super) fn start(login: &mut Login, [width, height]: [u16; 2]) -> Result<Self> {
        let mut xvfb = login.command("Xvfb");
        // With `-displayfd` the server finds a free display number itself, and prints it.
        xvfb.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-s", "0"]);
        // Loading a software OpenGL driver is most of the server's start-up time.
        xvfb.args(["-extension", "GLX", "-screen", "0", &format!("{width}x{height}x24")]);
        let display = format!(":{}", login.serve(&mut xvfb)?);
        login.set("DISPLAY", &display);
        login.serve(login.command("openbox").args(["--sm-disable", "--startup", "echo ready"]))?;

        let (x, screen) = x11rb::connect(Some(&display))?;
        let atoms = Atoms::new(&x)?.reply()?;
        Ok(Self { root: x.setup().roots[screen].root, x, atoms })
    }

    pub(super) fn windows(&self) -> Result<Vec<Window>> {
        let active = self.numbers(self.root, self.atoms._NET_ACTIVE_WINDOW)?;
        let ids = self.numbers(self.root, self.atoms._NET_CLIENT_LIST)?;
        // A window that closes meanwhile gives an error, and is rightly left out.
        Ok(ids.into_iter().filter_map(|id| self.window(id, active.contains(&id)).ok()?).collect())
    }

    fn window(&self, id: xproto::Window, active: bool) -> Result<Option<Window>> {
        if self.x.get_window_attributes(id)?.reply()?.map_state != MapState::VIEWABLE {
            return Ok(None);
        }
        let mut title = self.property(id, self.atoms._NET_WM_NAME)?.value;
        if title.is_empty() {
            title = self.property(id, AtomEnum::WM_NAME.into())?.value;
        }
        let size = self.x.get_geometry(id)?.reply()?;
        let corner = self.x.translate_coordinates(id, self.root, 0, 0)?.reply()?;
        Ok(Some(Window {
            id: id.into(),
            title: String::from_utf8_lossy(&title).into(),
            pid: self.numbers(id, self.atoms._NET_WM_PID)?.first().copied(),
            area: [corner.dst_x.into(), corner.dst_y.into(), size.width.into(), size.height.into()],
            active,
        }))
    }

    fn property(&self, window: xproto::Window, name: Atom) -> Result<xproto::GetPropertyReply> {
        Ok(self.x.get_property(false, window, name, AtomEnum::ANY, 0, u16::MAX.into())?.reply()?)
    }

    fn numbers(&self, window: xproto::Window, name: Atom) -> Result<Vec<u32>> {
        Ok(self.property(window, name)?.value32().into_iter().flatten().collect())
    }

    /// Each key code, with the name of its unshifted symbol.
    pub(super) fn keyboard(&self) -> Result<Vec<(u8, String)>> {
        let (first, last) = (self.x.setup().min_keycode, self.x.setup().max_keycode);
        let mapping = self.x.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let symbols = mapping.keysyms.iter().step_by(mapping.keysyms_per_keycode.into());
        Ok((first..=last).zip(symbols.map(|&symbol| keys::name_of_keysym(symbol))).collect())
    }

    pub(super) fn held(&self) -> Result<Vec<String>> {
        let down = self.x.query_keymap()?.reply()?.keys;
        let mut keyboard = self.keyboard()?;
        keyboard.retain(|(code, _)| down[usize::from(code / 8)] & (1 << (code % 8)) != 0);

        let mask = u16::from(self.x.query_pointer(self.root)?.reply()?.mask);
        let buttons = keys::BUTTONS.iter().zip(8..).filter(|(_, bit)| mask & (1 << bit) != 0);
        let buttons = buttons.map(|(button, _)| button.0.into());
        Ok(keyboard.into_iter().map(|(_, name)| name).chain(buttons).collect())
    }

    pub(super) fn capture(&self) -> Result<Image> {
        let xproto::GetGeometryReply { width, height, .. } =
            self.x.get_geometry(self.root)?.reply()?;
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, self.root, 0, 0, width, height, !0)?;
        let bytes = image.reply()?.data;
        let pixels = bytes.as_chunks().0.iter().map(|&[b, g, r, _]| [r, g, b]).collect();
        Ok(Image { width: width.into(), height: height.into(), pixels })
    }
}
