//! Looks for a target: on screen, then in the whole tree, then among virtualized items.

use std::sync::Arc;

use desktop::{Code, Error, Gap, Result, Role, Scope, States, Window};

use super::{CANDIDATES_SHOWN, Found, NEAR_MISSES_SHOWN, current_view, sheet};
use crate::model::target::Likelihood;
use crate::model::view::{Element, Prominence, View};
use crate::model::window::{NO_TREE, is_app_window};
use crate::{CallContext, Target};

/// A list that has drawn only some rows, or a frame whose page is not published yet.
#[derive(Clone)]
pub(crate) struct Undrawn {
    pub holder: Found,
    /// What to look for inside it.
    pub target: Target,
    pub likelihood: Likelihood,
}

/// The most elements that are asked where they are, for `near`.
const CONTENDERS: usize = 64;

/// One look for a target, which keeps what it read so as to explain a miss.
pub(crate) struct Search<'a> {
    context: &'a CallContext<'a>,
    pub target: &'a Target,
    on_screen: Vec<Arc<View>>,
    whole: Vec<Arc<View>>,
    failures: Vec<(Window, Error)>,
}

impl<'a> Search<'a> {
    pub fn new(context: &'a CallContext<'a>, target: &'a Target) -> Self {
        Self { context, target, on_screen: Vec::new(), whole: Vec::new(), failures: Vec::new() }
    }

    /// The matches of the first tier of windows that has any: what shows, before what does not.
    pub fn best(&mut self, tiers: &[Vec<&Window>]) -> Result<Vec<Found>> {
        for tier in tiers {
            let matches = self.on_screen(tier);
            // What is nearest may lie just out of view.
            if !matches.is_empty() && !self.target.has_anchor() {
                return Ok(matches);
            }
        }
        for tier in tiers {
            let mut matches = self.anywhere(tier)?;
            if !matches.is_empty() {
                // Only the few that will be acted on or listed are worth their details.
                let mut shown = matches.iter_mut().take(CANDIDATES_SHOWN);
                shown.try_for_each(|found| self.complete(found))?;
                return Ok(matches);
            }
        }
        match self.target.words() {
            Some((_, Some(Role::Cell), _)) => Ok(self.in_sheets(CANDIDATES_SHOWN)?.0),
            _ => Ok(Vec::new()),
        }
    }

    /// Up to `limit` of the cells that show the target's words, in the windows that were looked at,
    /// and how many there are.
    pub fn in_sheets(&mut self, limit: usize) -> Result<(Vec<Found>, usize)> {
        let (context, target, mut cells) = (self.context, self.target, Vec::new());
        let Some((words, None | Some(Role::Cell), is_part)) = target.words() else {
            return Ok(Default::default());
        };
        for sheet in self.on_screen.iter().flat_map(|view| sheet::sheets(view, target)) {
            let (addresses, is_all) = sheet::search(context, &sheet, words, is_part)?;
            if !is_all {
                let error = Code::TooLarge.because("not all of the sheet could be searched");
                self.failures.push((sheet.window.clone(), error));
            }
            cells.extend(addresses.into_iter().map(|address| (sheet.clone(), address)));
        }
        if let Some(index) = target.index() {
            cells = cells.into_iter().skip(index).take(1).collect();
        }
        let found = cells.iter().take(limit).filter_map(|(it, at)| sheet::cell(context, it, *at));
        Ok((found.collect(), cells.len()))
    }

    /// What the windows that were looked at show.
    pub fn views(&self) -> &[Arc<View>] {
        &self.on_screen
    }

    /// The matches that `windows` show.
    pub fn on_screen(&mut self, windows: &[&Window]) -> Vec<Found> {
        let results = match windows {
            [window] => vec![current_view(self.context, window)],
            _ => self.context.reader.each(windows),
        };
        let mut matches: Vec<Found> = Vec::new();
        for (window, result) in windows.iter().zip(results) {
            let Some(view) = self.keep_failure(window, result) else { continue };
            for position in self.target.select(&view, |element| element.visible.is_some()) {
                let (window, element) = (view.window.clone(), view.elements[position].clone());
                if !matches.iter().any(|found| found.element.mirrors(&element)) {
                    matches.push(Found { window, element, view: Some(Arc::clone(&view)) });
                }
            }
            if let Some(range) = self.target.cells().filter(|_| matches.is_empty()) {
                let sheets = sheet::sheets(&view, self.target);
                matches.extend(
                    sheets.iter().find_map(|it| sheet::cell(self.context, it, range.first)),
                );
            }
            self.on_screen.push(view);
        }
        matches
    }

