//! The file of a recording: plain JSON with a step on each line, and whole after every write.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::replay::VERSION;

const END: &str = "\n  ]\n}\n";

pub struct RecordingFile {
    path: PathBuf,
    /// As it was last written.
    length: u64,
    has_steps: bool,
    /// Whether the last write succeeded.
    is_current: bool,
}

impl RecordingFile {
    pub fn create(path: &Path) -> Result<Self> {
        let (path, empty) = (std::path::absolute(path)?, whole([].into_iter(), &[]));
        let is_empty_recording = || {
            path.metadata().is_ok_and(|file| file.len() == empty.len() as u64)
                && fs::read(&path).is_ok_and(|bytes| bytes == empty.as_bytes())
        };
        match File::create_new(&path) {
            Ok(created) => {
                drop(created);
                system::private::write(&path, &empty)?;
            }
            // Some clients start a server once just to list its tools.
            Err(_) if is_empty_recording() => {}
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                bail!(
                    "{} exists, and a recording never replaces a file; name another",
                    path.display()
                )
            }
            Err(error) => {
                return Err(error).context(format!("could not create {}", path.display()));
            }
        }
        Ok(Self { path, length: empty.len() as u64, has_steps: false, is_current: true })
    }

    /// Whether it holds every step that it was given.
    pub fn is_current(&self) -> bool {
        self.is_current
    }

    /// Adds steps in one write, whose cost does not grow with the file.
    pub fn append(&mut self, steps: &[Value]) -> Result<()> {
        self.begin_write()?;
        let text = format!("{}{}{END}", if self.has_steps { "," } else { "" }, lines(steps));
        let (mut file, end) =
            (File::options().write(true).open(&self.path)?, self.length - END.len() as u64);
        let mut end_with = |text: &str| {
            file.seek(SeekFrom::Start(end))?;
            file.write_all(text.as_bytes())
        };
        if let Err(error) = end_with(&text) {
            end_with(END).and_then(|()| file.set_len(self.length))?;
            return Err(error.into());
        }
        (self.length, self.has_steps, self.is_current) = (end + text.len() as u64, true, true);
        Ok(())
    }

    /// Replaces it in one step.
    pub fn rewrite<'a>(
        &mut self,
        variables: impl Iterator<Item = &'a str>,
        steps: &[Value],
    ) -> Result<()> {
        self.begin_write()?;
        let text = whole(variables, steps);
        system::private::write(&self.path, &text)?;
        (self.length, self.has_steps, self.is_current) =
            (text.len() as u64, !steps.is_empty(), true);
        Ok(())
    }

    fn begin_write(&mut self) -> Result<()> {
        self.is_current = false;
        let file = self.path.metadata().with_context(|| self.path.display().to_string())?;
        ensure!(file.len() == self.length, "another program has changed {}", self.path.display());
        Ok(())
    }
}

fn whole<'a>(variables: impl Iterator<Item = &'a str>, steps: &[Value]) -> String {
    let variables = on_one_line(&variables.map(|name| (name, Value::Null)).collect());
    let steps = lines(steps);
    format!(
        "{{\n  \"version\": {VERSION},\n  \"variables\": {variables},\n  \"steps\": [{steps}{END}"
    )
}

fn lines(steps: &[Value]) -> String {
    steps.iter().map(|step| format!("\n    {}", on_one_line(step))).collect::<Vec<_>>().join(",")
}

/// JSON with the spaces that a person would put in.
fn on_one_line(value: &Value) -> String {
    let field =
        |(name, value): (&String, _)| format!("{}: {}", Value::from(&**name), on_one_line(value));
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(on_one_line).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) => {
            format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
