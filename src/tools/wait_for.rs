//! Waits for something to become true of the desktop.

use std::time::Duration;

use desktop::{Code, Result, did_you_mean};
use engine::Target;
use engine::control::Access;
use engine::observe::{self, Condition, Wait};
use engine::text::quoted;
use schemars::JsonSchema;
use serde::Deserialize;

use super::locator::Parsed;
use super::{Call, Hints, Reply, Tool, require};

/// Each condition, and windows-mcp's short name for it.
const CONDITIONS: [(Condition, &str); 7] = [
    (Condition::TextExists, "text"),
    (Condition::ActiveWindow, "window"),
    (Condition::ElementExists, "element"),
    (Condition::ElementEnabled, "enabled"),
    (Condition::FocusedElement, "focused"),
    (Condition::ElementGone, "gone"),
    (Condition::ValueEquals, "value"),
];

pub struct WaitFor;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// text_exists, active_window, element_exists, element_enabled, focused_element, element_gone or value_equals
    condition: String,
    /// A substring, or the whole value for value_equals
    text: Option<String>,
    target: Option<Parsed<Target>>,
    window: Option<String>,
    /// Same as window
    window_name: Option<String>,
    #[serde(default = "default_timeout")]
    #[schemars(range(max = 120))]
    timeout: f64,
    #[serde(default = "default_interval")]
    #[schemars(range(max = 5))]
    interval: f64,
    #[serde(default)]
    use_dom: bool,
}

fn default_timeout() -> f64 {
    10.0
}

fn default_interval() -> f64 {
    0.25
}

impl Args {
    fn wait(&self) -> Result<Wait<'_>> {
        let given = self.condition.trim().to_lowercase().replace('-', "_");
        let known = CONDITIONS
            .into_iter()
            .find(|(condition, alias)| given == condition.name() || given == *alias);
        let (condition, _) = known.ok_or_else(|| {
            let names = CONDITIONS.map(|(condition, _)| condition.name());
            let (all, hint) = (names.join(", "), did_you_mean(&given, names));
            Code::InvalidArgument
                .because(format!("`condition` {} is not one of {all}{hint}", quoted(&given)))
        })?;
        require(
            self.timeout > 0.0 && self.interval > 0.0,
            "`timeout` and `interval` are seconds above 0",
        )?;
        let wait = Wait {
            condition,
            text: self
                .text
                .as_deref()
                .filter(|text| !text.is_empty() || condition == Condition::ValueEquals),
            target: self.target.as_ref().map(|target| target.0.clone()),
            window: self
                .window
                .as_deref()
                .or(self.window_name.as_deref())
                .filter(|name| !name.is_empty()),
            pages_only: self.use_dom,
            timeout: Duration::from_secs_f64(self.timeout),
            interval: Duration::from_secs_f64(self.interval),
        };
        wait.check().map(|()| wait)
    }
}

impl Tool for WaitFor {
    const NAME: &str = "WaitFor";
    const DESCRIPTION: &str = "Wait until a condition holds; in a Batch, an assertion. A timeout \
        says what was seen instead.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        args.wait().map(drop)
    }

    fn access(_: &Args) -> Access {
        Access::Observe
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let wait = args.wait()?;
        let progress = |waited: Duration| {
            call.progress(waited.as_secs_f64(), args.timeout, wait.condition.name())
        };
        observe::wait_for(&call.context()?, &wait, progress).map(Reply::of)
    }
}
