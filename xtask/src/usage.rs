//! What a process uses, as the kernel counts it. That goes for a program under Wine too.

use std::fs;
use std::time::Duration;

/// The memory that is resident now, in MB.
pub fn resident(pid: u32) -> f64 {
    megabytes(&format!("/proc/{pid}/status"), "VmRSS")
}

/// The most memory that has been resident, in MB.
pub fn peak(pid: u32) -> f64 {
    megabytes(&format!("/proc/{pid}/status"), "VmHWM")
}

pub fn threads(pid: u32) -> usize {
    entries(pid, "task").count()
}

pub fn descriptors(pid: u32) -> usize {
    entries(pid, "fd").count()
}

/// The processor time of the threads that are alive.
pub fn processor_time(pid: u32) -> Duration {
    let statistics = entries(pid, "task")
        .filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
    let nanoseconds = statistics.filter_map(|line| line.split(' ').next()?.parse().ok());
    nanoseconds.map(Duration::from_nanos).reduce(|a, b| a + b).expect("scheduler statistics")
}

/// An amount of memory in one of the kernel's `name: value` files.
pub fn megabytes(file: &str, name: &str) -> f64 {
    let kibibytes: f64 = field(file, name).trim_end_matches(" kB").parse().expect("a number");
    kibibytes * 1024.0 / 1e6
}

/// A value in one of the kernel's `name: value` files.
pub fn field(file: &str, name: &str) -> String {
    let text = fs::read_to_string(file).unwrap_or_default();
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    let found = fields.find(|(key, _)| key.trim() == name);
    found.unwrap_or_else(|| panic!("no {name} in {file}")).1.trim().into()
}

fn entries(pid: u32, folder: &str) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(format!("/proc/{pid}/{folder}")).expect("the process is running").flatten()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
