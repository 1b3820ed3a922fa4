//! The Windows registry. Paths and values are parsed here, and never pass through a shell.

#[cfg(windows)]
mod native;
mod path;
mod value;

#[cfg(windows)]
pub use self::native::{Listing, delete_key, delete_value, get, list, set};
pub use self::path::{Hive, KeyPath};
pub use self::value::{Kind, Value};

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
