//! What lies over an element within its own window.

use desktop::{Code, Error, Hit, NodeId, NodeKey, Point, Rect, Result, Role, States};

use crate::CallContext;
use crate::locate::Found;
use crate::model::summary::ElementName;
use crate::model::view::{Element, Prominence};
use crate::text::shortened;

/// How many other parts of a page are asked whether they can be clicked.
const WITNESSES: usize = 3;

/// Something in the way of a click.
pub(super) enum Cover {
    Element(Box<Element>),
    /// The page gives the point to an ancestor: the element does not fill its box, or something
    /// with no node lies over it.
    Nameless,
}

/// What would get a click at `point` in place of the element.
pub(super) fn at(context: &CallContext, found: &Found, point: Point) -> Result<Option<Cover>> {
    let element = &found.element;
    Ok(match hit(context, element, point)? {
        Hit::Element | Hit::Unknown => None,
        // Toolkits give an ancestor when they cannot look further, and so do pages for their words.
        Hit::Container(_) if !element.in_page || !element.is_control() => None,
        // Chromium gives a `<select>` for its options.
        Hit::Container(key)
            if element.node.role == Role::ListItem
                && describe(context, found, &key).is_some_and(|it| it.is_collection()) =>
        {
            None
        }
        Hit::Container(_) => Some(Cover::Nameless),
        Hit::Cover(key) => match describe(context, found, &key) {
            Some(cover) if is_decoration(&cover, element) => None,
            Some(cover) => Some(Cover::Element(Box::new(cover))),
            None => Some(Cover::Nameless),
        },
    })
}

fn hit(context: &CallContext, element: &Element, point: Point) -> Result<Hit> {
    match context.backend.accessibility.hit(&element.id(), point, context.deadline()) {
        Err(error) if error.code == Code::Unsupported => Ok(Hit::Unknown),
        hit => hit,
    }
}

fn describe(context: &CallContext, found: &Found, key: &NodeKey) -> Option<Element> {
    found.view.as_ref().and_then(|view| view.get(key)).cloned().or_else(|| {
        let id = NodeId { window: found.window.id, key: key.clone() };
        let node = context.reader.node(&id).ok()?;
        Some(Element::alone(&found.window, node, "", found.element.in_page))
    })
}

/// A placeholder, a caption or an icon that is drawn on a control without being part of it.
fn is_decoration(cover: &Element, element: &Element) -> bool {
    matches!(cover.node.role, Role::Text | Role::Image)
        && !cover.is_control()
        && element.node.bounds.holds(cover.node.bounds)
}

impl Cover {
    pub fn refusal(&self, found: &Found) -> Error {
        let element = found.element.title();
        let Self::Element(cover) = self else {
            return Code::Covered.because(format!(
                "{element} is under a part of the page that has no name; close any dialog or banner"
            ));
        };
        let cover = name(found, cover);
        Code::Covered
            .because(format!("{element} is covered by {cover}; close or answer that first"))
            .with("cover", cover.to_string())
    }

    /// Whether it is seen to lie over nearly all of the page, so that scrolling cannot help.
    pub fn fills_page(&self, found: &Found) -> bool {
        let (Self::Element(cover), Some(page)) = (self, page_of(found).and_then(|it| it.visible))
        else {
            return false;
        };
        page.intersection(cover.node.bounds).map_or(0, Rect::area) * 10 >= page.area() * 8
    }

    /// Whether it keeps the pointer from the whole page, as a dialog's backdrop does.
    pub fn is_modal(&self, context: &CallContext, found: &Found) -> bool {
        let Some(page) = page_of(found) else { return false };
        if self.fills_page(found) {
            return true;
        }
        // What is drawn on top comes last in a page, so the first things in it are asked.
        let others = found.view.iter().flat_map(|view| view.descendants(&page.node.key));
        let is_witness = |other: &&Element| {
            other.prominence >= Prominence::Content
                && other.node.bounds.intersection(found.element.node.bounds).is_none()
        };
        let is_plain_control = |it: &Element| it.is_control() && it.node.toggle.is_none();
        let (covered, free): (Vec<_>, Vec<_>) = (others.filter(is_witness))
            .filter_map(|other| Some((other, other.visible?.centre())))
            .take(WITNESSES)
            .filter_map(|(other, point)| match hit(context, other, point) {
                // A page gives an ancestor for its words, and for a styled check box.
                Ok(Hit::Container(_)) => is_plain_control(other).then_some(true),
                hit => Some(matches!(hit, Ok(Hit::Cover(_)))),
            })
            .partition(|&is_covered| is_covered);
        match (covered.len(), free.len()) {
            (0, 0) => matches!(self, Self::Nameless) && found.element.node.toggle.is_none(),
            (covered, free) => covered >= free,
        }
    }
}

fn page_of(found: &Found) -> Option<&Element> {
    found.lineage().find(|over| over.node.is(States::WEB))
}

/// A banner or a backdrop seldom has a name, but it has words in it.
fn name(found: &Found, cover: &Element) -> ElementName {
    let inside = found.view.iter().flat_map(|view| view.descendants(&cover.node.key));
    let words =
        [cover].into_iter().chain(inside).map(|part| &part.name).find(|name| !name.is_empty());
    ElementName { name: shortened(words.unwrap_or(&cover.name)), ..cover.title() }
}

/// The dialog within its window that keeps input from the element.
pub(super) fn modal_dialog(found: &Found) -> Option<Cover> {
    let view = found.view.as_ref()?;
    let is_modal = |each: &&Element| each.node.is(States::MODAL) && each.visible.is_some();
    let is_in_its_reach = |modal: &&Element| !modal.in_page || found.element.in_page;
    let mut modals =
        view.elements.iter().skip(1).filter(is_modal).filter(is_in_its_reach).peekable();
    let first = (*modals.peek()?).clone();
    // What a dialog drops down is often put outside it, and what is scrolled away has no lineage.
    let may_be_inside = view.get(&found.element.node.key).is_none()
        || found.element.in_page && found.element.is_item();
    let is_inside = modals.any(|modal| view.is_within(&found.element.node.key, &modal.node.key));
    (!is_inside && !may_be_inside).then(|| Cover::Element(Box::new(first)))
}

/// An open menu that may lie over the element, since nothing tells where it is.
pub(super) fn unplaced_menu(found: &Found) -> Option<Cover> {
    let is_it = |it: &&Element| it.node.is(States::UNPLACED) && it.visible.is_some();
    // Menus drop down from their bar, and never over it.
    let is_in_bar = found.element.node.role == Role::MenuItem && !found.element.in_page;
    let menu = found.view.as_ref()?.elements.iter().find(is_it).filter(|_| !is_in_bar)?;
    Some(Cover::Element(Box::new(menu.clone())))
}

/// Refuses an element that a person could not operate, though its own interface would.
pub(crate) fn check_not_behind_modal(context: &CallContext, found: &Found) -> Result<()> {
    let area = found.element.visible.filter(|area| found.element.in_page && !area.is_empty());
    let Some(area) = area else {
        return modal_dialog(found).map_or(Ok(()), |cover| Err(cover.refusal(found)));
    };
    // A backdrop may be fading out, and a new page may not know yet what is where.
    let mut cover = None;
    context.until(context.settings.reaction_timeout(), || {
        cover = at(context, found, area.centre())?.filter(|cover| cover.is_modal(context, found));
        Ok(cover.is_none())
    })?;
    cover.map_or(Ok(()), |cover| Err(cover.refusal(found)))
}
