//! The server on the network. Every test binds a free port on the loopback address.

mod clients;
mod limits;
mod oauth;
mod refusals;
#[path = "../sdk/mod.rs"]
mod sdk;
mod sessions;
mod wire;
