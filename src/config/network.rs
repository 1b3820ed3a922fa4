//! The settings that say how clients reach the server, and who may.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};
use ipnet::IpNet;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use url::Url;

use super::keys::{self, Key};
use super::sources::Sources;
use super::value::{Parsed, Setting, Within, choose};

/// How clients reach the server, and who may.
#[derive(Clone, Debug)]
pub struct Network {
    /// What carries MCP.
    pub transport: Transport,
    /// A name or an address, without brackets.
    pub host: String,
    /// 0 picks a free port.
    pub port: u16,
    /// Whether each HTTP request stands alone.
    pub stateless: bool,
    /// The bearer key.
    pub auth_key: Option<Secret>,
    /// The one client that may use OAuth.
    pub oauth: Option<OAuthClient>,
    /// Whether to listen beyond loopback with neither.
    pub allow_insecure_remote: bool,
    /// The server's identity, when it speaks HTTPS.
    pub tls: Option<Tls>,
    /// Empty admits every address.
    pub ip_allowlist: Vec<IpNet>,
    /// The web pages that may call.
    pub cors_origins: Vec<Origin>,
}

impl Network {
    pub(super) fn resolve(sources: &Sources) -> Result<Self> {
        let (id, secret) = (&keys::OAUTH_CLIENT_ID, &keys::OAUTH_CLIENT_SECRET);
        let oauth = both((id, sources.get(id)?), (secret, sources.get(secret)?))?;
        let redirect_uris = sources.get(&keys::OAUTH_REDIRECT_URIS)?;
        let (certificate, key) = (&keys::SSL_CERTFILE, &keys::SSL_KEYFILE);
        let tls = both((certificate, sources.path(certificate)?), (key, sources.path(key)?))?;
        let host = sources.get::<Option<String>>(&keys::HOST)?;
        Ok(Self {
            transport: sources.get(&keys::TRANSPORT)?,
            host: host.as_deref().unwrap_or(keys::HOST.default).trim_matches(['[', ']']).to_owned(),
            port: sources.get::<Within<0, 65_535>>(&keys::PORT)?.0.try_into()?,
            stateless: sources.get(&keys::STATELESS_HTTP)?,
            auth_key: sources.get(&keys::AUTH_KEY)?,
            oauth: oauth.map(|(id, secret)| OAuthClient { id, secret, redirect_uris }),
            allow_insecure_remote: sources.get(&keys::ALLOW_INSECURE_REMOTE)?,
            tls: tls.map(|(certificate, key)| Tls { certificate, key }),
            ip_allowlist: sources.get(&keys::IP_ALLOWLIST)?,
            cors_origins: sources.get(&keys::CORS_ORIGINS)?,
        })
    }

    /// `http` or `https`.
    pub fn scheme(&self) -> &'static str {
        if self.tls.is_some() { "https" } else { "http" }
    }

    /// Where a client finds MCP, if it reaches this machine as `host`.
    pub fn url(&self, host: &str, port: u16) -> String {
        let host = if host.contains(':') { format!("[{host}]") } else { host.to_owned() };
        format!("{}://{host}:{port}{}", self.scheme(), self.transport.path())
    }

    /// Our own credentials, which no log may hold.
    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        self.auth_key.iter().chain(self.oauth.as_ref().map(|client| &client.secret))
    }
}

fn both<A, B>(a: (&Key, Option<A>), b: (&Key, Option<B>)) -> Result<Option<(A, B)>> {
    match (a, b) {
        ((_, Some(a)), (_, Some(b))) => Ok(Some((a, b))),
        ((_, None), (_, None)) => Ok(None),
        ((a, _), (b, _)) => {
            let [a, b] = [a, b].map(|key| key.flag.unwrap_or(key.variable));
            bail!("--{a} and --{b} go together; set both or neither")
        }
    }
}

/// What carries MCP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    /// Standard input and output.
    Stdio,
    /// Streamable HTTP at `/mcp`.
    StreamableHttp,
    /// The older pair of `/sse` and `/messages/`.
    Sse,
}

impl Transport {
    /// The name in the settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::StreamableHttp => "streamable-http",
            Self::Sse => "sse",
        }
    }

    /// The path that an HTTP client starts at.
    pub fn path(self) -> &'static str {
        if self == Self::Sse { "/sse" } else { "/mcp" }
    }
}

impl Setting for Transport {
    fn from_text(text: &str) -> Parsed<Self> {
        choose(text, &[Self::Stdio, Self::StreamableHttp, Self::Sse].map(|it| (it.name(), it)))
    }
}

/// The one client that may use OAuth.
#[derive(Clone, Debug)]
pub struct OAuthClient {
    /// Its `client_id`.
    pub id: String,
    /// Its `client_secret`.
    pub secret: Secret,
    /// Where it may return to, besides loopback.
    pub redirect_uris: Vec<RedirectUri>,
}

/// A registered redirect address, which a request must give letter for letter.
#[derive(Clone, Debug)]
pub struct RedirectUri(pub String);

impl Setting for RedirectUri {
    fn from_text(text: &str) -> Parsed<Self> {
        match Url::parse(text) {
            Ok(url) if url.scheme() == "http" => Err(format!(
                "has {text:?}, but a code must not travel by http; loopback needs no entry"
            )),
            Ok(url) if !url.cannot_be_a_base() && url.fragment().is_none() => Ok(Self(text.into())),
            _ => Err(format!("has {text:?}, which is no address such as https://app.example/back")),
        }
    }
}

/// The server's identity, as PEM files.
#[derive(Clone, Debug)]
pub struct Tls {
    /// The certificate chain.
    pub certificate: PathBuf,
    /// The private key.
    pub key: PathBuf,
}

/// A credential. It does not show in debug output.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    /// The credential itself.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Compares digests, so the time taken tells neither the contents nor the length.
    pub fn matches(&self, offered: &str) -> bool {
        Sha256::digest(&self.0).as_slice().ct_eq(Sha256::digest(offered).as_slice()).into()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

impl Setting for Secret {
    fn from_text(text: &str) -> Parsed<Self> {
        String::from_text(text).map(Self)
    }
}

/// A web origin, spelt as a browser's `Origin` header spells it.
#[derive(Clone, Debug)]
pub struct Origin(pub String);

impl Setting for Origin {
    fn from_text(text: &str) -> Parsed<Self> {
        let is_bare = |url: &Url| url.has_host() && matches!(url.path(), "" | "/");
        match Url::parse(text).ok().filter(is_bare) {
            Some(url) => Ok(Self(url[..url::Position::AfterPort].to_owned())),
            None => {
                Err(format!("has {text:?}, which is no origin such as https://app.example.com"))
            }
        }
    }
}
