//! Words that only pixels show.

use desktop::{Code, Node, NodeKey, Point, Rect, Result, Role, TextLine, Window, WindowKind};

use super::capture::{capture, covering, uncover, whole};
use super::{By, CANDIDATES_SHOWN, Locator, NEAR_MISSES_SHOWN, window};
use crate::model::phrase::{Phrase, phrases};
use crate::model::summary::WindowSummary;
use crate::model::view::Element;
use crate::model::window::family;
use crate::text::{likeness, loose, quoted};
use crate::{CallContext, Target, picture};

/// Recognition is slow, so it gets this many timeouts.
const TIMEOUTS: u32 = 15;

const FRAME_WIDTH: i32 = 2;

/// What was read, placed on the desktop.
pub(crate) struct Pixels {
    pub phrases: Vec<Phrase>,
    /// A window that hides part of what was to be read.
    pub cover: Option<WindowSummary>,
    /// One that lies over it, and hid nothing.
    pub behind: Option<WindowSummary>,
}

/// Reads `area` of `window`, or else all of it and its open menus, which come first.
pub(crate) fn read(context: &CallContext, window: &Window, area: Option<Rect>) -> Result<Pixels> {
    let (windows, desktop) = (context.windows()?, whole(&context.backend.screen.displays()?));
    let is_menu =
        |each: &&Window| each.kind == WindowKind::Popup && each.id != window.id && area.is_none();
    let menus: Vec<_> = family(&windows, &[window]).into_iter().filter(is_menu).collect();
    let area =
        area.unwrap_or(window.bounds).intersection(desktop).filter(|_| window.state.is_shown());
    let area = area.ok_or_else(|| {
        let title = context.title(window);
        Code::Covered
            .because(format!("that is not on screen; bring {title} up with Window mode=focus"))
    })?;
    let parts = menus.iter().filter_map(|menu| Some((*menu, menu.bounds.intersection(desktop)?)));
    let mut pixels = Pixels { phrases: Vec::new(), cover: None, behind: None };
    for (owner, area) in parts.chain([(window, area)]) {
        // A frame that is close around a few words makes them a picture to some engines.
        let inset = if owner.kind == WindowKind::Popup { FRAME_WIDTH } else { 0 };
        let inner =
            Rect::new(area.left + inset, area.top + inset, area.right - inset, area.bottom - inset);
        let area = if inner.is_empty() { area } else { inner };
        let mut image = capture(context, &windows, area)?;
        let covers = uncover(context, &windows, &[&menus[..], &[owner]].concat(), &mut image, area);
        let is_hidden = covers.remaining.is_some();
        pixels.behind = pixels.behind.or(covers.removed.map(|cover| context.title(cover)));
        let hides =
            |cover: &&Window| cover.bounds.touches(area) && (is_hidden || menus.contains(cover));
        for cover in covering(&windows, owner).into_iter().filter(hides) {
            picture::blank(&mut image, area, cover.bounds);
            if !menus.contains(&cover) {
                pixels.cover.get_or_insert_with(|| context.title(cover));
            }
        }
        let deadline = context.now() + context.settings.app_timeout * TIMEOUTS;
        let words = context.backend.ocr.recognize(&image, deadline)?.into_iter();
        let placed =
            |word: TextLine| TextLine { bounds: word.bounds.shifted(area.left, area.top), ..word };
        pixels.phrases.extend(phrases(words.map(placed).collect()));
    }
    Ok(pixels)
}

impl Pixels {
    /// Where `words` stand: as a whole phrase if they ever do, and else inside longer ones.
    pub fn places(&self, words: &str) -> Vec<Rect> {
        let is_whole = |phrase: &&Phrase| loose(&phrase.text()) == loose(words);
        let whole: Vec<_> = self.phrases.iter().filter(is_whole).map(Phrase::bounds).collect();
        if whole.is_empty() {
            self.phrases.iter().flat_map(|it| it.find(words)).collect()
        } else {
            whole
        }
    }

    /// The places that an `ocr` target means.
    pub fn matches(&self, target: &Target) -> Vec<Rect> {
        match target.ocr_words() {
            Some((words, Some(ordinal))) => {
                self.places(words).into_iter().skip(ordinal.get() - 1).take(1).collect()
            }
            Some((words, None)) => self.places(words),
            None => Vec::new(),
        }
    }

    /// The same as text elements of `window`, which no app knows.
    pub fn elements(&self, window: &Window, target: &Target) -> Vec<Element> {
        let name = target.whole_name().unwrap_or_default();
        let at = |bounds: Rect| {
            let node = Node {
                name: name.into(),
                bounds,
                ..Node::new(NodeKey::new(format!("ocr {bounds}")), Role::Text)
            };
            Element::new(window, node, Some(bounds))
        };
        self.matches(target).into_iter().map(at).collect()
    }

    /// The phrases that are most like `words`.
    pub fn near_misses(&self, words: &str) -> Vec<String> {
        let mut texts: Vec<_> = self.phrases.iter().map(Phrase::text).collect();
        texts.sort_by(|a, b| likeness(words, b).total_cmp(&likeness(words, a)));
        texts.truncate(NEAR_MISSES_SHOWN);
        texts
    }
}

/// `locator`, with the point of its words in place of an `ocr` target.
pub(crate) fn resolve(context: &CallContext, locator: &Locator) -> Result<Locator> {
    let Some(By::Target(target)) = &locator.by else { return Ok(locator.clone()) };
    let Some((words, _)) = target.ocr_words() else { return Ok(locator.clone()) };
    let mut last = None;
    context.until(context.target_timeout(), || {
        let window = window::one(context, &context.windows()?, locator.window.as_deref())?.clone();
        context.authorize(&window.app)?;
        let (pixels, _) = last.insert((read(context, &window, None)?, window));
        Ok(!pixels.matches(target).is_empty())
    })?;
    let (pixels, window) = last.expect("the window was read");
    let points: Vec<Point> = pixels.matches(target).into_iter().map(Rect::centre).collect();
    let (near_misses, words, title) =
        (pixels.near_misses(words), quoted(words), context.title(&window));
    match (&points[..], &pixels.cover) {
        ([point], _) => {
            Ok(Locator { by: Some(By::Point(*point)), window: Some(window.id.to_string()) })
        }
        ([], Some(cover)) => Err(Code::Covered
            .because(format!("{words} was not read in {title}, and {cover} covers part of that"))),
        ([], None) => Err(Code::NotFound
            .because(format!("{words} was not read in {title}"))
            .with("near_misses", near_misses)),
        _ => Err(Code::Ambiguous
            .because(format!(
                "{words} stands in {} places; use a candidate's `loc`, or add a position (:2)",
                points.len()
            ))
            .with(
                "candidates",
                points.iter().take(CANDIDATES_SHOWN).map(Point::to_string).collect::<Vec<_>>(),
            )),
    }
}
