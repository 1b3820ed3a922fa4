//! The full text of a control, a page or a window.

use std::sync::Arc;

use desktop::{Abilities, CellPart, Code, Node, Result, Role, Scope, States, TextPart};

use super::{Page, document, sheet};
use crate::locate::sheet::{Block, sheet_of};
use crate::locate::{self, Found, Need};
use crate::model::cells::check_size;
use crate::model::observation::{PageText, SelectedText, Shortfall, Text};
use crate::model::view::{Element, Prominence, View};
use crate::model::window;
use crate::reader::{Reader, TEXT_LIMIT};
use crate::text::{mentions, quoted, with_line_feeds};
use crate::widget::seek;
use crate::{CallContext, Locator};

/// The text of an element and all in it, or else of a window's page, or of all that it shows.
pub fn read_text(context: &CallContext, locator: &Locator, page: Page) -> Result<Text> {
    if let Some(block) = Block::named(context, locator)? {
        check_size(block.range)?;
        return page
            .of_text(&sheet::as_text(block.range, &block.read(context, CellPart::Shown)?), None);
    }
    let (text, shortfall) = match locator.by {
        Some(_) => seek::read(context, locator, |found| element_text(context, found))?,
        None => {
            let view = window_view(context, locator)?;
            match view.elements.iter().find(|element| element.in_page && element.visible.is_some())
            {
                Some(page) => {
                    let found =
                        Found { window: view.window.clone(), element: page.clone(), view: None };
                    element_text(context, &found)?
                }
                None => {
                    let is_shown = |element: &Element| {
                        element.visible.is_some() || !view.window.state.is_shown()
                    };
                    let (text, shortfall) = lines_of(context, &view, is_shown)?;
                    (text, shortfall.or(hides_content(&view).then_some(Shortfall::OnlyDrawn)))
                }
            }
        }
    };
    page.of_text(&with_line_feeds(&text), shortfall)
}

/// The selected text of an element, or of what has the focus.
pub fn read_selection(
    context: &CallContext,
    locator: &Locator,
    page: Page,
) -> Result<SelectedText> {
    let found = named_or_focused(context, locator)?;
    if let Some(sheet) = sheet_of(&found).filter(|_| !found.element.is_field())
        && let Some(cells) = sheet::selection(context, sheet, page)?
    {
        return Ok(cells);
    }
    // A selection may run on from the paragraph that has the focus.
    let is_paragraph = locator.by.is_none() && found.element.node.is(States::MULTILINE);
    let found = found.document().filter(|_| is_paragraph).unwrap_or(found);
    // The focus of a list is on one of its items.
    let is_list = |each: &&Element| {
        each.is_collection() && !each.node.is(States::VIRTUAL_ITEMS) || each.node.role == Role::Tab
    };
    let is_item = locator.by.is_none()
        && found.element.is_item()
        && found.element.node.can(Abilities::SELECT);
    let list = Some(&found.element).filter(|own| own.is_collection() || own.node.role == Role::Tab);
    if let Some(list) = list.or_else(|| found.lineage().find(is_list).filter(|_| is_item)) {
        let selection =
            page.of_text(&selected_items(context, &found, list)?, shortfall(list, ""))?;
        return Ok(SelectedText { element: list.title(), selection });
    }
    let element = found.element;
    let no_text =
        || Code::Unsupported.because(format!("{} has no text to select", element.title()));
    let text = own_text(context, &element, TextPart::Selection)?.ok_or_else(no_text)?;
    let shortfall = shortfall(&element, &text).filter(|_| !element.node.is(States::TERMINAL));
    let selection = page.of_text(&with_line_feeds(&text), shortfall)?;
    Ok(SelectedText { element: element.title(), selection })
}

/// The element that `locator` names, or else what has the focus in its window.
pub(super) fn named_or_focused(context: &CallContext, locator: &Locator) -> Result<Found> {
    if locator.by.is_some() {
        return locate::element(context, locator, Need::Present);
    }
    let view = window_view(context, locator)?;
    let nothing =
        || Code::NotFound.because("nothing in that window has the focus; give `label` or `target`");
    Ok(Found::in_view(&view, view.focused().ok_or_else(nothing)?))
}

