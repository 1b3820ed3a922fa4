//! The program around the engine: the tools, the gate that they pass, and the ways to reach them.

pub mod cli;
pub mod config;
mod gate;
pub mod http;
pub mod lazy_desktop;
pub mod mcp;
mod record;
mod replay;
pub mod tools;
