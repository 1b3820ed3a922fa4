//! The family of a process, which is found the same way on every system.

use std::collections::HashSet;
use std::time::Duration;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// This process, its parent and so on, as far as the system lets us see.
pub fn ancestors() -> Vec<u32> {
    let Ok(mut system) = System::new() else { return Vec::new() };
    let (mut line, mut child_started) = (Vec::new(), u64::MAX);
    let mut next = Some(Pid::from_u32(std::process::id()));
    while let Some(pid) = next.filter(|pid| !line.contains(&pid.as_u32())) {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, basics());
        // Windows goes on naming a parent that has ended, whose id a newer process may have.
        let Some(process) = system.process(pid).filter(|it| it.start_time() <= child_started)
        else {
            break;
        };
        line.push(pid.as_u32());
        (next, child_started) = (process.parent(), process.start_time());
    }
    line
}

/// The processor time used so far by `pid` and its living descendants, this process excepted.
pub fn processor_time(pid: u32) -> Option<Duration> {
    let mut system = System::new().ok().filter(|_| pid != 0)?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, basics().with_cpu());
    let mut family = vec![system.process(Pid::from_u32(pid))?];
    let mut seen = HashSet::from([pid, std::process::id()]);
    let mut milliseconds = 0;
    while let Some(member) = family.pop() {
        milliseconds += member.accumulated_cpu_time();
        let is_child = |it: &&Process| {
            it.parent() == Some(member.pid()) && it.start_time() >= member.start_time()
        };
        let children = system.processes().values().filter(is_child);
        family.extend(children.filter(|child| seen.insert(child.pid().as_u32())));
    }
    Some(Duration::from_millis(milliseconds))
}

/// Linux would otherwise list each thread as a process.
fn basics() -> ProcessRefreshKind {
    ProcessRefreshKind::nothing().without_tasks()
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn ancestors_start_with_this_process_and_its_parent() {
        assert_eq!(ancestors()[..2], [std::process::id(), std::os::unix::process::parent_id()]);
    }

    #[test]
    fn the_work_of_a_child_counts_for_its_idle_parent() {
        let script = "(i=0; while [ $i -lt 200000 ]; do i=$((i+1)); done; echo; read _); true";
        let mut shell = Command::new("sh");
        let shell = shell.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut parent = shell.spawn().unwrap();
        BufReader::new(parent.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let used = processor_time(parent.id());
        parent.wait().unwrap();
        assert!(used >= Some(Duration::from_millis(30)), "{used:?}");
        assert_eq!(processor_time(parent.id()), None);
    }
}
