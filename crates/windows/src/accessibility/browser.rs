//! Waking a browser, which builds a page's tree only for a client that shows an interest in it.

use desktop::{Gap, Result, States, Tree};
use windows::Win32::UI::WindowsAndMessaging::WM_GETOBJECT;

use super::walk::{Progress, walk};
use super::{Call, source};
use crate::msaa;
use crate::win32::Hwnd;

/// Chromium announces this object to learn whether a screen reader listens.
const CHROMIUM_PROBE: isize = 1;

/// Where a window's web page is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    /// In the first source that has anything, if at all.
    #[default]
    InFirstSource,
    /// Only MSAA has it.
    InMsaa,
}

/// The windows that draw pages, if `window` is Chromium's, Electron's, a WebView2 host or Firefox's.
pub fn page_windows(window: Hwnd) -> Vec<Hwnd> {
    if window.class() == "MozillaWindowClass" {
        return vec![window];
    }
    let mut inside = window.descendants();
    inside.retain(|child| child.class() == "Chrome_RenderWidgetHostHWND" && child.is_visible());
    inside
}

/// Reads a browser's window. A page that is missing is asked for, and sought in MSAA too.
pub fn read(pages: &[Hwnd], call: &Call, progress: &Progress) -> Result<()> {
    let read_as = |page| {
        *call.memory.page.lock() = page;
        walk(source::root(call)?, call, progress)?;
        Ok::<_, desktop::Error>(
            progress.lock().as_ref().is_none_or(|tree| tree.gap().is_some() || has_page(tree, 1)),
        )
    };
    let known = *call.memory.page.lock();
    if !read_as(known)? {
        wake(pages, call)?;
        if known == Page::InFirstSource
            && call.memory.uia.has_provider(call.window, call.deadline)?
        {
            // Both come from one tree, so what UIA still lacks once MSAA has it, it will never have.
            let is_in_msaa = read_as(Page::InMsaa)?;
            if !read_as(Page::InFirstSource)? && is_in_msaa {
                read_as(Page::InMsaa)?;
            }
        }
    }
    progress
        .lock()
        .iter_mut()
        .filter(|tree| !has_page(tree, 0))
        .for_each(|tree| tree.mark(Gap::DormantPage));
    Ok(())
}

fn wake(pages: &[Hwnd], call: &Call) -> Result<()> {
    for &page in pages {
        page.send(WM_GETOBJECT, 0, CHROMIUM_PROBE, call.deadline)?;
        // Asking for IAccessible2 and then for a name is what both browsers take for real use.
        msaa::own_name(page, call)?;
    }
    Ok(())
}

/// Whether it has a page with at least this many elements at its top.
fn has_page(tree: &Tree, elements: usize) -> bool {
    tree.walk(Tree::ROOT)
        .any(|index| tree[index].is(States::WEB) && tree.children(index).len() >= elements)
}
