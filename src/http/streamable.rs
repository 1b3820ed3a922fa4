//! Streamable HTTP at `/mcp`: rmcp's service, with our limits around it.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Json, Router};
use futures_util::StreamExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use super::{LEASE_INTEREST, MAX_SESSIONS, Refusal, body, too_many_sessions};
use crate::mcp::{Handler, Hangup, Server, message};

/// A session with no request and no open stream ends after this long.
const SESSION_IDLE: Duration = Duration::from_secs(30 * 60);

#[derive(Clone)]
struct Endpoint {
    service: StreamableHttpService<Handler, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
}

pub fn routes(server: &Arc<Server>, stateless: bool) -> Router {
    // A call whose connection breaks is cancelled, so there is no answer to keep for a resumption.
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(SESSION_IDLE);
    sessions.session_config.completed_cache_ttl = Duration::ZERO;
    sessions.session_config.sse_retry = None;
    let sessions = Arc::new(sessions);

    // The guard has checked `Host` and `Origin`, and `handle` the size.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_max_request_body_bytes(usize::MAX)
        .with_sse_retry(None)
        .with_legacy_session_mode(!stateless);
    let (server, interest) =
        (Arc::clone(server), if stateless { Duration::ZERO } else { LEASE_INTEREST });
    let handler = move || Ok(Handler::new(&server, interest));
    let service = StreamableHttpService::new(handler, Arc::clone(&sessions), config);
    Router::new()
        .route("/mcp", any(handle))
        .route("/mcp/", any(handle))
        .with_state(Endpoint { service, sessions })
}

async fn handle(State(endpoint): State<Endpoint>, request: Request) -> Result<Response, Refusal> {
    let (mut parts, mut body) = request.into_parts();
    if parts.method == Method::POST {
        let message = match message::read_json(&body::read(body, message::MAX_BYTES).await?) {
            Ok(message) => message,
            Err(answer) => return Ok((StatusCode::BAD_REQUEST, Json(answer)).into_response()),
        };
        if message["method"] == "initialize"
            && endpoint.sessions.sessions.read().await.len() >= MAX_SESSIONS
        {
            return Err(too_many_sessions());
        }
        body = message.to_string().into();
    }

    // rmcp lets a call outlive its connection, but a vanished client must not keep the desktop.
    let hangup = Hangup::default();
    let awaited = hangup.0.clone().drop_guard();
    parts.extensions.insert(hangup);
    let response = endpoint.service.handle(Request::from_parts(parts, body)).await;
    Ok(response.map(|body| {
        Body::from_stream(Body::new(body).into_data_stream().inspect(move |_| _ = &awaited))
    }))
}
