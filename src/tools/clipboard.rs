//! Reads and sets the clipboard.

use std::path::PathBuf;

use desktop::{Code, Image, Rect, Result};
use engine::control::Access;
use engine::picture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use system::clipboard::{self, Content, Item, Source};
use system::files;
use system::text::{one_line, page, preview};

use super::{Call, Hints, Reply, Tool, require};
use crate::gate::ProcessPolicy;

pub struct Clipboard;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    mode: Mode,
    #[serde(default)]
    format: Format,
    text: Option<String>,
    offset: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Get,
    Set,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    #[default]
    Text,
    Html,
    Image,
    Files,
}

impl From<Format> for clipboard::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Html => Self::Html,
            Format::Image => Self::Image,
            Format::Files => Self::Files,
        }
    }
}

impl Tool for Clipboard {
    const NAME: &str = "Clipboard";
    const DESCRIPTION: &str = "Gets or sets the clipboard. To set an image or files, `text` has \
        their paths, one to a line.";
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
            Mode::Get => get(args.format.into(), args.offset.unwrap_or(0), call),
            Mode::Set => set(args.format, args.text.unwrap_or_default(), call).map(Reply::from),
        }
    }
}

fn open(call: &Call) -> Result<clipboard::Clipboard> {
    let backend = call.desktop().connect().ok().map(|connection| &*connection.backend);
    clipboard::Clipboard::open(backend, call.cancel())
}

fn get(format: clipboard::Format, offset: usize, call: &Call) -> Result<Reply> {
    let missing = match format {
        clipboard::Format::Text => "Clipboard is empty or contains non-text data.".into(),
        other => format!("Clipboard has no {}.", other.name()),
    };
    let clipboard = open(call)?;
    let seen = clipboard.summary(call.cancel())?;
    if seen.content == Content::Nothing {
        return Ok(missing.into());
    }
    check_source(seen.source, call)?;
    let names: Vec<_> = seen.formats.iter().map(|format| format.name()).collect();
    let formats = match names[..] {
        [] | ["text"] => String::new(),
        _ => format!("\n[formats: {}]", names.join(", ")),
    };
    let content = seen.content;
    let text = match clipboard.get(seen, format, call.cancel())? {
        Some(Item::Text(text) | Item::Html(text)) => text,
        Some(Item::Files(paths)) => {
            let line = |path: &PathBuf| one_line(&path.to_string_lossy());
            paths.iter().map(line).collect::<Vec<_>>().join("\n")
        }
        Some(Item::Image(image)) => return picture_of(image, &formats),
        None => return Ok(format!("{missing}\nIt holds {content}.{formats}").into()),
    };
    Ok(format!("Clipboard content:\n{}{formats}", page(&text, offset)?).into())
}

fn picture_of(mut image: Image, formats: &str) -> Result<Reply> {
    let text = format!("Clipboard holds an image of {}x{}.{formats}", image.width, image.height);
    let area = Rect::sized(0, 0, image.width as i32, image.height as i32);
    image.flatten();
    Ok(Reply::from(text).with_image(Some(picture::render(image, area, &Default::default())?)))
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
fn set(format: Format, text: String, call: &Call) -> Result<String> {
    let reply = format!("Clipboard set to: {}", preview(&text, 100));
    let item = match format {
        Format::Text => Item::Text(text),
        Format::Html => Item::Html(text),
        Format::Image => Item::image_in(&readable(text.trim_end_matches(['\r', '\n']), call)?)?,
        Format::Files => {
            let lines = text.lines().filter(|line| !line.trim().is_empty());
            let paths: Vec<_> = lines.map(|path| readable(path, call)).collect::<Result<_>>()?;
            require(!paths.is_empty(), "`text` names no file")?;
            Item::Files(paths)
        }
    };
    Ok(match open(call)?.set(item, call.cancel())? {
        Content::Nothing => reply,
        replaced => format!("{reply}\nIt replaced {replaced}."),
    })
}

/// The clipboard is no way round the limits on FileSystem.
fn readable(path: &str, call: &Call) -> Result<PathBuf> {
    call.prepare("FileSystem", json!({"mode": "info", "path": path}))?;
    let path = files::resolve(path)?;
    super::file_system::secrets(call.settings()).check_disclosure(&path)?;
    match path.exists() {
        true => Ok(path),
        false => Err(Code::NotFound.because(format!("{} does not exist", path.display()))),
    }
}
