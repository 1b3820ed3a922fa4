//! A picture of a call's window, for a person to look at.

use std::sync::Arc;

use desktop::{Image, Point, Rect, Result, Window};

use super::Scene;
use crate::CallContext;
use crate::locate::capture::{self, capture, whole};
use crate::locate::window;
use crate::model::view::View;
use crate::model::window::{family, is_solid};
use crate::picture::{self, Encoded};

/// The longest side of a picture, at which an app's text can still be read.
const LONGEST_SIDE: f64 = 960.0;

/// How far the mark of a point reaches.
const POINT_MARGIN: i32 = 8;

/// Pixels in which denied apps are blank, and the readings of the same windows.
pub struct Illustration {
    /// Whether it shows every window, and not only those of the call.
    pub is_whole_desktop: bool,
    area: Rect,
    image: Image,
    mark: Option<Rect>,
    windows: Vec<Window>,
    views: Vec<Arc<View>>,
}

impl Illustration {
    /// The window of a call just before its input, with its element marked, or else `point`.
    pub fn before_input(scene: &mut Scene, point: Option<Point>) -> Option<Self> {
        let (area, image) = scene.seen.pixels.take()?;
        let spot = point.map(|at| Rect::sized(at.x, at.y, 1, 1).grown(POINT_MARGIN));
        let found = || scene.seen.found.first().map(|(_, element)| element);
        let element = scene.seen.subject.as_ref().or_else(found);
        Some(Self {
            is_whole_desktop: false,
            area,
            image,
            mark: element.and_then(|element| element.visible).or(spot),
            windows: scene.seen.window.iter().cloned().collect(),
            views: scene.seen.before.clone(),
        })
    }

    /// The window called `name` as it is now, or the one in front, with its dialogs. If there is no
    /// such window, it shows the whole desktop.
    pub fn now(context: &CallContext, name: Option<&str>) -> Result<Self> {
        let all = context.windows()?;
        let own = window::one(context, &all, name).ok().filter(|own| own.state.is_shown());
        let (windows, (area, image)) = match own {
            Some(own) => {
                let windows = family(&all, &[own]);
                let pixels = capture::windows(context, &all, &windows)?;
                (windows, pixels)
            }
            None => {
                let area = whole(&context.backend.screen.displays()?);
                let shown = all.iter().filter(|it| is_solid(it) && context.permits(it));
                (shown.collect(), (area, capture(context, &all, area)?))
            }
        };
        let views = windows.iter().filter_map(|it| context.reader.try_quick_read(it)).collect();
        let windows = windows.into_iter().cloned().collect();
        Ok(Self { is_whole_desktop: own.is_none(), area, image, mark: None, windows, views })
    }

    /// The titles, names and values of the windows in it.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let elements = self.views.iter().flat_map(|view| &view.elements);
        let texts = elements.flat_map(|it| [&it.name].into_iter().chain(&it.node.value));
        self.windows.iter().map(|window| &window.title).chain(texts).map(String::as_str)
    }

    /// A snapshot's line for each element in it.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let elements = self.views.iter().flat_map(|view| view.on_screen());
        elements.map(|(depth, element)| {
            let mut summary = element.summary(None, element.visible);
            (summary.loc, summary.action) = (None, None);
            format!("{}{summary}", "  ".repeat(depth))
        })
    }

    /// The picture as a file.
    pub fn encode(self) -> Result<Encoded> {
        let scale = LONGEST_SIDE / f64::from(self.image.width.max(self.image.height));
        picture::render_marked(self.image, self.area, scale, self.mark)
    }
}
