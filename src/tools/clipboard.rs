//! Reads and sets the clipboard's text.

use desktop::Result;
use engine::control::Access;
use schemars::JsonSchema;
use serde::Deserialize;
use system::clipboard;
use system::text::{page, preview};

use super::{Call, Hints, Reply, Tool, require};

pub struct Clipboard;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    mode: Mode,
    text: Option<String>,
    offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Get,
    Set,
}

impl Tool for Clipboard {
    const NAME: &str = "Clipboard";
    const DESCRIPTION: &str = "Gets or sets the clipboard's text.";
    const HINTS: Hints = Hints::IDEMPOTENT;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        require(matches!(args.mode, Mode::Get) || args.text.is_some(), "set needs `text`")
    }

    fn access(args: &Args) -> Access {
        match args.mode {
            Mode::Get => Access::Observe,
            Mode::Set => Access::Disturb,
        }
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        Ok(match args.mode {
            Mode::Get => match clipboard::get(call.cancel())? {
                Some(text) => {
                    format!("Clipboard content:\n{}", page(&text, args.offset.unwrap_or(0))?).into()
                }
                None => "Clipboard is empty or contains non-text data.".into(),
            },
            Mode::Set => {
                let text = args.text.unwrap_or_default();
                let reply = format!("Clipboard set to: {}", preview(&text, 100));
                clipboard::set(text, call.cancel())?;
                reply.into()
            }
        })
    }
}
