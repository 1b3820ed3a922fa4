//! An accessibility element in memory, which does what it is told to do `on` an event.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};
use std::time::Instant;

use desktop::{ChangeSink, Point, Rect, Subscription};
use parking_lot::{Mutex, MutexGuard};

use super::later;
use crate::ax::{Answer, Element, Fault, Span, Value};

/// What can happen to an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Action(&'static str),
    /// This attribute was written.
    Set(&'static str),
    Click,
    DoubleClick,
    RightClick,
    /// Something was dragged here, and is now its `dropped`.
    Drop,
    /// The key with this code and these flags went down.
    Key(u16, u64),
    /// Keys have brought what is now its `typed`.
    Text,
    /// Its text was changed in the way that tells its app.
    Edit,
    /// Its menu is opening.
    Validate,
}

type Handler = Arc<dyn Fn(&Fake) + Send + Sync>;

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
    /// What writing an attribute gives, in place of the change.
    pub set_fault: Option<Fault>,
    handlers: Vec<(Event, Handler)>,
    observers: Vec<Weak<ChangeSink>>,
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

    /// An action is offered, and an attribute settable, once it has a handler.
    pub fn on(&self, event: Event, handler: impl Fn(&Self) + Send + Sync + 'static) -> Self {
        self.state().handlers.push((event, Arc::new(handler)));
        match event {
            Event::Action(name) => self.offering(name),
            Event::Set(name) => self.settable(&[name]),
            _ => self.clone(),
        }
    }

    /// Does the same for a click and for `AXPress`.
    pub fn on_press(&self, handler: impl Fn(&Self) + Clone + Send + Sync + 'static) -> Self {
        self.on(Event::Click, handler.clone()).on(Event::Action("AXPress"), handler)
    }

    /// Gives `event` to the nearest of the element and its ancestors that takes it.
    pub fn send(&self, event: Event) {
        self.ancestry().iter().any(|each| each.handle(|it| it == event));
    }

    pub fn ancestry(&self) -> Vec<Self> {
        std::iter::successors(Some(self.clone()), |it| it.linked("AXParent")).collect()
    }

    pub fn linked(&self, name: &str) -> Option<Self> {
        if let Some(Value::Element(other)) = self.get(name) { Some(other) } else { None }
    }

    pub fn listed(&self, name: &str) -> Vec<Self> {
        if let Some(Value::Elements(all)) = self.get(name) { all } else { Vec::new() }
    }

    pub fn string(&self, name: &str) -> String {
        if let Some(Value::Text(text)) = self.get(name) { text } else { String::new() }
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name) == Some(Value::Flag(true))
    }

    pub fn place(&self) -> Rect {
        self.bounds(later()).unwrap_or_default()
    }

    /// Makes `child` the last of its children.
    pub fn adopt(&self, child: &Self) -> Self {
        self.disown(child);
        let children = [self.listed("AXChildren"), vec![child.link("AXParent", self)]].concat();
        self.with("AXChildren", Value::Elements(children))
    }

    pub fn disown(&self, child: &Self) {
        let mut children = self.listed("AXChildren");
        children.retain(|other| other != child);
        self.with("AXChildren", Value::Elements(children));
    }

    /// Makes it and all in it answer no more.
    pub fn destroy(&self) {
        self.listed("AXChildren").iter().for_each(Self::destroy);
        self.linked("AXParent").inspect(|parent| parent.disown(self));
        self.state().fault = Some(Fault::Gone);
    }

    /// Runs the handlers of the events that are `meant`, and says whether there were any.
    fn handle(&self, is_meant: impl Fn(Event) -> bool) -> bool {
        let mut handlers = self.state().handlers.clone();
        handlers.retain(|(event, _)| is_meant(*event));
        handlers.iter().for_each(|(_, handler)| handler(self));
        let observers = self.ancestry().into_iter().flat_map(|it| it.state().observers.clone());
        observers.filter_map(|sink| sink.upgrade()).for_each(|sink| sink());
        !handlers.is_empty()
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
        self.state().set_fault.map_or(Ok(()), Err)?;
        self.with(name, value).handle(|event| matches!(event, Event::Set(it) if it == name));
        Ok(())
    }

    fn actions(&self, _: Instant) -> Answer<Vec<String>> {
        Ok(self.answering()?.actions.iter().map(|&action| action.into()).collect())
    }

    fn perform(&self, action: &str, _: Instant) -> Answer<()> {
        self.answering()?.done.push(action.into());
        self.handle(|event| matches!(event, Event::Action(it) if it == action));
        self.state().action_fault.map_or(Ok(()), Err)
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

    fn observe(&self, sink: ChangeSink) -> Answer<Subscription> {
        let sink = Arc::new(sink);
        self.answering()?.observers.push(Arc::downgrade(&sink));
        Ok(Box::new(sink))
    }

    fn post_text(&self, text: &str, _: Instant) -> Answer<()> {
        self.answering()?.done.push(format!("keys {text}"));
        self.text("typed", text).send(Event::Text);
        Ok(())
    }
}
