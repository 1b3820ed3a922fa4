//! OAuth's authorization code flow with PKCE, for the one client that the settings name.
//!
//! Nobody is asked for consent: a code is worthless without the client's secret.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine as _};
use parking_lot::Mutex;
use serde_json::{Value, json};
use url::{Host, Url, form_urlencoded};

use super::expiring::Expiring;
use super::guard::BaseUrl;
use super::listener::Peer;
use super::logins::{Fingerprint, Logins, TOKEN_LIFETIME, fingerprint};
use super::{Refusal, body, random_token};
use crate::config::{Network, OAuthClient};

pub const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";

const CODE_LIFETIME: Duration = Duration::from_secs(300);
const MAX_CODES: usize = 256;
const MAX_FORM_BYTES: usize = 16 << 10;

struct Authority {
    client: OAuthClient,
    logins: Arc<Logins>,
    codes: Mutex<Expiring<Fingerprint, Grant>>,
}

/// What a code was issued for.
struct Grant {
    challenge: Fingerprint,
    redirect_uri: String,
}

type Parameters = HashMap<String, String>;

pub fn routes(network: &Network, logins: Arc<Logins>) -> Router {
    let Some(client) = network.oauth.clone() else { return Router::new() };
    let codes = Mutex::new(Expiring::new(MAX_CODES, CODE_LIFETIME));
    Router::new()
        .route(RESOURCE_METADATA, get(resource_metadata))
        .route(&format!("{RESOURCE_METADATA}/{{*resource}}"), get(resource_metadata))
        .route("/.well-known/oauth-authorization-server", get(server_metadata))
        .route("/oauth/register", post(register))
        .route("/oauth/authorize", get(authorize))
        .route("/oauth/token", post(token))
        .with_state(Arc::new(Authority { client, logins, codes }))
}

async fn resource_metadata(
    Extension(BaseUrl(base)): Extension<BaseUrl>,
    path: Option<Path<String>>,
) -> Json<Value> {
    Json(json!({
        "resource": path.map_or_else(|| base.clone(), |Path(path)| format!("{base}/{path}")),
        "authorization_servers": [base],
        "bearer_methods_supported": ["header"],
    }))
}

async fn server_metadata(Extension(BaseUrl(base)): Extension<BaseUrl>) -> Json<Value> {
    Json(json!({
        "issuer": base,
        "authorization_endpoint": format!("{base}/oauth/authorize"),
        "token_endpoint": format!("{base}/oauth/token"),
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["client_secret_post"],
        "authorization_response_iss_parameter_supported": true,
    }))
}

async fn register() -> Failure {
    let description = "give the client the server's --oauth-client-id and --oauth-client-secret";
    Failure::OAuth(StatusCode::FORBIDDEN, "registration_disabled", description)
}

async fn authorize(
    State(authority): State<Arc<Authority>>,
    Extension(BaseUrl(issuer)): Extension<BaseUrl>,
    Query(parameters): Query<Parameters>,
) -> Result<Response, Failure> {
    let given = |name| parameters.get(name).map_or("", String::as_str);
    if given("response_type") != "code" {
        return Err(bad("unsupported_response_type", "response_type must be code"));
    }
    if given("client_id") != authority.client.id {
        return Err(bad("invalid_client", "unknown client_id"));
    }
    let uri = given("redirect_uri");
    let is_registered = authority.client.redirect_uris.iter().any(|known| known.0 == uri);
    let redirect = Url::parse(uri).ok().filter(|url| is_registered || is_loopback(url));
    let mut redirect = redirect.ok_or_else(|| {
        bad("invalid_request", "redirect_uri is neither on loopback nor in --oauth-redirect-uris")
    })?;
    let digest = BASE64_URL_SAFE_NO_PAD.decode(given("code_challenge")).ok();
    let challenge = digest
        .and_then(|digest| Fingerprint::try_from(digest).ok())
        .filter(|_| given("code_challenge_method") == "S256")
        .ok_or_else(|| bad("invalid_request", "an S256 code_challenge is required"))?;

    let code = random_token().map_err(Refusal::from)?;
    let grant = Grant { challenge, redirect_uri: uri.to_owned() };
    authority.codes.lock().insert(fingerprint(&code), grant, Instant::now());
    let state = parameters.get_key_value("state");
    redirect.query_pairs_mut().extend_pairs([("code", code), ("iss", issuer)]).extend_pairs(state);
    Ok((StatusCode::FOUND, [(header::LOCATION, String::from(redirect))]).into_response())
}

async fn token(
    State(authority): State<Arc<Authority>>,
    Extension(Peer(peer)): Extension<Peer>,
    body: Body,
) -> Result<Response, Failure> {
    let body = body::read(body, MAX_FORM_BYTES).await?;
    let parameters: Parameters = serde_json::from_slice(&body)
        .unwrap_or_else(|_| form_urlencoded::parse(&body).into_owned().collect());
    let given = |name| parameters.get(name).map_or("", String::as_str);
    let Authority { client, logins, codes } = &*authority;
    let now = Instant::now();

    if given("grant_type") != "authorization_code" {
        return Err(bad("unsupported_grant_type", "grant_type must be authorization_code"));
    }
    let is_client =
        given("client_id") == client.id && client.secret.matches(given("client_secret"));
    if !logins.attempt(peer, is_client, now)? {
        let description = "wrong client_id or client_secret";
        return Err(Failure::OAuth(StatusCode::UNAUTHORIZED, "invalid_client", description));
    }
    let grant = codes.lock().take(&fingerprint(given("code")), now);
    let grant =
        grant.ok_or_else(|| bad("invalid_grant", "the code is unknown, used or expired"))?;
    if parameters.get("redirect_uri").is_some_and(|uri| *uri != grant.redirect_uri) {
        return Err(bad("invalid_grant", "the code was issued for another redirect_uri"));
    }
    if fingerprint(given("code_verifier")) != grant.challenge {
        return Err(bad("invalid_grant", "code_verifier does not match the challenge"));
    }

    let token = json!({
        "access_token": logins.issue_token(now).map_err(Refusal::from)?,
        "token_type": "Bearer",
        "expires_in": TOKEN_LIFETIME.as_secs(),
    });
    Ok(([(header::CACHE_CONTROL, "no-store")], Json(token)).into_response())
}

fn is_loopback(url: &Url) -> bool {
    let is_here = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    is_here && matches!(url.scheme(), "http" | "https") && url.fragment().is_none()
}

enum Failure {
    /// An error code of RFC 6749, and its description.
    OAuth(StatusCode, &'static str, &'static str),
    Http(Refusal),
}

fn bad(error: &'static str, description: &'static str) -> Failure {
    Failure::OAuth(StatusCode::BAD_REQUEST, error, description)
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Http(refusal)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        match self {
            Self::OAuth(status, error, description) => {
                let body = json!({ "error": error, "error_description": description });
                (status, Json(body)).into_response()
            }
            Self::Http(refusal) => refusal.into_response(),
        }
    }
}
