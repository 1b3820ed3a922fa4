//! The monitors, as the compositor lays them out now.

use desktop::{Rect, Result};
use wayland_client::protocol::wl_output::{self, Transform, WlOutput};
use wayland_client::{Proxy as _, WEnum};
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1;
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_v1::Event as Logical;

use super::client::{Client, Handler};
use super::refusal;

pub(super) struct Output {
    pub handle: WlOutput,
    pub name: String,
    pub bounds: Rect,
    pub transform: Transform,
    /// Its longer side, in its own pixels.
    pixels: i32,
    /// The whole number that apps scale by.
    app_scale: i32,
}

impl Output {
    /// How many of its pixels an app's unit takes.
    pub fn scale(&self) -> f64 {
        self.unit() / self.pixel()
    }

    /// How long one of its pixels is on the desktop.
    pub fn pixel(&self) -> f64 {
        let side = self.bounds.width().max(self.bounds.height());
        // Wayland's scales are in 120ths.
        120.0 / (f64::from(self.pixels) / f64::from(side) * 120.0).round()
    }

    /// How long an app's unit is on the desktop. Without fractional scaling, GNOME lays monitors out
    /// in their own pixels.
    pub fn unit(&self) -> f64 {
        if self.pixel() == 1.0 { self.app_scale.into() } else { 1.0 }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if self.handle.version() >= wl_output::REQ_RELEASE_SINCE {
            self.handle.release();
        }
    }
}

/// From left to right.
pub(super) fn list(client: &Client) -> Result<Vec<Output>> {
    let manager: Option<ZxdgOutputManagerV1> = client.bind(1..=3);
    let manager = manager.ok_or_else(|| refusal("place things on the displays"))?;
    let ask = |(handle, events): (WlOutput, _)| {
        let (handler, logical) = Handler::channel();
        (manager.get_xdg_output(&handle, &client.queue, handler), logical, handle, events)
    };
    let asked: Vec<_> = client.bind_all::<WlOutput>(4).into_iter().map(ask).collect();
    client.sync()?;
    manager.destroy();

    let mut outputs = Vec::new();
    for (extension, logical, handle, events) in asked {
        extension.destroy();
        let (name, bounds, transform) = (String::new(), Rect::default(), Transform::Normal);
        let mut output = Output { handle, name, bounds, transform, pixels: 1, app_scale: 1 };
        events.try_iter().for_each(|event| match event {
            wl_output::Event::Geometry { transform: WEnum::Value(it), .. } => output.transform = it,
            wl_output::Event::Mode { flags: WEnum::Value(flags), width, height, .. }
                if flags.contains(wl_output::Mode::Current) =>
            {
                output.pixels = width.max(height);
            }
            wl_output::Event::Scale { factor } => output.app_scale = factor,
            _ => {}
        });
        let [mut left, mut top, mut across, mut down] = [0; 4];
        logical.try_iter().for_each(|event| match event {
            Logical::LogicalPosition { x, y } => (left, top) = (x, y),
            Logical::LogicalSize { width, height } => (across, down) = (width, height),
            Logical::Name { name } => output.name = name,
            _ => {}
        });
        output.bounds = Rect::sized(left, top, across, down);
        outputs.extend((!output.bounds.is_empty()).then_some(output));
    }
    outputs.sort_by_key(|output| (output.bounds.left, output.bounds.top));
    Ok(outputs)
}

/// The rectangle around all of `outputs`.
pub(super) fn layout(outputs: &[Output]) -> Rect {
    outputs.iter().map(|output| output.bounds).reduce(Rect::union).unwrap_or_default()
}
