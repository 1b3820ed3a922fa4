//! Shows the person a notification.

use desktop::Result;
use engine::control::Access;
use schemars::JsonSchema;
use serde::Deserialize;
use system::notification;

use super::{Call, Hints, Reply, Tool};

pub struct Notification;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    title: String,
    message: String,
    #[cfg_attr(windows, doc = "An installed app's AppUserModelID, as Get-StartApps lists")]
    #[cfg_attr(not(windows), doc = "The sender's name")]
    app_id: String,
}

impl Tool for Notification {
    const NAME: &str = "Notification";
    const DESCRIPTION: &str = "Shows a desktop notification.";
    const HINTS: Hints = Hints::DESTRUCTIVE;
    type Args = Args;

    fn access(_: &Args) -> Access {
        Access::Disturb
    }

    fn run(Args { title, message, app_id }: Args, call: &Call) -> Result<Reply> {
        let reply = format!("Notification sent: \"{title}\" - {message}");
        notification::Notification { title, message, app_id }.send(call.cancel())?;
        Ok(reply.into())
    }
}
