//! The server's certificate: loading one, and making one.

use std::sync::Arc;

use anyhow::{Context, Result};
use jiff::{ToSpan, ZonedDateTime, civil::Date};
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair, date_time_ymd};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::TlsAcceptor;

use crate::config::{self, Tls};

/// Apple's systems refuse a server certificate that lasts more than 825 days.
const LIFETIME_DAYS: i64 = 820;

pub(super) fn acceptor(tls: &Tls) -> Result<TlsAcceptor> {
    let chain = CertificateDer::pem_slice_iter(config::read_text(&tls.certificate)?.as_bytes())
        .collect::<Result<Vec<_>, _>>()
        .ok()
        .filter(|chain| !chain.is_empty())
        .with_context(|| format!("{} holds no PEM certificate", tls.certificate.display()))?;
    let key = PrivateKeyDer::from_pem_slice(config::read_text(&tls.key)?.as_bytes())
        .with_context(|| format!("{} holds no unencrypted PEM private key", tls.key.display()))?;
    #[expect(deprecated, reason = "ring lacks only post-quantum key exchange")]
    let ring = rustls::crypto::ring::default_provider();
    let config = ServerConfig::builder_with_provider(ring.into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .context("--ssl-certfile and --ssl-keyfile are not a usable pair")?;
    Ok(Arc::new(config).into())
}

/// A certificate and its private key, as PEM.
pub struct Identity {
    /// What clients are given to trust.
    pub certificate: String,
    /// What stays on this machine.
    pub key: String,
}

/// Makes a self-signed certificate for these host names and addresses. It can sign no other.
pub fn self_signed(names: Vec<String>) -> Result<Identity> {
    let day = |date: Date| {
        date_time_ymd(date.year().into(), date.month().unsigned_abs(), date.day().unsigned_abs())
    };
    let today = ZonedDateTime::now().date();
    let mut params = CertificateParams::new(names)?;
    params.distinguished_name.push(DnType::CommonName, "deskhand");
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    // A virtual machine's clock is often a little off.
    params.not_before = day(today - 2.days());
    params.not_after = day(today + LIFETIME_DAYS.days());
    let key = KeyPair::generate()?;
    Ok(Identity { certificate: params.self_signed(&key)?.pem(), key: key.serialize_pem() })
}
