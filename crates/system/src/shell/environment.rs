//! The environment that a new console would have. MCP clients pass on only a few variables.

#![allow(unsafe_code, reason = "reads the user's environment block")]

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;

use windows::Win32::Security::{TOKEN_DUPLICATE, TOKEN_IMPERSONATE, TOKEN_QUERY};
use windows::Win32::System::Environment::{CreateEnvironmentBlock, DestroyEnvironmentBlock};
use windows::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows::core::{Owned, PCWSTR};

pub(super) struct Environment(Vec<(OsString, OsString)>);

impl Environment {
    /// Our own variables, then the user's that we lack, with their folders added to `PATH`.
    pub(super) fn completed() -> Self {
        let mut ours = Self(env::vars_os().collect());
        let users = Self(users_variables().unwrap_or_else(|error| {
            tracing::warn!("could not read the user's environment: {error}");
            Vec::new()
        }));

        let mut path = ours.path();
        for folder in users.path() {
            if !path.iter().any(|known| known.as_os_str().eq_ignore_ascii_case(&folder)) {
                path.push(folder);
            }
        }
        if let Ok(path) = env::join_paths(path) {
            ours.0.retain(|(name, _)| !name.eq_ignore_ascii_case("Path"));
            ours.0.push(("Path".into(), path));
        }
        for (name, value) in users.0 {
            if ours.get(&name).is_none() {
                ours.0.push((name, value));
            }
        }
        ours
    }

    pub(super) fn get(&self, name: impl AsRef<OsStr>) -> Option<&OsStr> {
        let found = self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
        found.map(|(_, value)| value.as_os_str())
    }

    pub(super) fn path(&self) -> Vec<PathBuf> {
        let folders = self.get("Path").into_iter().flat_map(env::split_paths);
        folders.filter(|folder| !folder.as_os_str().is_empty()).collect()
    }

    pub(super) fn variables(self) -> Vec<(OsString, OsString)> {
        self.0
    }
}

fn users_variables() -> windows::core::Result<Vec<(OsString, OsString)>> {
    let (mut token, mut block) = (Owned::default(), std::ptr::null_mut());
    let access = TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_IMPERSONATE;
    // SAFETY: both out-pointers are valid, and `token` takes ownership of the handle.
    unsafe {
        OpenProcessToken(GetCurrentProcess(), access, &mut *token)?;
        CreateEnvironmentBlock(&mut block, Some(*token), false)?;
    }

    let mut variables = Vec::new();
    let mut next = PCWSTR(block.cast());
    // SAFETY: the block is a run of terminated strings that ends with an empty one, and each is
    // copied before the block is destroyed.
    unsafe {
        while let entry @ [_, ..] = next.as_wide() {
            if let Some(equals @ 1..) = entry.iter().position(|&unit| unit == u16::from(b'=')) {
                let (name, value) = (&entry[..equals], &entry[equals + 1..]);
                variables.push((OsString::from_wide(name), OsString::from_wide(value)));
            }
            next = PCWSTR(next.0.add(entry.len() + 1));
        }
        DestroyEnvironmentBlock(block)?;
    }
    Ok(variables)
}
