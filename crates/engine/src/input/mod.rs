//! Sending input.

mod focus;

pub(crate) use focus::bring_forward;
