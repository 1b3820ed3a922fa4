//! Sets up, tests, demonstrates, measures and packages deskhand.
fn main() {}
