//! Waking a browser, which builds a page's tree only for a client that shows an interest in it.

use desktop::{Gap, Point, Result, States, Tree};
use windows::Win32::UI::WindowsAndMessaging::{GW_OWNER, WM_GETOBJECT, WS_MINIMIZEBOX};

use super::walk::{Progress, walk};
use super::{Call, source};
use crate::win32::Hwnd;
use crate::{manager, msaa};

/// Chromium announces this object to learn whether a screen reader listens.
const CHROMIUM_PROBE: isize = 1;

/// What a reading of a browser's window came to.
#[derive(PartialEq, Eq)]
enum Reading {
    WithPage,
    WithoutPage,
    CutShort,
}

/// Whether it is a window of Chromium, Electron, WebView2 or Firefox, or a part of one.
pub fn is_browsers(window: Hwnd) -> bool {
    let class = window.class();
    class.starts_with("Chrome_") || class.starts_with("Mozilla")
}

/// The windows that draw pages in `window`.
pub fn page_windows(window: Hwnd) -> Vec<Hwnd> {
    if window.class() == "MozillaWindowClass" {
        return vec![window];
    }
    let mut inside = window.descendants();
    inside.retain(|child| child.class() == "Chrome_RenderWidgetHostHWND" && child.is_visible());
    inside
}

pub fn has_pages(window: Hwnd) -> bool {
    // Chromium takes a page's window away while others cover all of it.
    let may_be_covered = || {
        window.class().starts_with("Chrome_WidgetWin_")
            && window.has_style(WS_MINIMIZEBOX.0)
            && window.related(GW_OWNER).is_none()
            && manager::foreground() != Some(window)
    };
    !page_windows(window).is_empty() || may_be_covered()
}

/// Whether other windows seem to cover all of a browser's. Its tree then stops following its page.
pub fn is_asleep(window: Hwnd) -> bool {
    let bounds = window.client_bounds();
    let at = |(column, row)| {
        Point::new(
            bounds.left + bounds.width() * column / 8,
            bounds.top + bounds.height() * row / 8,
        )
    };
    let mut samples = (1..8).flat_map(|column| (1..8).map(move |row| (column, row))).map(at);
    has_pages(window)
        && samples.all(|point| Hwnd::at(point).and_then(Hwnd::top_level) != Some(window))
}

/// Reads a browser's window. A page that is missing is asked for, and sought in MSAA too.
pub fn read(call: &Call, progress: &Progress) -> Result<()> {
    let read = |in_msaa| -> Result<Reading> {
        call.pages_in_msaa.set(in_msaa);
        walk(source::root(call)?, call, progress)?;
        Ok(match &*progress.lock() {
            Some(tree) if tree.gap().is_none() && has_page(tree, 1) => Reading::WithPage,
            Some(tree) if tree.gap().is_none() => Reading::WithoutPage,
            _ => Reading::CutShort,
        })
    };
    // Another page has new labels anyway, so UI Automation gets another try then.
    let title = call.window.title();
    let is_in_msaa = call.memory.msaa_title.lock().take_if(|known| *known != title).is_none()
        && call.pages_in_msaa.get();
    if read(is_in_msaa)? == Reading::WithoutPage {
        let pages = page_windows(call.window);
        wake(&pages, call)?;
        // Both come from one tree, so what UIA still lacks once MSAA has it, it will never have.
        if !is_in_msaa && !pages.is_empty() && call.memory.uia.has_any_provider() {
            let in_msaa = read(true)?;
            if read(false)? == Reading::WithoutPage && in_msaa == Reading::WithPage {
                *call.memory.msaa_title.lock() = Some(title);
                read(true)?;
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
