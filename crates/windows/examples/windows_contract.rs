//! Puts this back end to the contract, on the desktop that it runs on.

fn main() {
    #[cfg(windows)]
    contract::check(&deskhand_windows::connect().expect("a desktop"));
}
