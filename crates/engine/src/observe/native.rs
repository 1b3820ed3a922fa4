//! Native child windows and their text, for apps whose tree falls short.

use std::collections::HashMap;

use desktop::Result;
use serde_json::json;

use super::windows::{edges, json_lines};
use super::{Page, paged};
use crate::CallContext;
use crate::locate::window::native;
use crate::text::shortened;

/// The native windows inside a window, of one `class` if that is given, as a JSON array.
pub fn children(context: &CallContext, name: Option<&str>, class: Option<&str>) -> Result<String> {
    let (id, _) = native(context, name)?;
    let (mut depths, mut counts) = (HashMap::from([(id, 0)]), HashMap::new());
    let children = context.backend.windows.children(id, context.deadline())?;
    json_lines(children.into_iter().filter_map(|child| {
        let depth = depths.get(&child.parent).map_or(1, |depth| depth + 1);
        depths.insert(child.id, depth);
        let index: usize = *counts.entry(child.parent).and_modify(|count| *count += 1).or_default();
        class.is_none_or(|class| class.eq_ignore_ascii_case(&child.class)).then(|| {
            json!({
                "handle": child.id.0,
                "depth": depth,
                "parent": child.parent.0,
                "index": index,
                "class": child.class,
                "text": shortened(&child.text),
                "rect": edges(child.bounds),
                "visible": child.visible,
                "enabled": child.enabled,
            })
        })
    }))
}

/// The text of a top-level or child window.
pub fn window_text(context: &CallContext, name: Option<&str>, page: Page) -> Result<String> {
    let (id, _) = native(context, name)?;
    paged(&context.backend.windows.text(id, context.deadline())?, page)
}
