//! Types text.

use desktop::Result;
use engine::action::{self, Caret, Typing};
use engine::control::Access;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::locator::{Place, Timeout, input_access};
use super::{Call, Hints, Reply, Tool};

pub struct Type;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    text: String,
    #[serde(flatten)]
    place: Place,
    #[serde(default)]
    clear: bool,
    #[serde(default)]
    caret_position: CaretPosition,
    #[serde(default)]
    press_enter: bool,
    #[serde(default)]
    method: Method,
    #[serde(default)]
    background: bool,
    #[serde(flatten)]
    timeout: Timeout,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum CaretPosition {
    Start,
    #[default]
    Idle,
    End,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Method {
    #[default]
    Auto,
    Keys,
    Paste,
}

impl Tool for Type {
    const NAME: &str = "Type";
    const DESCRIPTION: &str = "Focus a field (addressed as in Click; `window` alone types at its \
        focus), type `text` and read it back. \\n is Enter, \\t is Tab. Long text and documents are pasted, \
        which is exact and restores the clipboard.";
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        action::typeable(&args.text)?;
        super::require(
            args.place.check_given().is_ok() || args.place.has_window(),
            "give `loc`, `label` or `target`, or `window` to type at its focus",
        )
    }

    fn access(args: &Args) -> Access {
        input_access(args.background)
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let typing = Typing {
            text: &args.text,
            clear: args.clear,
            caret: match args.caret_position {
                CaretPosition::Start => Some(Caret::Start),
                CaretPosition::Idle => None,
                CaretPosition::End => Some(Caret::End),
            },
            press_enter: args.press_enter,
            background: args.background,
            method: match args.method {
                Method::Auto => action::Method::Auto,
                Method::Keys => action::Method::Keys,
                Method::Paste => action::Method::Paste,
            },
        };
        action::type_text(
            &call.context()?.with_timeout(args.timeout.get()),
            &args.place.into(),
            typing,
        )
        .map(Reply::of)
    }
}
