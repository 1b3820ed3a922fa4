//! Waits for something to become true of the desktop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Code, Result, States, Window};

use crate::locate::{Found, Search, is_transient};
use crate::model::view::{Element, View};
use crate::model::window;
use crate::text::{likeness, mentions, with_line_feeds};
use crate::{CallContext, Target};

const ELEMENTS_SHOWN: usize = 3;

/// What to wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The text is in a window's title or in anything that it shows.
    TextExists,
    /// The window in front is the one named.
    ActiveWindow,
    /// An element matches.
    ElementExists,
    /// An enabled element matches.
    ElementEnabled,
    /// The element with the focus matches.
    FocusedElement,
    /// No element matches, or the window has closed.
    ElementGone,
    /// The target's value is the text.
    ValueEquals,
}

/// One wait.
#[derive(Clone, Debug)]
pub struct Wait<'a> {
    /// What has to become true.
    pub condition: Condition,
    /// Part of an element's line, in any letter case, or else the whole value that is awaited.
    pub text: Option<&'a str>,
    /// The element.
    pub target: Option<Target>,
    /// The window to look in.
    pub window: Option<&'a str>,
    /// Whether only web pages count.
    pub pages_only: bool,
    /// When to give up.
    pub timeout: Duration,
    /// The time between looks.
    pub interval: Duration,
}

/// A wait that ended well.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Satisfied {
    /// How long it took.
    pub waited: Duration,
    /// How many looks it took.
    pub attempts: usize,
    /// What was seen.
    pub detail: String,
}

enum Look {
    Met(String),
    /// With what was seen instead.
    Unmet(String),
}

/// Looks until the condition holds, and tells `progress` the time spent after each miss.
pub fn wait_for(
    context: &CallContext,
    wait: &Wait,
    progress: impl Fn(Duration),
) -> Result<Satisfied> {
    wait.check()?;
    let (started, mut attempts) = (Instant::now(), 0);
    loop {
        attempts += 1;
        let instead = match wait.look(context) {
            Ok(Look::Met(detail)) => {
                return Ok(Satisfied { waited: started.elapsed(), attempts, detail });
            }
            Ok(Look::Unmet(instead)) => instead,
            Err(error) if is_transient(&error) || error.code == Code::Unresponsive => error.message,
            Err(error) => return Err(error),
        };
        let waited = started.elapsed();
        let Some(left) = wait.timeout.checked_sub(waited) else {
            let seconds = waited.as_secs_f64();
            let message =
                format!("Timed out after {seconds:.2}s and {attempts} attempt(s): {instead}");
            return Err(Code::Timeout.because(message));
        };
        progress(waited);
        context.permit.pause(wait.interval.min(left))?;
    }
}

