//! Lists and ends processes.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use desktop::{Result, Window, WindowCommand, WindowKind, WindowState};
use engine::control::Access;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use system::process::{self, EXIT_TIMEOUT, Ending, Selection, Selector};

use super::{Call, Hints, Reply, Tool, require};
use crate::gate::ProcessPolicy;

/// A browser alone can be a hundred processes.
const MOST_NAMED: usize = 50;

/// How long an app whose windows have closed gets to end by itself, before it is signalled.
const SELF_EXIT_TIMEOUT: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Process;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    mode: Mode,
    /// Part of it for list; exact for kill
    name: Option<String>,
    pid: Option<u32>,
    #[serde(default)]
    sort_by: Order,
    #[serde(default = "usual_limit")]
    #[schemars(range(min = 1))]
    limit: usize,
    #[serde(default)]
    force: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    List,
    Kill,
}

#[derive(Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    #[default]
    Memory,
    Cpu,
    Name,
}

fn usual_limit() -> usize {
    20
}

impl Tool for Process {
    const NAME: &str = "Process";
    const DESCRIPTION: &str = "Lists or ends processes. CPU% is measured only when sorting by \
        cpu. kill asks the process to close; force loses unsaved work.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn check(args: &Args) -> Result<()> {
        let names_one = args.pid.is_some() || args.name.is_some();
        require(matches!(args.mode, Mode::List) || names_one, "kill needs `pid` or `name`")
    }

    fn access(args: &Args) -> Access {
        match args.mode {
            Mode::List => Access::Observe,
            Mode::Kill => Access::Disturb,
        }
    }

    fn run(args: Args, call: &Call) -> Result<Reply> {
        match args.mode {
            Mode::List => list(&args, call),
            Mode::Kill => kill(&args, call),
        }
        .map(Reply::from)
    }
}

fn list(args: &Args, call: &Call) -> Result<String> {
    let mut found = process::list(args.name.as_deref(), args.sort_by == Order::Cpu, call.cancel())?;
    found.retain(|process| args.pid.is_none_or(|pid| pid == process.pid));
    if found.is_empty() {
        return Ok("No processes found.".into());
    }
    match args.sort_by {
        Order::Memory => found.sort_by_key(|process| Reverse(process.memory)),
        Order::Cpu => found.sort_by(|a, b| b.cpu.unwrap_or(0.0).total_cmp(&a.cpu.unwrap_or(0.0))),
        Order::Name => found.sort_by_cached_key(|process| process.name.to_lowercase()),
    }

    let (shown, rest) = found.split_at(args.limit.min(found.len()));
    let width = shown.iter().map(|process| process.name.chars().count()).fold(4, usize::max);
    let row = |[pid, name, cpu, memory]: [&str; 4]| {
        format!("\n{pid:>7}  {name:width$}  {cpu:>6}  {memory:>10}")
    };
    let mut text = format!("Processes ({} shown):", shown.len());
    text += &row(["PID", "Name", "CPU%", "Memory"]);
    for process in shown {
        let cpu = process.cpu.map_or("-".into(), |cpu| format!("{cpu:.1}%"));
        let memory = format!("{:.1} MB", process.memory as f64 / f64::from(1 << 20));
        text += &row([&process.pid.to_string(), &process.name, &cpu, &memory]);
    }
    if !rest.is_empty() {
        text += &format!("\n... ({} more; raise `limit` or give `name`)", rest.len());
    }
    Ok(text)
}

fn kill(args: &Args, call: &Call) -> Result<String> {
    let by_name = Selector::Name(args.name.as_deref().unwrap_or_default());
    let selector = args.pid.map_or(by_name, Selector::Pid);
    let Selection { processes, spared_self } = process::select(selector)?;
    if let Some(policy) = ProcessPolicy::of(call)? {
        processes.iter().try_for_each(|process| policy.check(process.pid, process))?;
    }
    // On Windows, closing its windows is how a process is asked to end in any case.
    if !args.force && !cfg!(windows) {
        close_windows(&processes, call)?;
    }
    let Ending { ended, survivors } = process::end(processes, args.force, call.cancel())?;

    let mut lines = Vec::new();
    if !ended.is_empty() {
        let verb = if args.force { "Force killed" } else { "Terminated" };
        lines.push(format!("{verb}: {}", joined(ended.iter().map(ToString::to_string), ", ")));
    }
    if spared_self {
        lines.push("This deskhand server has that name too, and was left running.".into());
    }
    let Some((_, first)) = survivors.first() else { return Ok(lines.join("\n")) };
    let reasons =
        survivors.iter().map(|(process, why)| format!("{process} did not end: {}", why.message));
    lines.insert(0, joined(reasons, "\n"));
    Err(first.code.because(lines.join("\n")))
}

/// Lets apps ask about unsaved work, which most do not on `SIGTERM`. It fails if a window stays.
fn close_windows(processes: &[process::Process], call: &Call) -> Result<()> {
    let Ok(connection) = call.desktop().connect() else { return Ok(()) };
    let manager = &connection.backend.windows;
    let open_windows = || -> Result<Vec<(Window, &process::Process)>> {
        let windows = manager.list_all()?.into_iter().filter(|window| {
            matches!(window.kind, WindowKind::Main | WindowKind::Dialog)
                && window.state != WindowState::Hidden
        });
        let process_of = |window: &Window| processes.iter().find(|it| it.pid == window.app.pid);
        Ok(windows.filter_map(|window| process_of(&window).map(|it| (window, it))).collect())
    };
    let windows = open_windows()?;
    if windows.is_empty() {
        return Ok(());
    }

    // Closing a dialog such as "Save changes?" would cancel the exit that it is about.
    let is_listed = |id| windows.iter().any(|(window, _)| window.id == id);
    let mut why = process::still_runs(false);
    for (window, _) in windows.iter().filter(|(window, _)| !window.owner.is_some_and(is_listed)) {
        why = manager.command(window.id, WindowCommand::Close).err().unwrap_or(why);
    }
    let deadline = Instant::now() + EXIT_TIMEOUT;
    while let Some((_, process)) = open_windows()?.first() {
        if Instant::now() >= deadline {
            return Err(why.code.because(format!("{process} did not end: {}", why.message)));
        }
        call.cancel().pause(POLL_INTERVAL)?;
    }
    process::await_exit(processes, SELF_EXIT_TIMEOUT, call.cancel()).map(drop)
}

fn joined(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let rest = items.len().checked_sub(MOST_NAMED).filter(|&rest| rest > 0);
    let more = rest.map(|rest| format!("and {rest} more"));
    items.take(MOST_NAMED).chain(more).collect::<Vec<_>>().join(separator)
}
