//! A compositor that tells nothing, so that windows are only what their apps say.

use desktop::{Coverage, Result, Window, WindowCommand};

use super::{Compositor, Scene, Toplevel, nowhere};
use crate::atspi::{Atspi, FrameList};
use crate::wayland::outputs::Output;
use crate::wayland::refusal;

pub(super) struct Frames(FrameList);

impl Frames {
    pub fn new(atspi: Atspi) -> Self {
        Self(FrameList::new(atspi))
    }
}

impl Compositor for Frames {
    fn scene(&self, _: &[Output]) -> Result<Scene> {
        let mut frames = self.0.list(|_| true)?;
        frames.sort_by_key(|frame| !frame.window.focused);
        frames.iter().for_each(|frame| self.0.adopt(frame.window.id, frame));
        let toplevels =
            frames.into_iter().map(|it| Toplevel::new(it.window, nowhere(), it.is_modal));
        Ok(Scene {
            toplevels: toplevels.collect(),
            coverage: Coverage::Partial,
            ..Scene::default()
        })
    }

    fn command(&self, _: &Window, _: WindowCommand) -> Result<()> {
        Err(refusal("focus, move or close another app's window"))
    }

    fn route(&self) -> Result<String> {
        Err(desktop::Code::Unsupported.because(
            "this compositor does not tell where windows are, so controls act only through their own \
             interfaces; GNOME, KDE Plasma and sway tell",
        ))
    }
}
