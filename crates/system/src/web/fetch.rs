//! One GET, with its redirects.

use std::io::{self, Read};
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::{Duration, Instant};

use desktop::{Cancel, Code, Error, Result};
use encoding_rs::UTF_8;
use rustls::crypto::CryptoProvider;
use ureq::config::Config;
use ureq::http::{Response, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Body, Proxy};
use url::{Host, Url};

use super::{address, markdown, route};
use crate::text::{preview, size};
use crate::worker;

const MOST_REDIRECTS: usize = 4;

/// Counted after decompression.
const LARGEST_BODY: u64 = 10 << 20;

/// For connecting, and again for the start of the response.
const STEP_LIMIT: Duration = Duration::from_secs(10);
const TOTAL_LIMIT: Duration = Duration::from_secs(30);

/// A fetched page.
#[derive(Debug)]
pub struct Page {
    /// Where redirects led, if there were any.
    pub redirected_to: Option<String>,
    /// HTML as Markdown, and other text as it is.
    pub text: String,
}

/// Fetches a page from a public address.
pub fn fetch(url: &str, cancel: &Cancel) -> Result<Page> {
    let fetcher = Fetcher {
        resolve: |name| Ok((name, 0).to_socket_addrs()?.map(|socket| socket.ip()).collect()),
        objection: address::objection,
        proxy: route::system_proxy,
        limit: TOTAL_LIMIT,
    };
    fetcher.fetch(url, cancel)
}

#[derive(Clone, Copy)]
struct Fetcher {
    resolve: fn(&str) -> io::Result<Vec<IpAddr>>,
    objection: fn(IpAddr) -> Option<&'static str>,
    proxy: fn(&Uri) -> Result<Option<Proxy>, ureq::Error>,
    limit: Duration,
}

impl Fetcher {
    fn fetch(self, url: &str, cancel: &Cancel) -> Result<Page> {
        let url = Url::parse(url).map_err(|error| {
            Code::InvalidArgument
                .because(format!("url is not valid ({error}); give one like https://example.com/"))
        })?;
        let watched = cancel.clone();
        worker::within("fetch the page", self.limit, cancel, move || self.follow(url, &watched))
    }

    fn follow(&self, mut url: Url, cancel: &Cancel) -> Result<Page> {
        let deadline = Instant::now() + self.limit;
        for redirects in 0..=MOST_REDIRECTS {
            let addresses = self.admit(&url).map_err(|mut error| {
                if redirects > 0 {
                    error.message.insert_str(0, "after a redirect: ");
                }
                error
            })?;
            cancel.check()?;
            let response = self.get(&url, addresses, deadline)?;
            let status = response.status();
            match response.headers().get(header::LOCATION) {
                Some(location) if status.is_redirection() => {
                    url = url.join(&String::from_utf8_lossy(location.as_bytes())).map_err(
                        |error| {
                            Code::Io.because(format!("the site redirects to a bad URL: {error}"))
                        },
                    )?;
                }
                _ if status.is_success() => {
                    let text = read(response.into_body())?;
                    return Ok(Page { redirected_to: (redirects > 0).then(|| url.into()), text });
                }
                _ => {
                    let code = match status.as_u16() {
                        404 | 410 => Code::NotFound,
                        401 | 403 => Code::PermissionDenied,
                        _ => Code::Io,
                    };
                    let url = preview(url.as_str(), 200);
                    return Err(code.because(format!("{url} answered HTTP {status}")));
                }
            }
        }
        Err(Code::Io.because(format!("the site redirects more than {MOST_REDIRECTS} times")))
    }

    /// The addresses of `url`, if it and every one of them may be fetched.
    fn admit(&self, url: &Url) -> Result<Vec<SocketAddr>> {
        address::check_url(url)?;
        let (Some(host), Some(port)) = (url.host(), url.port_or_known_default()) else {
            return Err(Code::InvalidArgument.because("the URL names no host"));
        };
        let addresses = match host {
            Host::Ipv4(address) => vec![address.into()],
            Host::Ipv6(address) => vec![address.into()],
            Host::Domain(name) => (self.resolve)(name).map_err(|error| {
                Code::NotFound.because(format!("could not look up {name}: {error}"))
            })?,
        };
        for &address in &addresses {
            if let Some(objection) = (self.objection)(address) {
                return Err(Code::PolicyDenied.because(format!(
                    "{host} is not fetched: {address} is {objection}. To read the page, open it \
                     in a browser and pass use_dom=true"
                )));
            }
        }
        Ok(addresses.into_iter().map(|address| SocketAddr::new(address, port)).collect())
    }

    fn get(&self, url: &Url, to: Vec<SocketAddr>, deadline: Instant) -> Result<Response<Body>> {
        let uri = Uri::try_from(url.as_str())
            .map_err(|error| failure(ureq::Error::Http(error.into())))?;
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Config::builder()
            .tls_config(tls.unversioned_rustls_crypto_provider(ring()).build())
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!("deskhand/", env!("CARGO_PKG_VERSION")))
            .accept("text/html, text/*;q=0.9, */*;q=0.5")
            .timeout_connect(Some(STEP_LIMIT))
            .timeout_recv_response(Some(STEP_LIMIT))
            .timeout_global(Some(deadline.saturating_duration_since(Instant::now())));
        let proxy = (self.proxy)(&uri).map_err(failure)?;
        let through = proxy
            .as_ref()
            .map(|proxy| format!(" (through the proxy {}:{})", proxy.host(), proxy.port()));
        route::agent(config, proxy, to).and_then(|agent| agent.get(uri).call()).map_err(|error| {
            let mut error = failure(error);
            error.message.extend(through);
            error
        })
    }
}

#[expect(deprecated, reason = "ring lacks only post-quantum key exchange")]
fn ring() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn read(body: Body) -> Result<String> {
    let media_type = body.mime_type().unwrap_or("text/html").trim().to_lowercase();
    if !markdown::is_text(&media_type) {
        return Err(Code::Unsupported.because(format!(
            "the page is {}, not text; download it with the shell",
            preview(&media_type, 100)
        )));
    }
    // Given a charset in the header, the reader yields UTF-8.
    let is_decoded = body.charset().is_some();
    let mut bytes = Vec::new();
    let read = body.into_reader().take(LARGEST_BODY + 1).read_to_end(&mut bytes);
    if read.map_err(|error| failure(error.into()))? as u64 > LARGEST_BODY {
        return Err(Code::TooLarge.because(format!(
            "the page is larger than {}; download it with the shell",
            size(LARGEST_BODY)
        )));
    }
    if !media_type.contains("html") {
        return Ok(UTF_8.decode(&bytes).0.into_owned());
    }
    let encoding = if is_decoded { UTF_8 } else { markdown::declared_encoding(&bytes) };
    markdown::from_html(&encoding.decode(&bytes).0)
}

fn failure(error: ureq::Error) -> Error {
    let code = if matches!(error, ureq::Error::Timeout(_)) { Code::Timeout } else { Code::Io };
    code.because(format!("could not fetch the page: {error}"))
}

#[cfg(all(test, target_os = "linux"))]
mod network_tests;
#[cfg(test)]
mod tests;
