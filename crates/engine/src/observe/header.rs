//! The lines of a snapshot that come before its tree, as windows-mcp writes them.

use desktop::{Display, Point, Rect, Window};

use crate::CallContext;
use crate::model::window;
use crate::picture::Encoded;
use crate::text::escaped;

const WINDOWS_SHOWN: usize = 60;

/// How an image relates to the screen.
pub(super) fn image_lines(image: &Encoded, area: Rect) -> Vec<String> {
    let (width, height) = (area.width(), area.height());
    if image.width.cast_signed() == width {
        let size = format!("Screenshot Size: ({width},{height})");
        let offset = format!("Screen point = {} + image pixel.", area.origin());
        return [size]
            .into_iter()
            .chain((area.origin() != Point::default()).then_some(offset))
            .collect();
    }
    let scale = f64::from(width) / f64::from(image.width);
    vec![
        format!("Screenshot Original Size: ({width},{height})"),
        format!("Screenshot Coordinate Scale: {scale:.6}"),
        format!(
            "Screen point = {} + image pixel x {scale:.6}. Tree positions need no scaling.",
            area.origin()
        ),
    ]
}

pub(super) fn displays_line(displays: &[Display]) -> String {
    let describe = |(index, display): (usize, &Display)| {
        let primary = if display.primary { " primary" } else { "" };
        format!("{index}:{} {}{primary}", escaped(&display.device), display.bounds)
    };
    let described: Vec<_> = displays.iter().enumerate().map(describe).collect();
    format!("Visible Displays: {}", described.join("; "))
}

/// The tables of virtual desktops and of windows.
pub(super) fn tables(context: &CallContext, windows: &[Window]) -> Vec<String> {
    let workspaces = context.backend.screen.workspaces();
    let names = |only_active: bool| {
        let listed = workspaces.iter().filter(|workspace| workspace.active || !only_active);
        table(["Name"], listed.map(|workspace| [escaped(&workspace.name)]), "Unknown")
    };
    let rows = |focused: bool| {
        let listed = (windows.iter().filter(|each| each.focused || window::is_app_window(each)))
            .enumerate()
            .filter(move |(_, each)| each.focused == focused);
        listed.map(|(depth, each)| {
            [
                escaped(context.caption(each)),
                depth.to_string(),
                window::state_name(each.state).to_owned(),
                each.bounds.width().to_string(),
                each.bounds.height().to_string(),
                each.id.to_string(),
            ]
        })
    };
    let columns = ["Name", "Depth", "Status", "Width", "Height", "Handle"];
    let unlisted = rows(false).count().saturating_sub(WINDOWS_SHOWN);
    let mut lines = vec![
        format!("Active Desktop:\n{}", names(true)),
        format!("All Desktops:\n{}", names(false)),
        format!("Focused Window:\n{}", table(columns, rows(true), "No active window found")),
        format!(
            "Opened Windows:\n{}",
            table(columns, rows(false).take(WINDOWS_SHOWN), "No windows found")
        ),
    ];
    lines.extend(
        (unlisted > 0).then(|| format!("... and {unlisted} more; Window mode=find finds them")),
    );
    lines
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
    // One long title must not pad every row.
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count().min(40)).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or_default());
    rows.insert(1, widths.map(|width| "-".repeat(width)));
    let line = |row: &[String; N]| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
