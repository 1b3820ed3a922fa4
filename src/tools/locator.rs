//! The arguments that say where and with what, which many tools share.
//!
//! They parse as they are read, so that a `Batch` refuses a bad one before its first step runs.

use std::borrow::Cow;
use std::str::FromStr;
use std::time::Duration;

use desktop::{Code, Error, Key, Point};
use engine::control::Access;
use engine::{By, Chord, Locator, Target};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize};

/// An element, or a window.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Element {
    label: Option<u32>,
    target: Option<Parsed<Target>>,
    window: Option<String>,
}

/// An element, a window or a point.
#[derive(Deserialize, JsonSchema)]
pub struct Place {
    loc: Option<[i32; 2]>,
    #[serde(flatten)]
    element: Element,
}

impl From<Element> for Locator {
    fn from(element: Element) -> Self {
        let target = element.target.map(|target| By::Target(target.0));
        Self { by: element.label.map(By::Label).or(target), window: element.window }
    }
}

/// A label beats a target, and a target beats a point.
impl From<Place> for Locator {
    fn from(place: Place) -> Self {
        let locator = Self::from(place.element);
        Self { by: locator.by.or(place.loc.map(point).map(By::Point)), ..locator }
    }
}

impl Place {
    /// Fails unless a point or an element is given.
    pub fn check_given(&self) -> desktop::Result<()> {
        let given = self.loc.is_some() || self.element.is_given();
        super::require(given, "give `loc`, `label` or `target`")
    }

    pub fn has_window(&self) -> bool {
        self.element.window.is_some()
    }
}

impl Element {
    pub fn is_given(&self) -> bool {
        self.label.is_some() || self.target.is_some()
    }
}

/// A string argument with a grammar of its own.
#[derive(Clone)]
pub struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err = Error>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parsed = String::deserialize(deserializer)?.parse().map(Self);
        parsed.map_err(|error: Error| serde::de::Error::custom(error.message))
    }
}

impl<T> JsonSchema for Parsed<T> {
    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

pub fn point([x, y]: [i32; 2]) -> Point {
    Point::new(x, y)
}

pub fn input_access(background: bool) -> Access {
    if background { Access::Background } else { Access::Input }
}

/// How long to look for a target.
#[derive(Deserialize, JsonSchema)]
pub struct Timeout {
    /// Seconds to look for the target
    #[schemars(range(min = 0, max = 120))]
    timeout: Option<f64>,
}

impl Timeout {
    pub fn get(&self) -> Option<Duration> {
        self.timeout.map(Duration::from_secs_f64)
    }
}

/// The keys to hold for a click or a drag.
#[derive(Deserialize, JsonSchema)]
pub struct Modifiers {
    /// Held keys, like ctrl+shift
    modifiers: Option<Parsed<Chord>>,
}

impl Modifiers {
    pub fn keys(&self) -> desktop::Result<&[Key]> {
        let keys = self.modifiers.as_ref().map_or(Some(&[][..]), |chord| chord.0.modifiers());
        keys.ok_or_else(|| {
            Code::InvalidArgument
                .because("`modifiers` takes only ctrl, alt, shift and win, joined by +")
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

impl From<Button> for desktop::Button {
    fn from(button: Button) -> Self {
        match button {
            Button::Left => Self::Left,
            Button::Right => Self::Right,
            Button::Middle => Self::Middle,
        }
    }
}