impl Wait<'_> {
    /// Refuses a wait that lacks what its condition needs.
    pub fn check(&self) -> Result<()> {
        let (text, target) = (self.text.is_some(), self.target.is_some());
        let missing = match self.condition {
            Condition::TextExists if !text => "`text`",
            Condition::ValueEquals if !text || !target => "`target`, and the value in `text`",
            Condition::ActiveWindow if !text && self.window.is_none() => "`window` or `text`",
            Condition::ElementExists | Condition::ElementEnabled | Condition::ElementGone
                if !text && !target && self.window.is_none() =>
            {
                "`target`, `text` or `window`"
            }
            _ => return Ok(()),
        };
        Err(Code::InvalidArgument.because(format!("this condition needs {missing}")))
    }

    fn look(&self, context: &CallContext) -> Result<Look> {
        let windows = context.windows()?;
        if self.condition == Condition::ActiveWindow {
            return Ok(self.look_at_foreground(context, &windows));
        }
        let places = match self.places(context, &windows) {
            Err(error)
                if error.code == Code::NotFound && self.condition == Condition::ElementGone =>
            {
                return Ok(Look::Met("the window has closed".into()));
            }
            places => places?,
        };
        if self.condition == Condition::TextExists && self.target.is_none() && !self.pages_only {
            let is_in_title =
                |each: &&&Window| self.text.is_some_and(|text| mentions(&each.title, text));
            if let Some(window) = places.iter().find(is_in_title) {
                return Ok(Look::Met(context.title(window).to_string()));
            }
        }
        let (candidates, absence) = match &self.target {
            Some(target) => self.targeted(context, target, &places)?,
            None => self.all_shown(context, &places)?,
        };
        let line = |element: &Element| context.show(element).to_string();
        let passing = candidates.iter().find(|element| self.passes(context, element));
        Ok(match (self.condition, passing) {
            (Condition::ElementGone, Some(element)) => {
                Look::Unmet(format!("{} is still there", line(element)))
            }
            (Condition::ElementGone, None) => Look::Met("nothing matches".into()),
            (_, Some(element)) => Look::Met(line(element)),
            (_, None) if candidates.is_empty() => Look::Unmet(absence),
            (_, None) => {
                let nearest: Vec<_> = self.nearest(&candidates).into_iter().map(line).collect();
                Look::Unmet(format!("saw instead {}", nearest.join("; ")))
            }
        })
    }

    fn look_at_foreground(&self, context: &CallContext, windows: &[Window]) -> Look {
        let Some(focused) = windows.iter().find(|window| window.focused) else {
            return Look::Unmet("no window has the focus".into());
        };
        let (name, title) = (self.window.or(self.text).unwrap_or_default(), context.title(focused));
        match crate::locate::window::matching(context, std::slice::from_ref(focused), name) {
            Ok(_) => Look::Met(format!("{title} is active")),
            Err(_) => Look::Unmet(format!("the active one is {title}")),
        }
    }

    fn places<'w>(&self, context: &CallContext, windows: &'w [Window]) -> Result<Vec<&'w Window>> {
        let shown = |each: &&Window| window::is_solid(each) && context.permits(each);
        Ok(match (self.window, &self.target) {
            (None, None) => windows.iter().filter(shown).collect(),
            (name, _) => crate::locate::window::scope(context, windows, name)?.concat(),
        })
    }

    /// The matches of `target`, and what to say if there are none.
    fn targeted(
        &self,
        context: &CallContext,
        target: &Target,
        places: &[&Window],
    ) -> Result<(Vec<Element>, String)> {
        let mut search = Search::new(context, target);
        // What is hidden has gone, as far as anyone watching can tell.
        let matches = match self.condition {
            Condition::ElementGone => search.on_screen(places),
            _ => search.best(&[places.to_vec()])?,
        };
        if matches.is_empty() && search.is_partial() {
            return Err(Code::Unresponsive.because(search.miss().message));
        }
        let absence = if matches.is_empty() { search.miss().message } else { String::new() };
        let elements = matches.into_iter().map(|Found { element, .. }| element);
        Ok((elements.filter(|element| element.in_page || !self.pages_only).collect(), absence))
    }

    fn all_shown(
        &self,
        context: &CallContext,
        places: &[&Window],
    ) -> Result<(Vec<Element>, String)> {
        let results = context.reader.each(places);
        let hung = results
            .iter()
            .filter_map(|result| result.as_ref().err())
            .find(|error| error.code == Code::Unresponsive);
        if let Some(hung) = hung.filter(|_| self.condition == Condition::ElementGone) {
            return Err(hung.clone());
        }
        let absence = hung.map_or("nothing is showing there".into(), |hung| hung.message.clone());
        let shown = |view: Arc<View>| {
            let outline = view.outline(|element| {
                element.visible.is_some() && (element.in_page || !self.pages_only)
            });
            let mut elements: Vec<_> =
                outline.into_iter().map(|(_, element)| element.clone()).collect();
            // With no text to match, the window itself is the element.
            elements.extend(view.elements.first().filter(|_| self.text.is_none()).cloned());
            elements
        };
        Ok((results.into_iter().flatten().flat_map(shown).collect(), absence))
    }

    fn passes(&self, context: &CallContext, element: &Element) -> bool {
        let contents = || element.is_field().then(|| context.reader.contents(element)).flatten();
        let says = |text: &str| {
            let own = [Some(&element.name), element.node.value.as_ref()];
            own.into_iter().flatten().any(|own| mentions(own, text))
                || element.node.is(States::MULTILINE)
                    && contents().is_some_and(|all| mentions(&with_line_feeds(&all), text))
                || element.node.role.name().eq_ignore_ascii_case(text)
                || text.contains(':')
                    && mentions(&element.summary(None, Some(Default::default())).to_string(), text)
        };
        match self.condition {
            Condition::ValueEquals => {
                let value = contents().or_else(|| element.value_word());
                value.zip(self.text).is_some_and(|(value, text)| {
                    with_line_feeds(&value).trim() == with_line_feeds(text).trim()
                })
            }
            Condition::ElementEnabled
                if !element.is_enabled() || self.target.is_none() && !element.is_control() =>
            {
                false
            }
            Condition::FocusedElement if !element.node.is(States::FOCUSED) => false,
            _ => self.text.is_none_or(says),
        }
    }

    /// The candidates that best explain a miss.
    fn nearest<'e>(&self, candidates: &'e [Element]) -> Vec<&'e Element> {
        let closeness = |element: &Element| {
            let focus =
                self.condition == Condition::FocusedElement && element.node.is(States::FOCUSED);
            let own = [Some(&element.name), element.node.value.as_ref()].into_iter().flatten();
            let best =
                own.map(|own| likeness(own, self.text.unwrap_or_default())).fold(0.0, f64::max);
            best + f64::from(focus)
        };
        let mut ranked: Vec<_> =
            candidates.iter().map(|element| (closeness(element), element)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(ELEMENTS_SHOWN).map(|(_, element)| element).collect()
    }
}
