//! Finds the element that a label or a target means, as it is now.

pub(crate) mod capture;
pub(crate) mod front;
pub(crate) mod pixels;
mod search;
pub(crate) mod sheet;
pub(crate) mod window;

use std::cell::RefCell;
use std::sync::Arc;

use desktop::{Code, Error, Point, Result, Role, Scope, States, Window};

use crate::model::labels::Labelled;
use crate::model::target::Likelihood;
use crate::model::view::{Element, View, is_same_row};
use crate::{CallContext, Target};

pub(crate) use search::{Search, Undrawn, gap};

pub(crate) const CANDIDATES_SHOWN: usize = 10;
const NEAR_MISSES_SHOWN: usize = 5;
const OTHER_WINDOWS_TRIED: usize = 5;

/// How many more timeouts a target gets in a page that is still loading.
const LOADING_TIMEOUTS: u32 = 4;

/// Where a call is aimed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Locator {
    /// The element or point.
    pub by: Option<By>,
    /// The title, app name or handle of the window to look in.
    pub window: Option<String>,
}

/// One of the three ways to say where.
#[derive(Clone, Debug, PartialEq)]
pub enum By {
    /// A position on the desktop.
    Point(Point),
    /// An element from a snapshot.
    Label(u32),
    /// An element by its description.
    Target(Target),
}

/// An element that has just been read.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub window: Window,
    pub element: Element,
    /// What its window shows, if that has just been read too.
    pub view: Option<Arc<View>>,
}

impl Found {
    /// The element as it is now.
    pub fn again(&self, context: &CallContext) -> Result<Element> {
        let node = context.reader.node(&self.element.id())?;
        Ok(self.element.refreshed(&self.window, node))
    }

    /// `element`, as `view` shows it.
    pub fn in_view(view: &Arc<View>, element: &Element) -> Self {
        Self { window: view.window.clone(), element: element.clone(), view: Some(Arc::clone(view)) }
    }

    /// Reads its window again. It is `STALE` if its list has reused it for another row.
    pub fn reread(&mut self, context: &CallContext) -> Result<()> {
        if let Some(window) = context.windows()?.into_iter().find(|now| now.id == self.window.id) {
            self.window = window;
        }
        self.view = context.reader.visible(&self.window).ok();
        let shown = self.view.as_ref().and_then(|view| view.get(&self.element.node.key));
        let now = shown.map_or_else(|| self.again(context), |element| Ok(element.clone()))?;
        if !self.element.is_same_item(&now) {
            let title = self.element.title();
            return Err(Code::Stale
                .because(format!("{title} stands for another item now; take a new Snapshot")));
        }
        self.element = now;
        Ok(())
    }

    /// Whether keys go to it now. While a combo box is open, the focus is said to be on an option.
    pub fn has_keys(&self, context: &CallContext) -> Result<bool> {
        let now = self.again(context)?;
        if now.node.is(States::FOCUSED) || now.node.role != Role::ComboBox || !now.is_open() {
            return Ok(now.node.is(States::FOCUSED));
        }
        let view = context.reader.visible(&self.window)?;
        // The option may be one that is there for screen readers alone, and so not in view.
        Ok(view.focused().is_none_or(Element::may_be_suggestion))
    }

    /// The element in a later `view`. A page that hides itself behind an open list comes back with
    /// new elements in the old places.
    pub fn in_later(&self, view: &Arc<View>) -> Option<Self> {
        let old = &self.element.node;
        let is_in_its_place = |new: &&Element| {
            new.node.role == old.role
                && new.node.identifier == old.identifier
                && (old.identifier.is_some() || new.node.bounds.origin() == old.bounds.origin())
        };
        let element = view.get(&old.key).or_else(|| view.elements.iter().find(is_in_its_place))?;
        Some(Self::in_view(view, element))
    }

    /// An element of a search's `view`, with its details.
    pub fn completed(context: &CallContext, view: &View, element: &Element) -> Result<Self> {
        let mut found = Self { window: view.window.clone(), element: element.clone(), view: None };
        found.element = found.again(context)?;
        Ok(found)
    }

    /// The element and those over it, nearest first, as far as its window was read.
    pub fn lineage(&self) -> impl Iterator<Item = &Element> {
        self.view.iter().flat_map(|view| view.lineage(&self.element.node.key))
    }

    /// The document of an app's own that it is, or is in.
    pub fn document(&self) -> Option<Self> {
        let document =
            [&self.element].into_iter().chain(self.lineage()).find(|it| it.is_document())?;
        Some(Self { element: document.clone(), ..self.clone() })
    }

    /// What shows inside it, as far as its window was read.
    pub fn descendants(&self) -> impl Iterator<Item = &Element> {
        let inside = self.view.iter().flat_map(|view| view.descendants(&self.element.node.key));
        inside.filter(|inner| inner.visible.is_some())
    }

