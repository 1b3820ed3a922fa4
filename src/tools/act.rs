//! Operates a control through its own interface.

use std::path::Path;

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
    with: Option<String>,
    #[serde(default)]
    all: bool,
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
    ReplaceText,
    Menu,
    ChooseFile,
}

impl Args {
    fn verb(&self) -> Result<Verb<'_>> {
        use Action::{ChooseFile, Menu, ReplaceText, Select, SelectText, SetValue};
        let missing = |name| Code::InvalidArgument.because(format!("this `action` needs `{name}`"));
        let needed = || self.value.as_deref().ok_or_else(|| missing("value"));
        let value = self.value.as_deref().filter(|value| !value.is_empty());
        let takes_value =
            matches!(self.action, SetValue | Select | SelectText | ReplaceText | Menu | ChooseFile);
        require(takes_value || value.is_none(), "this `action` takes no `value`")?;
        let replaces = self.with.as_ref().is_some_and(|it| !it.is_empty()) || self.all;
        require(self.action == ReplaceText || !replaces, "`with` and `all` are for replace_text")?;
        Ok(match self.action {
            Action::Press => Verb::Press,
            SetValue => Verb::SetValue(needed()?),
            Action::Check => Verb::Check(true),
            Action::Uncheck => Verb::Check(false),
            Select => Verb::Select(value),
            Action::Expand => Verb::Expand(true),
            Action::Collapse => Verb::Expand(false),
            Action::Focus => Verb::Focus,
            Action::ScrollIntoView => Verb::ScrollIntoView,
            SelectText => Verb::SelectText(value),
            ReplaceText => Verb::ReplaceText {
                old: value.ok_or_else(|| missing("value"))?,
                new: self.with.as_deref().ok_or_else(|| missing("with"))?,
                all: self.all,
            },
            Menu => Verb::Menu(needed()?),
            ChooseFile => Verb::ChooseFile(value.ok_or_else(|| missing("value"))?),
        })
    }
}

impl Tool for Act {
    const NAME: &str = "Act";
    const DESCRIPTION: &str = "Operate a control, or its label or row, in one call and confirm it. \
        `value` is the text, number, 2027-03-18 or 14:35 (set_value; from a sheet's `cell \"B2\"`, \
        rows with \\t and \\n; over `cell \"F2:F90\"` it repeats, and formulas adjust), the option \
        or a JSON array of options of any drop-down, list or tabs (select; also a range), the exact \
        text on any page (select_text; replace_text puts `with` there, at `all` places if set), a \
        path like `File > Save As` (menu; with a target, its menu or context menu), or a whole \
        path for the open file dialog, or the one that the target opens (choose_file).";
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        let verb = args.verb()?;
        if let Verb::SetValue(text) | Verb::ReplaceText { new: text, .. } = verb {
            action::typeable(text)?;
        }
        let needs_element = !matches!(verb, Verb::Menu(_) | Verb::ChooseFile(_));
        require(args.element.is_given() || !needs_element, "give `label` or `target`")
    }

    fn access(args: &Args) -> Access {
        input_access(args.background)
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let path;
        let verb = match args.verb()? {
            Verb::ChooseFile(given) => {
                path = choosable(given)?;
                Verb::ChooseFile(&path)
            }
            verb => verb,
        };
        let context = call.context()?.with_timeout(args.timeout.get());
        action::act(&context, &args.element.clone().into(), verb, args.background).map(Reply::of)
    }
}

/// The absolute path of something that exists, or could be made.
fn choosable(given: &str) -> Result<String> {
    require(!given.contains(char::is_control), "a path has no line break, tab or control code")?;
    let is_whole = given.starts_with('~') || Path::new(given).is_absolute();
    require(is_whole, "`value` is a whole path, since the dialog may be in any folder")?;
    let path = system::files::resolve(given)?;
    match path.parent().filter(|folder| !folder.is_dir()) {
        Some(folder) => {
            Err(Code::NotFound.because(format!("there is no folder {}", folder.display())))
        }
        None => Ok(path.to_string_lossy().into_owned()),
    }
}
