//! The checks on where a request comes from: its `Host`, its `Origin` and its address.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::listener::Peer;
use super::{Refusal, refusal};
use crate::config::Network;

const CORS_METHODS: &str = "GET, POST, DELETE, OPTIONS";
const CORS_REQUEST_HEADERS: &str = "Content-Type, Authorization, Mcp-Session-Id, \
    Mcp-Protocol-Version, Mcp-Method, Mcp-Name, Last-Event-ID";
const CORS_RESPONSE_HEADERS: &str = "Mcp-Session-Id, WWW-Authenticate";

/// The scheme, host and port by which a client reached us. On a wildcard bind only it knows them.
#[derive(Clone)]
pub struct BaseUrl(pub String);

pub struct Guard {
    network: Network,
    /// The names that the server answers to. `None` for any.
    hosts: Option<Vec<String>>,
}

impl Guard {
    pub fn new(network: &Network, bound: &[SocketAddr]) -> Self {
        let addresses = || bound.iter().map(SocketAddr::ip);
        let mut hosts: Vec<_> = addresses().map(|address| address.to_string()).collect();
        hosts.push(network.host.clone());
        if addresses().any(|address| address.is_loopback()) {
            hosts.extend(["localhost", "127.0.0.1", "::1"].map(String::from));
        }
        let any = network.allow_insecure_remote || addresses().any(|it| it.is_unspecified());
        Self { network: network.clone(), hosts: (!any).then_some(hosts) }
    }

    fn admit(&self, peer: IpAddr, path: &str, headers: &HeaderMap) -> Result<BaseUrl, Refusal> {
        let base = self.base_url(headers)?;
        // A page that rebinds its own name to us has our origin too, unless `Host` is checked.
        let is_own = |origin| self.hosts.is_some() && origin == base.0.as_str();
        let mut origins = headers.get_all(header::ORIGIN).into_iter();
        if origins.any(|origin| !self.lists(origin) && !is_own(origin)) {
            return Err(refusal(StatusCode::FORBIDDEN, "this Origin is not in --cors-origins"));
        }
        let ranges = &self.network.ip_allowlist;
        if path != "/health" && !ranges.is_empty() && !ranges.iter().any(|it| it.contains(&peer)) {
            return Err(refusal(StatusCode::FORBIDDEN, format!("{peer} is not in --ip-allowlist")));
        }
        Ok(base)
    }

    fn base_url(&self, headers: &HeaderMap) -> Result<BaseUrl, Refusal> {
        let is_ours = |authority: &Authority| {
            let name = authority.host().trim_matches(['[', ']']);
            let answers =
                |hosts: &Vec<String>| hosts.iter().any(|it| it.eq_ignore_ascii_case(name));
            !authority.as_str().contains('@') && self.hosts.as_ref().is_none_or(answers)
        };
        let host = headers.get(header::HOST).and_then(|it| Authority::try_from(it.as_bytes()).ok());
        match host.filter(is_ours) {
            Some(authority) => Ok(BaseUrl(format!("{}://{authority}", self.network.scheme()))),
            None => {
                Err(refusal(StatusCode::BAD_REQUEST, "the Host header does not name this server"))
            }
        }
    }

    fn lists(&self, origin: &HeaderValue) -> bool {
        self.network.cors_origins.iter().any(|listed| origin == listed.0.as_str())
    }
}

pub async fn check(
    State(guard): State<Arc<Guard>>,
    Extension(Peer(peer)): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let origin = request.headers().get(header::ORIGIN).filter(|it| guard.lists(it)).cloned();
    let mut response = if request.method() == Method::OPTIONS {
        StatusCode::OK.into_response()
    } else {
        match guard.admit(peer, request.uri().path(), request.headers()) {
            Ok(base) => {
                request.extensions_mut().insert(base);
                next.run(request).await
            }
            Err(refusal) => refusal.into_response(),
        }
    };
    if let Some(origin) = origin {
        response.headers_mut().extend([
            (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin),
            (header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static(CORS_METHODS)),
            (header::ACCESS_CONTROL_ALLOW_HEADERS, HeaderValue::from_static(CORS_REQUEST_HEADERS)),
            (
                header::ACCESS_CONTROL_EXPOSE_HEADERS,
                HeaderValue::from_static(CORS_RESPONSE_HEADERS),
            ),
            (header::VARY, HeaderValue::from_static("Origin")),
        ]);
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Settings;

    /// The status that a server bound to `host` gives, without any socket.
    fn status(host: &str, peer: &str, allowlist: &str, headers: &[(&'static str, &str)]) -> u16 {
        let settings =
            Settings::from_flags(&[("host", host), ("ip-allowlist", allowlist)]).unwrap();
        let guard = Guard::new(&settings.network, &[(host.parse::<IpAddr>().unwrap(), 80).into()]);
        let headers =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        let verdict = guard.admit(peer.parse().unwrap(), "/mcp", &headers.collect());
        verdict.map_or_else(|refusal| refusal.status.as_u16(), |_| 200)
    }

    #[test]
    fn the_bind_decides_which_hosts_are_answered() {
        for (bind, host, expected) in [
            ("127.0.0.1", "LOCALHOST:8000", 200),
            ("127.0.0.1", "[::1]:8000", 200),
            ("127.0.0.1", "localhost.example.com", 400),
            ("127.0.0.1", "example.com@localhost", 400),
            ("192.0.2.7", "192.0.2.7:8000", 200),
            ("192.0.2.7", "localhost:8000", 400),
            ("0.0.0.0", "vm.example.com", 200),
            ("0.0.0.0", "not a host", 400),
        ] {
            assert_eq!(
                status(bind, "127.0.0.1", "", &[("host", host)]),
                expected,
                "{bind} as {host}"
            );
        }
    }

    #[test]
    fn the_servers_own_origin_counts_only_where_host_is_checked() {
        let headers = [("host", "localhost:80"), ("origin", "http://localhost:80")];
        assert_eq!(status("127.0.0.1", "127.0.0.1", "", &headers), 200);
        assert_eq!(status("0.0.0.0", "127.0.0.1", "", &headers), 403);
    }

    #[test]
    fn the_allowlist_takes_addresses_and_ranges_of_both_families() {
        let list = "192.0.2.0/25, 198.51.100.9, 2001:db8::/32";
        for (peer, expected) in [
            ("192.0.2.127", 200),
            ("192.0.2.128", 403),
            ("198.51.100.9", 200),
            ("2001:db8::1", 200),
            ("127.0.0.1", 403),
        ] {
            assert_eq!(status("0.0.0.0", peer, list, &[("host", "vm")]), expected, "{peer}");
        }
    }
}
