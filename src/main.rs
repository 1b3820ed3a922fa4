//! deskhand
fn main() {}
