//! Scrolling through a list that draws only the rows near its view.

use std::sync::Arc;
use std::time::Instant;

use desktop::{Action, Axis, Code, Rect, Result, Role, Scope};

use super::PAGE_STEADY_TIME;
use crate::CallContext;
use crate::context::InputTarget;
use crate::input::{self, Pointer};
use crate::locate::Found;
use crate::model::view::{Element, View};
use crate::text::number_like;

/// The share of a list's height that one page is taken to be.
const PAGE_SHARE: f64 = 0.8;

/// The most that a notch of the wheel is taken to scroll, in pixels.
const NOTCH: f64 = 125.0;

/// The most guesses at where a numbered row is, and the most pages in one.
const JUMPS: usize = 6;
const LONGEST_JUMP: f64 = 20_000.0;

pub(crate) struct Pager<'a> {
    target: InputTarget<'a>,
    list: Found,
    /// All that the list holds now.
    pub view: Arc<View>,
    /// What it held at the start, and the first words that showed.
    home: (Vec<String>, Option<String>),
    turned: i32,
    /// How many pages its drawn rows fill.
    drawn_pages: f64,
    uses_wheel: bool,
    end: Instant,
}

impl<'a> Pager<'a> {
    pub fn new(context: &'a CallContext, mut list: Found) -> Result<Self> {
        let target = InputTarget::new(context, &list.window)?;
        if list.descendants().next().is_none() {
            input::scroll_into_view(&target, &mut list)?;
        }
        let view =
            context.reader.part(&list.window, Some(&list.element.node.key), Scope::Everything)?;
        let shown = || list.descendants().filter(|each| is_words(each));
        let drawn = view.elements.iter().filter(|each| is_words(each)).count();
        let drawn_pages = (drawn as f64 / shown().count().max(1) as f64).max(1.0) / PAGE_SHARE;
        let first = shown().find(|each| {
            each.row.is_some()
                && list.view.as_ref().is_some_and(|view| {
                    view.lineage(&each.node.key).all(|over| over.node.role != Role::HeaderItem)
                })
        });
        let home = (words(&view), first.map(|each| each.name.clone()));
        let end = context.now() + context.scroll_timeout();
        Ok(Self { target, list, view, home, turned: 0, drawn_pages, uses_wheel: false, end })
    }

    /// The same, for a list that only its script scrolls, or that a scrolling page would close.
    pub fn by_wheel(self) -> Self {
        Self { uses_wheel: true, ..self }
    }

    /// Whether it has enough rows to be a window onto more. A short list under the wheel would pass
    /// that on to its page.
    pub fn may_hide_rows(&self) -> bool {
        self.list.element.node.is(desktop::States::PARTIAL)
            || self.list.descendants().filter(|each| is_words(each)).count() >= 7
    }

    /// What `look` finds at the first place where it finds anything. Where rows are numbered like
    /// `clue`, it goes straight there.
    pub fn seek<T>(
        &mut self,
        clue: Option<&str>,
        mut look: impl FnMut(&View) -> Option<T>,
    ) -> Result<Option<T>> {
        if let Some((clue, goal)) = clue.and_then(|clue| Some((clue, number_like(clue, clue)?))) {
            self.approach(goal, |view| {
                Ok(view.elements.iter().filter_map(|each| number_like(clue, &each.name)).collect())
            })?;
        }
        if let Some(found) = look(&self.view) {
            return Ok(Some(found));
        }
        for direction in [1, -1] {
            self.turn(-self.turned)?;
            loop {
                if let Some(found) = look(&self.view) {
                    return Ok(Some(found));
                }
                if !self.turn_on(direction)? {
                    break;
                }
            }
        }
        Ok(None)
    }

    /// [`Self::seek`], which leaves the list where it was unless it finds something.
    pub fn seek_or_put_back<T>(
        &mut self,
        clue: Option<&str>,
        look: impl FnMut(&View) -> Option<T>,
    ) -> Result<Option<T>> {
        let found = self.seek(clue, look);
        if !matches!(found, Ok(Some(_))) {
            self.put_back();
        }
        found
    }

    /// Scrolls towards the row numbered `goal`, by the `numbers` of those that are drawn.
    pub fn approach(
        &mut self,
        goal: f64,
        numbers: impl Fn(&View) -> Result<Vec<f64>>,
    ) -> Result<()> {
        let mut last: Option<(f64, i32)> = None;
        for _ in 0..JUMPS {
            let drawn = numbers(&self.view)?;
            let (Some(first), Some(end)) = (drawn.first(), drawn.last()) else { break };
            let (least, most) =
                drawn.iter().fold((*first, *first), |(a, b), &it| (a.min(it), b.max(it)));
            let middle = least.midpoint(most);
            let guessed = (most - least).copysign(end - first) / self.drawn_pages;
            let per_page = last
                .filter(|(before, _)| *before != middle)
                .map_or(guessed, |(before, pages)| (middle - before) / f64::from(pages));
            if (least..=most).contains(&goal) || per_page == 0.0 {
                break;
            }
            let pages = ((goal - middle) / per_page).clamp(-LONGEST_JUMP, LONGEST_JUMP);
            let pages = pages.abs().round().max(1.0).copysign(pages) as i32;
            if !self.turn(pages)? {
                break;
            }
            last = Some((middle, pages));
        }
        Ok(())
    }

