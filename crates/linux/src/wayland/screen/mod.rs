//! The monitors and their pixels. A capture has one pixel for each logical one.

pub(super) mod screencopy;

use std::sync::Arc;

use desktop::{Display, Image, Rect, Result, Screen, Workspace};

use super::access::Access;
use super::outputs::{self, Output};
use super::windows::Toplevels;
use crate::{pixels, screen_lock};

pub(super) struct Monitors {
    pub access: Access,
    pub toplevels: Arc<Toplevels>,
}

impl Monitors {
    fn outputs(&self) -> Result<Vec<Output>> {
        outputs::list(&*self.access.client.clone()?)
    }
}

impl Screen for Monitors {
    fn check_available(&self) -> Result<()> {
        if screen_lock::is_active() { Err(screen_lock::refusal()) } else { Ok(()) }
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let outputs = self.outputs()?;
        let work_areas =
            self.toplevels.recent().map(|it| it.work_areas.clone()).unwrap_or_default();
        let display = |(index, output): (usize, &Output)| Display {
            device: output.name.clone(),
            // Wayland has no main monitor.
            primary: index == 0,
            bounds: output.bounds,
            work_area: work_areas
                .iter()
                .copied()
                .find(|&it| output.bounds.holds(it))
                .unwrap_or(output.bounds),
            dpi: (96.0 * output.scale()).round() as u32,
        };
        Ok(outputs.iter().enumerate().map(display).collect())
    }

    fn areas(&self) -> Result<Vec<Rect>> {
        Ok(self.outputs()?.iter().map(|output| output.bounds).collect())
    }

    fn workspaces(&self) -> Vec<Workspace> {
        self.toplevels.recent().map(|scene| scene.workspaces.clone()).unwrap_or_default()
    }

    fn capture(&self, area: Rect) -> Result<Image> {
        let (client, outputs) = (self.access.client.clone()?, self.outputs()?);
        let mut image = Image::filled(area.width() as u32, area.height() as u32, [0, 0, 0, 255]);
        let mut add = |shot: Image, bounds: Rect| {
            let size = (bounds.width() as u32, bounds.height() as u32);
            let shot = if (shot.width, shot.height) == size {
                shot
            } else {
                pixels::resized(&shot, size.0, size.1)?
            };
            outputs.iter().for_each(|output| image.paste(area, &shot, bounds, output.bounds));
            Ok(())
        };
        if screencopy::is_offered(&client) {
            let mut wanted = outputs.iter().filter(|output| output.bounds.touches(area));
            wanted.try_for_each(|output| add(screencopy::capture(&client, output)?, output.bounds))
        } else {
            add(self.access.portal.screenshot()?, outputs::layout(&outputs))
        }
        .map(|()| image)
    }

    fn capture_method(&self) -> &'static str {
        let is_direct = self.access.client.as_deref().is_ok_and(screencopy::is_offered);
        if is_direct { "screencopy" } else { "portal" }
    }
}
