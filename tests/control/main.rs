//! Sharing the desktop with a person, and the guard rails, through the real binary.

#[cfg(target_os = "linux")]
mod approval;
mod apps;
mod audit;
mod overlay;
mod pad;
mod read_only;
mod release;
#[cfg(target_os = "linux")]
mod takeover;
