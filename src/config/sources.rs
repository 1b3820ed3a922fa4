//! The places that a setting can come from, in order of precedence.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::file::{self, File};
use super::keys::{self, Key};
use super::value::Setting;

const PREFIXES: [&str; 2] = ["DESKHAND_", "WINDOWS_MCP_"];

/// What the command line says.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// The file that `--config` names.
    pub config: Option<PathBuf>,
    /// Values by long flag. A switch has `true` or `false`.
    pub values: HashMap<&'static str, String>,
}

pub struct Sources {
    pub flags: Flags,
    pub environment: HashMap<String, String>,
    pub file: Option<File>,
}

impl Sources {
    pub fn of_process(flags: Flags) -> Result<Self> {
        let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let environment = std::env::vars_os()
            .map(|(name, value)| (lossy(name).to_ascii_uppercase(), lossy(value)))
            .filter(|(name, _)| PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
            .collect();
        Ok(Self { environment, ..Self::without_environment(flags)? })
    }

    pub fn without_environment(flags: Flags) -> Result<Self> {
        let file = flags.config.clone().or_else(file::usual_file).map(|path| File::open(&path));
        Ok(Self { file: file.transpose()?, flags, environment: HashMap::new() })
    }

    pub fn get<T: Setting>(&self, key: &Key) -> Result<T> {
        let (parsed, place) = match (self.text(key), self.entry(key)) {
            (Some((text, place)), _) => (T::from_text(text), place),
            (None, Some((value, place))) => (T::from_toml(value), place),
            (None, None) => (T::from_text(key.default), format!("the default {}", key.variable)),
        };
        parsed.map_err(|fault| anyhow!("{place} {fault}"))
    }

    /// A relative path starts at the settings file's folder if it was given there.
    pub fn path(&self, key: &Key) -> Result<Option<PathBuf>> {
        let Some(path) = self.get::<Option<String>>(key)? else { return Ok(None) };
        if let Ok(inside) = Path::new(&path).strip_prefix("~") {
            return Ok(Some(file::home()?.join(inside)));
        }
        let file = self.file.as_ref().filter(|_| self.text(key).is_none());
        let base = file.and_then(|file| file.path.parent()).unwrap_or(Path::new(""));
        Ok(Some(std::path::absolute(base.join(path))?))
    }

    /// Other programs share the environment, so only a name one slip from a setting is refused.
    pub fn refuse_misspelt_variables(&self) -> Result<()> {
        for variable in self.environment.keys() {
            let Some(name) = PREFIXES.iter().find_map(|prefix| variable.strip_prefix(prefix))
            else {
                continue;
            };
            let slips = |key: &&Key| strsim::damerau_levenshtein(name, key.variable);
            if let Some(key) = keys::all().min_by_key(slips).filter(|key| slips(key) == 1) {
                let meant = variable.replace(name, key.variable);
                bail!("unknown setting {variable} in the environment; did you mean {meant}?");
            }
        }
        Ok(())
    }

    fn text(&self, key: &Key) -> Option<(&str, String)> {
        let flag =
            key.flag.and_then(|flag| Some((self.flags.values.get(flag)?, format!("--{flag}"))));
        let variable = |prefix| {
            let name = format!("{prefix}{}", key.variable);
            // Clients' settings forms pass a field that was left blank as an empty variable.
            Some((self.environment.get(&name).filter(|text| !text.trim().is_empty())?, name))
        };
        let (text, place) = flag.or_else(|| PREFIXES.into_iter().find_map(variable))?;
        Some((text, place))
    }

    fn entry(&self, key: &Key) -> Option<(&toml_edit::Value, String)> {
        self.file.as_ref()?.get(key.entry)
    }
}
