//! Launches apps, and switches to and resizes their windows.

use std::env;
use std::path::{Path, PathBuf};

use desktop::{Code, Error, Program, Result};
use engine::CallContext;
use engine::action::{self, Spawned, WindowEvent};
use engine::control::Access;
use engine::text::{escaped, quoted};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::locator::point;
use super::{Call, Hints, Reply, Tool, require};
use crate::config::home;

pub struct App;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(default)]
    mode: Mode,
    name: Option<String>,
    window_loc: Option<[i32; 2]>,
    window_size: Option<[i32; 2]>,
    executable: Option<String>,
    args: Option<Vec<String>>,
    cwd: Option<String>,
    #[serde(default)]
    background: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Launch,
    LaunchExecutable,
    Resize,
    Switch,
    Open,
    Hide,
    Quit,
}

impl Tool for App {
    const NAME: &str = "App";
    const DESCRIPTION: &str = "Launch an installed app by `name`, open a file or URL (`name`), or \
        switch to or resize a window, or hide or quit an app. Waits for the new window and lists \
        its controls. launch_executable takes a whole path and `args`.";
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        let names_a_program =
            args.executable.is_some() || args.args.is_some() || args.cwd.is_some();
        let has_bounds = args.window_loc.is_some() || args.window_size.is_some();
        let may_stay_behind = matches!(args.mode, Mode::Launch | Mode::Open);
        require(may_stay_behind || !args.background, "`background` is for launch and open")?;
        if args.mode == Mode::LaunchExecutable {
            let is_alone = args.name.is_none() && !has_bounds;
            require(is_alone, "launch_executable takes no `name`, `window_loc` or `window_size`")?;
            return require(args.executable.is_some(), "launch_executable needs `executable`");
        }
        require(!names_a_program, "`executable`, `args` and `cwd` need mode launch_executable")?;
        require(args.name.is_some() || args.mode == Mode::Resize, "this `mode` needs `name`")
    }

    fn access(args: &Args) -> Access {
        match args.mode {
            Mode::Launch | Mode::LaunchExecutable | Mode::Open => Access::Disturb,
            Mode::Hide | Mode::Quit | Mode::Resize | Mode::Switch => Access::Arrange,
        }
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        let (context, name) = (call.context()?, args.name.as_deref());
        let given = name.unwrap_or_default();
        let report = match args.mode {
            Mode::Launch => action::launch(&context, given, args.background)
                .map_err(|error| pointing_to_path(error, given)),
            Mode::LaunchExecutable => return launch_executable(&context, args).map(Reply::of),
            Mode::Open => action::open(&context, &openable(given)?, args.background),
            Mode::Resize => {
                let size = args.window_size.map(|[width, height]| (width, height));
                action::resize(&context, name, args.window_loc.map(point), size)
            }
            Mode::Hide => action::hide(&context, given),
            Mode::Quit => action::quit(&context, given),
            Mode::Switch => action::switch(&context, given),
        };
        report.map(Reply::of)
    }
}

fn launch_executable(context: &CallContext, args: Args) -> Result<Value> {
    let executable = args.executable.unwrap_or_default();
    let program = Program {
        executable: existing("executable", &executable, "a file", Path::is_file)
            .map_err(|error| pointing_to_path(error, &executable))?,
        args: args.args.unwrap_or_default(),
        cwd: args.cwd.map(|cwd| existing("cwd", &cwd, "a directory", Path::is_dir)).transpose()?,
    };
    let Spawned { pid, window, outcome } = action::spawn(context, &program)?;
    let own = outcome
        .windows
        .iter()
        .filter(|it| Some(it.window.handle) == window.as_ref().map(|it| it.id));
    let controls = own.flat_map(|change| match &change.event {
        WindowEvent::Opened { elements, .. } => &elements[..],
        _ => &[],
    });
    let controls: Vec<_> = controls.map(ToString::to_string).collect();
    let window =
        window.map(|it| json!({"handle": it.id.0, "title": escaped(&it.title), "pid": it.app.pid}));
    let (executable, cwd) =
        (program.executable.to_string_lossy(), program.cwd.as_deref().map(Path::to_string_lossy));
    Ok(
        json!({"pid": pid, "executable": executable, "args": program.args, "cwd": cwd, "window": window, "controls": controls}),
    )
}

/// Nothing is started from the `PATH`, but a miss says which program there has that name.
fn pointing_to_path(mut error: Error, name: &str) -> Error {
    let folders = env::var_os("PATH").unwrap_or_default();
    let files = [name.to_owned(), format!("{name}{}", env::consts::EXE_SUFFIX)];
    let mut programs =
        env::split_paths(&folders).flat_map(|folder| files.each_ref().map(|it| folder.join(it)));
    if error.code == Code::NotFound
        && let Some(program) = programs.find(|path| path.is_absolute() && path.is_file())
    {
        error.message += &format!(", such as {}", quoted(&program.to_string_lossy()));
    }
    error
}

/// A URL as it is, or the absolute path of something that exists.
fn openable(name: &str) -> Result<String> {
    // A one-letter scheme is a drive.
    if url::Url::parse(name).is_ok_and(|url| url.scheme().len() > 1) {
        return Ok(name.to_owned());
    }
    Ok(existing("name", name, "a URL, file or folder", Path::exists)?
        .to_string_lossy()
        .into_owned())
}

fn existing(field: &str, path: &str, kind: &str, is_kind: fn(&Path) -> bool) -> Result<PathBuf> {
    let expanded = match (Path::new(path).strip_prefix("~"), home()) {
        (Ok(rest), Ok(home)) => home.join(rest),
        _ => path.into(),
    };
    let absolute = std::path::absolute(expanded)
        .map_err(|error| Error::io(format!("resolve `{field}`"), &error))?;
    if !is_kind(&absolute) {
        let path = quoted(&absolute.to_string_lossy());
        return Err(
            Code::NotFound.because(format!("`{field}` {path} is not {kind}; give its whole path"))
        );
    }
    Ok(absolute)
}
