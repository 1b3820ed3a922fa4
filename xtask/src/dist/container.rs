//! Zip and tar files that depend on their entries alone, and not on the clock or the user.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// 1980-01-01, the earliest date that a zip file can hold. GNU tar warns of a time of zero.
const MODIFIED: u64 = 315_532_800;

/// A file in memory.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub bytes: Arc<[u8]>,
    mode: u32,
}

impl Entry {
    pub fn new(name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), mode: 0o644 }
    }

    pub fn read(name: impl Into<String>, path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::new(name, bytes))
    }

    pub fn executable(self) -> Self {
        Self { mode: 0o755, ..self }
    }

    pub fn under(&self, folder: &str) -> Self {
        Self { name: format!("{folder}/{}", self.name), ..self.clone() }
    }
}

pub fn zip(entries: &[Entry], compression: Compression) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_level(Some(compression.level().into()));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        zip.start_file(&entry.name, options.unix_permissions(entry.mode))?;
        zip.write_all(&entry.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn tar_gz(entries: &[Entry], compression: Compression) -> Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), compression));
    for entry in entries {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(entry.bytes.len().try_into()?);
        header.set_mode(entry.mode);
        header.set_mtime(MODIFIED);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, &entry.name, &*entry.bytes)?;
    }
    Ok(tar.into_inner()?.finish()?)
}
