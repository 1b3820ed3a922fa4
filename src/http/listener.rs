//! Binds the server's addresses, and serves each connection within limits.

use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::{Extension, Router};
use futures_util::future::join_all;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::tls;
use crate::config::Network;

/// Further connections are closed at once.
const MAX_CONNECTIONS: usize = 512;

/// How long a connection may take over its handshake or a request's head, or stay idle.
const HEAD_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_HEAD_BYTES: usize = 64 << 10;

/// How long what a client still sends is discarded before its connection is closed.
const LINGER: Duration = Duration::from_secs(2);

/// Keeps a lasting failure to accept, such as having no free descriptor, from spinning.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

/// The address that a request came from.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// Where and how the server would listen, checked but not yet bound.
pub struct Binding {
    addresses: Vec<SocketAddr>,
    tls: Option<TlsAcceptor>,
}

impl Binding {
    /// Fails if the settings would open the machine to strangers, or name unusable files.
    pub fn check(network: &Network) -> Result<Self> {
        let Network { host, port, .. } = network;
        let found = (host.as_str(), *port).to_socket_addrs();
        let mut addresses: Vec<_> = found.with_context(|| format!("--host {host}"))?.collect();
        addresses.sort();
        addresses.dedup();

        let is_remote = addresses.iter().any(|address| !address.ip().is_loopback());
        if is_remote && network.secrets().next().is_none() && !network.allow_insecure_remote {
            bail!(
                "listening on {host} would give this machine to anyone who can reach it; \
                 run `deskhand auth`, or set --auth-key or OAuth, or pass --allow-insecure-remote"
            );
        }
        Ok(Self { addresses, tls: network.tls.as_ref().map(tls::acceptor).transpose()? })
    }

    pub(super) fn addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }

    /// Binds each address on one port. `localhost` may name an IPv6 address that the system lacks.
    pub(super) async fn listen(self) -> Result<Listeners> {
        let (mut sockets, mut port) = (Vec::new(), None);
        for mut address in self.addresses {
            address.set_port(port.unwrap_or(address.port()));
            match TcpListener::bind(address).await {
                Ok(socket) => {
                    port = Some(socket.local_addr()?.port());
                    sockets.push(socket);
                }
                Err(error) if port.is_some() && error.kind() != io::ErrorKind::AddrInUse => {}
                Err(error) => {
                    bail!("could not listen on {address}: {error}; change --host or --port")
                }
            }
        }
        Ok(Listeners { port: port.context("--host names no address")?, sockets, tls: self.tls })
    }
}

pub struct Listeners {
    pub port: u16,
    sockets: Vec<TcpListener>,
    tls: Option<TlsAcceptor>,
}

impl Listeners {
    /// Accepts connections until it is dropped.
    pub async fn serve(self, app: Router) {
        let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        join_all(self.sockets.iter().map(|socket| self.accept(socket, &room, &app))).await;
    }

    async fn accept(&self, socket: &TcpListener, room: &Arc<Semaphore>, app: &Router) {
        loop {
            let Ok((stream, peer)) = socket.accept().await else {
                tokio::time::sleep(ACCEPT_BACKOFF).await;
                continue;
            };
            let Ok(place) = Arc::clone(room).try_acquire_owned() else { continue };
            // A dual-stack socket reports an IPv4 client as an IPv6 address.
            let app = app.clone().layer(Extension(Peer(peer.ip().to_canonical())));
            let connection = connect(stream, self.tls.clone(), app);
            tokio::spawn(async move {
                if let Err(error) = connection.await {
                    tracing::debug!("the connection from {peer} ended: {error}");
                }
                drop(place);
            });
        }
    }
}

async fn connect(stream: TcpStream, tls: Option<TlsAcceptor>, app: Router) -> Result<()> {
    stream.set_nodelay(true)?;
    match tls {
        Some(tls) => converse(timeout(HEAD_TIMEOUT, tls.accept(stream)).await??, app).await,
        None => converse(stream, app).await,
    }
}

async fn converse(mut stream: impl AsyncRead + AsyncWrite + Unpin, app: Router) -> Result<()> {
    http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(&mut stream), TowerToHyperService::new(app))
        .await?;
    // Closing with a refused body unread would reset the connection before the refusal is read.
    stream.shutdown().await?;
    _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
    Ok(())
}
