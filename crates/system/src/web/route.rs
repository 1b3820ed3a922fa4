//! How a request reaches the addresses that were checked: directly, or through the system's proxy.
//!
//! Nobody looks the name up a second time. A proxy is asked for a tunnel to an address, and the
//! name serves only for TLS and the `Host` header.

use std::net::SocketAddr;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use ureq::config::{Config, ConfigBuilder};
use ureq::http::Uri;
use ureq::typestate::AgentScope;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    ConnectProxyConnector, ConnectionDetails, Connector, DefaultConnector, NextTimeout,
    RustlsConnector, SocksConnector, TcpConnector,
};
use ureq::{Agent, Error, Proxy, ProxyProtocol};

/// The proxy that the environment, or else the system's settings, name for `uri`.
pub(super) fn system_proxy(uri: &Uri) -> Result<Option<Proxy>, Error> {
    if let Some(named) = Matcher::from_env().intercept(uri) {
        return proxy(&named, named.uri().scheme_str().unwrap_or("http")).map(Some);
    }
    // Windows' `https=host` is a plain proxy for https pages, which the matcher takes for TLS.
    let named = Matcher::from_system().intercept(uri);
    let plain = |named: Intercept| match named.uri().scheme_str() {
        Some("https") | None => proxy(&named, "http"),
        Some(scheme) => proxy(&named, scheme),
    };
    named.map(plain).transpose()
}

fn proxy(named: &Intercept, scheme: &str) -> Result<Proxy, Error> {
    let host = named.uri().host().ok_or(Error::InvalidProxyUrl)?;
    let mut proxy = Proxy::builder(ProxyProtocol::try_from(scheme)?).host(host);
    if let Some(port) = named.uri().port_u16() {
        proxy = proxy.port(port);
    }
    let basic = named.basic_auth().and_then(|header| {
        let pair = BASE64_STANDARD.decode(header.as_bytes().strip_prefix(b"Basic ")?);
        String::from_utf8(pair.ok()?).ok()
    });
    if let Some((user, password)) = named.raw_auth().or_else(|| basic.as_ref()?.split_once(':')) {
        proxy = proxy.username(user).password(password);
    }
    proxy.resolve_target(false).build()
}

/// A client whose requests go to one of `addresses`, whatever name they bear.
pub(super) fn agent(
    config: ConfigBuilder<AgentScope>,
    proxy: Option<Proxy>,
    addresses: Vec<SocketAddr>,
) -> Result<Agent, Error> {
    let config = config.proxy(proxy).build();
    if config.proxy().is_none() {
        return Ok(Agent::with_parts(config, DefaultConnector::default(), Checked(addresses)));
    }
    // Not every proxy has IPv6.
    let address = addresses.into_iter().min_by_key(SocketAddr::is_ipv6);
    let address = address.ok_or(Error::HostNotFound)?.to_string();
    let tunnel = Tunnel {
        to: Uri::builder().scheme("http").authority(address).path_and_query("/").build()?,
        proxies: SocksConnector::default().chain(ConnectProxyConnector::default()),
    };
    let connector = tunnel.chain(TcpConnector::default()).chain(RustlsConnector::default());
    // Only the proxy's own name is looked up.
    Ok(Agent::with_parts(config, connector, DefaultResolver::default()))
}

/// Tells a proxy the checked address in place of the name.
#[derive(Debug)]
struct Tunnel<C> {
    to: Uri,
    proxies: C,
}

impl<C: Connector> Connector for Tunnel<C> {
    type Out = C::Out;

    fn connect(&self, details: &ConnectionDetails, _: Option<()>) -> Result<Option<C::Out>, Error> {
        let to_address = ConnectionDetails {
            uri: &self.to,
            addrs: details.addrs.clone(),
            current_time: details.current_time.clone(),
            run_connector: details.run_connector.clone(),
            register_shutdown: details.register_shutdown.clone(),
            ..*details
        };
        self.proxies.connect(&to_address, None)
    }
}

/// Answers the client's look-up with the addresses that were checked.
#[derive(Debug)]
struct Checked(Vec<SocketAddr>);

impl Resolver for Checked {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        const CAPACITY: usize = 16;
        let mut addresses = self.empty();
        self.0.iter().take(CAPACITY).for_each(|&address| addresses.push(address));
        if addresses.is_empty() { Err(Error::HostNotFound) } else { Ok(addresses) }
    }
}
