//! Only what was named is touched. Each test judges by the app's own state or by the saved file.

mod clicking;
#[cfg(target_os = "linux")]
mod office;
#[cfg(target_os = "linux")]
mod pages;
mod random;
mod replacing;
#[cfg(target_os = "linux")]
mod terminals;
mod typing;
#[cfg(target_os = "linux")]
mod windows;

use lab::{Form, Value};

/// Asserts that the form is as it was `before`, but for `changes`.
#[track_caller]
fn assert_changed(form: &mut Form, before: &Value, changes: Value) {
    let mut expected = before.as_object().expect("a state").clone();
    expected.extend(changes.as_object().expect("changes by name").clone());
    assert_eq!(form.state(), Value::Object(expected));
}
