//! A session whose messages travel over two channels, as on stdio and over SSE.

use std::io;

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use tokio::sync::mpsc;

use super::Handler;

/// How many messages may wait in each direction.
const BACKLOG: usize = 16;

/// The client's end of a session. Dropping `to_server` ends the session.
pub struct Pipe {
    /// Takes the client's messages.
    pub to_server: mpsc::Sender<ClientJsonRpcMessage>,
    /// Puts a message among the server's.
    pub to_client: mpsc::Sender<ServerJsonRpcMessage>,
    /// Gives the server's messages.
    pub from_server: mpsc::Receiver<ServerJsonRpcMessage>,
}

impl Pipe {
    /// The pipe, and the session to run. Dropping the session cancels its calls.
    pub fn open(handler: Handler) -> (Self, impl Future<Output = ()>) {
        let (to_server, incoming) = mpsc::channel(BACKLOG);
        let (to_client, from_server) = mpsc::channel(BACKLOG);
        let end = ServerEnd { incoming, outgoing: to_client.clone() };
        let session = async {
            match handler.serve(end).await {
                Ok(running) => _ = running.waiting().await,
                Err(_) => tracing::debug!("the client left without opening a session"),
            }
        };
        (Self { to_server, to_client, from_server }, session)
    }
}

struct ServerEnd {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    outgoing: mpsc::Sender<ServerJsonRpcMessage>,
}

impl Transport<RoleServer> for ServerEnd {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + 'static {
        let outgoing = self.outgoing.clone();
        async move { outgoing.send(message).await.map_err(|_| io::ErrorKind::BrokenPipe.into()) }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
