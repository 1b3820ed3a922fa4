//! Finds the element that a label or a target means, as it is now.

mod search;

use std::sync::Arc;

use desktop::{Code, Error, Point, Result, Window};

use crate::labels::Labelled;
use crate::view::{Element, View};
use crate::{Operator, Target, window};

pub(crate) use search::Search;

const CANDIDATES_SHOWN: usize = 10;
const OTHER_WINDOWS_TRIED: usize = 5;

/// Where a call is aimed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aim {
    /// The element or point.
    pub spot: Option<Spot>,
    /// The title, app name or handle of the window to look in.
    pub window: Option<String>,
}

/// One of the three ways to say where.
#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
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
    pub fn again(&self, operator: &Operator) -> Result<Element> {
        let node =
            operator.backend.accessibility.refresh(&self.element.id(), operator.deadline())?;
        Ok(self.element.refreshed(&self.window, node))
    }

    /// The middle of what shows of it, or else of its window.
    pub fn centre(&self) -> Point {
        self.element.visible.unwrap_or(self.window.bounds).centre()
    }

    /// Why it takes no input, if it does not.
    fn obstacle(&self) -> Option<Error> {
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

/// The element that `aim` names, once it meets `need`, which is awaited briefly.
pub(crate) fn element(operator: &Operator, aim: &Aim, need: Need) -> Result<Found> {
    let mut problem = None;
    let found = operator.poll(operator.settings.app_timeout, || {
        let result = match &aim.spot {
            Some(Spot::Label(label)) => Ok(labelled(operator, *label)?),
            Some(Spot::Target(target)) => targeted(operator, target, aim.window.as_deref()),
            Some(Spot::Point(_)) | None => {
                return Err(Code::InvalidArgument.because("give `label` or `target`"));
            }
        };
        let obstacle = |found: Found| match found.obstacle() {
            Some(obstacle) if need == Need::Enabled => Err(obstacle),
            _ => Ok(found),
        };
        match result.and_then(obstacle) {
            Ok(found) => Ok(Some(found)),
            Err(error) if may_pass(&error) => {
                problem = Some(error);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    })?;
    found.ok_or_else(|| {
        let problem = problem.expect("a probe that has no answer has a problem");
        match aim {
            Aim { spot: Some(Spot::Target(target)), window: None }
                if problem.code == Code::NotFound =>
            {
                point_elsewhere(operator, target, problem)
            }
            _ => problem,
        }
    })
}

/// Like [`element`], where a point means the control at it, and a window the one with its focus.
pub(crate) fn control(operator: &Operator, aim: &Aim) -> Result<Found> {
    let point = match aim.spot {
        Some(Spot::Point(point)) => Some(point),
        Some(_) => return element(operator, aim, Need::Enabled),
        None => None,
    };
    let windows = operator.windows()?;
    let nothing = || Code::NotFound.because("no control is there; give `label` or `target`");
    let window = match (point, aim.window.as_deref()) {
        (Some(point), None) => {
            let id = operator.backend.windows.at(point)?;
            windows.iter().find(|window| Some(window.id) == id).ok_or_else(nothing)?
        }
        (_, name) => window::one(operator, &windows, name)?,
    };
    operator.aim_at(&window.app)?;
    let view = current_view(operator, window)?;
    let element = point.map_or_else(|| view.focused(), |point| view.control_at(point));
    let element = element.ok_or_else(nothing)?.clone();
    let found = Found { window: window.clone(), element, view: Some(view) };
    found.obstacle().map_or(Ok(found), Err)
}

/// Whether `error` is what a window that is still opening or changing gives.
pub(crate) fn may_pass(error: &Error) -> bool {
    matches!(error.code, Code::NotFound | Code::Disabled | Code::NoTree | Code::Stale)
}

/// What `window` shows now.
pub(crate) fn current_view(operator: &Operator, window: &Window) -> Result<Arc<View>> {
    operator.viewer.take_handover(window.id).map_or_else(|| operator.reader.visible(window), Ok)
}

fn labelled(operator: &Operator, label: u32) -> Result<Found> {
    let known = operator.labels.lock().get(label)?;
    let stale =
        |what: &str| Code::Stale.because(format!("element #{label} {what}; take a new Snapshot"));
    let window = operator.windows()?.into_iter().find(|window| window.id == known.node().window);
    let window = window.ok_or_else(|| stale("is gone with its window"))?;
    operator.aim_at(&window.app)?;
    let found = reread(operator, window, &known).map_err(|error| match error.code {
        Code::Stale => stale("is gone"),
        _ => error,
    })?;
    if !known.is_still(&found.element) {
        return Err(stale(&format!("has become {}", found.element.title())));
    }
    Ok(found)
}

fn reread(operator: &Operator, window: Window, known: &Labelled) -> Result<Found> {
    let is_quick = operator.reader.slow(window.id).is_none() && window.state.is_shown();
    let view = match is_quick.then(|| current_view(operator, &window)) {
        Some(Err(error)) if error.code == Code::Unresponsive => return Err(error),
        view => view.and_then(Result::ok),
    };
    let element = match view.as_ref().and_then(|view| view.get(&known.node().key)) {
        Some(element) => element.clone(),
        None => {
            let node = operator.backend.accessibility.refresh(known.node(), operator.deadline())?;
            let mut element = Element::alone(&window, node, &known.name, known.in_page);
            if view.as_ref().is_some_and(|view| view.gap.is_none()) {
                element.visible = None;
            }
            element
        }
    };
    Ok(Found { window, element, view })
}

fn targeted(operator: &Operator, target: &Target, window: Option<&str>) -> Result<Found> {
    let windows = operator.windows()?;
    let mut search = Search::new(operator, target);
    let scope = window::scope(operator, &windows, window)?;
    let mut matches = search.best(&scope)?;
    if matches.len() > 1 {
        let lines = matches.iter().take(CANDIDATES_SHOWN).map(|found| placed_line(operator, found));
        return Err(Code::Ambiguous
            .because(format!(
                "{} elements match {target}; use a candidate's label, or add a role, a container \
                 (group \"A\" > …) or a position (:2)",
                matches.len()
            ))
            .with("candidates", lines.collect::<Vec<_>>()));
    }
    let found = matches.pop().ok_or_else(|| search.miss())?;
    operator.aim_at(&found.window.app)?;
    Ok(found)
}

fn placed_line(operator: &Operator, found: &Found) -> String {
    let line = labelled_line(operator, &found.element);
    format!("{line} in {}", window::title(operator, &found.window))
}

/// The line of an element that a search found, which has a label even if it is only a heading.
pub(crate) fn labelled_line(operator: &Operator, element: &Element) -> String {
    element.line(Some(operator.labels.lock().assign(element)), element.visible)
}

/// A target is not sought beyond the app in front, lest a dialog that failed to open send its
/// click to another app. The error still says where else it is.
fn point_elsewhere(operator: &Operator, target: &Target, mut miss: Error) -> Error {
    let windows = operator.windows().unwrap_or_default();
    let others = windows.iter().filter(|window| !window.focused && window.state.is_shown());
    let holds_it = |window: &&Window| {
        let view = operator.reader.glance(window);
        view.is_some_and(|view| !target.select(&view, |_| true).is_empty())
    };
    if let Some(window) = others.take(OTHER_WINDOWS_TRIED).find(holds_it) {
        let title = window::title(operator, window);
        miss.message += &format!(". It is in {title}: pass window=\"{}\"", window.id);
    }
    miss
}
