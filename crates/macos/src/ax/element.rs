//! An element of another process, and the few requests that the Accessibility API has for one.

use std::hash::Hash;
use std::ops::Range;
use std::time::Instant;

use desktop::{ChangeSink, Code, Error, Point, Rect, Subscription, Tree};

use crate::coordinates;

pub type Answer<T> = Result<T, Fault>;

/// A handle that equals every other handle of the same element. Each request is one round trip to
/// the app's main thread, and gives [`Fault::Silent`] at its deadline.
pub trait Element: Clone + Eq + Hash + Send + Sync + 'static {
    /// One entry for each of `names`, which is `None` where the element lacks that attribute.
    fn values(&self, names: &[&str], deadline: Instant) -> Answer<Vec<Option<Value<Self>>>>;

    /// The length of an attribute that is a list.
    fn count(&self, name: &str, deadline: Instant) -> Answer<usize>;

    fn is_settable(&self, name: &str, deadline: Instant) -> Answer<bool>;

    fn set(&self, name: &str, value: Value<Self>, deadline: Instant) -> Answer<()>;

    fn actions(&self, deadline: Instant) -> Answer<Vec<String>>;

    fn perform(&self, action: &str, deadline: Instant) -> Answer<()>;

    fn text_in(&self, span: Span, deadline: Instant) -> Answer<String>;

    /// Of an app: its innermost element at `point`.
    fn element_at(&self, point: Point, deadline: Instant) -> Answer<Self>;

    /// The window server's number for the window that it is drawn in.
    fn window_number(&self, deadline: Instant) -> Answer<u32>;

    /// Delivers `text` as keys to the element's process alone, which need not be in front.
    fn post_text(&self, text: &str, deadline: Instant) -> Answer<()>;

    /// Calls `sink` on each notification from this app's elements.
    fn observe(&self, sink: ChangeSink) -> Answer<Subscription>;

    fn read(&self, names: &[&'static str], deadline: Instant) -> Answer<Attributes<Self>> {
        let values = if names.is_empty() { Vec::new() } else { self.values(names, deadline)? };
        let present = names.iter().zip(values).filter_map(|(&name, value)| Some((name, value?)));
        Ok(Attributes(present.collect()))
    }

    /// The element that an attribute names.
    fn related(&self, name: &'static str, deadline: Instant) -> Answer<Option<Self>> {
        Ok(self.read(&[name], deadline)?.element(name).cloned())
    }

    /// The elements that an attribute lists.
    fn list(&self, name: &'static str, deadline: Instant) -> Answer<Vec<Self>> {
        Ok(self.read(&[name], deadline)?.elements(name).to_vec())
    }

    fn role(&self, deadline: Instant) -> Answer<String> {
        Ok(self.read(&["AXRole"], deadline)?.role().to_owned())
    }

    fn bounds(&self, deadline: Instant) -> Answer<Rect> {
        Ok(self.read(&["AXPosition", "AXSize"], deadline)?.bounds())
    }

    /// The element and those over it, nearest first, for as far as the app tells.
    fn lineage(&self, deadline: Instant) -> impl Iterator<Item = Self> {
        let parent = move |child: &Self| child.related("AXParent", deadline).ok()?;
        std::iter::successors(Some(self.clone()), parent).take(Tree::DEPTH_LIMIT)
    }
}

/// A part of an element's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    /// Counted in UTF-16.
    Units(Range<usize>),
    /// What is selected in a web page.
    PageSelection,
}

/// What an attribute holds. Apps differ over flags and numbers, so either reads as the other.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<E> {
    Flag(bool),
    Number(f64),
    Text(String),
    Point([f64; 2]),
    Size([f64; 2]),
    /// Counted in UTF-16.
    Range(Range<usize>),
    Element(E),
    Elements(Vec<E>),
}