/// A line for each selected item of `list`, with a tab between the cells of a row.
fn selected_items(context: &CallContext, found: &Found, list: &Element) -> Result<String> {
    // A sheet has too many cells to ask each.
    let scope =
        if list.node.is(States::VIRTUAL_ITEMS) { Scope::Visible } else { Scope::Everything };
    let view = context.reader.part(&found.window, Some(&list.node.key), scope)?;
    let (mut lines, mut position): (Vec<(Option<_>, String)>, _) = (Vec::new(), 1);
    while let Some(item) = view.elements.get(position) {
        if item.is_item() && item.node.is(States::SELECTED) {
            let words =
                view.parts_of(position).filter(|part| part.is_leaf && !part.name.is_empty());
            let text = if item.name.is_empty() {
                words.map(|it| it.name.as_str()).collect::<Vec<_>>().join("\t")
            } else {
                item.name.clone()
            };
            match lines
                .last_mut()
                .filter(|(row, _)| item.is_cell() && row.is_some() && *row == item.row)
            {
                Some((_, line)) => *line += &format!("\t{text}"),
                None => lines.push((item.row.clone(), text)),
            }
            if item.node.role != Role::TreeItem && item.node.level.is_none() {
                position = view.inside(position).end - 1;
            }
        }
        position += 1;
    }
    Ok(lines.into_iter().map(|(_, line)| line).collect::<Vec<_>>().join("\n"))
}

/// Whether a pane scrolls over more than the one field whose whole text is read.
fn hides_content(view: &View) -> bool {
    let is_read_whole = |it: &Element| it.is_field() || it.node.role == Role::Document;
    let holds_more = |pane: &Element| {
        view.descendants(&pane.node.key)
            .iter()
            .any(|inner| inner.prominence >= Prominence::Content && !is_read_whole(inner))
    };
    view.elements.iter().any(|pane| pane.scrolls() && holds_more(pane))
}

/// Some text, and why it may not be all.
type Passage = (String, Option<Shortfall>);

fn shortfall(element: &Element, text: &str) -> Option<Shortfall> {
    (Reader::is_cut(text).then_some(Shortfall::TooLong))
        .or(element.node.is(States::LOADING).then_some(Shortfall::Loading))
        .or(element.node.is(States::PARTIAL).then_some(Shortfall::OnlyDrawn))
}

/// What the window of `locator` shows, which is more than its frame.
pub(super) fn window_view(context: &CallContext, locator: &Locator) -> Result<Arc<View>> {
    let windows = context.windows()?;
    let window = locate::window::one(context, &windows, locator.window.as_deref())?;
    let scope = if window.state.is_shown() { Scope::Visible } else { Scope::Everything };
    let view = context.reader.part(window, None, scope)?;
    if view.is_bare() && view.gap.is_none() {
        let title = context.title(window);
        return Err(Code::NoTree.because(format!("{title} {}", window::NO_TREE)));
    }
    Ok(view)
}

fn element_text(context: &CallContext, Found { window, element, .. }: &Found) -> Result<Passage> {
    let passage = |text: String| {
        let shortfall = shortfall(element, &text);
        (text, shortfall)
    };
    let own = || own_text(context, element, TextPart::Whole).map(|text| text.map(passage));
    let value = element.node.value.clone().map(|value| {
        let is_cut = value.chars().count() >= Node::VALUE_LIMIT;
        (value, is_cut.then_some(Shortfall::Interrupted))
    });
    if element.is_date {
        return Ok(value.unwrap_or_default());
    }
    if let Some(text) = document::whole(context, element)? {
        return Ok((text, None));
    }
    let has_own_text =
        element.is_field() || element.node.role == Role::Document && !element.in_page;
    if has_own_text && let Some(passage) = own()?.or_else(|| value.clone()) {
        return Ok(passage);
    }
    let inside = context.reader.words(window, Some(&element.node.key))?;
    if inside.elements.len() > 1 {
        // A word processor names a cell by its address.
        let is_wrapper = element.is_cell() && inside.elements.iter().skip(1).any(Element::is_field);
        return lines_of(context, &inside, |each| !is_wrapper || each.node.key != element.node.key);
    }
    let name = || passage(if element.is_field() { String::new() } else { element.name.clone() });
    Ok(own()?.filter(|(text, _)| !text.is_empty()).or(value).unwrap_or_else(name))
}

pub(super) fn refuse_password(element: &Element) -> Result<()> {
    if element.is_password() {
        let message = format!("{} is a password field, which is never read", element.title());
        return Err(Code::PermissionDenied.because(message));
    }
    Ok(())
}

