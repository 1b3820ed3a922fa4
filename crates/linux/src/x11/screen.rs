//! Monitors, workspaces and captures.

use std::sync::Arc;
use std::time::Instant;

use desktop::{Display, Image, Rect, Result, Screen, Window, Workspace};
use x11rb::CURRENT_TIME;
use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, GrabMode, GrabStatus, MapState};

use super::capture::Camera;
use super::overlay::Stage;
use super::server::{Answer, Server, unless_gone};
use super::{covered, stack};

const MAX_WORKSPACES: u32 = 256;

pub(super) struct Randr {
    server: Arc<Server>,
    camera: Camera,
}

impl Randr {
    pub fn new(server: Arc<Server>, stage: Arc<Stage>) -> Self {
        Self { camera: Camera::new(Arc::clone(&server), stage), server }
    }

    /// None if the server lacks RandR 1.5.
    fn outputs(&self) -> Answer<Vec<MonitorInfo>> {
        Ok(match self.server.conn.randr_get_monitors(self.server.root, true) {
            Ok(cookie) => unless_gone(cookie.reply())?.map(|it| it.monitors).unwrap_or_default(),
            Err(_) => Vec::new(),
        })
    }

    /// The displays, each with all of itself as its work area.
    fn monitors(&self) -> Answer<Vec<Display>> {
        let Server { conn, root, .. } = &*self.server;
        let resources = self.server.ask(*root, AtomEnum::RESOURCE_MANAGER)?;
        let monitors = self.outputs()?;
        let dpi = font_dpi(&resources.text()?).unwrap_or(96);
        let display =
            |device, primary, bounds| Display { device, primary, bounds, work_area: bounds, dpi };
        let mut displays = Vec::new();
        for it in monitors {
            let name = conn.get_atom_name(it.name)?.reply()?.name;
            let bounds = bounds_of(&it);
            displays.push(display(String::from_utf8_lossy(&name).into_owned(), it.primary, bounds));
        }
        if displays.is_empty() {
            displays.push(display("screen".into(), true, self.server.extent()?));
        }
        displays.sort_by_key(|it| (!it.primary, it.bounds.left, it.bounds.top));
        displays[0].primary = true;
        Ok(displays)
    }

    /// `_NET_WORKAREA` is one rectangle for all monitors, so it is no use with several. GNOME lists
    /// an area for each, and elsewhere panels say which edges they keep.
    fn leave_room_for_panels(&self, displays: &mut [Display]) -> Answer<()> {
        let (server, atoms) = (&*self.server, &self.server.atoms);
        let desktop = server.ask(server.root, atoms._NET_CURRENT_DESKTOP)?;
        let mut asked = Vec::new();
        for client in server.ask(server.root, atoms._NET_CLIENT_LIST)?.numbers()? {
            let partial = server.ask(client, atoms._NET_WM_STRUT_PARTIAL)?;
            let plain = server.ask(client, atoms._NET_WM_STRUT)?;
            asked.push((server.conn.get_window_attributes(client)?, [partial, plain]));
        }
        let listed = format!("_GTK_WORKAREAS_D{}", desktop.number()?.unwrap_or(0));
        let listed = server.ask(server.root, server.intern(&listed)?)?;
        let (extent, listed) = (server.extent()?, listed.numbers()?);
        let mut struts = Vec::new();
        for (attributes, [partial, plain]) in asked {
            if unless_gone(attributes.reply())?.is_some_and(|it| it.map_state == MapState::VIEWABLE)
            {
                struts.extend([partial.numbers()?, plain.numbers()?]);
            }
        }
        for display in displays {
            let free = listed.as_chunks::<4>().0.iter().find_map(|area| {
                let [left, top, width, height] = area.map(|number| number as i32);
                Rect::sized(left, top, width, height).intersection(display.bounds)
            });
            display.work_area = free.unwrap_or_else(|| {
                let struts =
                    struts.chunks(2).filter_map(|both| both.iter().find(|it| !it.is_empty()));
                struts.fold(display.bounds, |area, strut| clear_of(area, strut, extent))
            });
        }
        Ok(())
    }

    /// X has no word for it. A locker takes the keyboard, and covers a monitor with a window that
    /// the window manager cannot touch.
    fn is_locked(&self) -> Answer<bool> {
        let (server, mode) = (&*self.server, GrabMode::ASYNC);
        // A grab for an unmapped window always fails, and the reason tells.
        let grab = server.conn.grab_keyboard(false, server.unseen, CURRENT_TIME, mode, mode)?;
        if grab.reply()?.status != GrabStatus::ALREADY_GRABBED {
            return Ok(false);
        }
        let monitor = self.monitors()?[0].bounds;
        let windows = stack::floating(server)?;
        Ok(windows
            .iter()
            .any(|it| !it.is_overlay && it.area.intersection(monitor) == Some(monitor)))
    }

