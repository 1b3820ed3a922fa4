//! Answers one client's requests.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use engine::ClientState;
use engine::control::Notice;
use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, LoggingLevel,
    LoggingMessageNotificationParam, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    SetLevelRequestParams, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleServer, ServerHandler};
use tokio::sync::broadcast::{self, error::RecvError};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Server, call};
use crate::tools::{Definition, Hints};

/// windows-mcp's name, which clients match on.
const LEASE_LOGGER: &str = "windows-mcp.control";

/// The server as one client sees it.
pub struct Handler {
    server: Arc<Server>,
    client: Arc<ClientState>,
    interest: Arc<Mutex<Interest>>,
    relay: OnceLock<DropGuard>,
}

/// Whether a client is told when the desktop changes hands.
struct Interest {
    muted: bool,
    last_call: Instant,
    lasts: Duration,
}

impl Handler {
    /// The client hears of the lease for `interest` after each of its calls.
    pub fn new(server: &Arc<Server>, interest: Duration) -> Self {
        let interest = Interest { muted: false, last_call: Instant::now(), lasts: interest };
        Self {
            server: Arc::clone(server),
            client: Arc::default(),
            interest: Arc::new(Mutex::new(interest)),
            relay: OnceLock::new(),
        }
    }

    fn renew_interest(&self, context: &RequestContext<RoleServer>) {
        self.interest.lock().last_call = Instant::now();
        // Later versions of the protocol have no messages outside a request.
        if context.protocol_version().is_some_and(|version| version.has_initialize()) {
            self.relay.get_or_init(|| {
                let notices = self.server.toolbox.desktop().notices();
                let relay = relay(notices, context.peer.clone(), Arc::clone(&self.interest));
                let gone = CancellationToken::new();
                tokio::spawn(gone.clone().run_until_cancelled_owned(relay));
                gone.drop_guard()
            });
        }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_logging().enable_tools().build())
            .with_server_info(Implementation::new("deskhand", env!("CARGO_PKG_VERSION")))
            .with_instructions(include_str!("instructions.md").trim_end())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.server.toolbox.list().iter().map(listing).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.renew_interest(&context);
        let result = call::run(&self.server, &self.client, request, &context).await;
        self.renew_interest(&context);
        Ok(CallToolResponse::Complete(result))
    }

    async fn set_level(
        &self,
        request: SetLevelRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        use LoggingLevel::{Debug, Info, Notice};
        self.interest.lock().muted = !matches!(request.level, Debug | Info | Notice);
        Ok(())
    }
}

fn listing(tool: &Definition) -> Tool {
    let Hints { read_only, destructive, idempotent, open_world } = tool.hints;
    let annotations = ToolAnnotations::new()
        .read_only(read_only)
        .destructive(destructive)
        .idempotent(idempotent)
        .open_world(open_world);
    Tool::new(tool.name, tool.description, tool.schema()).with_annotations(annotations)
}

async fn relay(
    mut notices: broadcast::Receiver<Notice>,
    peer: Peer<RoleServer>,
    interest: Arc<Mutex<Interest>>,
) {
    let is_wanted = || {
        let interest = interest.lock();
        !interest.muted && interest.last_call.elapsed() < interest.lasts
    };
    loop {
        match notices.recv().await {
            Ok(notice) if is_wanted() => {
                let message =
                    LoggingMessageNotificationParam::new(LoggingLevel::Notice, notice.to_json());
                _ = peer.notify_logging_message(message.with_logger(LEASE_LOGGER)).await;
            }
            Ok(_) | Err(RecvError::Lagged(_)) => {}
            Err(RecvError::Closed) => return,
        }
    }
}
