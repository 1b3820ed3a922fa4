//! Native child windows and their text, for apps whose tree falls short.

use std::collections::HashMap;

use desktop::Result;

use super::Page;
use super::windows::records;
use crate::CallContext;
use crate::locate::window::native;
use crate::model::observation::{ChildRecord, Records, Text};
use crate::text::shortened;

/// The native windows inside a window, of one `class` if that is given.
pub fn children(
    context: &CallContext,
    name: Option<&str>,
    class: Option<&str>,
) -> Result<Records<ChildRecord>> {
    let (id, _) = native(context, name)?;
    let (mut depths, mut counts) = (HashMap::from([(id, 0)]), HashMap::new());
    let children = context.backend.windows.children(id, context.deadline())?;
    records(children.into_iter().filter_map(|child| {
        let depth = depths.get(&child.parent).map_or(1, |depth| depth + 1);
        depths.insert(child.id, depth);
        let index: usize = *counts.entry(child.parent).and_modify(|count| *count += 1).or_default();
        class.is_none_or(|class| class.eq_ignore_ascii_case(&child.class)).then(|| ChildRecord {
            handle: child.id,
            depth,
            parent: child.parent,
            index,
            class: child.class,
            text: shortened(&child.text),
            rect: child.bounds,
            visible: child.visible,
            enabled: child.enabled,
        })
    }))
}

/// The text of a top-level or child window.
pub fn window_text(context: &CallContext, name: Option<&str>, page: Page) -> Result<Text> {
    let (id, _) = native(context, name)?;
    page.of_text(&context.backend.windows.text(id, context.deadline())?, None)
}
