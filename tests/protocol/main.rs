//! MCP on stdio, and the tools' schemas and arguments.

mod malformed;
mod schemas;
#[path = "../sdk/mod.rs"]
mod sdk;
mod session;
mod windows_mcp;
