//! Runs a script: `PowerShell` on Windows, and `Shell` elsewhere.

use std::time::Duration;

use desktop::{Code, Result};
use engine::control::Access;
use schemars::JsonSchema;
use serde::Deserialize;
use system::shell::{self, Outcome};

use super::{Call, Hints, Reply, Tool};

pub struct Shell;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    command: String,
    /// Seconds; then all it started is killed
    #[serde(default = "usual_timeout")]
    #[schemars(range(min = 1, max = 86_400))]
    timeout: u32,
}

fn usual_timeout() -> u32 {
    30
}

impl Tool for Shell {
    const NAME: &str = if cfg!(windows) { "PowerShell" } else { "Shell" };
    const DESCRIPTION: &str = if cfg!(windows) {
        "Runs a script in a fresh PowerShell in the home folder. Returns output and exit code."
    } else {
        "Runs a script in a fresh Bash in the home folder. Returns output and exit code."
    };
    const HINTS: Hints = Hints::DESTRUCTIVE.open_world();
    type Args = Args;

    fn access(_: &Args) -> Access {
        Access::Disturb
    }

    fn run(Args { command, timeout }: Args, call: &Call) -> Result<Reply> {
        let mut reported = 0;
        let report = |taken: Duration| {
            if taken.as_secs() > reported {
                reported = taken.as_secs();
                call.progress(reported as f64, timeout.into(), "the command is running");
            }
        };
        let Outcome { stdout, stderr, code } = shell::run(
            command,
            call.environment(),
            Duration::from_secs(timeout.into()),
            call.cancel(),
            report,
        )?;

        let [stdout, stderr] = [&stdout, &stderr].map(|text| text.trim_end_matches(['\r', '\n']));
        let Some(code) = code else {
            let message = format!(
                "the command timed out after {timeout} s and was ended, with all that it started; \
                 raise `timeout`, or start it in the background"
            );
            return Err(Code::Timeout
                .because(message)
                .with("stdout", stdout)
                .with("stderr", stderr));
        };
        let output = if stdout.is_empty() || stderr.is_empty() {
            [stdout, stderr].concat()
        } else {
            format!("{stdout}\nStderr: {stderr}")
        };
        Ok(format!("Response: {output}\nStatus Code: {code}").into())
    }
}
