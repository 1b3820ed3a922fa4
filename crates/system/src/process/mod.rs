//! Listing and ending processes.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fmt;
use std::time::{Duration, Instant};

use desktop::{Cancel, Code, Error, Result, did_you_mean};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

#[cfg(unix)]
use self::unix as os;
#[cfg(windows)]
use self::windows as os;
use crate::text::one_line;

/// Long enough for the system's counters to move.
const CPU_SAMPLE: Duration = Duration::from_millis(250);

/// How long a process gets to end.
const GRACE: Duration = Duration::from_secs(5);
const GLANCE: Duration = Duration::from_millis(20);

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

/// What came of ending processes.
#[derive(Debug, Default)]
pub struct Ending {
    /// Those that are gone.
    pub ended: Vec<Process>,
    /// Those that still run, and why.
    pub survivors: Vec<(Process, Error)>,
    /// Whether the name was also ours, and we were left out.
    pub spared_self: bool,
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

/// Asks processes to end or, with `force`, ends them, and waits to see them go. Never ends ours.
pub fn end(selector: Selector, force: bool, cancel: &Cancel) -> Result<Ending> {
    let mut table = table(with_names())?;
    let mut chosen = select(running(&table, false), selector)?;
    let spared_self = chosen.extract_if(.., |one| one.pid == std::process::id()).count() > 0;
    if chosen.is_empty() {
        return Err(Code::PolicyDenied
            .because("that process is this deskhand server; stop it from its client instead"));
    }

    cancel.check()?;
    let signal = if force { os::kill } else { os::ask_to_end };
    let mut pending: Vec<_> = chosen.into_iter().map(|one| (signal(one.pid), one)).collect();
    // A helper that could not be asked often follows its main process, so all are watched.
    let any_signalled = pending.iter().any(|(sent, _)| sent.is_ok());
    let deadline = Instant::now() + if any_signalled { GRACE } else { Duration::ZERO };
    let mut ended = Vec::new();
    loop {
        let pids: Vec<_> = pending.iter().map(|(_, one)| Pid::from_u32(one.pid)).collect();
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        table.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), true, nothing);
        let gone = |pid| !table.process(Pid::from_u32(pid)).is_some_and(is_running);
        ended.extend(pending.extract_if(.., |(_, one)| gone(one.pid)).map(|(_, one)| one));
        if pending.is_empty() || Instant::now() >= deadline {
            break;
        }
        cancel.pause(GLANCE)?;
    }

    let lingers = Code::Timeout.because(if force {
        format!("it still runs {GRACE:?} after being killed; list processes to check again")
    } else {
        format!(
            "it still runs {GRACE:?} after being asked to end, and may be asking to save; \
             answer it, or pass force=true to lose unsaved work"
        )
    });
    let survivors =
        pending.into_iter().map(|(sent, one)| (one, sent.err().unwrap_or_else(|| lingers.clone())));
    Ok(Ending { ended, survivors: survivors.collect(), spared_self })
}

fn select(mut processes: Vec<Process>, selector: Selector) -> Result<Vec<Process>> {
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
    let mut table =
        System::new().map_err(|error| Code::Io.because(format!("no process list: {error}")))?;
    table.refresh_processes_specifics(ProcessesToUpdate::All, true, details.without_tasks());
    Ok(table)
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