    /// The matches in `windows`, shown or not, without their details. Only windows that answered
    /// [`Self::on_screen`] are searched.
    pub fn anywhere(&mut self, windows: &[&Window]) -> Result<Vec<Found>> {
        let mut matches = Vec::new();
        for &window in windows {
            self.context.check()?;
            let Some(shown) = self.on_screen.iter().find(|view| view.window.id == window.id) else {
                continue;
            };
            let shown = Arc::clone(shown);
            let result = match self.target.has_identifier() {
                true => self.context.reader.part(window, None, Scope::Everything),
                false => self.context.reader.words(window, None),
            };
            let Some(mut whole) = self.keep_failure(window, result) else { continue };
            self.place_contenders(&mut whole, &shown);
            let mut elements: Vec<_> = (self.target.select(&whole, |_| true).into_iter())
                .map(|position| whole.elements[position].clone())
                .collect();
            if elements.is_empty() {
                elements.extend(self.virtual_item(&whole));
            }
            let view = Some(shown);
            let found = |element| Found { window: window.clone(), element, view: view.clone() };
            matches.extend(elements.into_iter().map(found));
            self.whole.push(whole);
        }
        Ok(matches)
    }

    /// A search reads no places, and `near` needs some.
    fn place_contenders(&self, whole: &mut Arc<View>, shown: &View) {
        for (rank, position) in self.target.contenders(whole).into_iter().enumerate() {
            let element = &mut Arc::make_mut(whole).elements[position];
            let ask = || self.context.reader.node(&element.id()).ok();
            let node = shown
                .get(&element.node.key)
                .map(|it| it.node.clone())
                .or_else(|| (rank < CONTENDERS).then(ask)?);
            element.node.bounds = node.map(|node| node.bounds).unwrap_or_default();
        }
    }

    /// Where a match could be that no tree holds yet.
    pub fn undrawn(&self) -> Vec<Undrawn> {
        let mut undrawn = Vec::new();
        for whole in &self.whole {
            let Some(shown) = self.on_screen.iter().find(|view| view.window.id == whole.window.id)
            else {
                continue;
            };
            for (position, holder) in
                whole.elements.iter().enumerate().filter(|(_, it)| it.node.is(States::PARTIAL))
            {
                let sought = match holder.node.role {
                    _ if holder.is_collection() => self.target.within_list(whole, position),
                    Role::Pane if holder.in_page => {
                        Some((self.target.clone(), Likelihood::Possible))
                    }
                    _ => None,
                };
                let holder = Found::in_view(shown, shown.get(&holder.node.key).unwrap_or(holder));
                undrawn.extend(sought.map(|(target, likelihood)| Undrawn {
                    holder,
                    target,
                    likelihood,
                }));
            }
        }
        undrawn
    }

    /// Fills in the details of a match from [`Self::anywhere`].
    pub fn complete(&self, found: &mut Found) -> Result<()> {
        let shown = found.view.as_ref().and_then(|view| view.get(&found.element.node.key));
        found.element = match shown {
            Some(element) if element.name == found.element.name => element.clone(),
            _ if found.element.address().is_some() => found.again(self.context)?,
            _ => {
                let mut element = found.again(self.context)?;
                let shown_was_whole = found.view.as_ref().is_some_and(|view| view.gap.is_none());
                element.visible = element.visible.filter(|_| !shown_was_whole);
                element
            }
        };
        Ok(())
    }

    fn virtual_item(&self, view: &View) -> Option<Element> {
        let (context, name) = (self.context, self.target.whole_name()?);
        let containers = self.target.containers(view).into_iter().map(|at| &view.elements[at]);
        containers.filter(|container| container.node.is(States::VIRTUAL_ITEMS)).find_map(
            |container| {
                let accessibility = &context.backend.accessibility;
                let node =
                    accessibility.find_item(&container.id(), name, context.deadline()).ok()??;
                let item = Element::alone(&view.window, node, name, container.in_page);
                self.target.admits_role(item.node.role).then_some(item)
            },
        )
    }

