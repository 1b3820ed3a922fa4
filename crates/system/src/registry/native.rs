//! Reading and changing keys.

use desktop::{Code, Error, Result, did_you_mean};
use windows_registry::Key;

use super::{Hive, KeyPath, Value};
use crate::win32::failure;

/// What PowerShell and the Registry Editor call the value with no name.
const DEFAULT_NAME: &str = "(default)";

/// What a key holds, sorted by name.
#[derive(Debug)]
pub struct Listing {
    /// Its values.
    pub values: Vec<(String, Value)>,
    /// The names of the keys below it.
    pub subkeys: Vec<String>,
}

/// Reads a value.
pub fn get(path: &KeyPath, name: &str) -> Result<Value> {
    let value = open(path)?.get_value(stored_name(name)?);
    value.map(|value| plain(&value)).map_err(|error| value_failure("read", path, name, &error))
}

/// Writes a value, creating its key if need be.
pub fn set(path: &KeyPath, name: &str, value: &Value) -> Result<()> {
    let stored = stored_name(name)?;
    check_is_real(path)?;
    root(path)
        .create(&path.subkey)
        .and_then(|key| key.set_bytes(stored, value.type_id.into(), &value.bytes))
        .map_err(|error| failure(format_args!("set {name:?} in {path}"), &error))
}

/// Removes a value.
pub fn delete_value(path: &KeyPath, name: &str) -> Result<()> {
    let stored = stored_name(name)?;
    check_is_real(path)?;
    let key = root(path).options().write().open(&path.subkey);
    key.map_err(|error| key_failure("change", path, &error))?
        .remove_value(stored)
        .map_err(|error| value_failure("delete", path, name, &error))
}

/// Removes a key with everything below it.
pub fn delete_key(path: &KeyPath) -> Result<()> {
    if path.is_vital() {
        return Err(Code::PolicyDenied
            .because(format!("Windows cannot work without {path}; name a key below it")));
    }
    check_is_real(path)?;
    root(path).remove_tree(&path.subkey).map_err(|error| key_failure("delete", path, &error))
}

/// Reads a key's values and the names of its subkeys.
pub fn list(path: &KeyPath) -> Result<Listing> {
    let key = open(path)?;
    let failed = |error| failure(format_args!("list {path}"), &error);
    let named = |(name, value): (String, _)| {
        (if name.is_empty() { DEFAULT_NAME.to_owned() } else { name }, plain(&value))
    };
    let mut values: Vec<_> = key.values().map_err(failed)?.map(named).collect();
    let mut subkeys: Vec<_> = key.keys().map_err(failed)?.collect();
    values.sort_by_cached_key(|(name, _)| name.to_lowercase());
    subkeys.sort_by_cached_key(|name| name.to_lowercase());
    Ok(Listing { values, subkeys })
}

/// These hives are, or hold, the user's own.
fn check_is_real(path: &KeyPath) -> Result<()> {
    match path.hive {
        Hive::CurrentUser | Hive::ClassesRoot | Hive::Users => crate::container::check(path),
        Hive::LocalMachine | Hive::CurrentConfig => Ok(()),
    }
}

fn root(path: &KeyPath) -> &'static Key {
    match path.hive {
        Hive::CurrentUser => windows_registry::CURRENT_USER,
        Hive::LocalMachine => windows_registry::LOCAL_MACHINE,
        Hive::ClassesRoot => windows_registry::CLASSES_ROOT,
        Hive::Users => windows_registry::USERS,
        Hive::CurrentConfig => windows_registry::CURRENT_CONFIG,
    }
}

fn open(path: &KeyPath) -> Result<Key> {
    root(path).open(&path.subkey).map_err(|error| key_failure("open", path, &error))
}

fn stored_name(name: &str) -> Result<&str> {
    if name.contains('\0') {
        return Err(Code::InvalidArgument.because("a value's name cannot hold a NUL character"));
    }
    Ok(if name.eq_ignore_ascii_case(DEFAULT_NAME) { "" } else { name })
}

fn plain(value: &windows_registry::Value) -> Value {
    Value { type_id: value.ty().into(), bytes: value.to_vec() }
}

fn key_failure(verb: &str, path: &KeyPath, source: &windows::core::Error) -> Error {
    let error = failure(format_args!("{verb} {path}"), source);
    if error.code != Code::NotFound {
        return error;
    }
    let (parent, name) = path.subkey.rsplit_once('\\').unwrap_or(("", &path.subkey));
    let siblings: Vec<_> =
        root(path).open(parent).and_then(|key| Ok(key.keys()?.collect())).unwrap_or_default();
    let hint = did_you_mean(name, siblings.iter().map(String::as_str));
    Code::NotFound.because(format!("there is no key {path}{hint}"))
}

fn value_failure(verb: &str, path: &KeyPath, name: &str, source: &windows::core::Error) -> Error {
    let error = failure(format_args!("{verb} {name:?} in {path}"), source);
    if error.code != Code::NotFound {
        return error;
    }
    let values = list(path).map(|listing| listing.values).unwrap_or_default();
    let hint = did_you_mean(name, values.iter().map(|(name, _)| name.as_str()));
    Code::NotFound.because(format!("{path} has no value {name:?}{hint}"))
}
