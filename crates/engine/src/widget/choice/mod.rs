//! Choosing among the options of whatever offers some.

mod arrows;
mod drop_down;
mod face;
mod list;
mod search;

use desktop::{Code, Error, Result, Role, States};

use super::Control;
use super::delegate::delegate;
use super::popup::is_option;
use super::text::{self, Typing};
use crate::Target;
use crate::locate::Found;
use crate::model::outcome::Effect;
use crate::model::view::Element;
use crate::text::quoted;

const OPTIONS_SHOWN: usize = 20;

/// The most options in one call.
const OPTION_LIMIT: usize = 500;

/// The options that a caller has named.
struct Wanted {
    names: Vec<String>,
    /// Whether they came as an array, so that no others are to stay selected.
    is_whole_set: bool,
}

impl Wanted {
    fn parse(value: &str) -> Result<Self> {
        if value.contains(char::is_control) && !value.starts_with('[') {
            return Err(Code::InvalidArgument.because("an option's name has no line break or tab"));
        }
        match serde_json::from_str::<Vec<String>>(value) {
            Ok(names) if names.len() > OPTION_LIMIT => {
                Err(Code::TooLarge.because(format!("`value` has over {OPTION_LIMIT} options")))
            }
            Ok(names) => Ok(Self { names, is_whole_set: true }),
            Err(_) => Ok(Self { names: vec![value.to_owned()], is_whole_set: false }),
        }
    }
}

/// Selects the option called `value`, or those of a JSON array. A menu's item leaves nothing to read
/// back, and so has no effect of its own.
pub(crate) fn choose(control: &mut Control, value: &str) -> Result<Option<Effect>> {
    let wanted = Wanted::parse(value)?;
    let holds_options =
        control.found.descendants().any(is_option) || control.element().is_collection();
    if !holds_options {
        delegate(control, |each| {
            each.opens_popup() || each.is_collection() || each.node.role == Role::Tab
        })?;
    }
    let element = control.element();
    // The suggestions of a `<datalist>` are the browser's, and its page sees only the text.
    if element.in_page
        && element.node.role == Role::ComboBox
        && element.node.is(States::EDITABLE)
        && element.node.expansion.is_none()
        && !control.background
    {
        let typing = Typing { text: value, clear: true, ..Typing::default() };
        text::type_into(control, typing).map(|(entered, _)| Some(entered.effect))
    } else if element.opens_popup() || element.node.role == Role::Button || element.is_field() {
        drop_down::choose(control, &wanted)
    } else {
        list::choose(control, &wanted).map(Some)
    }
}

/// The one of `entries` that is called `name`. A real option beats words that say the same.
pub(super) fn named(entries: &[Found], name: &str) -> Option<Found> {
    let target = Target::named([name]);
    let views = entries.chunk_by(|a, b| a.window.id == b.window.id);
    let in_view = |entries: &[Found]| {
        let view = entries[0].view.as_ref()?;
        let is_entry =
            |each: &Element| entries.iter().any(|entry| entry.element.node.key == each.node.key);
        let matches = target.select(view, is_entry).into_iter().map(|at| &view.elements[at]);
        Some(Found::in_view(
            view,
            matches.min_by_key(|each| (!each.is_enabled(), !is_option(each)))?,
        ))
    };
    views.filter_map(in_view).next()
}

fn no_option(control: &Control, name: &str, options: Vec<String>) -> Error {
    let miss = Code::NotFound.because(format!(
        "{} has no option {}",
        control.element().title(),
        quoted(name)
    ));
    with_options(miss, options)
}

/// `miss`, with the first of the `options` that there are.
pub(super) fn with_options(miss: Error, mut options: Vec<String>) -> Error {
    options.dedup();
    options.truncate(OPTIONS_SHOWN);
    if options.is_empty() { miss } else { miss.with("near_misses", options) }
}
