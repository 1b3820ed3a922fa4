//! What an action says of itself.

use desktop::{Axis, Button, Point, Rect};
use serde::Serialize;

use super::outcome::Outcome;
use super::summary::{ElementName, WindowSummary};

/// What was done, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// What was done.
    #[serde(flatten)]
    pub deed: Deed,
    /// The element that a target resolved to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved: Option<ElementName>,
    /// What came of it.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// What was done. A point is missing where windows have no known place, as on Wayland.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "action", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are the tools' arguments")]
pub enum Deed {
    Click {
        button: Button,
        clicks: usize,
        loc: Option<Point>,
    },
    Move {
        loc: Point,
    },
    Drag {
        from_loc: Point,
        loc: Point,
        duration: Option<f64>,
    },
    Scroll {
        axis: Axis,
        backwards: bool,
        wheel_times: usize,
        loc: Point,
    },
    Shortcut {
        shortcut: String,
    },
    Type(Typed),
    MultiEdit {
        fields: Vec<Typed>,
    },
    /// `selected` is missing if the app does not tell.
    MultiSelect {
        locs: Vec<Point>,
        selected: Option<Vec<ElementName>>,
    },
    Act {
        verb: VerbName,
        element: ElementName,
        option: Option<String>,
    },
    Menu {
        path: String,
    },
    ChooseFile {
        path: String,
        dialog: WindowSummary,
    },
    Hide {
        app: String,
    },
    Quit {
        app: String,
    },
    Arrange {
        command: Arrangement,
        window: WindowSummary,
    },
    Resize {
        window: WindowSummary,
        bounds: Rect,
    },
    Switch {
        window: WindowSummary,
        was_minimized: bool,
    },
    Launch {
        name: String,
        window: Option<WindowSummary>,
        #[serde(skip_serializing_if = "super::summary::is_false")]
        elevated: bool,
    },
    Open {
        name: String,
    },
    SetText {
        handle: desktop::WindowId,
    },
    Message {
        message: u32,
        posted: bool,
        answer: Option<i64>,
    },
}

/// Text that was entered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Typed {
    /// Its start, unless some may have gone to a password field.
    pub text: Option<String>,
    /// Where.
    pub loc: Option<Point>,
    /// The selected text that it took the place of, though `clear` was not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
}

/// What Act did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "these are Act's actions")]
pub enum VerbName {
    Press,
    SetValue,
    Check,
    Uncheck,
    Select,
    Expand,
    Collapse,
    Focus,
    ScrollIntoView,
    SelectText,
    ReplaceText,
}

/// What a window was asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "these are Window's modes")]
pub enum Arrangement {
    Focus,
    Minimize,
    Maximize,
    Restore,
    Close,
}

impl Deed {
    pub(crate) fn with(self, outcome: Outcome) -> Report {
        Report { deed: self, resolved: None, outcome }
    }
}
