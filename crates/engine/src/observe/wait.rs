//! Waits for something to become true of the desktop.

use std::time::Duration;

use desktop::{Code, Error, Result, States, Window, WindowId};

use crate::locate::{self, Search, is_transient};
use crate::model::observation::{Satisfied, Sighting};
use crate::model::summary::ElementSummary;
use crate::model::view::{Element, View};
use crate::model::window;
use crate::reader::Reader;
use crate::text::{excerpts, likeness, mentions, with_line_feeds};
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

impl Condition {
    /// Its name in arguments and replies.
    pub fn name(self) -> &'static str {
        match self {
            Self::TextExists => "text_exists",
            Self::ActiveWindow => "active_window",
            Self::ElementExists => "element_exists",
            Self::ElementEnabled => "element_enabled",
            Self::FocusedElement => "focused_element",
            Self::ElementGone => "element_gone",
            Self::ValueEquals => "value_equals",
        }
    }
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
    /// The most time between looks.
    pub interval: Duration,
}

enum Look {
    Met(Sighting),
    /// With what was seen instead.
    Unmet(String),
}

/// The elements that a look came upon.
struct Candidates {
    elements: Vec<Element>,
    /// Why there may be others.
    gap: Option<Error>,
    /// What to say if there are none.
    absence: String,
}

