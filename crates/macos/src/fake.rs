//! Elements and a window server in memory.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{App, Display, Point, Rect, Result, WindowId};
use parking_lot::{Mutex, MutexGuard};

use crate::ax::{Answer, Element, Fault, Span, Value};
use crate::windows::{Manager, Process, Surface, WindowServer, level};

pub const SCREEN: Rect = Rect::new(0, 0, 1440, 900);
pub const WORK_AREA: Rect = Rect::new(0, 25, 1440, 830);

/// A deadline that no test reaches.
pub fn later() -> Instant {
    Instant::now() + Duration::from_secs(600)
}

#[derive(Clone, Default)]
pub struct Fake(Arc<Mutex<State>>);

#[derive(Default)]
pub struct State {
    pub attributes: HashMap<String, Value<Fake>>,
    pub settable: Vec<&'static str>,
    pub actions: Vec<&'static str>,
    pub window: Option<u32>,
    /// What every request gives.
    pub fault: Option<Fault>,
    /// What an action gives, once it is done.
    pub action_fault: Option<Fault>,
    /// The attributes that were asked for, a list for each request.
    pub reads: Vec<Vec<String>>,
    /// The actions that were done, and the text that was posted.
    pub done: Vec<String>,
}

impl Fake {
    pub fn new(role: &str) -> Self {
        Self::default().text("AXRole", role)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }

    pub fn get(&self, name: &str) -> Option<Value<Self>> {
        self.state().attributes.get(name).cloned()
    }

    pub fn with(&self, name: &str, value: Value<Self>) -> Self {
        self.state().attributes.insert(name.into(), value);
        self.clone()
    }

    pub fn text(&self, name: &str, text: &str) -> Self {
        self.with(name, Value::Text(text.into()))
    }

    pub fn flag(&self, name: &str, flag: bool) -> Self {
        self.with(name, Value::Flag(flag))
    }

    pub fn link(&self, name: &str, other: &Self) -> Self {
        self.with(name, Value::Element(other.clone()))
    }

    pub fn at(&self, bounds: Rect) -> Self {
        self.with("AXPosition", Value::Point([bounds.left, bounds.top].map(f64::from)))
            .with("AXSize", Value::Size([bounds.width(), bounds.height()].map(f64::from)))
    }

    pub fn holding(&self, children: &[&Self]) -> Self {
        let children = children.iter().map(|child| child.link("AXParent", self));
        self.with("AXChildren", Value::Elements(children.collect()))
    }

    pub fn settable(&self, names: &[&'static str]) -> Self {
        self.state().settable.extend(names);
        self.clone()
    }

    pub fn offering(&self, action: &'static str) -> Self {
        self.state().actions.push(action);
        self.clone()
    }

    pub fn was_asked_for(&self, name: &str) -> bool {
        self.state().reads.iter().flatten().any(|asked| asked == name)
    }

    fn answering(&self) -> Answer<MutexGuard<'_, State>> {
        let state = self.state();
        state.fault.map_or(Ok(state), Err)
    }
}

impl PartialEq for Fake {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Fake {}

impl Hash for Fake {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Fake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fake({:p})", self.0)
    }
}

impl Element for Fake {
    fn values(&self, names: &[&str], _: Instant) -> Answer<Vec<Option<Value<Self>>>> {
        let mut state = self.answering()?;
        state.reads.push(names.iter().map(|&name| name.into()).collect());
        Ok(names.iter().map(|&name| state.attributes.get(name).cloned()).collect())
    }

    fn count(&self, name: &str, _: Instant) -> Answer<usize> {
        match self.answering()?.attributes.get(name) {
            Some(Value::Elements(elements)) => Ok(elements.len()),
            _ => Err(Fault::Unsupported),
        }
    }

    fn is_settable(&self, name: &str, _: Instant) -> Answer<bool> {
        Ok(self.answering()?.settable.contains(&name))
    }

    fn set(&self, name: &str, value: Value<Self>, deadline: Instant) -> Answer<()> {
        if !self.is_settable(name, deadline)? {
            return Err(Fault::Unsupported);
        }
        self.with(name, value);
        Ok(())
    }

    fn actions(&self, _: Instant) -> Answer<Vec<String>> {
        Ok(self.answering()?.actions.iter().map(|&action| action.into()).collect())
    }

    fn perform(&self, action: &str, _: Instant) -> Answer<()> {
        let mut state = self.answering()?;
        state.done.push(action.into());
        state.action_fault.map_or(Ok(()), Err)
    }

    fn text_in(&self, span: Span, _: Instant) -> Answer<String> {
        let (Span::Units(units), Some(Value::Text(text))) = (span, self.get("AXValue")) else {
            return Err(Fault::Unsupported);
        };
        Ok(String::from_utf16_lossy(&text.encode_utf16().collect::<Vec<_>>()[units]))
    }

