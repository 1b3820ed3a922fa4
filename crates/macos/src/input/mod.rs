//! Quartz events as plain data: those that we post, and those that the person causes.

pub mod keys;
pub mod layout;
pub mod person;
pub mod plan;
mod poster;
pub mod relay;

pub use poster::{EventQueue, Poster};

/// The user data on every event that a deskhand server posts.
pub const MARK: i64 = i64::from_be_bytes(*b"deskhand");

/// Values of `CGEventType`.
pub mod kind {
    pub const LEFT_DOWN: u32 = 1;
    pub const LEFT_UP: u32 = 2;
    pub const RIGHT_DOWN: u32 = 3;
    pub const RIGHT_UP: u32 = 4;
    pub const MOVED: u32 = 5;
    pub const LEFT_DRAGGED: u32 = 6;
    pub const RIGHT_DRAGGED: u32 = 7;
    pub const KEY_DOWN: u32 = 10;
    pub const KEY_UP: u32 = 11;
    pub const FLAGS_CHANGED: u32 = 12;
    pub const WHEEL: u32 = 22;
    pub const OTHER_DOWN: u32 = 25;
    pub const OTHER_UP: u32 = 26;
    pub const OTHER_DRAGGED: u32 = 27;
}

/// Bits of `CGEventFlags`.
pub mod flag {
    pub const SHIFT: u64 = 1 << 17;
    pub const CONTROL: u64 = 1 << 18;
    pub const OPTION: u64 = 1 << 19;
    pub const COMMAND: u64 = 1 << 20;
    pub const NUMBER_PAD: u64 = 1 << 21;
    pub const FUNCTION: u64 = 1 << 23;
}
