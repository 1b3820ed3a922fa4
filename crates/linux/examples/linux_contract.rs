//! Puts this back end to the contract, on the desktop that it runs on.

fn main() {
    #[cfg(target_os = "linux")]
    contract::check(&deskhand_linux::connect().expect("a desktop"));
}
