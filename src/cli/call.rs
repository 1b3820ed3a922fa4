//! `deskhand call` and `deskhand run`: the tools from a shell, through the same gate as over MCP.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use desktop::{Cancel, Code};
use engine::ClientState;
use serde_json::{Map, Value, json};

use super::{process, say};
use crate::config::{self, Flags, Settings};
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
struct Output {
    /// How to print the reply
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Save the reply's image here
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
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
        call(flags, self.tool, arguments.into(), &self.output)
    }
}

#[derive(Args)]
#[group(skip)]
pub struct Run {
    /// The steps: [{"tool": "Click", "args": {...}}, ...]
    file: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Run {
    pub fn run(self, flags: Flags) -> Result<ExitCode> {
        let steps: Value = serde_json::from_str(&config::read_text(&self.file)?)
            .with_context(|| format!("{} is not valid JSON", self.file.display()))?;
        let arguments = if steps.is_array() { json!({ "steps": steps }) } else { steps };
        call(flags, "Batch".to_owned(), arguments, &self.output)
    }
}

#[derive(Default)]
struct Shell {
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

fn call(flags: Flags, tool: String, arguments: Value, output: &Output) -> Result<ExitCode> {
    let settings = Settings::load(flags)?;
    let _desktop = process::prepare(&settings)?;
    let toolbox = Arc::new(Toolbox::new(settings));
    let outcome = process::block_on(until_interrupted(Arc::clone(&toolbox), tool, arguments));
    toolbox.desktop().close();
    match outcome? {
        Ok(reply) => show(reply, output).map(|()| ExitCode::SUCCESS),
        Err(error) => {
            eprintln!("{}", error.to_json());
            Ok(ExitCode::FAILURE)
        }
    }
}

async fn until_interrupted(
    toolbox: Arc<Toolbox>,
    tool: String,
    arguments: Value,
) -> Result<desktop::Result<Reply>> {
    let stop = process::stop_requested()?;
    let shell = Shell::default();
    let cancel = shell.cancel.clone();
    let work = tokio::task::spawn_blocking(move || toolbox.call(&tool, arguments, &shell));
    let interrupted = async {
        stop.await;
        cancel.cancel();
        tokio::time::sleep(WIND_DOWN).await;
    };
    tokio::select! {
        outcome = work => Ok(outcome?),
        () = interrupted => Ok(Err(Code::Cancelled.because("the call was interrupted"))),
    }
}

fn show(mut reply: Reply, output: &Output) -> Result<()> {
    let image = reply.image.take();
    match output.format {
        Format::Text => say(reply.text.strip_suffix('\n').unwrap_or(&reply.text)),
        Format::Json => say(reply.into_json()),
    }
    match (image, &output.image) {
        (Some(image), Some(path)) => std::fs::write(path, image.bytes)
            .with_context(|| format!("could not write {}", path.display()))?,
        (Some(_), None) => eprintln!("deskhand: the reply has an image; --image FILE saves it"),
        (None, Some(_)) => eprintln!("deskhand: the reply has no image, so none was saved"),
        (None, None) => {}
    }
    Ok(())
}
