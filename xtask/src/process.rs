//! Running other programs, with failures that name them.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub trait Run {
    /// Runs to a successful end, printing where we do.
    fn run(&mut self) -> Result<()>;

    /// Runs to a successful end, and returns the standard output, trimmed.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let words = [self.get_program()].into_iter().chain(self.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start `{line}`"))?;
        ensure!(output.status.success(), "`{line}` ended with {}", output.status);
        Ok(String::from_utf8(output.stdout)?.trim().into())
    }
}

/// The Python of the lab's virtual environment, running `module`.
pub fn python_module(module: &str) -> Command {
    let mut python = Command::new(lab::cache::python());
    python.args(["-m", module]);
    python
}
