//! Operates a control through its own interface.

use desktop::{Code, Result};
use engine::action::{self, Verb};
use engine::control::Access;
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::{Element, Timeout, input_access};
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
    #[serde(flatten)]
    timeout: Timeout,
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
    fn verb(self, value: Option<&str>) -> Result<Verb<'_>> {
        let needed =
            || value.ok_or_else(|| Code::InvalidArgument.because("this `action` needs `value`"));
        let value = value.filter(|value| !value.is_empty());
        let takes_value =
            matches!(self, Self::SetValue | Self::Select | Self::SelectText | Self::Menu);
        require(takes_value || value.is_none(), "this `action` takes no `value`")?;
        Ok(match self {
            Self::Press => Verb::Press,
            Self::SetValue => Verb::SetValue(needed()?),
            Self::Check => Verb::Check(true),
            Self::Uncheck => Verb::Check(false),
            Self::Select => Verb::Select(value),
            Self::Expand => Verb::Expand(true),
            Self::Collapse => Verb::Expand(false),
            Self::Focus => Verb::Focus,
            Self::ScrollIntoView => Verb::ScrollIntoView,
            Self::SelectText => Verb::SelectText(value),
            Self::Menu => Verb::Menu(needed()?),
        })
    }
}

impl Tool for Act {
    const NAME: &str = "Act";
    const DESCRIPTION: &str = "Operate a control, or its label or row, in one call and confirm it. \
        `value` is the text, number, 2027-03-18 or 14:35 (set_value), the option or a JSON array of \
        options of any drop-down, list or tabs (select), the exact text (select_text; Type then \
        replaces it), or a path like `File > Save As` (menu; with a target, its menu or context menu).";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        if let Verb::SetValue(value) = args.action.verb(args.value.as_deref())? {
            action::typeable(value)?;
        }
        require(args.element.is_given() || args.action == Action::Menu, "give `label` or `target`")
    }

    fn access(args: &Args) -> Access {
        input_access(args.background)
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let verb = args.action.verb(args.value.as_deref())?;
        action::act(
            &call.context()?.with_timeout(args.timeout.get()),
            &args.element.into(),
            verb,
            args.background,
        )
        .map(Reply::of)
    }
}