/// Attributes that were read together. One of an unexpected type counts as missing.
pub struct Attributes<E>(Vec<(&'static str, Value<E>)>);

impl<E> Attributes<E> {
    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub fn get(&self, name: &str) -> Option<&Value<E>> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Text that is not empty.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Value::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        match *self.get(name)? {
            Value::Flag(flag) => Some(flag.into()),
            Value::Number(number) if number.is_finite() => Some(number),
            _ => None,
        }
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.number(name).map(|number| number != 0.0)
    }

    pub fn is(&self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub fn element(&self, name: &str) -> Option<&E> {
        match self.get(name)? {
            Value::Element(element) => Some(element),
            _ => None,
        }
    }

    pub fn elements(&self, name: &str) -> &[E] {
        match self.get(name) {
            Some(Value::Elements(elements)) => elements,
            _ => &[],
        }
    }

    pub fn role(&self) -> &str {
        self.text("AXRole").unwrap_or_default()
    }

    pub fn subrole(&self) -> &str {
        self.text("AXSubrole").unwrap_or_default()
    }

    /// Every element of a web page has this attribute, if only an empty one.
    pub fn is_in_page(&self) -> bool {
        self.get("AXDOMIdentifier").is_some()
    }

    pub fn is_password(&self) -> bool {
        [self.role(), self.subrole()].contains(&"AXSecureTextField")
    }

    pub fn bounds(&self) -> Rect {
        match (self.get("AXPosition"), self.get("AXSize")) {
            (Some(&Value::Point([x, y])), Some(&Value::Size([width, height]))) => {
                coordinates::rounded([x, y, width, height])
            }
            _ => Rect::default(),
        }
    }
}

/// Why a request failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The element or its process no longer exists.
    Gone,
    /// No answer came by the deadline.
    Silent,
    /// The process takes no requests: it is still starting, or has no accessible side.
    Unreachable,
    /// The element has no such attribute or action.
    Unsupported,
    /// Keys were posted to the process, and its field does not show them.
    NoEcho,
    /// The Accessibility permission was taken away.
    Forbidden,
    /// Any other `AXError`.
    Failed(i32),
}

impl Fault {
    /// Reads an `AXError`. `kAXErrorCannotComplete` stands for three faults, which the clock and the
    /// process table tell apart.
    pub fn check(status: i32, has_timed_out: bool, is_running: impl Fn() -> bool) -> Answer<()> {
        Err(match status {
            0 => return Ok(()),
            -25202 => Self::Gone,
            -25204 if !is_running() => Self::Gone,
            -25204 if has_timed_out => Self::Silent,
            -25204 => Self::Unreachable,
            -25205 | -25206 | -25208 | -25212 | -25213 => Self::Unsupported,
            -25211 => Self::Forbidden,
            other => Self::Failed(other),
        })
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Gone => Code::Stale.because("the element is gone; take a new Snapshot"),
            Fault::Silent => Code::Unresponsive
                .because("the app did not answer in time; retry, or take a Screenshot"),
            Fault::Unreachable => Code::NoTree.because(
                "the app takes no accessibility requests; retry if it is starting, or else use \
                 Screenshot or Read mode=ocr",
            ),
            Fault::Unsupported => Code::Unsupported
                .because("the element has no interface for that; use the pointer or keyboard"),
            Fault::NoEcho => Code::Unresponsive.because(
                "the keys were sent, and the field does not show them; some apps take none while \
                 they are behind. Look, and retry without `background`",
            ),
            Fault::Forbidden => Code::PermissionDenied.because(
                "macOS refuses Accessibility requests; `deskhand doctor` names the app that needs \
                 the permission",
            ),
            Fault::Failed(status) => Code::Io.because(format!(
                "the app refused the request (AXError {status}); use the pointer or keyboard"
            )),
        }
    }
}

/// For a detail that can be done without, which only a hung app or a lost permission makes a fault.
pub fn optional<T>(answer: Answer<T>) -> Answer<Option<T>> {
    match answer {
        Err(fault @ (Fault::Silent | Fault::Forbidden)) => Err(fault),
        answer => Ok(answer.ok()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hung_app_is_told_from_a_dead_one_and_from_one_without_a_tree() {
        assert_eq!(Fault::check(-25204, true, || true), Err(Fault::Silent));
        assert_eq!(Fault::check(-25204, true, || false), Err(Fault::Gone));
        assert_eq!(Fault::check(-25204, false, || true), Err(Fault::Unreachable));
    }

    #[test]
    fn a_value_of_the_wrong_type_counts_as_missing() {
        let attributes = Attributes::<()>(vec![
            ("AXTitle", Value::Number(1.0)),
            ("AXPosition", Value::Size([1.0, 1.0])),
            ("AXSize", Value::Size([1.0, 1.0])),
        ]);
        assert_eq!(attributes.text("AXTitle"), None);
        assert!(attributes.is("AXTitle") && attributes.bounds().is_empty());
    }
}
