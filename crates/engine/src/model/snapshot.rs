//! A snapshot, as a client is told of it.

use desktop::{Point, Rect, WindowId};
use serde::Serialize;

use super::change::Change;
use super::summary::{ElementName, ElementSummary, WindowSummary};

/// The state of the desktop.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Snapshot {
    /// Where the pointer is, if the system tells.
    pub cursor: Option<Point>,
    /// The image that comes with it.
    pub image: Option<ImageInfo>,
    /// Every display.
    pub displays: Vec<DisplayInfo>,
    /// The displays that were asked for.
    pub selected_displays: Vec<usize>,
    /// The part of the desktop that it is of, unless that is all.
    pub region: Option<Rect>,
    /// The desktops and windows, unless one window or a later page was asked for.
    pub overview: Option<Overview>,
    /// The elements, if they were asked for.
    pub tree: Option<Listing>,
}

/// How an image relates to the screen.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ImageInfo {
    /// What it shows.
    pub area: Rect,
    /// Screen pixels to one of its own.
    pub scale: f64,
    /// How it was captured.
    pub method: &'static str,
    /// A window that lies over the one that was named.
    pub cover: Option<WindowSummary>,
    /// A window that lies over it on the screen and not in the image, and would get a click.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behind: Option<WindowSummary>,
}

/// One display.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DisplayInfo {
    /// The system's name for it.
    pub device: String,
    /// Where it is.
    pub bounds: Rect,
    /// Whether it is the main one.
    pub primary: bool,
}

/// The virtual desktops, and the windows of the current one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Overview {
    /// Their names, each with whether it is the current one.
    pub desktops: Vec<(String, bool)>,
    /// Front to back.
    pub windows: Vec<WindowRow>,
    /// How many more there are.
    pub more_windows: usize,
}

/// A window in an [`Overview`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WindowRow {
    /// Its handle.
    pub handle: WindowId,
    /// Its caption.
    pub title: String,
    /// How it is shown.
    pub state: &'static str,
    /// Where it is.
    pub rect: Rect,
    /// Whether it has the keys.
    pub focused: bool,
}

/// The elements of some windows.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Listing {
    /// The windows that have closed since the last snapshot, for a `diff`.
    pub closed: Vec<WindowSummary>,
    /// Those that were read.
    pub windows: Vec<WindowListing>,
    /// How many elements there are, listed or not.
    pub total: usize,
    /// The first that is listed.
    pub offset: usize,
    /// How many are listed.
    pub listed: usize,
    /// The most that may be.
    pub limit: usize,
}

/// The elements of one window.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WindowListing {
    /// Which window.
    #[serde(flatten)]
    pub window: WindowSummary,
    /// In reading order.
    pub elements: Vec<Line>,
    /// What the elements do not tell.
    pub notes: Vec<Note>,
}

/// One line of a [`WindowListing`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "`depth` counts the listed elements around one")]
pub enum Line {
    Heading {
        depth: usize,
        #[serde(flatten)]
        name: ElementName,
    },
    Element {
        depth: usize,
        #[serde(flatten)]
        element: ElementSummary,
    },
    /// The cells of a sheet's row that are in view, from the one at `start`.
    Row {
        depth: usize,
        start: String,
        cells: Vec<String>,
    },
    Change(Change),
}

/// Why a window's elements are not all that there is to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "note", content = "detail", rename_all = "snake_case")]
pub enum Note {
    /// It is not on screen.
    Minimized,
    /// A `diff` found nothing.
    NoChanges,
    /// The app stopped answering part of the way.
    Interrupted,
    /// It has more elements than are read.
    TooLarge,
    /// A branch is deeper than is read.
    TooDeep,
    /// The browser has not published its page.
    NoPage,
    /// It offers nothing but its frame.
    Bare,
    /// This much of it has no elements.
    Undescribed(Rect),
    /// The app did not answer, with the error's message.
    Unresponsive(String),
    /// It has no tree, with the error's message.
    NoTree(String),
    /// It was not read for this reason.
    NotRead(String),
}
