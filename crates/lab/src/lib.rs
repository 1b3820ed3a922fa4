//! Real desktops and an MCP client, for tests and benchmarks.