    /// The last and innermost of those that hold the point.
    fn element_at(&self, point: Point, deadline: Instant) -> Answer<Self> {
        let mut children = self.list("AXChildren", deadline)?.into_iter().rev();
        let inner = children.find_map(|child| child.element_at(point, deadline).ok());
        let itself = self.bounds(deadline)?.contains(point).then(|| self.clone());
        inner.or(itself).ok_or(Fault::Unsupported)
    }

    fn window_number(&self, _: Instant) -> Answer<u32> {
        self.answering()?.window.ok_or(Fault::Unsupported)
    }

    fn observe(&self, _: desktop::ChangeSink) -> Answer<desktop::Subscription> {
        Err(Fault::Unsupported)
    }

    fn post_text(&self, text: &str, _: Instant) -> Answer<()> {
        self.answering().map(|mut state| state.done.push(format!("keys {text}")))
    }
}

/// One app, which has the keys, on one display.
#[derive(Clone)]
pub struct Mac {
    pub app: Fake,
    pub bundle_id: &'static str,
    surfaces: Arc<Mutex<Vec<Surface>>>,
    other_space: Arc<Mutex<Vec<WindowId>>>,
}

impl Mac {
    pub const PID: u32 = 70;

    pub fn new() -> Self {
        let (surfaces, other_space) = Default::default();
        Self {
            app: Fake::new("AXApplication"),
            bundle_id: "com.example.Pad",
            surfaces,
            other_space,
        }
    }

    pub fn manager(&self) -> Manager<Self> {
        Manager::new(self.clone(), Duration::from_secs(600))
    }

    /// Puts a surface in front of all others.
    pub fn surface(&self, level: i32, bounds: Rect) -> WindowId {
        let mut surfaces = self.surfaces.lock();
        let (id, title) = (WindowId(surfaces.len() as u64 + 1), String::new());
        let (pid, is_on_screen, is_transparent) = (Self::PID, true, false);
        surfaces.insert(0, Surface { id, pid, level, bounds, title, is_on_screen, is_transparent });
        id
    }

    /// Opens an ordinary window, which takes the keys.
    pub fn window(&self, title: &str, bounds: Rect) -> (WindowId, Fake) {
        let id = self.surface(level::NORMAL, bounds);
        let window = Fake::new("AXWindow").text("AXSubrole", "AXStandardWindow");
        window.text("AXTitle", title).at(bounds).state().window = Some(id.0 as u32);
        for list in ["AXWindows", "AXChildren"] {
            let windows = [self.app.list(list, later()).unwrap(), vec![window.clone()]].concat();
            self.app.with(list, Value::Elements(windows));
        }
        self.app.link("AXFocusedWindow", &window).link("AXMainWindow", &window);
        (id, window)
    }

    pub fn change(&self, id: WindowId, change: impl FnOnce(&mut Surface)) {
        change(self.surfaces.lock().iter_mut().find(|surface| surface.id == id).unwrap());
    }

    /// Its app no longer lists it, as on a Mac.
    pub fn send_to_another_space(&self, id: WindowId) {
        self.change(id, |surface| surface.is_on_screen = false);
        self.other_space.lock().push(id);
        let mut windows = self.app.list("AXWindows", later()).unwrap();
        windows.retain(|window| window.state().window != Some(id.0 as u32));
        self.app.with("AXWindows", Value::Elements(windows));
    }
}

impl WindowServer for Mac {
    type Element = Fake;

    fn surfaces(&self) -> Result<Vec<Surface>> {
        Ok(self.surfaces.lock().clone())
    }

    fn surface_at(&self, point: Point) -> Result<Option<WindowId>> {
        let is_hit = |it: &&Surface| it.is_on_screen && it.bounds.contains(point);
        Ok(self.surfaces.lock().iter().find(is_hit).map(|surface| surface.id))
    }

    fn is_on_another_space(&self, surface: WindowId) -> bool {
        self.other_space.lock().contains(&surface)
    }

    fn displays(&self) -> Result<Vec<Display>> {
        let device = "Built-in".into();
        Ok(vec![Display { device, primary: true, bounds: SCREEN, work_area: WORK_AREA, dpi: 96 }])
    }

    fn process(&self, pid: u32) -> Option<Process> {
        let app =
            App { pid, executable: "Pad".into(), id: Some(self.bundle_id.into()), name: None };
        (pid == Self::PID).then_some(Process { app, is_regular: true, is_hidden: false })
    }

    fn app_element(&self, _: u32) -> Fake {
        self.app.clone()
    }

    fn keyboard_owners(&self) -> Vec<u32> {
        vec![Self::PID]
    }

    fn activate(&self, _: u32) {
        self.app.state().done.push("activate".into());
    }
}
