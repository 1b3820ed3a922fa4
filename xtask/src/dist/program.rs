//! A build of deskhand that is fit to ship.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use lab::System;

use super::container::Entry;
use super::inspect;
use crate::process::Run;

pub struct Program {
    pub system: System,
    pub bytes: Arc<[u8]>,
    /// Python's name for the systems that it runs on.
    pub platform_tag: String,
}

impl Program {
    pub fn load(system: System, path: &Path, version: &str) -> Result<Self> {
        let bytes = Entry::read("", path)?.bytes;
        let platform_tag = || match system {
            System::Windows => inspect::windows(&bytes, version).map(|()| "win_amd64".into()),
            System::Linux => {
                let said = Command::new(path).arg("--version").read()?;
                ensure!(said == format!("deskhand {version}"), "it is {said}, not {version}");
                Ok(format!("manylinux_2_{}_x86_64", inspect::linux(&bytes)?))
            }
            System::Mac => bail!("there are no packages for macOS"),
        };
        let platform_tag =
            platform_tag().with_context(|| format!("{} is not fit to ship", path.display()))?;
        Ok(Self { system, bytes, platform_tag })
    }

    pub fn entry(&self) -> Entry {
        let name = if self.system == System::Windows { "deskhand.exe" } else { "deskhand" };
        Entry::new(name, Arc::clone(&self.bytes)).executable()
    }
}
