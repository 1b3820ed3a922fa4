//! Who may call: the bearer key, the tokens that OAuth has issued, and a brake on guessing.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::expiring::Expiring;
use super::guard::BaseUrl;
use super::listener::Peer;
use super::{Refusal, oauth, random_token, refusal};
use crate::config::{Network, Secret};
use crate::gate::TOKEN_PREFIX;

pub const TOKEN_LIFETIME: Duration = Duration::from_secs(3600);
const MAX_TOKENS: usize = 1024;

/// An address that fails this often within the window is refused for the rest of it.
const MAX_FAILURES: u32 = 30;
const FAILURE_WINDOW: Duration = Duration::from_secs(60);
const MAX_FAILING_PEERS: usize = 4096;

/// Credentials are looked up by digest, so the time taken tells nothing about them.
pub type Fingerprint = [u8; 32];

pub fn fingerprint(credential: &str) -> Fingerprint {
    Sha256::digest(credential).into()
}

pub struct Logins {
    key: Option<Secret>,
    has_oauth: bool,
    tokens: Mutex<Expiring<Fingerprint, ()>>,
    failures: Mutex<Expiring<IpAddr, u32>>,
}

impl Logins {
    pub fn new(network: &Network) -> Self {
        Self {
            key: network.auth_key.clone(),
            has_oauth: network.oauth.is_some(),
            tokens: Mutex::new(Expiring::new(MAX_TOKENS, TOKEN_LIFETIME)),
            failures: Mutex::new(Expiring::new(MAX_FAILING_PEERS, FAILURE_WINDOW)),
        }
    }

    pub fn issue_token(&self, now: Instant) -> anyhow::Result<String> {
        let token = format!("{TOKEN_PREFIX}{}", random_token()?);
        self.tokens.lock().insert(fingerprint(&token), (), now);
        Ok(token)
    }

    /// Counts a try at a credential. While an address is braked, a right guess fails like the rest.
    pub fn attempt(&self, peer: IpAddr, is_right: bool, now: Instant) -> Result<bool, Refusal> {
        let mut failures = self.failures.lock();
        match failures.get_mut(&peer, now) {
            Some(count) if *count >= MAX_FAILURES => {
                let reason = format!("{MAX_FAILURES} failed logins; wait {FAILURE_WINDOW:?}");
                return Err(refusal(StatusCode::TOO_MANY_REQUESTS, reason));
            }
            _ if is_right => {}
            Some(count) => *count += 1,
            None => failures.insert(peer, 1, now),
        }
        Ok(is_right)
    }

    fn knows(&self, credential: &str, now: Instant) -> bool {
        self.key.as_ref().is_some_and(|key| key.matches(credential))
            || self.tokens.lock().get_mut(&fingerprint(credential), now).is_some()
    }
}

/// Lets through only a request with the key or a live token, if the server has either.
pub async fn require(
    State(logins): State<Arc<Logins>>,
    Extension(Peer(peer)): Extension<Peer>,
    Extension(BaseUrl(base)): Extension<BaseUrl>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    if logins.key.is_none() && !logins.has_oauth {
        return Ok(next.run(request).await);
    }
    let now = Instant::now();
    // A request without a credential is how OAuth begins, so it is not a failed login.
    let reason = match bearer(&request) {
        Some(offered) if logins.attempt(peer, logins.knows(offered, now), now)? => None,
        Some(_) => Some("the key or token is wrong, or has expired"),
        None => Some("send the header Authorization: Bearer KEY"),
    };
    let Some(reason) = reason else { return Ok(next.run(request).await) };
    let challenge = if logins.has_oauth {
        format!(r#"Bearer resource_metadata="{base}{}""#, oauth::RESOURCE_METADATA)
    } else {
        "Bearer".to_owned()
    };
    let challenge = [(header::WWW_AUTHENTICATE, challenge)];
    Ok((challenge, refusal(StatusCode::UNAUTHORIZED, reason)).into_response())
}

fn bearer(request: &Request) -> Option<&str> {
    let value = str::from_utf8(request.headers().get(header::AUTHORIZATION)?.as_bytes()).ok()?;
    let (scheme, credential) = value.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| credential.trim())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Settings;

    fn logins() -> Logins {
        Logins::new(&Settings::from_flags(&[]).unwrap().network)
    }

    #[test]
    fn a_token_lasts_an_hour() {
        let (logins, start) = (logins(), Instant::now());
        let token = logins.issue_token(start).unwrap();
        assert!(logins.knows(&token, start + Duration::from_secs(3599)));
        assert!(!logins.knows(&token, start + Duration::from_secs(3600)));
    }

    #[test]
    fn guessing_brakes_one_address_for_a_minute() {
        let (logins, start) = (logins(), Instant::now());
        let (guesser, other) = (IpAddr::from([192, 0, 2, 1]), IpAddr::from([192, 0, 2, 2]));
        for _ in 0..MAX_FAILURES {
            assert_eq!(logins.attempt(guesser, false, start).ok(), Some(false));
        }
        assert_eq!(logins.attempt(guesser, true, start).ok(), None);
        assert_eq!(logins.attempt(other, true, start).ok(), Some(true));
        assert_eq!(logins.attempt(guesser, true, start + FAILURE_WINDOW).ok(), Some(true));
    }
}
