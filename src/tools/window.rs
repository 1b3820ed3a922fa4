//! Lists and arranges windows, and reaches their native controls.

use desktop::{Code, Delivery, Message, Result};
use engine::CallContext;
use engine::action::{self, Arrangement};
use engine::control::Access;
use engine::observe::{self, Filter, Page, Records, WindowRecord};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::locator::point;
use super::{Call, Hints, Reply, Tool, require};

pub struct Window;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(default)]
    mode: Mode,
    /// Title, app or handle; a child's handle for text, set_text, message
    window: Option<String>,
    class: Option<String>,
    process: Option<String>,
    /// List hidden windows too
    #[serde(default)]
    hidden: bool,
    text: Option<String>,
    offset: Option<usize>,
    window_loc: Option<[i32; 2]>,
    window_size: Option<[i32; 2]>,
    message: Option<u32>,
    wparam: Option<i64>,
    lparam: Option<i64>,
    #[serde(default)]
    post: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    List,
    Find,
    Children,
    Text,
    SetText,
    Focus,
    Move,
    Minimize,
    Maximize,
    Restore,
    Close,
    Message,
}

impl Tool for Window {
    const NAME: &str = "Window";
    const DESCRIPTION: &str = "List, find (by window, class and process), arrange or close \
        windows; list native child controls, get or set their text, or send or post a Win32 \
        message.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        let is_filtered = args.class.is_some() || args.process.is_some();
        let has_bounds = args.window_loc.is_some() || args.window_size.is_some();
        match args.mode {
            Mode::List => return Ok(()),
            Mode::Find => {
                return require(
                    is_filtered || args.window.is_some(),
                    "find needs `window`, `class` or `process`",
                );
            }
            Mode::Children => {
                return require(args.process.is_none(), "children takes no `process`");
            }
            Mode::SetText => require(args.text.is_some(), "set_text needs `text`")?,
            Mode::Move => require(has_bounds, "move needs `window_loc` or `window_size`")?,
            Mode::Message => require(args.message.is_some(), "message needs `message`, a number")?,
            _ => {}
        }
        require(
            !is_filtered,
            "this `mode` takes no `class` or `process`; find gives a handle for `window`",
        )?;
        let needs_name =
            matches!(args.mode, Mode::SetText | Mode::Focus | Mode::Close | Mode::Message);
        require(args.window.is_some() || !needs_name, "this `mode` needs `window`")
    }

    fn access(args: &Args) -> Access {
        match args.mode {
            Mode::List | Mode::Find | Mode::Children | Mode::Text => Access::Observe,
            Mode::SetText
            | Mode::Message
            | Mode::Close
            | Mode::Focus
            | Mode::Move
            | Mode::Minimize
            | Mode::Maximize
            | Mode::Restore => Access::Arrange,
        }
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (context, name) = (call.context()?, args.window.as_deref());
        let report = match args.mode {
            Mode::List | Mode::Find => return list(&context, &args).map(Reply::of),
            Mode::Children => {
                return observe::children(&context, name, args.class.as_deref()).map(Reply::of);
            }
            Mode::Text => {
                let page = Page { offset: args.offset.unwrap_or_default(), ..Page::default() };
                return observe::window_text(&context, name, page).map(Reply::of);
            }
            Mode::SetText => {
                action::set_text(&context, name, args.text.as_deref().unwrap_or_default())
            }
            Mode::Focus => action::arrange(&context, name, Arrangement::Focus),
            Mode::Minimize => action::arrange(&context, name, Arrangement::Minimize),
            Mode::Maximize => action::arrange(&context, name, Arrangement::Maximize),
            Mode::Restore => action::arrange(&context, name, Arrangement::Restore),
            Mode::Close => action::arrange(&context, name, Arrangement::Close),
            Mode::Move => {
                let size = args.window_size.map(|[width, height]| (width, height));
                action::resize(&context, name, args.window_loc.map(point), size)
            }
            Mode::Message => action::message(&context, name, message(&args)),
        };
        report.map(Reply::of)
    }
}

fn list(context: &CallContext, args: &Args) -> Result<Records<WindowRecord>> {
    let filter = Filter {
        window: args.window.clone(),
        class: args.class.clone(),
        process: args.process.clone(),
        hidden: args.hidden,
    };
    let listed = observe::list_windows(context, &filter)?;
    if args.mode == Mode::Find && listed.0.is_empty() {
        return Err(Code::NotFound.because("no window matches; try mode list, or `hidden`=true"));
    }
    Ok(listed)
}

fn message(args: &Args) -> Message {
    Message {
        id: args.message.unwrap_or_default(),
        wparam: args.wparam.unwrap_or_default(),
        lparam: args.lparam.unwrap_or_default(),
        delivery: if args.post { Delivery::Post } else { Delivery::Send },
    }
}
