//! MCP over the network. Whoever gets in owns the machine, so each request passes [`guard`] first.

mod body;
mod expiring;
mod guard;
mod listener;
mod logins;
mod oauth;
mod sse;
mod streamable;
pub mod tls;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, middleware};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine as _};
use serde_json::json;

use guard::Guard;
pub use listener::Binding;
use logins::Logins;

use crate::config::{Network, Transport};
use crate::mcp::Server;

/// More clients than this are refused until one leaves.
const MAX_SESSIONS: usize = 256;

/// How long after its last call a client still hears when the desktop changes hands.
const LEASE_INTEREST: Duration = Duration::from_secs(60);

/// How long the answers of cancelled calls get to be sent.
const FLUSH: Duration = Duration::from_millis(100);

/// Serves until `stop` completes.
pub async fn serve(
    server: &Arc<Server>,
    network: &Network,
    binding: Binding,
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let logins = Arc::new(Logins::new(network));
    let guard = Arc::new(Guard::new(network, binding.addresses()));
    let transport = match network.transport {
        Transport::Sse => sse::routes(server),
        _ => streamable::routes(server, network.stateless),
    };
    let endpoint = network.transport.path();
    let app = transport
        .layer(middleware::from_fn_with_state(Arc::clone(&logins), logins::require))
        .merge(oauth::routes(network, logins))
        .route("/health", get(|| async { Json(json!({ "status": "ok" })) }))
        .fallback(
            move || async move { refusal(StatusCode::NOT_FOUND, format!("MCP is at {endpoint}")) },
        )
        .layer(middleware::from_fn_with_state(guard, guard::check));

    let listeners = binding.listen().await?;
    tracing::info!("listening on {}", network.url(&network.host, listeners.port));
    tokio::select! {
        () = listeners.serve(app) => {}
        () = stop => {}
    }
    server.stop().await;
    tokio::time::sleep(FLUSH).await;
    Ok(())
}

/// 32 random bytes, in a form that is safe in a URL and a header.
pub fn random_token() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| anyhow!("the system gave no randomness: {error}"))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

/// A request that goes no further.
struct Refusal {
    status: StatusCode,
    reason: String,
}

fn refusal(status: StatusCode, reason: impl Into<String>) -> Refusal {
    Refusal { status, reason: reason.into() }
}

fn too_many_sessions() -> Refusal {
    let reason = format!("the server has {MAX_SESSIONS} sessions open; end one and try again");
    refusal(StatusCode::SERVICE_UNAVAILABLE, reason)
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let kind = self.status.canonical_reason().unwrap_or_default();
        (self.status, Json(json!({ "error": format!("{kind}: {}", self.reason) }))).into_response()
    }
}
