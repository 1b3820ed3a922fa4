//! Listing and ending processes.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fmt;
use std::time::{Duration, Instant};

use desktop::{App, Cancel, Code, Error, Result, did_you_mean};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

#[cfg(unix)]
use self::unix as os;
#[cfg(windows)]
use self::windows as os;
use crate::text::one_line;

/// Long enough for the system's counters to move.
const CPU_SAMPLE: Duration = Duration::from_millis(250);

/// How long a process gets to end.
pub const EXIT_TIMEOUT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

const LEAST_LIKENESS: f64 = 0.6;

/// A running process. It prints as `a.exe (PID 7)`.
#[derive(Clone, Debug)]
pub struct Process {
    /// Its id.
    pub pid: u32,
    /// The name of its program.
    pub name: String,
    /// The bytes it has in physical memory.
    pub memory: u64,
    /// Its use of one core in percent, if that was sampled.
    pub cpu: Option<f32>,
}

impl fmt::Display for Process {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (PID {})", self.name, self.pid)
    }
}

/// Which processes to end.
#[derive(Clone, Copy, Debug)]
pub enum Selector<'a> {
    /// The one with this id.
    Pid(u32),
    /// All with exactly this name, in any letter case.
    Name(&'a str),
}

/// The processes that a [`Selector`] names, without ours.
#[derive(Debug)]
pub struct Selection {
    /// There is at least one.
    pub processes: Vec<Process>,
    /// Whether the name was also ours.
    pub spared_self: bool,
}

/// What came of ending processes.
#[derive(Debug, Default)]
pub struct Ending {
    /// Those that are gone.
    pub ended: Vec<Process>,
    /// Those that still run, and why.
    pub survivors: Vec<(Process, Error)>,
}

/// The running processes. With `name`, those whose name contains it or, failing that, nearly does.
pub fn list(name: Option<&str>, sample_cpu: bool, cancel: &Cancel) -> Result<Vec<Process>> {
    let details = with_names().with_memory();
    let details = if sample_cpu { details.with_cpu() } else { details };
    let mut table = table(details)?;
    if sample_cpu {
        cancel.pause(CPU_SAMPLE)?;
        table.refresh_processes_specifics(ProcessesToUpdate::All, true, details.without_tasks());
    }
    let mut processes = running(&table, sample_cpu);
    if let Some(wanted) = name.map(str::to_lowercase) {
        let contains = |process: &Process| process.name.to_lowercase().contains(&wanted);
        if processes.iter().any(contains) {
            processes.retain(contains);
        } else {
            processes.retain(|process| nearly_contains(&process.name.to_lowercase(), &wanted));
        }
    }
    Ok(processes)
}

/// The process under each name that an app list may give it. There are none if it is gone.
pub fn identities(pid: u32) -> Vec<App> {
    let Ok(mut table) = System::new() else { return Vec::new() };
    let details = ProcessRefreshKind::nothing().with_exe(UpdateKind::Always).without_tasks();
    let id = Pid::from_u32(pid);
    table.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, details);
    let Some(process) = table.process(id) else { return Vec::new() };
    let file = process.exe().and_then(|path| path.file_name());
    let names = [full_name(process)].into_iter().chain(file.map(|it| it.display().to_string()));
    #[cfg(target_os = "macos")]
    let names = names.chain(os::bundle_names(pid));
    names.map(|executable| App { pid, executable, ..App::default() }).collect()
}

/// Finds the processes to end. It fails if there is none but ours.
pub fn select(selector: Selector) -> Result<Selection> {
    let mut processes = matching(running(&table(with_names())?, false), selector)?;
    let spared_self = processes.extract_if(.., |one| one.pid == std::process::id()).count() > 0;
    if processes.is_empty() {
        return Err(Code::PolicyDenied
            .because("that process is this deskhand server; stop it from its client instead"));
    }
    Ok(Selection { processes, spared_self })
}

/// Asks processes to end or, with `force`, ends them, and waits to see them go.
pub fn end(processes: Vec<Process>, force: bool, cancel: &Cancel) -> Result<Ending> {
    cancel.check()?;
    let signal = if force { os::kill } else { os::ask_to_end };
    let sent: Vec<_> = processes.iter().map(|one| signal(one.pid)).collect();
    // A helper that could not be asked often follows its main process, so all are watched.
    let timeout = if sent.iter().any(Result::is_ok) { EXIT_TIMEOUT } else { Duration::ZERO };
    let left = await_exit(&processes, timeout, cancel)?;

    let mut ending = Ending::default();
    for (process, sent) in processes.into_iter().zip(sent) {
        if left.contains(&process.pid) {
            ending.survivors.push((process, sent.err().unwrap_or_else(|| still_runs(force))));
        } else {
            ending.ended.push(process);
        }
    }
    Ok(ending)
}

