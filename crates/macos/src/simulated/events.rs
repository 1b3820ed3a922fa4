//! Takes Quartz events to the elements that they land on.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use desktop::{Point, Result};

use super::{Event, Fake, Mac, WINDOW_SERVER, later, menus};
use crate::ax::Element;
use crate::input::layout::Layout;
use crate::input::plan::{self, Post, Press};
use crate::input::{EventQueue, flag, kind};
use crate::windows::{WindowServer, level};

pub const ENTER: Event = Event::Key(36, 0);
const ESCAPE: u16 = 53;
const V: u16 = 9;

/// The person has clicked before we came.
const EARLIER_PRESSES: u32 = 500;

/// A drag that starts sooner after its press picks nothing up.
const LEAST_GRAB: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Mouse {
    at: Point,
    presses: u32,
    grip: Option<Grip>,
}

struct Grip {
    element: Fake,
    press: Press,
    since: Instant,
    /// Once it has moved: whether it carries the element.
    carries: Option<bool>,
}

impl Mac {
    fn element_at(&self, point: Point) -> Option<Fake> {
        let id = self.surface_at(point).ok()??;
        let (content, pid) = self.layer(id, |it| (it.content.clone(), it.surface.pid))?;
        let bar = || self.front()?.element.linked("AXMenuBar").filter(|_| pid == WINDOW_SERVER);
        content.or_else(bar)?.element_at(point, later()).ok()
    }

    fn press(&self, at: Point, press: Press, event: Event) {
        // macOS 27 activates nothing for a press that is not numbered above all before it.
        let is_numbered = press.number > self.presses();
        self.world().mouse.presses += 1;
        let Some(element) = self.element_at(at) else { return menus::close(self) };
        if !element.string("AXRole").starts_with("AXMenu") && !self.world().menus.is_empty() {
            return menus::close(self);
        }
        let surface = self.surface_at(at).ok().flatten();
        let surface = surface.and_then(|id| self.layer(id, |it| it.surface.clone()));
        if let Some(surface) = surface.filter(|it| it.level == level::NORMAL && is_numbered)
            && let Some(program) = self.running(surface.pid)
        {
            program.activate();
            let window =
                element.ancestry().into_iter().find(|it| it.string("AXRole") == "AXWindow");
            window.inspect(|window| program.raise(window));
        }
        if event == Event::RightClick {
            return element.send(event);
        }
        self.world().mouse.grip =
            Some(Grip { element, press, since: Instant::now(), carries: None });
    }

    fn release(&self, at: Point) {
        let Some(Grip { element, press, carries, .. }) = self.world().mouse.grip.take() else {
            return;
        };
        match (carries, self.element_at(at)) {
            (None, _) if press.clicks == 2 => element.send(Event::DoubleClick),
            (None, _) => element.send(Event::Click),
            (Some(true), Some(under)) => {
                under.ancestry().iter().for_each(|it| drop(it.link("dropped", &element)));
                under.send(Event::Drop);
            }
            _ => {}
        }
    }

    fn key(&self, code: u16, flags: u64, text: Option<char>) {
        if !self.world().menus.is_empty() {
            if code == ESCAPE {
                menus::close(self);
            }
            return;
        }
        let Some(window) = self.front().and_then(|front| front.key_window()) else { return };
        let responder = window.linked("responder").unwrap_or(window);
        let flags = flags & (flag::COMMAND | flag::SHIFT | flag::CONTROL | flag::OPTION);
        let pasted = ((code, flags) == (V, flag::COMMAND)).then(|| self.world().clipboard.clone());
        match text.map(String::from).or(pasted) {
            Some(text) => responder.text("typed", &text).send(Event::Text),
            None => responder.send(Event::Key(code, flags)),
        }
    }
}

impl EventQueue for Mac {
    fn check_open(&self) -> Result<()> {
        Ok(())
    }

    fn layout(&self) -> Layout {
        Layout::default()
    }

    fn pointer(&self) -> Result<Point> {
        Ok(self.world().mouse.at)
    }

    fn presses(&self) -> u32 {
        EARLIER_PRESSES + self.world().mouse.presses
    }

    fn post(&self, post: Post) -> Result<()> {
        match post.event {
            plan::Event::Key { code, is_down: true, text } => self.key(code, post.flags, text),
            plan::Event::Mouse { kind, at, press, .. } => {
                self.world().mouse.at = at;
                match kind {
                    kind::LEFT_DOWN => self.press(at, press, Event::Click),
                    kind::RIGHT_DOWN => self.press(at, press, Event::RightClick),
                    kind::LEFT_UP => self.release(at),
                    kind::LEFT_DRAGGED => {
                        if let Some(grip) = &mut self.world().mouse.grip {
                            // AppKit follows a drag by the number of its press.
                            let is_its = press.number != 0 && press == grip.press;
                            *grip.carries.get_or_insert(grip.since.elapsed() >= LEAST_GRAB) &=
                                is_its;
                        }
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn input_lock(&self) -> PathBuf {
        self.path("input.lock")
    }
}
