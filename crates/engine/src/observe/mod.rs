//! Looking at the desktop without changing it.

mod area;
mod document;
mod find;
mod listing;
mod menu;
mod native;
mod ocr;
mod paging;
mod read;
mod sheet;
mod snapshot;
mod table;
mod wait;
mod windows;

pub use area::{Area, displays};
pub use document::read_format;
pub use find::find;
pub use menu::read_menus;
pub use native::{children, window_text};
pub use ocr::ocr;
pub use paging::Page;
pub use read::{page_text, read_selection, read_text};
pub use sheet::read_formulas;
pub use snapshot::{Elements, Picture, SnapshotRequest, snapshot};
pub use table::read_table;
pub use wait::{Condition, Wait, wait_for};
pub use windows::{Filter, list_windows};

pub use crate::model::observation::{
    ChildRecord, Formats, FormattedText, Match, Matches, MenuEntry, Menus, PageText, Recognized,
    RecognizedLine, Records, Rest, Rows, Satisfied, SelectedText, Shortfall, Sighting, Text,
    WindowRecord,
};
pub use crate::model::snapshot::{
    DisplayInfo, ImageInfo, Line, Listing, Note, Overview, Snapshot, WindowListing, WindowRow,
};
