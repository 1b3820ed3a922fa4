//! `deskhand call`: the tools from a shell, through the same gate as over MCP.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use desktop::{Cancel, Code};
use engine::ClientState;
use engine::picture::Encoded;
use serde_json::{Map, Value};

use super::{process, say};
use crate::config::{Flags, Settings};
use crate::tools::{Caller, Reply, Toolbox};

/// How long an interrupted call gets to end what it started.
const WIND_DOWN: Duration = Duration::from_millis(1500);

#[derive(Args)]
#[group(skip)]
pub struct Call {
    /// The tool's name, such as Snapshot
    tool: String,
    /// Its arguments, such as text=hello or loc=[640,360]
    #[arg(value_name = "KEY=VALUE")]
    arguments: Vec<String>,
    /// Arguments as a JSON object
    #[arg(long, value_name = "ARGS")]
    json: Option<String>,
    #[command(flatten)]
    output: Output,
}

/// What to do with the reply.
#[derive(Args)]
pub struct Output {
    /// How to print the reply
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Save the reply's image here
    #[arg(long, value_name = "FILE")]
    pub image: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    /// As a model gets it
    #[default]
    Text,
    /// The typed result, on one line
    Json,
}

impl Call {
    pub fn run(self, flags: Flags) -> Result<ExitCode> {
        let mut arguments: Map<String, Value> = match &self.json {
            Some(json) => serde_json::from_str(json).context("--json must be a JSON object")?,
            None => Map::new(),
        };
        for pair in &self.arguments {
            let Some((key, value)) = pair.split_once('=') else {
                bail!("{pair:?} is not KEY=VALUE; put quotes around a value that has spaces");
            };
            // Each value is text, which the tool's schema turns into its type.
            if arguments.insert(key.to_owned(), value.into()).is_some() {
                bail!("the argument {key} is given twice");
            }
        }
        call(Settings::load(flags)?, self.tool, arguments.into(), &self.output)
    }
}

#[derive(Default)]
pub struct Shell {
    cancel: Cancel,
    client: ClientState,
}

impl Caller for Shell {
    fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    fn client(&self) -> &ClientState {
        &self.client
    }
}

pub fn call(
    settings: Settings,
    tool: String,
    arguments: Value,
    output: &Output,
) -> Result<ExitCode> {
    let _desktop = process::prepare(&settings)?;
    let toolbox = Arc::new(Toolbox::new(settings));
    let shared = Arc::clone(&toolbox);
    let work = move |shell: &Shell| shared.call(&tool, arguments, shell);
    let outcome = process::block_on(until_interrupted(WIND_DOWN, work));
    toolbox.desktop().close();
    match outcome?.flatten() {
        Ok(reply) => output.show(reply).map(|()| ExitCode::SUCCESS),
        Err(error) => {
            eprintln!("{}", error.to_json());
            Ok(ExitCode::FAILURE)
        }
    }
}

/// Runs `work` on a thread. Ctrl+C cancels it, and gives up on it after `wind_down`.
pub async fn until_interrupted<T: Send + 'static>(
    wind_down: Duration,
    work: impl FnOnce(&Shell) -> T + Send + 'static,
) -> Result<desktop::Result<T>> {
    let stop = process::stop_requested()?;
    let shell = Shell::default();
    let cancel = shell.cancel.clone();
    let work = tokio::task::spawn_blocking(move || work(&shell));
    let interrupted = async {
        stop.await;
        cancel.cancel();
        tokio::time::sleep(wind_down).await;
    };
    tokio::select! {
        outcome = work => Ok(Ok(outcome?)),
        () = interrupted => Ok(Err(Code::Cancelled.because("the call was interrupted"))),
    }
}

impl Output {
    fn show(&self, mut reply: Reply) -> Result<()> {
        let image = reply.image.take();
        match self.format {
            Format::Text => say(reply.text.strip_suffix('\n').unwrap_or(&reply.text)),
            Format::Json => say(reply.into_json()),
        }
        self.save(image)
    }

    pub fn save(&self, image: Option<Encoded>) -> Result<()> {
        match (image, &self.image) {
            (Some(image), Some(path)) => std::fs::write(path, image.bytes)
                .with_context(|| format!("could not write {}", path.display()))?,
            (Some(_), None) => eprintln!("deskhand: the reply has an image; --image FILE saves it"),
            (None, Some(_)) => eprintln!("deskhand: the reply has no image, so none was saved"),
            (None, None) => {}
        }
        Ok(())
    }
}