fn own_text(context: &CallContext, element: &Element, part: TextPart) -> Result<Option<String>> {
    refuse_password(element)?;
    let deadline = if element.is_document() { context.long_deadline() } else { context.deadline() };
    match context.backend.accessibility.text(&element.id(), part, TEXT_LIMIT, deadline) {
        Err(error) if error.code == Code::Unsupported => Ok(None),
        text => text.map(Some),
    }
}

/// A line for each of the `wanted` elements that says something.
fn lines_of(
    context: &CallContext,
    view: &View,
    wanted: impl Fn(&Element) -> bool,
) -> Result<Passage> {
    let (mut lines, mut missing) = (Vec::new(), view.gap.map(|_| Shortfall::Interrupted));
    missing = missing.or(view.is_loading().then_some(Shortfall::Loading));
    // What is inside an element that has been read whole.
    let mut covered_below = None;
    for (depth, element) in view.outline(|element| wanted(element) && !element.is_in_sentence) {
        covered_below = covered_below.filter(|&over| depth > over);
        if covered_below.is_some() {
            continue;
        }
        if let Some(text) = document::whole(context, element)? {
            lines.push(text);
            covered_below = Some(depth);
            continue;
        }
        covered_below = element.node.is(States::TEXT_BOX).then_some(depth);
        let has_text = element.is_field() && !element.is_date && !element.is_password()
            || element.node.is(States::TERMINAL);
        let own = if has_text { own_text(context, element, TextPart::Whole)? } else { None };
        missing = missing.or(shortfall(element, own.as_deref().unwrap_or_default()));
        let value = own
            .filter(|own| !own.is_empty() || element.node.is(States::EDITABLE))
            .or_else(|| element.node.value.clone().filter(|_| element.node.role != Role::Link));
        let is_box = matches!(element.node.role, Role::CheckBox | Role::RadioButton)
            && !element.name.is_empty();
        let value =
            element.node.toggle.filter(|_| is_box).map(|state| state.name().to_owned()).or(value);
        let value = value.filter(|value| {
            !value.is_empty() && *value != element.name && !element.node.is(States::WEB)
        });
        lines.extend(match (element.name.is_empty(), value) {
            (false, Some(value)) => Some(format!("{}: {value}", element.name)),
            (false, None) => Some(element.name.clone()),
            (true, value) => value,
        });
    }
    Ok((lines.join("\n"), missing))
}

/// The text that a browser shows of the page at `url`.
pub fn page_text(context: &CallContext, url: &str) -> Result<PageText> {
    let windows = context.windows()?;
    let shown: Vec<_> = windows
        .iter()
        .filter(|each| each.state.is_shown() && window::is_app_window(each))
        .collect();
    let browsers: Vec<_> =
        context.reader.each(&shown).into_iter().flatten().filter(|view| view.has_page()).collect();
    let bare = |address: &str| {
        let address = address.split_once("://").map_or(address, |(_, rest)| rest);
        address.trim_start_matches("www.").trim_end_matches('/').to_owned()
    };
    // The address is the value of the page itself, or of the browser's address bar.
    let addresses = |view: &View| {
        let holders = view
            .elements
            .iter()
            .filter(|each| each.node.is(States::WEB) || !each.in_page && each.is_field());
        holders
            .filter_map(|each| each.node.value.as_deref())
            .map(bare)
            .filter(|address| !address.is_empty())
            .collect::<Vec<_>>()
    };
    let shows_it =
        |view: &&Arc<View>| addresses(view).iter().any(|address| mentions(address, &bare(url)));
    let view = browsers
        .iter()
        .find(shows_it)
        .or_else(|| browsers.iter().find(|view| addresses(view).is_empty()));
    let view = view.ok_or_else(|| {
        let open: Vec<_> =
            browsers.iter().filter_map(|view| addresses(view).into_iter().next()).collect();
        Code::NotFound
            .because(format!("no browser window shows {}; open it with App mode=open", quoted(url)))
            .with("near_misses", open)
    })?;
    context.authorize(&view.window.app)?;

    let is_content = |each: &&Element| each.in_page && each.prominence >= Prominence::Content;
    let page = view.elements.iter().find(is_content).and_then(|page| page.node.scroll.vertical);
    let (text, shortfall) =
        lines_of(context, view, |element| element.in_page && element.visible.is_some())?;
    Ok(PageText {
        text: Text { text, rest: None, shortfall },
        more_above: page.is_some_and(|percent| percent > 0.0),
        more_below: page.is_some_and(|percent| percent < 100.0),
    })
}
