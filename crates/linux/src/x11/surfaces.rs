//! Where the X server has each window.

use std::sync::Arc;

use desktop::WindowId;

use super::frame::{Area, Margins};
use super::server::Server;
use super::stack;
use crate::surface::{Surface, Surfaces};

pub(super) struct Geometry(pub Arc<Server>);

impl Surfaces for Geometry {
    fn get(&self, window: WindowId) -> Option<Surface> {
        let window = window.0.try_into().ok()?;
        let (area, margins) =
            (Area::ask(&self.0, window).ok()?, Margins::ask(&self.0, window).ok()?);
        let whole = area.read().ok()??;
        Some(Surface { whole, content: margins.read().ok()?.without_shadow(whole), wayland: None })
    }

    fn floating(&self) -> Option<Vec<Surface>> {
        let floating = stack::floating(&self.0).unwrap_or_default().into_iter();
        let surface = |area| Surface { whole: area, content: area, wayland: None };
        Some(floating.filter(|each| !each.is_overlay).map(|each| surface(each.area)).collect())
    }
}
