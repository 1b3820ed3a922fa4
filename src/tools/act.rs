//! Operates a control through its own interface.

use desktop::{Code, Result};
use engine::action::{self, Verb};
use engine::control::Access;
use engine::text::quoted;
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::{Element, input_access};
use super::{Call, Hints, Reply, Tool, require};

pub struct Act;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    action: Action,
    value: Option<String>,
    #[serde(flatten)]
    element: Element,
    #[serde(default)]
    background: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Press,
    SetValue,
    Check,
    Uncheck,
    Select,
    Expand,
    Collapse,
    Focus,
    ScrollIntoView,
    SelectText,
    Menu,
}

impl Action {
    /// The verb, and how a reply tells of it.
    fn verb(self, value: Option<&str>) -> Result<(Verb<'_>, String)> {
        let needed =
            || value.ok_or_else(|| Code::InvalidArgument.because("this `action` needs `value`"));
        let value = value.filter(|value| !value.is_empty());
        let takes_value =
            matches!(self, Self::SetValue | Self::Select | Self::SelectText | Self::Menu);
        require(takes_value || value.is_none(), "this `action` takes no `value`")?;
        let (verb, words) = match self {
            Self::Press => (Verb::Press, "Pressed"),
            Self::SetValue => (Verb::SetValue(needed()?), "Set the value of"),
            Self::Check => (Verb::Check(true), "Checked"),
            Self::Uncheck => (Verb::Check(false), "Unchecked"),
            Self::Select => match value {
                Some(option) => {
                    return Ok((Verb::Select(value), format!("Selected {} in", quoted(option))));
                }
                None => (Verb::Select(None), "Selected"),
            },
            Self::Expand => (Verb::Expand(true), "Expanded"),
            Self::Collapse => (Verb::Expand(false), "Collapsed"),
            Self::Focus => (Verb::Focus, "Focused"),
            Self::ScrollIntoView => (Verb::ScrollIntoView, "Scrolled to"),
            Self::SelectText => (Verb::SelectText(value), "Selected text in"),
            Self::Menu => (Verb::Menu(needed()?), "Chose the menu item"),
        };
        Ok((verb, words.into()))
    }
}

impl Tool for Act {
    const NAME: &str = "Act";
    const DESCRIPTION: &str = "Operate a control directly and confirm it. `value` is the text or \
        number (set_value), the option of a combo box, list or tabs (select), the exact text \
        (select_text; Type then replaces it), or a path like `File > Save As` (menu; no target).";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        args.action.verb(args.value.as_deref())?;
        require(args.element.is_given() || args.action == Action::Menu, "give `label` or `target`")
    }

    fn access(args: &Args) -> Access {
        input_access(args.background)
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (verb, words) = args.action.verb(args.value.as_deref())?;
        let (subject, outcome) =
            action::act(&call.context()?, &args.element.into(), verb, args.background)?;
        Ok(format!("{words} {subject}.\n{outcome}").into())
    }
}
