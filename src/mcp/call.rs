//! Runs one tool call on a thread of its own, and carries its messages to and from the client.

use std::sync::Arc;
use std::time::Duration;

use axum::http::request::Parts;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use desktop::{Cancel, Code, Error, Result};
use engine::ClientState;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, CallToolResult, ContentBlock, CreateMessageRequestParams,
    ProgressNotificationParam, SamplingMessage,
};
use rmcp::service::RequestContext;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::Server;
use crate::tools::{Caller, Reply, Sampling};

/// A person may have to approve the request, so this is long.
const SAMPLING_TIMEOUT: Duration = Duration::from_secs(120);

/// Progress beyond this many unsent reports is dropped.
const REQUEST_BACKLOG: usize = 32;

/// Placed in an HTTP request's extensions, and cancelled when nobody awaits the response any more.
#[derive(Clone, Default)]
pub struct Hangup(pub CancellationToken);

/// What the tool's thread asks the connection to do.
enum ClientRequest {
    Progress { done: f64, total: f64, message: String },
    Sample(Sampling, oneshot::Sender<Result<String>>),
}

struct Client {
    cancel: Cancel,
    client: Arc<ClientState>,
    requests: mpsc::Sender<ClientRequest>,
    offers_sampling: bool,
}

impl Caller for Client {
    fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    fn client(&self) -> &ClientState {
        &self.client
    }

    fn progress(&self, done: f64, total: f64, message: &str) {
        _ = self.requests.try_send(ClientRequest::Progress {
            done,
            total,
            message: message.to_owned(),
        });
    }

    fn sample(&self, request: Sampling) -> Option<Result<String>> {
        self.offers_sampling.then(|| {
            let (reply, answer) = oneshot::channel();
            _ = self.requests.blocking_send(ClientRequest::Sample(request, reply));
            answer.blocking_recv().unwrap_or_else(|_| Err(cancelled()))
        })
    }
}

pub async fn run(
    server: &Arc<Server>,
    client: &Arc<ClientState>,
    request: CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> CallToolResult {
    match outcome(server, client, request, context).await {
        // Some clients drop every content block when `structuredContent` is present.
        Ok(Reply { text, image, .. }) => {
            let image =
                image.map(|it| ContentBlock::image(BASE64_STANDARD.encode(it.bytes), it.mime_type));
            CallToolResult::success([ContentBlock::text(text)].into_iter().chain(image).collect())
        }
        Err(error) => failure(&error),
    }
}

pub fn failure(error: &Error) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(error.to_json().to_string())])
}

async fn outcome(
    server: &Arc<Server>,
    client: &Arc<ClientState>,
    request: CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> Result<Reply> {
    let slot = tokio::select! {
        biased;
        () = abandoned(server, context) => return Err(cancelled()),
        slot = Arc::clone(&server.running).acquire_owned() => slot,
    };

    let cancel = Cancel::default();
    let (requests, asked) = mpsc::channel(REQUEST_BACKLOG);
    let client = Client {
        client: Arc::clone(client),
        cancel: cancel.clone(),
        requests,
        offers_sampling: offers_sampling(context),
    };
    let shared = Arc::clone(server);
    let work = tokio::task::spawn_blocking(move || {
        let _slot = slot;
        shared.toolbox.call(&request.name, request.arguments.into(), &client)
    });

    // The requests end when the work drops its client.
    tokio::select! {
        () = forward_requests(asked, context) => {}
        () = abandoned(server, context) => cancel.cancel(),
    }
    let outcome = work.await;
    server.call_ended.notify_one();
    outcome.unwrap_or_else(|fault| Err(Code::Io.because(format!("a fault in deskhand: {fault}"))))
}

async fn abandoned(server: &Server, context: &RequestContext<RoleServer>) {
    let http = context.extensions.get::<Parts>();
    let hangup =
        http.and_then(|parts| parts.extensions.get::<Hangup>()).cloned().unwrap_or_default();
    tokio::select! {
        () = context.ct.cancelled() => {}
        () = hangup.0.cancelled() => {}
        () = server.stopping.cancelled() => {}
    }
}

fn offers_sampling(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version().is_some_and(|version| version.has_initialize())
        && context.client_capabilities().is_some_and(|offers| offers.sampling.is_some())
}

async fn forward_requests(
    mut asked: mpsc::Receiver<ClientRequest>,
    context: &RequestContext<RoleServer>,
) {
    let mut reported = f64::NEG_INFINITY;
    while let Some(request) = asked.recv().await {
        match request {
            ClientRequest::Progress { done, total, message } => {
                let Some(token) = context.meta.get_progress_token() else { continue };
                // MCP wants the figure to rise, though each step of a batch counts from zero.
                reported = done.max(reported + 0.001);
                let mut report =
                    ProgressNotificationParam::new(token, reported).with_message(message);
                report.total = (total >= reported).then_some(total);
                _ = context.peer.notify_progress(report).await;
            }
            ClientRequest::Sample(request, reply) => _ = reply.send(sample(request, context).await),
        }
    }
}

async fn sample(request: Sampling, context: &RequestContext<RoleServer>) -> Result<String> {
    let Sampling { instructions, prompt, max_tokens } = request;
    let question =
        CreateMessageRequestParams::new(vec![SamplingMessage::user_text(prompt)], max_tokens);
    let asking = context.peer.create_message(question.with_system_prompt(instructions));
    let answer = tokio::time::timeout(SAMPLING_TIMEOUT, asking)
        .await
        .map_err(|_| Code::Timeout.because("the client's model did not answer"))?
        .map_err(|error| Code::Io.because(format!("the client refused to sample: {error}")))?;
    let blocks = answer.message.content.into_vec();
    Ok(blocks.iter().filter_map(|block| Some(block.as_text()?.text.as_str())).collect())
}

fn cancelled() -> Error {
    Code::Cancelled.because("the call was cancelled")
}