    /// Moves on as far as it can without passing a row by, and says whether it moved.
    pub fn turn_on(&mut self, direction: i32) -> Result<bool> {
        if self.target.context.now() >= self.end {
            return Err(Code::Timeout.because(format!(
                "the time ran out before all of {} was seen; filter it, or give a longer `timeout`",
                self.list.element.title()
            )));
        }
        self.turn(direction * (self.drawn_pages * PAGE_SHARE).floor().max(1.0) as i32)
    }

    /// Scrolls back to where it was. If it has been at an end since, that is to within a page.
    pub fn put_back(&mut self) {
        let back = |pager: &mut Self| -> Result<()> {
            pager.turn(-pager.turned)?;
            let Some(first) = pager.home.1.clone().filter(|_| words(&pager.view) != pager.home.0)
            else {
                return Ok(());
            };
            let context = pager.target.context;
            (pager.turned, pager.end) = (0, context.now() + context.settings.app_timeout);
            let look = |view: &View| view.elements.iter().find(|each| each.name == first).cloned();
            match pager.seek(Some(&first), look)? {
                Some(row) => pager.target.perform(&row, &Action::ScrollIntoView),
                None => Ok(()),
            }
        };
        if let Err(error) = back(self) {
            tracing::debug!("a list stays scrolled: {error}");
        }
    }

    fn turn(&mut self, pages: i32) -> Result<bool> {
        let context = self.target.context;
        let mut rows: Vec<_> =
            self.view.elements.iter().skip(1).filter(|each| each.is_row()).collect();
        if rows.is_empty() {
            rows = self.view.elements.iter().filter(|each| is_words(each)).collect();
        }
        let Some(row) =
            rows.get(rows.len() / 2).filter(|_| pages != 0).map(|row| Element::clone(row))
        else {
            return Ok(false);
        };
        let place = || context.reader.node(&row.id()).map(|node| node.bounds).ok();
        let (words_before, place_before) = (words(&self.view), place());
        self.scroll(&row, pages)?;
        let has_new_rows = context
            .until(context.settings.short_timeout() * 2, || Ok(self.reread()? != words_before))?;
        if has_new_rows {
            context.until(context.settings.reaction_timeout(), || {
                let before = words(&self.view);
                context.waiter.pause(PAGE_STEADY_TIME)?;
                Ok(self.reread()? == before && !before.is_empty())
            })?;
        }
        let has_moved = has_new_rows || place() != place_before;
        if has_moved {
            self.turned += pages;
            self.target.note_scrolled();
        }
        Ok(has_moved)
    }

    fn scroll(&mut self, row: &Element, pages: i32) -> Result<()> {
        if !self.uses_wheel {
            match self.target.perform(row, &Action::ScrollPages(pages)) {
                Err(error) if error.code == Code::Unsupported && self.target.devices().is_ok() => {
                    self.uses_wheel = true
                }
                done => return done,
            }
        }
        let area: Rect =
            self.list.element.visible.ok_or_else(|| input::hidden(&self.list.element))?;
        let notches = (f64::from(area.height()) * PAGE_SHARE / NOTCH).floor().max(1.0) as i32;
        // The wheel goes to whichever window is on top.
        let over = InputTarget::at(self.target.context, area.centre())?;
        if over.window().is_none_or(|window| window.app.pid != self.list.window.app.pid) {
            return Err(Code::Covered.because(format!(
                "{} is covered, so it cannot be scrolled through",
                self.list.element.title()
            )));
        }
        Pointer::new(&over)?.scroll(area.centre(), Axis::Vertical, pages * notches)
    }

    fn reread(&mut self) -> Result<Vec<String>> {
        let Found { window, element, .. } = &self.list;
        self.view =
            self.target.context.reader.part(window, Some(&element.node.key), Scope::Everything)?;
        Ok(words(&self.view))
    }
}

fn is_words(element: &Element) -> bool {
    !element.name.is_empty() && element.is_leaf
}

/// In no order, since a list may reuse its rows in any.
fn words(view: &View) -> Vec<String> {
    let mut words: Vec<_> =
        view.elements.iter().filter(|each| is_words(each)).map(|each| each.name.clone()).collect();
    words.sort_unstable();
    words
}