    fn keep_failure(&mut self, window: &Window, result: Result<Arc<View>>) -> Option<Arc<View>> {
        result.map_err(|error| self.failures.push((window.clone(), error))).ok()
    }

    /// Why a match could have been missed, if one could.
    pub fn gap(&self) -> Option<Error> {
        let views: Vec<_> = self.on_screen.iter().chain(&self.whole).map(|view| &**view).collect();
        gap(self.context, &views, &self.failures)
    }

    /// Why nothing matched, and what came near. It is `NOT_FOUND` only after a complete look.
    pub fn miss(&self) -> Error {
        let (context, target, gap) = (self.context, self.target, self.gap());
        let Some(first) = self.on_screen.first() else {
            let no_window =
                || Code::NotFound.because(format!("no window is open to hold {target}"));
            return self.failures.first().map_or_else(no_window, |(_, error)| error.clone());
        };
        let place = context.title(&first.window);
        let mut near: Vec<_> = (self.on_screen.iter().chain(&self.whole))
            .flat_map(|view| view.elements.iter().skip(1))
            .filter(|element| element.prominence != Prominence::Hidden)
            .filter_map(|element| Some((target.nearness(element)?, element)))
            .collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut titles: Vec<String> = Vec::new();
        for title in near.iter().map(|(_, element)| element.title().to_string()) {
            if titles.len() < NEAR_MISSES_SHOWN && !titles.contains(&title) {
                titles.push(title);
            }
        }
        let hint =
            titles.first().map(|nearest| format!("; nearest: {nearest}")).unwrap_or_default();
        let is_in_text = self.on_screen.iter().any(|view| {
            view.elements.iter().any(|it| {
                it.is_document()
                    && it.node.is(States::CLIPS)
                    && view
                        .descendants(&it.node.key)
                        .iter()
                        .any(|part| part.node.is(States::MULTILINE))
            })
        });
        let hint = match is_in_text
            && (target.cells().is_some()
                || target.words().is_some_and(|(_, role, _)| role == Some(Role::Edit)))
        {
            true => format!(
                "{hint}. A document has elements only where it is in view; Act select_text on it goes to any words"
            ),
            false => hint,
        };
        let miss = match gap {
            Some(gap) => gap.code.because(format!(
                "nothing matches {target} in {place}, as far as it could be read: {}{hint}",
                gap.message
            )),
            None => Code::NotFound.because(format!("nothing matches {target} in {place}{hint}")),
        };
        miss.with("near_misses", titles)
    }
}

/// Why these readings of some windows cannot show that something is not there.
pub(crate) fn gap(
    context: &CallContext,
    views: &[&View],
    failures: &[(Window, Error)],
) -> Option<Error> {
    // A panel or a bystander that has no tree never held what is sought.
    let has_other_app_window = |own: &Window| {
        views
            .iter()
            .any(|view| view.window.id != own.id && is_app_window(&view.window) && !view.is_bare())
    };
    let matters = |window: &Window| {
        is_app_window(window) && (window.focused || !has_other_app_window(window))
    };
    let failure = failures.iter().find(|(window, error)| {
        error.code == Code::Unresponsive || error.code != Code::Stale && matters(window)
    });
    let shortfall = |view: &&View| {
        let (code, what) = match view.gap {
            Some(Gap::Deadline) => (Code::Unresponsive, "stopped answering part of the way"),
            Some(Gap::Budget) => (Code::TooLarge, "has too many elements to search"),
            Some(Gap::Depth) => (Code::TooLarge, "is nested too deeply to search"),
            Some(Gap::DormantPage) => (Code::NoTree, "has not published its page"),
            None if view.is_loading() => (Code::Timeout, "is still loading its page"),
            None if view.is_bare()
                && view.window.state.is_shown()
                && matters(&view.window)
                && !views
                    .iter()
                    .any(|other| other.window.id == view.window.id && !other.is_bare()) =>
            {
                (Code::NoTree, NO_TREE)
            }
            None => return None,
        };
        Some(code.because(format!("{} {what}", context.title(&view.window))))
    };
    failure.map(|(_, error)| error.clone()).or_else(|| views.iter().find_map(shortfall))
}
