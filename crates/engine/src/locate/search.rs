//! Looks for a target: on screen, then in the whole tree, then among virtualized items.

use std::sync::Arc;

use desktop::{Code, Error, Result, Scope, States, Window};

use super::{CANDIDATES_SHOWN, Found, current_view};
use crate::model::view::{Element, Prominence, View};
use crate::model::window;
use crate::{CallContext, Target};

const NEAR_MISSES_SHOWN: usize = 5;

/// One look for a target, which keeps what it read so as to explain a miss.
pub(crate) struct Search<'a> {
    context: &'a CallContext<'a>,
    target: &'a Target,
    on_screen: Vec<Arc<View>>,
    whole: Vec<Arc<View>>,
    failures: Vec<Error>,
}

impl<'a> Search<'a> {
    pub fn new(context: &'a CallContext<'a>, target: &'a Target) -> Self {
        Self { context, target, on_screen: Vec::new(), whole: Vec::new(), failures: Vec::new() }
    }

    /// The matches of the first tier of windows that has any: what shows, before what does not.
    pub fn best(&mut self, tiers: &[Vec<&Window>]) -> Result<Vec<Found>> {
        for tier in tiers {
            let matches = self.on_screen(tier);
            if !matches.is_empty() {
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
        Ok(Vec::new())
    }

    /// The matches that `windows` show.
    pub fn on_screen(&mut self, windows: &[&Window]) -> Vec<Found> {
        let results = match windows {
            [window] => vec![current_view(self.context, window)],
            _ => self.context.reader.each(windows),
        };
        let mut matches: Vec<Found> = Vec::new();
        for result in results {
            let Some(view) = self.keep_failure(result) else { continue };
            for position in self.target.select(&view, |element| element.visible.is_some()) {
                let (window, element) = (view.window.clone(), view.elements[position].clone());
                if !matches.iter().any(|found| found.element.mirrors(&element)) {
                    matches.push(Found { window, element, view: Some(Arc::clone(&view)) });
                }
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
            self.context.permit.check()?;
            let Some(shown) = self.on_screen.iter().find(|view| view.window.id == window.id) else {
                continue;
            };
            let shown = Arc::clone(shown);
            let result = self.context.reader.part(window, None, Scope::Everything);
            let Some(whole) = self.keep_failure(result) else { continue };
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

    /// Fills in the details of a match from [`Self::anywhere`].
    pub fn complete(&self, found: &mut Found) -> Result<()> {
        let shown = found.view.as_ref().and_then(|view| view.get(&found.element.node.key));
        found.element = match shown {
            Some(element) if element.name == found.element.name => element.clone(),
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

    fn keep_failure(&mut self, result: Result<Arc<View>>) -> Option<Arc<View>> {
        result.map_err(|error| self.failures.push(error)).ok()
    }

    /// Whether a match could have been missed, as a window was not read to its end.
    pub fn is_partial(&self) -> bool {
        let is_cut_short = self.whole.iter().any(|view| view.gap.is_some());
        is_cut_short || self.failures.iter().any(|error| error.code == Code::Unresponsive)
    }

    /// Why nothing matched, and what came near.
    pub fn miss(&self) -> Error {
        let (context, target) = (self.context, self.target);
        let Some(first) = self.on_screen.first() else {
            let no_window =
                || Code::NotFound.because(format!("no window is open to hold {target}"));
            return self.failures.first().cloned().unwrap_or_else(no_window);
        };
        let place = context.title(&first.window);
        if self.on_screen.iter().all(|view| view.is_bare() && view.gap.is_none()) {
            return Code::NoTree.because(format!("{place} {}", window::NO_TREE));
        }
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
        let caveat = if self.is_partial() { ", as far as it could be read" } else { "" };
        let hint =
            if titles.is_empty() { String::new() } else { format!("; nearest: {}", titles[0]) };
        Code::NotFound
            .because(format!("nothing matches {target} in {place}{caveat}{hint}"))
            .with("near_misses", titles)
    }
}
