//! Who has the desktop.

use desktop::Result;
use engine::control::{Access, Status};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Hints, Reply, Tool};

pub struct ControlStatus;

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

impl Tool for ControlStatus {
    const NAME: &str = "ControlStatus";
    const DESCRIPTION: &str = "Who has the desktop. In state `user` the person does: input is \
        refused for `wait_seconds` more, and observing still works.";
    const HINTS: Hints = Hints::READ_ONLY;
    type Args = Args;

    fn access(_: &Args) -> Access {
        Access::Status
    }

    fn run(_: Args, call: &Call) -> Result<Reply> {
        let status = match call.desktop().connect() {
            Ok(connection) => connection.control.status(),
            Err(_) => Status::without_desktop(&call.settings().control),
        };
        Ok(status.to_json().to_string().into())
    }
}
