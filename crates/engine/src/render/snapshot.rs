//! How a snapshot is written. What comes before its tree is laid out as windows-mcp does.

use std::fmt::{self, Display, Formatter};

use desktop::Point;

use super::observation::array;
use crate::model::snapshot::{ImageInfo, Line, Listing, Note, Overview, Snapshot, WindowRow};
use crate::model::window::NO_TREE;
use crate::text::escaped;

/// Indentation deeper than this tells nothing, and costs tokens.
const DEEPEST_INDENT: usize = 12;

/// One long title must not pad every row of a table.
const WIDEST_COLUMN: usize = 40;

impl Display for Snapshot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.cursor {
            Some(at) => writeln!(f, "Cursor Position: ({}, {})", at.x, at.y),
            None => writeln!(f, "Cursor Position: unknown"),
        }?;
        self.image.iter().try_for_each(|image| write!(f, "{image}"))?;
        let displays = self.displays.iter().enumerate().map(|(index, display)| {
            let primary = if display.primary { " primary" } else { "" };
            format!("{index}:{} {}{primary}", escaped(&display.device), display.bounds)
        });
        writeln!(f, "Visible Displays: {}", displays.collect::<Vec<_>>().join("; "))?;
        if !self.selected_displays.is_empty() {
            let indexes: Vec<_> = self.selected_displays.iter().map(usize::to_string).collect();
            writeln!(f, "Selected Displays: {}", indexes.join(","))?;
        }
        if let Some(region) = self.region {
            writeln!(
                f,
                "Screenshot Region: {region}\nCoordinate Space: Virtual desktop coordinates"
            )?;
        }
        self.image
            .iter()
            .try_for_each(|image| writeln!(f, "Screenshot Backend: {}", image.method))?;
        self.overview.iter().try_for_each(|overview| write!(f, "{overview}"))?;
        match &self.tree {
            Some(tree) => write!(f, "UI Tree:{tree}"),
            None => f.write_str("UI Tree: Skipped; Snapshot lists the elements"),
        }
    }
}

impl Display for ImageInfo {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (origin, width, height, scale) =
            (self.area.origin(), self.area.width(), self.area.height(), self.scale);
        if scale > 1.0 {
            writeln!(
                f,
                "Screenshot Original Size: ({width},{height})\nScreenshot Coordinate Scale: {scale:.6}"
            )?;
            writeln!(
                f,
                "Screen point = {origin} + image pixel x {scale:.6}. Tree positions need no scaling."
            )?;
        } else {
            writeln!(f, "Screenshot Size: ({width},{height})")?;
            if origin != Point::default() {
                writeln!(f, "Screen point = {origin} + image pixel.")?;
            }
        }
        self.behind.iter().try_for_each(|cover| {
            writeln!(
                f,
                "The image leaves out {cover}, which is in front; pass `window` with `loc`."
            )
        })?;
        self.cover.iter().try_for_each(|cover| {
            writeln!(f, "The image shows {cover} in front; Window mode=focus uncovers it.")
        })
    }
}

impl Display for Overview {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let desktops = |only_active: bool| {
            let listed = self.desktops.iter().filter(|(_, is_active)| *is_active || !only_active);
            table(["Name"], listed.map(|(name, _)| [escaped(name)]), "Unknown")
        };
        let row = |(depth, each): (usize, &WindowRow)| {
            let (width, height) = (each.rect.width().to_string(), each.rect.height().to_string());
            [
                escaped(&each.title),
                depth.to_string(),
                each.state.to_owned(),
                width,
                height,
                each.handle.to_string(),
            ]
        };
        let windows = |focused: bool, when_empty| {
            let listed =
                self.windows.iter().enumerate().filter(|(_, each)| each.focused == focused);
            table(
                ["Name", "Depth", "Status", "Width", "Height", "Handle"],
                listed.map(row),
                when_empty,
            )
        };
        writeln!(f, "Active Desktop:\n{}\nAll Desktops:\n{}", desktops(true), desktops(false))?;
        writeln!(f, "Focused Window:\n{}", windows(true, "No active window found"))?;
        writeln!(f, "Opened Windows:\n{}", windows(false, "No windows found"))?;
        match self.more_windows {
            0 => Ok(()),
            more => writeln!(f, "... and {more} more; Window mode=find finds them"),
        }
    }
}

fn table<const N: usize>(
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    when_empty: &str,
) -> String {
    let mut rows: Vec<_> = [columns.map(str::to_owned)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return when_empty.to_owned();
    }
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count().min(WIDEST_COLUMN)).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or_default());
    rows.insert(1, widths.map(|width| "-".repeat(width)));
    let line = |row: &[String; N]| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Each line comes after a line break.
impl Display for Listing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.closed.iter().try_for_each(|window| write!(f, "\n{window} closed"))?;
        for listing in &self.windows {
            write!(f, "\n{}", listing.window)?;
            listing.elements.iter().try_for_each(|line| write!(f, "\n{line}"))?;
            listing.notes.iter().try_for_each(|note| write!(f, "\n  [{note}]"))?;
        }
        let (next, total) = (self.offset + self.listed, self.total);
        if next < total {
            let limit = if self.listed == self.limit {
                format!("{}-element capture", self.limit)
            } else {
                "size".into()
            };
            write!(
                f,
                "\n... [truncated: reached the {limit} limit with {} of {total} elements left; \
                 continue with offset={next}, narrow with `window` or `target`, or use Find]",
                total - next
            )?;
        } else if self.offset >= total && self.offset > 0 {
            write!(f, "\n[offset {} is past the {total} elements]", self.offset)?;
        }
        Ok(())
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (depth, line): (usize, &dyn Display) = match self {
            Self::Heading { depth, name } => (*depth, name),
            Self::Element { depth, element } => (*depth, element),
            Self::Row { depth, start, cells } => (*depth, &format!("{start}: {}", array(cells))),
            Self::Change(change) => (0, change),
        };
        write!(f, "{:indent$}{line}", "", indent = 2 * (depth.min(DEEPEST_INDENT) + 1))
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Minimized => f.write_str("minimized: Window mode=restore shows it; Find and Read work as it is"),
            Self::NoChanges => f.write_str("no changes"),
            Self::Interrupted => f.write_str("unresponsive: the app stopped answering part of the way; retry, or narrow with `target`"),
            Self::TooLarge => f.write_str("truncated: the window has too many elements to read; narrow with `target`"),
            Self::TooDeep => f.write_str("truncated: a branch is nested too deeply; read it with `target`"),
            Self::NoPage => f.write_str("no page: the browser has not published it; bring it to the front, or start the browser with --force-renderer-accessibility"),
            Self::Bare => write!(f, "no tree: this window {NO_TREE}"),
            Self::Undescribed(area) => write!(f, "undescribed: the app lists nothing in {area}; Read mode=ocr or Screenshot shows it"),
            Self::Unresponsive(why) => write!(f, "unresponsive: {}; it is hung or busy, and Screenshot still shows it", escaped(why)),
            Self::NoTree(why) => write!(f, "no tree: {}; Read mode=ocr and Screenshot work without one", escaped(why)),
            Self::NotRead(why) => write!(f, "not read: {}", escaped(why)),
        }
    }
}
