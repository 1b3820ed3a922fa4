//! A running app and its windows.

use desktop::{App, Rect, WindowId};

use super::{Event, Fake, Mac};
use crate::ax::Value;
use crate::windows::level;

#[derive(Clone)]
pub struct Program {
    pub mac: Mac,
    pub app: App,
    pub element: Fake,
}

impl Program {
    /// The only app of a new Mac.
    pub fn alone(bundle_id: &str) -> Self {
        Mac::new().start("Pad", bundle_id)
    }

    /// It has no icon in the Dock, and never comes to the front.
    pub fn accessory(self) -> Self {
        self.element.flag("regular", false);
        self
    }

    /// Puts up a surface that no element describes.
    pub fn surface(&self, level: i32, bounds: Rect) -> WindowId {
        self.mac.surface(self.app.pid, level, bounds, None)
    }

    /// Puts up a surface that `content` fills.
    pub fn show(&self, level: i32, content: &Fake) -> WindowId {
        let id = self.mac.surface(self.app.pid, level, content.place(), Some(content));
        content.state().window = Some(id.0 as u32);
        id
    }

    /// Opens an ordinary window, which gets the app's keys.
    pub fn window(&self, title: &str, bounds: Rect) -> (WindowId, Fake) {
        let window = Fake::new("AXWindow").text("AXSubrole", "AXStandardWindow");
        let id = self.show(level::NORMAL, &window.text("AXTitle", title).at(bounds));
        for side in ["AXPosition", "AXSize"] {
            let mac = self.mac.clone();
            window.on(Event::Set(side), move |it| {
                let bounds = it.place();
                mac.change(id, |surface| surface.bounds = bounds);
            });
        }
        let (program, mac) = (self.clone(), self.mac.clone());
        window.on(Event::Action("AXRaise"), move |it| program.raise(it));
        window.on(Event::Set("AXMinimized"), move |_| mac.arrange());
        self.raise(&window);
        (id, window)
    }

    /// Opens a sheet on `parent`, which is its child and has a surface of its own.
    pub fn sheet(&self, parent: &Fake, bounds: Rect, content: &[&Fake]) -> Fake {
        let sheet = Fake::new("AXSheet").at(bounds).holding(content);
        parent.adopt(&sheet);
        self.show(level::NORMAL, &sheet);
        sheet
    }

    /// Closes a window or a sheet.
    pub fn close(&self, window: &Fake) {
        self.mac.remove_surface(window);
        window.destroy();
        self.mac.arrange();
        if let Some(next) = self.windows().first() {
            self.element.link("AXFocusedWindow", next).link("AXMainWindow", next);
        } else {
            self.element.state().attributes.retain(|name, _| !name.ends_with("Window"));
        }
    }

    /// Those on this Space, front to back.
    pub fn windows(&self) -> Vec<Fake> {
        self.element.listed("AXWindows")
    }

    /// The window or the sheet that gets the app's keys.
    pub fn key_window(&self) -> Option<Fake> {
        with_sheets(&self.element.linked("AXFocusedWindow")?).last()
    }

    pub fn is_in_front(&self) -> bool {
        self.mac.front().is_some_and(|front| front.app == self.app)
    }

    pub fn activate(&self) {
        self.element.flag("AXHidden", false);
        self.mac.world().programs.sort_by_key(|it| it.app == self.app);
        self.mac.arrange();
        self.windows().first().inspect(|window| self.raise(window));
    }

    pub(super) fn hide(&self) {
        self.element.flag("AXHidden", true);
        self.mac.world().programs.sort_by_key(|it| it.app != self.app);
        self.mac.arrange();
    }

    /// A window with unsaved changes asks first, and an app that is `busy` only drops its icons.
    pub(super) fn quit(&self) {
        if self.element.is("busy") {
            let Some(bar) = self.element.linked("AXExtrasMenuBar") else { return };
            bar.listed("AXChildren").iter().for_each(|icon| self.mac.remove_surface(icon));
            bar.holding(&[]);
            return;
        }
        if let Some(window) = self.windows().iter().find(|window| window.is("edited")) {
            let bounds = Rect::sized(window.place().left + 100, window.place().top + 30, 300, 120);
            let cancel = Fake::new("AXButton").text("AXTitle", "Cancel").at(bounds.grown(-40));
            self.sheet(window, bounds, &[&cancel]);
            return;
        }
        self.element.destroy();
        let mut world = self.mac.world();
        world.programs.retain(|other| other.app != self.app);
        world.layers.retain(|layer| layer.surface.pid != self.app.pid);
    }

    /// Raising a window of another Space goes there.
    pub(super) fn raise(&self, window: &Fake) {
        let id = WindowId(window.state().window.unwrap().into());
        self.element.adopt(window).link("AXFocusedWindow", window).link("AXMainWindow", window);
        let others = self.element.listed("AXChildren").into_iter();
        let (windows, menus): (Vec<_>, Vec<_>) =
            others.partition(|it| it.string("AXRole") == "AXWindow");
        self.element.with("AXChildren", Value::Elements([windows, menus].concat()));
        let numbers: Vec<_> = with_sheets(window).filter_map(|it| it.state().window).collect();
        numbers.into_iter().for_each(|number| self.mac.raise(WindowId(number.into())));
        let space = self.mac.layer(id, |it| it.space).flatten();
        self.mac.switch_space(space.unwrap_or(self.mac.space()));
    }
}

/// `window`, the sheet on it, and so on.
fn with_sheets(window: &Fake) -> impl Iterator<Item = Fake> + use<> {
    let is_sheet = |it: &Fake| it.string("AXRole") == "AXSheet";
    std::iter::successors(Some(window.clone()), move |it| {
        it.listed("AXChildren").into_iter().find(is_sheet)
    })
}
