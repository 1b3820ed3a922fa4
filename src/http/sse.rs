//! The transport of protocol version 2024-11-05: events from `/sse`, and messages to `/messages/`.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use rmcp::model::ClientJsonRpcMessage;
use serde::Deserialize;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::{
    LEASE_INTEREST, MAX_SESSIONS, Refusal, body, random_token, refusal, too_many_sessions,
};
use crate::mcp::{Handler, Pipe, Server, message};

struct Endpoint {
    server: Arc<Server>,
    sessions: Mutex<HashMap<String, mpsc::Sender<ClientJsonRpcMessage>>>,
}

/// Lives as long as the client's event stream. Dropping it cancels the client's calls.
struct Session {
    endpoint: Arc<Endpoint>,
    id: String,
    task: JoinHandle<()>,
}

impl Drop for Session {
    fn drop(&mut self) {
        self.task.abort();
        self.endpoint.sessions.lock().remove(&self.id);
    }
}

#[derive(Deserialize)]
struct Address {
    session_id: String,
}

pub fn routes(server: &Arc<Server>) -> Router {
    Router::new()
        .route("/sse", get(events))
        .route("/sse/", get(events))
        .route("/messages", post(deliver))
        .route("/messages/", post(deliver))
        .with_state(Arc::new(Endpoint { server: Arc::clone(server), sessions: Mutex::default() }))
}

async fn events(State(endpoint): State<Arc<Endpoint>>) -> Result<Response, Refusal> {
    if endpoint.sessions.lock().len() >= MAX_SESSIONS {
        return Err(too_many_sessions());
    }
    let id = random_token()?;
    let first = Event::default().event("endpoint").data(format!("/messages/?session_id={id}"));
    let (pipe, serving) = Pipe::open(Handler::new(&endpoint.server, LEASE_INTEREST));
    endpoint.sessions.lock().insert(id.clone(), pipe.to_server);
    let session = Session { endpoint, id, task: tokio::spawn(serving) };

    let rest = stream::unfold((pipe.from_server, session), async |(mut messages, session)| {
        let event = Event::default().event("message").json_data(messages.recv().await?);
        Some((event, (messages, session)))
    });
    let events = stream::iter([Ok(first)]).chain(rest);
    Ok(Sse::new(events).keep_alive(KeepAlive::default()).into_response())
}

async fn deliver(
    State(endpoint): State<Arc<Endpoint>>,
    Query(address): Query<Address>,
    body: Body,
) -> Result<Response, Refusal> {
    let gone = || refusal(StatusCode::NOT_FOUND, "no such session; open /sse again");
    let session = endpoint.sessions.lock().get(&address.session_id).cloned().ok_or_else(gone)?;
    match message::read(&body::read(body, message::MAX_BYTES).await?) {
        Ok(message) => session.send(message).await.map_err(|_| gone())?,
        Err(answer) => return Ok((StatusCode::BAD_REQUEST, Json(answer)).into_response()),
    }
    Ok(StatusCode::ACCEPTED.into_response())
}
