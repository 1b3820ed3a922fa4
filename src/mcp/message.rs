//! Reads a client's JSON-RPC message, or makes the answer that says why it cannot be read.
//!
//! rmcp drops what it cannot parse, which leaves the client waiting for ever.

use std::io::Read;

use desktop::{Code, Error};
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage, ServerResult};
use serde::Deserialize;
use serde_json::Value;

use super::call;

/// The size of the largest message.
pub const MAX_BYTES: usize = 16 << 20;

/// The answer to a message that goes no further.
pub type Refusal = Box<ServerJsonRpcMessage>;

/// What can be learnt of a message at any size or depth, in little memory.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<String>,
}

/// The message as JSON, with the slips that clients make mended.
pub fn read_json(bytes: &[u8]) -> Result<Value, Refusal> {
    // PowerShell starts a pipe with a byte order mark.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut message: Value = serde_json::from_slice(bytes).map_err(|error| {
        let too_deep = error.to_string().starts_with("recursion limit");
        let error = if too_deep {
            Code::TooLarge.because("the message is nested more than 128 deep")
        } else {
            Code::InvalidArgument.because(format!("the message is not valid JSON: {error}"))
        };
        refuse(bytes, &error, ErrorData::parse_error(error.message.clone(), None))
    })?;
    if let Some(params) = message.get_mut("params").and_then(Value::as_object_mut) {
        params.retain(|name, value| !(name == "arguments" && value.is_null()));
    }
    Ok(message)
}

/// The message as rmcp takes it.
pub fn read(bytes: &[u8]) -> Result<ClientJsonRpcMessage, Refusal> {
    let message = read_json(bytes)?;
    let id = RequestId::deserialize(&message["id"]).ok();
    // A bare probe comes from a client that falls back to `initialize` on this code alone.
    if message["method"] == "server/discover" && message["params"].get("_meta").is_none() {
        let unknown = ErrorData::method_not_found::<rmcp::model::DiscoverRequestMethod>();
        return Err(ServerJsonRpcMessage::error(unknown, id).into());
    }
    serde_json::from_value(message).map_err(|_| {
        let invalid = ErrorData::invalid_request("this is not one JSON-RPC 2.0 message", None);
        ServerJsonRpcMessage::error(invalid, id).into()
    })
}

/// The answer to a message of more than [`MAX_BYTES`], which is read only to find its id.
pub fn refuse_oversized(message: impl Read) -> Refusal {
    let reason = format!("the message is larger than {} MiB; send less at a time", MAX_BYTES >> 20);
    refuse(message, &Code::TooLarge.because(&reason), ErrorData::invalid_request(reason, None))
}

/// A tool call fails as a tool does, so that the model sees why.
fn refuse(message: impl Read, for_tool: &Error, for_others: ErrorData) -> Refusal {
    let envelope = Envelope::deserialize(&mut serde_json::Deserializer::from_reader(message));
    Box::new(match envelope.unwrap_or_default() {
        Envelope { id: Some(id), method: Some(method) } if method == "tools/call" => {
            ServerJsonRpcMessage::response(
                ServerResult::CallToolResult(call::failure(for_tool)),
                id,
            )
        }
        Envelope { id, .. } => ServerJsonRpcMessage::error(for_others, id),
    })
}
