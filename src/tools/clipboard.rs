//! Reads and sets the clipboard's text.

use desktop::{Code, Result};
use engine::control::Access;
use schemars::JsonSchema;
use serde::Deserialize;
use system::clipboard::{self, Content, Source};
use system::text::{page, preview};

use super::{Call, Hints, Reply, Tool, require};
use crate::gate::ProcessPolicy;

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
    const HINTS: Hints = Hints { destructive: true, ..Hints::IDEMPOTENT };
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
        match args.mode {
            Mode::Get => get(args.offset.unwrap_or(0), call),
            Mode::Set => set(args.text.unwrap_or_default(), call),
        }
        .map(Reply::from)
    }
}

fn get(offset: usize, call: &Call) -> Result<String> {
    const NO_TEXT: &str = "Clipboard is empty or contains non-text data.";
    let seen = clipboard::summary(call.cancel())?;
    if seen.content == Content::Nothing {
        return Ok(NO_TEXT.into());
    }
    check_source(seen.source, call)?;
    Ok(match clipboard::get(seen, call.cancel())? {
        Some(text) => format!("Clipboard content:\n{}", page(&text, offset)?),
        None => format!("{NO_TEXT}\nIt holds {}.", seen.content),
    })
}

fn check_source(source: Source, call: &Call) -> Result<()> {
    match (source, ProcessPolicy::of(call)?) {
        (Source::Deskhand, _) | (_, None) => Ok(()),
        (Source::Process(pid), Some(policy)) => {
            policy.check(pid, "the app that copied what is on the clipboard")
        }
        (Source::Unknown, Some(_)) => Err(Code::PolicyDenied.because(
            "the system does not say which app copied what is on the clipboard, and some are off \
             limits by this server's --allow-apps or --deny-apps; use Read on the app itself",
        )),
    }
}

/// The old text is not quoted: nobody asked for it, and it may be a password that has no mark.
fn set(text: String, call: &Call) -> Result<String> {
    let reply = format!("Clipboard set to: {}", preview(&text, 100));
    Ok(match clipboard::set(text, call.cancel())? {
        Content::Nothing => reply,
        replaced => format!("{reply}\nIt replaced {replaced}."),
    })
}