/// Waits for the processes to end, and returns the ids of those that still run after `timeout`.
pub fn await_exit(processes: &[Process], timeout: Duration, cancel: &Cancel) -> Result<Vec<u32>> {
    let (mut table, deadline) = (empty_table()?, Instant::now() + timeout);
    let mut left: Vec<_> = processes.iter().map(|one| Pid::from_u32(one.pid)).collect();
    loop {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        table.refresh_processes_specifics(ProcessesToUpdate::Some(&left), true, nothing);
        left.retain(|&pid| table.process(pid).is_some_and(is_running));
        if left.is_empty() || Instant::now() >= deadline {
            return Ok(left.into_iter().map(Pid::as_u32).collect());
        }
        cancel.pause(POLL_INTERVAL)?;
    }
}

/// Why a process that was told to end is not reported as ended.
pub fn still_runs(was_forced: bool) -> Error {
    Code::Timeout.because(if was_forced {
        format!("it still runs {EXIT_TIMEOUT:?} after being killed; list processes to check again")
    } else {
        format!(
            "it still runs {EXIT_TIMEOUT:?} after being asked to end, and may be asking to save; \
             answer it, or pass force=true to lose unsaved work"
        )
    })
}

fn matching(mut processes: Vec<Process>, selector: Selector) -> Result<Vec<Process>> {
    let selected = |process: &mut Process| match selector {
        Selector::Pid(pid) => process.pid == pid,
        Selector::Name(name) => process.name.to_lowercase() == name.to_lowercase(),
    };
    let chosen: Vec<_> = processes.extract_if(.., selected).collect();
    if !chosen.is_empty() {
        return Ok(chosen);
    }
    Err(Code::NotFound.because(match selector {
        Selector::Pid(pid) => format!("no process has PID {pid}; list processes to find it"),
        Selector::Name(name) => {
            let hint = did_you_mean(name, processes.iter().map(|process| process.name.as_str()));
            format!("no process is named exactly {name:?}{hint}")
        }
    }))
}

/// Every process, but not their threads, with these details.
pub(crate) fn table(details: ProcessRefreshKind) -> Result<System> {
    let mut table = empty_table()?;
    table.refresh_processes_specifics(ProcessesToUpdate::All, true, details.without_tasks());
    Ok(table)
}

fn empty_table() -> Result<System> {
    System::new().map_err(|error| Code::Io.because(format!("no process list: {error}")))
}

/// Linux cuts a name at 15 bytes, and the program's path has the rest.
fn with_names() -> ProcessRefreshKind {
    let path = if cfg!(windows) { UpdateKind::Never } else { UpdateKind::OnlyIfNotSet };
    ProcessRefreshKind::nothing().with_exe(path)
}

fn full_name(process: &sysinfo::Process) -> String {
    const CUT_AT: usize = 15;
    let short = process.name().as_encoded_bytes();
    let file = process.exe().and_then(|path| path.file_name());
    let whole =
        file.filter(|file| short.len() == CUT_AT && file.as_encoded_bytes().starts_with(short));
    one_line(&whole.unwrap_or(process.name()).to_string_lossy())
}

fn running(table: &System, cpu_is_sampled: bool) -> Vec<Process> {
    let alive = table.processes().values().filter(|process| is_running(process));
    let mut processes: Vec<_> = alive
        .map(|process| Process {
            pid: process.pid().as_u32(),
            name: full_name(process),
            memory: process.memory(),
            cpu: cpu_is_sampled.then(|| process.cpu_usage()),
        })
        .collect();
    processes.sort_by_key(|process| process.pid);
    processes
}

fn is_running(process: &sysinfo::Process) -> bool {
    match process.status() {
        ProcessStatus::Zombie => false,
        // On macOS, that is sysinfo's word for an uninterruptible wait.
        ProcessStatus::Dead => cfg!(target_os = "macos"),
        _ => true,
    }
}

/// Whether some stretch of `name` is spelled much like `wanted`.
fn nearly_contains(name: &str, wanted: &str) -> bool {
    let (name, length) = (name.chars().collect::<Vec<_>>(), wanted.chars().count());
    length <= 2 * name.len()
        && name.windows(length.min(name.len()).max(1)).any(|stretch| {
            let stretch = String::from_iter(stretch);
            strsim::normalized_damerau_levenshtein(&stretch, wanted) > LEAST_LIKENESS
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_name_nearly_matches_and_another_name_does_not() {
        assert!(nearly_contains("notepad.exe", "notpead"));
        assert!(nearly_contains("chrome", "chromee"));
        assert!(!nearly_contains("explorer.exe", "notepad"));
        assert!(!nearly_contains("", "notepad"));
    }
}
