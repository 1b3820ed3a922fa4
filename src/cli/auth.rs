//! `deskhand auth`: makes a key, and perhaps a certificate, and saves them in the settings.

use std::net::{IpAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::json;
use system::private;
use toml_edit::{DocumentMut, Item, Value};

use super::say;
use crate::config::{self, File, Flags, Network, Settings, Transport, keys};
use crate::http::{random_token, tls};

#[derive(Args)]
pub struct Auth {
    /// sse, streamable-http or stdio [default: the saved one unless that is stdio, or sse]
    #[arg(long, value_name = "NAME")]
    transport: Option<String>,
    /// The address to listen on [default: the saved one, or 0.0.0.0]
    #[arg(long)]
    host: Option<String>,
    /// The port to listen on [default: the saved one, or 8000]
    #[arg(long)]
    port: Option<u16>,
    /// Also make a self-signed certificate, and serve HTTPS
    #[arg(long)]
    with_tls: bool,
    /// A name or address by which clients reach this machine; may be repeated
    #[arg(long = "name", value_name = "NAME")]
    names: Vec<String>,
    /// Replace an existing key
    #[arg(long)]
    force: bool,
}

impl Auth {
    pub fn run(self, config: Option<PathBuf>) -> Result<ExitCode> {
        // A new file of ours would hide windows-mcp's, so whichever is in use gets the key.
        let path = match config.or_else(config::usual_file) {
            Some(path) => std::path::absolute(path)?,
            None => config::folder()?.join(config::FILE_NAME),
        };
        let existing = path.exists().then(|| path.clone());
        let file = existing.as_deref().map(File::open).transpose()?;
        let has_host = file.as_ref().is_some_and(|file| file.get(keys::HOST.entry).is_some());
        let keeps_transport = self.transport.is_none();
        let values = [
            ("transport", self.transport),
            ("host", self.host.or((!has_host).then(|| "0.0.0.0".into()))),
            ("port", self.port.map(|port| port.to_string())),
        ];
        let values = values.into_iter().filter_map(|(flag, value)| Some((flag, value?))).collect();
        let mut network = Settings::saved(Flags { config: existing, values })?.network;
        if keeps_transport && network.transport == Transport::Stdio {
            network.transport = Transport::Sse;
        }
        if network.auth_key.is_some() && !self.force {
            bail!("{} already has a key; --force replaces it", path.display());
        }
        if self.with_tls && network.transport == Transport::Stdio {
            bail!("--with-tls needs --transport sse or streamable-http");
        }

        let mut document = file.map_or_else(DocumentMut::new, File::into_editable);
        let key = random_token()?;
        set(&mut document, &keys::TRANSPORT, network.transport.name());
        set(&mut document, &keys::HOST, &network.host);
        set(&mut document, &keys::PORT, i64::from(network.port));
        set(&mut document, &keys::AUTH_KEY, &key);
        let names = [self.names, names_of(&network.host)].concat();
        if self.with_tls {
            network.tls = Some(make_certificate(&path, &names, &mut document)?);
        }
        private::write(&path, document.to_string())?;
        report(&path, &network, &names[0], &key);
        Ok(ExitCode::SUCCESS)
    }
}

/// Sets one value, and keeps the comments around it.
fn set(document: &mut DocumentMut, key: &keys::Key, value: impl Into<Value>) {
    let (table, name) = key.entry.split_once('.').expect("every entry is in a table");
    let slot = &mut document.entry(table).or_insert_with(toml_edit::table)[name];
    let mut value = value.into();
    if let Some(old) = slot.as_value() {
        value.decor_mut().clone_from(old.decor());
    }
    *slot = Item::Value(value);
}

fn make_certificate(
    settings: &Path,
    names: &[String],
    document: &mut DocumentMut,
) -> Result<config::Tls> {
    let (certificate, key) = ("cert.pem", "key.pem");
    let identity = tls::self_signed(names.to_vec()).context("could not make a certificate")?;
    let files = config::Tls {
        certificate: settings.with_file_name(certificate),
        key: settings.with_file_name(key),
    };
    private::write(&files.key, identity.key)?;
    private::write(&files.certificate, identity.certificate)?;
    set(document, &keys::SSL_CERTFILE, certificate);
    set(document, &keys::SSL_KEYFILE, key);
    Ok(files)
}

/// The names by which a client may reach a server that listens on `host`, the likeliest first.
fn names_of(host: &str) -> Vec<String> {
    let is_wildcard = host.parse::<IpAddr>().is_ok_and(|address| address.is_unspecified());
    let mut names = if is_wildcard { this_machine() } else { vec![host.to_owned()] };
    for loopback in ["localhost", "127.0.0.1", "::1"].map(String::from) {
        if !names.contains(&loopback) {
            names.push(loopback);
        }
    }
    names
}

/// This machine's outward addresses, as far as its name leads to them, and then that name.
fn this_machine() -> Vec<String> {
    let Some(name) = sysinfo::System::host_name().ok().filter(|name| name.is_ascii()) else {
        return Vec::new();
    };
    let addresses = (name.as_str(), 0).to_socket_addrs().into_iter().flatten().map(|it| it.ip());
    let outward = addresses.filter(|address| address.is_ipv4() && !address.is_loopback());
    outward.map(|address| address.to_string()).chain([name.clone()]).collect()
}

fn report(path: &Path, network: &Network, host: &str, key: &str) {
    let entry = match network.transport {
        Transport::Stdio => json!({ "command": "deskhand", "args": ["serve"] }),
        transport => json!({
            "type": if transport == Transport::Sse { "sse" } else { "http" },
            "url": network.url(host, network.port),
            "headers": { "Authorization": format!("Bearer {key}") },
        }),
    };
    say(format_args!("Saved in {}, which only you can read.\nKey: {key}", path.display()));
    match &network.tls {
        Some(tls) => say(format_args!("Have clients trust {}.", tls.certificate.display())),
        None => say("Without TLS the key crosses the network unencrypted; --with-tls adds it."),
    }
    say("\nStart the server with `deskhand serve`, and give the client:");
    say(format_args!("{:#}", json!({ "mcpServers": { "deskhand": entry } })));
}