    /// The middle of what shows of it, or else of its window.
    pub fn centre(&self) -> Point {
        self.element.visible.unwrap_or(self.window.bounds).centre()
    }

    /// Why it takes no input, if it does not.
    pub fn obstacle(&self) -> Option<Error> {
        let title = self.element.title();
        if !self.window.enabled {
            let message = format!("{title} is in a window that a dialog blocks; answer that first");
            return Some(Code::Disabled.because(message));
        }
        (!self.element.is_enabled()).then(|| Code::Disabled.because(format!("{title} is disabled")))
    }
}

/// What a call needs of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Present,
    Enabled,
}

/// The element that `locator` names, once it meets `need`, which is awaited briefly.
pub(crate) fn element(context: &CallContext, locator: &Locator, need: Need) -> Result<Found> {
    element_or(context, locator, need, |_| Ok(false))
}

/// Like [`element`], where `reveal` is asked to draw more of a list or a frame that may hold the
/// target. It says whether it has looked at all of it.
pub(crate) fn element_or(
    context: &CallContext,
    locator: &Locator,
    need: Need,
    mut reveal: impl FnMut(&Undrawn) -> Result<bool>,
) -> Result<Found> {
    let (problem, undrawn) = (RefCell::new(None), RefCell::new(Vec::new()));
    let probe = || {
        let result = match &locator.by {
            Some(By::Label(label)) => Ok(labelled(context, *label)?),
            Some(By::Target(target)) if target.ocr_words().is_some() => {
                return Err(Code::InvalidArgument.because(
                    "an `ocr` target is a point, which only Click, Type, Move and Scroll take",
                ));
            }
            Some(By::Target(target)) if target.cells().is_some_and(|range| range.count() > 1) => {
                return Err(Code::InvalidArgument.because(
                    "a range is for Read, and for Act's select and set_value; name one cell",
                ));
            }
            Some(By::Target(target)) => {
                let mut search = Search::new(context, target);
                targeted(context, &mut search, locator.window.as_deref()).inspect_err(|error| {
                    undrawn.replace(if error.code == Code::NotFound {
                        search.undrawn()
                    } else {
                        Vec::new()
                    });
                })
            }
            Some(By::Point(_)) | None => {
                return Err(Code::InvalidArgument.because("give `label` or `target`"));
            }
        };
        let obstacle = |found: Found| match found.obstacle() {
            Some(obstacle) if need == Need::Enabled => Err(obstacle),
            _ => Ok(found),
        };
        match result.and_then(obstacle) {
            Ok(found) => Ok(Some(found)),
            Err(error) if is_transient(&error) => {
                problem.replace(Some(error));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    };
    let (mut found, mut unseen) = (probe()?, None);
    // A target that is only late must not set a list scrolling, so unlikely lists come last.
    for likelihood in [Likelihood::Likely, Likelihood::Possible] {
        let places = undrawn.borrow().clone();
        for place in places.iter().filter(|place| place.likelihood == likelihood) {
            if found.is_none() {
                unseen = if reveal(place)? { unseen } else { Some(place.holder.element.title()) };
                found = probe()?;
            }
        }
        if found.is_none() && likelihood == Likelihood::Likely {
            found = context.wait(context.target_timeout(), probe)?;
        }
    }
    let is_loading = || problem.borrow().as_ref().is_some_and(|it| it.code == Code::Timeout);
    if found.is_none() && is_loading() {
        found = context.wait(context.settings.app_timeout * LOADING_TIMEOUTS, probe)?;
    }
    if let Some(Found { element, view, .. }) = &found {
        let label = if let Some(By::Label(label)) = locator.by { Some(label) } else { None };
        context.trace.note(|seen| seen.add_found(label, element, view.as_ref()));
    }
    found.ok_or_else(|| {
        let problem = problem.take().expect("a probe that has no answer has a problem");
        if let Some(list) = unseen.filter(|_| problem.code == Code::NotFound) {
            let message = format!(
                "{}. Not all of {list} is drawn; Scroll it, and try again",
                problem.message
            );
            return Error { code: Code::TooLarge, message, ..problem };
        }
        match locator {
            Locator { by: Some(By::Target(target)), window: None }
                if problem.code == Code::NotFound =>
            {
                point_elsewhere(context, target, problem)
            }
            _ => problem,
        }
    })
}

/// Like [`element`], where a point means the control at it, and a window the one with its focus.
pub(crate) fn control(context: &CallContext, locator: &Locator) -> Result<Found> {
    let point = match locator.by {
        Some(By::Point(point)) => Some(point),
        Some(_) => return element(context, locator, Need::Enabled),
        None => None,
    };
    let windows = context.windows()?;
    let nothing = || Code::NotFound.because("no control is there; give `label` or `target`");
    let window = match (point, locator.window.as_deref()) {
        (Some(point), None) => {
            let id = context.backend.windows.at(point)?;
            windows.iter().find(|window| Some(window.id) == id).ok_or_else(nothing)?
        }
        (_, name) => window::one(context, &windows, name)?,
    };
    context.authorize(&window.app)?;
    let view = current_view(context, window)?;
    let element = point.map_or_else(|| view.focused(), |point| view.control_at(point));
    let element = element.ok_or_else(nothing)?.clone();
    let found = Found { window: window.clone(), element, view: Some(view) };
    found.obstacle().map_or(Ok(found), Err)
}

/// Whether `error` is what a window that is still opening or changing gives.
pub(crate) fn is_transient(error: &Error) -> bool {
    matches!(
        error.code,
        Code::NotFound | Code::Disabled | Code::NoTree | Code::Stale | Code::Timeout
    )
}

/// What `window` shows now.
pub(crate) fn current_view(context: &CallContext, window: &Window) -> Result<Arc<View>> {
    context.waiter.feed.follow(window);
    context
        .client
        .take_handover(window.id, context.now())
        .map_or_else(|| context.reader.visible(window), Ok)
}

fn labelled(context: &CallContext, label: u32) -> Result<Found> {
    let known = context.labels.lock().get(label)?;
    let stale =
        |what: &str| Code::Stale.because(format!("element #{label} {what}; take a new Snapshot"));
    let window = context.windows()?.into_iter().find(|window| window.id == known.node().window);
    let window = window.ok_or_else(|| stale("is gone with its window"))?;
    context.authorize(&window.app)?;
    let found = reread(context, window, &known).map_err(|error| match error.code {
        Code::Stale => stale("is gone"),
        _ => error,
    })?;
    if !known.is_still(&found.element) {
        return Err(stale(&format!("has become {}", found.element.title())));
    }
    if !is_same_row(known.row.as_ref(), found.element.row.as_ref()) {
        return Err(stale("is in a row that shows other data now"));
    }
    Ok(found)
}

fn reread(context: &CallContext, window: Window, known: &Labelled) -> Result<Found> {
    let is_quick = !context.reader.is_slow(window.id) && window.state.is_shown();
    let view = match is_quick.then(|| current_view(context, &window)) {
        Some(Err(error)) if error.code == Code::Unresponsive => return Err(error),
        view => view.and_then(Result::ok),
    };
    let element = match view.as_ref().and_then(|view| view.get(&known.node().key)) {
        Some(element) => element.clone(),
        None => {
            let node = context.backend.accessibility.refresh(known.node(), context.deadline())?;
            let mut element = Element::alone(&window, node, &known.name, known.in_page);
            if view.as_ref().is_some_and(|view| view.gap.is_none()) && !element.is_optional() {
                element.visible = None;
            }
            if let Some(row) = &known.row {
                let whole_row =
                    context.reader.part(&window, Some(&row.holder), Scope::Everything)?;
                element.row = whole_row.get(&known.node().key).and_then(|it| it.row.clone());
            }
            element
        }
    };
    Ok(Found { window, element, view })
}

fn targeted(context: &CallContext, search: &mut Search, window: Option<&str>) -> Result<Found> {
    let (windows, target) = (context.windows()?, search.target);
    let scope = window::scope(context, &windows, window)?;
    let mut matches = search.best(&scope)?;
    if matches.len() > 1 {
        let lines = matches.iter().take(CANDIDATES_SHOWN).map(|found| placed_line(context, found));
        return Err(Code::Ambiguous
            .because(format!(
                "{} elements match {target}; use a candidate's label, or add a role, a container \
                 (group \"A\" > …) or a position (:2)",
                matches.len()
            ))
            .with("candidates", lines.collect::<Vec<_>>()));
    }
    let found = matches.pop().ok_or_else(|| search.miss())?;
    context.authorize(&found.window.app)?;
    Ok(found)
}

fn placed_line(context: &CallContext, found: &Found) -> String {
    let line = context.show(&found.element).to_string();
    format!("{line} in {}", context.title(&found.window))
}

/// A target is not sought beyond the app in front, lest a dialog that failed to open send its
/// click to another app. The error still says where else it is.
fn point_elsewhere(context: &CallContext, target: &Target, mut miss: Error) -> Error {
    let windows = context.windows().unwrap_or_default();
    let others = windows.iter().filter(|window| !window.focused && window.state.is_shown());
    let holds_it = |window: &&Window| {
        let view = context.reader.try_quick_read(window);
        view.is_some_and(|view| !target.select(&view, |_| true).is_empty())
    };
    if let Some(window) = others.take(OTHER_WINDOWS_TRIED).find(holds_it) {
        let title = context.title(window);
        miss.message += &format!(". It is in {title}: pass window=\"{}\"", window.id);
    }
    miss
}