/// Looks until the condition holds, and tells `progress` the time spent after each miss.
pub fn wait_for(
    context: &CallContext,
    wait: &Wait,
    progress: impl Fn(Duration),
) -> Result<Satisfied> {
    wait.check()?;
    let (started, mut attempts, mut instead) = (context.now(), 0, String::new());
    let mut holders = Vec::new();
    let seen = context.waiter.wait_polling(wait.timeout, wait.interval, || {
        attempts += 1;
        instead = match wait.look(context, &mut holders) {
            Ok(Look::Met(seen)) => return Ok(Some(seen)),
            Ok(Look::Unmet(instead)) => instead,
            Err(error) if is_transient(&error) || error.code == Code::Unresponsive => error.message,
            Err(error) => return Err(error),
        };
        progress(context.now() - started);
        Ok(None)
    })?;
    let seconds = (context.now() - started).as_secs_f64();
    let timeout = || {
        Code::Timeout
            .because(format!("Timed out after {seconds:.2}s and {attempts} attempt(s): {instead}"))
    };
    Ok(Satisfied {
        condition: wait.condition.name(),
        seconds,
        attempts,
        seen: seen.ok_or_else(timeout)?,
    })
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

    /// `holders` are the windows in which earlier looks saw what has to go.
    fn look(&self, context: &CallContext, holders: &mut Vec<WindowId>) -> Result<Look> {
        let windows = context.windows()?;
        if self.condition == Condition::ActiveWindow {
            return Ok(self.look_at_foreground(context, &windows));
        }
        let awaits_absence = self.condition == Condition::ElementGone;
        let has_closed = |error: &Error| {
            error.code == Code::NotFound
                && self
                    .window
                    .is_some_and(|name| locate::window::elsewhere(context, name).is_none())
        };
        let places = match self.places(context, &windows, holders) {
            Err(error) if awaits_absence && has_closed(&error) => {
                return Ok(Look::Met(Sighting::Closed));
            }
            places => places?,
        };
        if self.condition == Condition::TextExists && self.target.is_none() && !self.pages_only {
            let is_in_title =
                |each: &&&Window| self.text.is_some_and(|text| mentions(&each.title, text));
            if let Some(window) = places.iter().find(is_in_title) {
                return Ok(Look::Met(Sighting::Title(context.title(window))));
            }
        }
        let Candidates { elements, gap, absence } = match &self.target {
            Some(target) => self.targeted(context, target, &places)?,
            None => self.all_shown(context, &places),
        };
        let line = |element: &Element| context.show(element).to_string();
        let passing = elements.iter().find(|element| self.passes(context, element));
        Ok(match passing {
            Some(element) if awaits_absence => {
                holders.extend(Some(element.window).filter(|window| !holders.contains(window)));
                Look::Unmet(format!("{} is still there", line(element)))
            }
            None if awaits_absence => {
                match gap.or_else(|| self.unseen(context, &places, &elements, holders)) {
                    Some(gap) => Look::Unmet(format!(
                        "it was not seen, but not all could be read: {}",
                        gap.message
                    )),
                    None => Look::Met(Sighting::Nothing),
                }
            }
            Some(element) => {
                Look::Met(Sighting::Element(Box::new(self.quoting_match(context, element))))
            }
            None if elements.is_empty() => Look::Unmet(absence),
            None => {
                let nearest: Vec<_> = self.nearest(&elements).into_iter().map(line).collect();
                Look::Unmet(format!("saw instead {}", nearest.join("; ")))
            }
        })
    }

    fn look_at_foreground(&self, context: &CallContext, windows: &[Window]) -> Look {
        let Some(focused) = windows.iter().find(|window| window.focused) else {
            return Look::Unmet("no window has the focus".into());
        };
        let (name, title) = (self.window.or(self.text).unwrap_or_default(), context.title(focused));
        match locate::window::matching(context, std::slice::from_ref(focused), name) {
            Ok(_) => Look::Met(Sighting::Active(title)),
            Err(_) => Look::Unmet(format!("the active one is {title}")),
        }
    }

    fn places<'w>(
        &self,
        context: &CallContext,
        windows: &'w [Window],
        holders: &[WindowId],
    ) -> Result<Vec<&'w Window>> {
        // A thing has not gone because the focus has left its window.
        let own = context.last.lock().window;
        let is_in_own_window = windows.iter().any(|each| each.focused && Some(each.id) == own);
        let looks_everywhere =
            self.target.is_none() || self.condition == Condition::ElementGone && !is_in_own_window;
        let mut places = match self.window {
            None if looks_everywhere => windows
                .iter()
                .filter(|each| window::is_solid(each) && context.permits(each))
                .collect(),
            name => locate::window::scope(context, windows, name)?.concat(),
        };
        let earlier: Vec<_> = windows
            .iter()
            .filter(|each| holders.contains(&each.id) && !places.contains(each))
            .collect();
        places.extend(earlier);
        places.iter().for_each(|window| context.waiter.feed.follow(window));
        Ok(places)
    }

    fn targeted(
        &self,
        context: &CallContext,
        target: &Target,
        places: &[&Window],
    ) -> Result<Candidates> {
        if let Some((words, _)) = target.ocr_words() {
            return in_pixels(context, target, words, places);
        }
        let mut search = Search::new(context, target);
        // What is hidden has gone, as far as anyone watching can tell.
        let matches = match self.condition {
            Condition::ElementGone => search.on_screen(places),
            _ => search.best(&[places.to_vec()])?,
        };
        let absence = if matches.is_empty() { search.miss().message } else { String::new() };
        let elements = matches
            .into_iter()
            .map(|found| found.element)
            .filter(|element| element.in_page || !self.pages_only);
        Ok(Candidates { elements: elements.collect(), gap: search.gap(), absence })
    }

    fn all_shown(&self, context: &CallContext, places: &[&Window]) -> Candidates {
        let (mut views, mut failures) = (Vec::new(), Vec::new());
        for (&window, result) in places.iter().zip(context.reader.each_with_cells(places)) {
            result.map_or_else(
                |error| failures.push((window.clone(), error)),
                |view| views.push(view),
            );
        }
        let views: Vec<&View> = views.iter().map(|view| &**view).collect();
        let shown = |view: &&View| {
            let outline = view.outline(|element| {
                element.visible.is_some() && (element.in_page || !self.pages_only)
            });
            // With no text to match, the window itself is the element.
            let itself = view.elements.first().filter(|_| self.text.is_none());
            outline
                .into_iter()
                .map(|(_, element)| element)
                .chain(itself)
                .cloned()
                .collect::<Vec<_>>()
        };
        let gap = locate::gap(context, &views, &failures);
        let absence =
            gap.as_ref().map_or("nothing is showing there".into(), |gap| gap.message.clone());
        Candidates { elements: views.iter().flat_map(shown).collect(), gap, absence }
    }

    /// Where what has to go could still be, though every window was read to its end.
    fn unseen(
        &self,
        context: &CallContext,
        places: &[&Window],
        elements: &[Element],
        holders: &[WindowId],
    ) -> Option<Error> {
        let all = if holders.is_empty() {
            Vec::new()
        } else {
            context.backend.windows.list_all().unwrap_or_default()
        };
        let away = all.iter().filter(|each| {
            holders.contains(&each.id) && each.state == desktop::WindowState::Elsewhere
        });
        let minimized = places.iter().copied().filter(|each| !each.state.is_shown());
        let out_of_sight = minimized
            .chain(away)
            .next()
            .map(|window| format!("{} is not on screen", context.title(window)));
        let is_cut = |field: &&Element| {
            self.text.is_some()
                && field.node.is(States::MULTILINE)
                && context.reader.contents(field).is_none_or(|text| Reader::is_cut(&text))
        };
        let too_long = || {
            elements
                .iter()
                .find(is_cut)
                .map(|field| format!("the text of {} goes on", field.title()))
        };
        out_of_sight.or_else(too_long).map(|why| Code::Timeout.because(why))
    }

    fn passes(&self, context: &CallContext, element: &Element) -> bool {
        let has_text = element.is_field() || element.node.is(States::TERMINAL);
        let contents = || has_text.then(|| context.reader.contents(element)).flatten();
        let says = |text: &str| {
            let own = [Some(&element.name), element.node.value.as_ref()];
            own.into_iter().flatten().any(|own| mentions(own, text))
                || element.node.states.intersects(States::MULTILINE | States::TERMINAL)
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

    /// Its line, where a long text gives way to the last place that has the awaited words.
    fn quoting_match(&self, context: &CallContext, element: &Element) -> ElementSummary {
        let summary = context.show(element);
        let is_long = element.node.states.intersects(States::MULTILINE | States::TERMINAL);
        let words = self.text.filter(|_| is_long && self.condition != Condition::ValueEquals);
        let excerpt =
            words.and_then(|it| excerpts(&context.reader.contents(element)?, it).next_back());
        ElementSummary { value: excerpt.or(summary.value), ..summary }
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

/// The words of an `ocr` target in the first of `places` that is no menu, as elements.
fn in_pixels(
    context: &CallContext,
    target: &Target,
    words: &str,
    places: &[&Window],
) -> Result<Candidates> {
    let window = places.iter().find(|each| each.kind != desktop::WindowKind::Popup);
    let window = window.ok_or_else(|| Code::NotFound.because("no window is open to read"))?;
    let pixels = locate::pixels::read(context, window, None)?;
    let gap = pixels
        .cover
        .as_ref()
        .map(|cover| Code::Covered.because(format!("{cover} covers part of it")));
    let elements = pixels.elements(window, target);
    Ok(Candidates {
        elements,
        gap,
        absence: format!("{} was not read", crate::text::quoted(words)),
    })
}