    fn named_workspaces(&self) -> Answer<Vec<Workspace>> {
        let (server, atoms) = (&*self.server, &self.server.atoms);
        let count = server.ask(server.root, atoms._NET_NUMBER_OF_DESKTOPS)?;
        let current = server.ask(server.root, atoms._NET_CURRENT_DESKTOP)?;
        let names = server.ask(server.root, atoms._NET_DESKTOP_NAMES)?.text()?;
        let (count, current) = (count.number()?.unwrap_or(0), current.number()?);
        let mut names = names.split('\0');
        let workspace = |index| Workspace {
            name: match names.next() {
                None | Some("") => format!("Desktop {}", index + 1),
                Some(name) => name.to_owned(),
            },
            active: Some(index) == current,
        };
        Ok((0..count.min(MAX_WORKSPACES)).map(workspace).collect())
    }
}

impl Screen for Randr {
    fn check_available(&self) -> Result<()> {
        if self.is_locked()? || crate::screen_lock::is_active() {
            return Err(crate::screen_lock::refusal());
        }
        Ok(())
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let mut displays = self.monitors()?;
        self.leave_room_for_panels(&mut displays)?;
        Ok(displays)
    }

    fn areas(&self) -> Result<Vec<Rect>> {
        let areas: Vec<_> = self.outputs()?.iter().map(bounds_of).collect();
        Ok(if areas.is_empty() { vec![self.server.extent()?] } else { areas })
    }

    fn workspaces(&self) -> Vec<Workspace> {
        self.named_workspaces().unwrap_or_default()
    }

    fn capture(&self, area: Rect) -> Result<Image> {
        let extent = self.server.extent()?;
        let lit: Vec<_> = (self.areas()?.iter())
            .filter_map(|display| display.intersection(area)?.intersection(extent))
            .collect();
        if lit.contains(&area) {
            return Ok(self.camera.shoot(area)?);
        }
        let [width, height] = [area.width(), area.height()].map(|side| side.max(0) as u32);
        let mut image = Image::filled(width, height, [0, 0, 0, 255]);
        if let Some(span) = lit.iter().copied().reduce(Rect::union) {
            let shot = self.camera.shoot(span)?;
            lit.into_iter().for_each(|part| image.paste(area, &shot, span, part));
        }
        Ok(image)
    }

    fn capture_window(&self, window: &Window, deadline: Instant) -> Result<Image> {
        Ok(covered::capture(&self.server, window, deadline)?)
    }

    fn capture_method(&self) -> &'static str {
        if self.camera.shares_memory { "xshm" } else { "x11" }
    }
}

fn bounds_of(monitor: &MonitorInfo) -> Rect {
    Rect::sized(monitor.x.into(), monitor.y.into(), monitor.width.into(), monitor.height.into())
}

/// X has one scale for all monitors, which desktops publish as the resolution of fonts.
fn font_dpi(resources: &str) -> Option<u32> {
    let value = resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:"))?;
    value.trim().parse::<f64>().ok().map(|dpi| dpi.round() as u32).filter(|&dpi| dpi > 0)
}

/// `area` without the edges of `screen` that a strut keeps: their four depths, and then where
/// along each it starts and ends.
fn clear_of(area: Rect, strut: &[u32], screen: Rect) -> Rect {
    let number =
        |index: usize, missing| strut.get(index).map_or(missing, |&it| i32::from(it as u16));
    let depth = |side: usize, from: i32, to: i32| {
        let reaches = number(4 + 2 * side, 0) < to && from <= number(5 + 2 * side, i32::MAX);
        if reaches { number(side, 0) } else { 0 }
    };
    let free = Rect::new(
        depth(0, area.top, area.bottom),
        depth(2, area.left, area.right),
        screen.right - depth(1, area.top, area.bottom),
        screen.bottom - depth(3, area.left, area.right),
    );
    // A panel between two monitors claims the whole of one, and means only the other.
    area.intersection(free).unwrap_or(area)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panel_takes_room_only_from_its_own_monitor() {
        let screen = Rect::new(0, 0, 2000, 800);
        let (left, right) = (Rect::new(0, 0, 1000, 800), Rect::new(1000, 0, 2000, 600));
        let under_right = [0, 0, 0, 230, 0, 0, 0, 0, 0, 0, 1000, 1999];
        assert_eq!(clear_of(left, &under_right, screen), left);
        assert_eq!(clear_of(right, &under_right, screen), Rect::new(1000, 0, 2000, 570));
        assert_eq!(clear_of(left, &[0, 0, 24, 0], screen), Rect::new(0, 24, 1000, 800));
    }

    #[test]
    fn the_scale_comes_from_the_font_resolution() {
        assert_eq!(font_dpi("Xft.antialias:\t1\nXft.dpi:\t167.9\n"), Some(168));
        assert_eq!(font_dpi("Xft.dpi:\t-1\n"), None);
    }
}
