//! All of a window's menus, without opening any.

use desktop::{Code, Result, Role, Scope, States};

use super::Page;
use crate::locate::{self, Need};
use crate::model::observation::{MenuEntry, Menus};
use crate::model::view::{Element, View};
use crate::{CallContext, Locator};

/// About how many bytes an entry takes besides its name.
const ENTRY_OVERHEAD: usize = 24;

/// The entries under an element, or under the menu bars of a window.
pub fn read_menus(context: &CallContext, locator: &Locator, page: Page) -> Result<Menus> {
    let (window, named) = match locator.by {
        Some(_) => {
            let found = locate::element(context, locator, Need::Present)?;
            (found.window, Some(found.element.node.key))
        }
        None => {
            let windows = context.windows()?;
            (locate::window::one(context, &windows, locator.window.as_deref())?.clone(), None)
        }
    };
    let whole = context.reader.part(&window, None, Scope::Everything)?;
    let (mut all, mut complete) = (Vec::new(), whole.gap.is_none());
    for bar in whole.elements.iter().filter(|it| it.node.role == Role::MenuBar) {
        let view = context.reader.part(&window, Some(&bar.node.key), Scope::Everything)?;
        let is_wanted = |&at: &usize| {
            named.as_ref().is_none_or(|key| view.is_within(&view.elements[at].node.key, key))
        };
        all.extend(view.inside(0).filter(is_wanted).filter_map(|at| entry(&view, at)));
        complete &= view.gap.is_none();
    }
    if all.is_empty() {
        return Err(Code::NotFound.because(format!(
            "{} tells of no menu bar there; Click a menu button to have its entries listed",
            context.title(&window)
        )));
    }
    let (total, page) = (all.len(), page.within(all.len(), "entries")?);
    let entries = page.fill(all.into_iter().skip(page.offset), |it| it.name.len() + ENTRY_OVERHEAD);
    let rest = page.rest(entries.len(), total, "entries");
    Ok(Menus { window: context.title(&window), entries, rest, complete })
}

fn entry(view: &View, position: usize) -> Option<MenuEntry> {
    let is_entry = |it: &&Element| it.node.role == Role::MenuItem && !it.name.is_empty();
    let item = Some(&view.elements[position]).filter(is_entry)?;
    Some(MenuEntry {
        depth: view.ancestors(position).filter(is_entry).count(),
        name: item.title().name,
        shortcut: item.node.shortcut.clone(),
        toggle: item.node.toggle,
        disabled: item.node.is(States::DISABLED),
    })
}
