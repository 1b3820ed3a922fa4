//! MCP on standard input and output, a message a line.

use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::{Handler, Pipe, Server, message};

/// How long calls may go on once the input ends, so that a piped script gets its answers.
const LAST_ANSWERS: Duration = Duration::from_millis(700);

/// How long the answers of cancelled calls get to be written.
const FLUSH: Duration = Duration::from_millis(200);

/// Serves until the client goes away or `stop` completes.
pub async fn serve(server: &Arc<Server>, stop: impl Future<Output = ()>) {
    let (pipe, session) = Pipe::open(Handler::new(server, Duration::MAX));
    let Pipe { to_server, to_client, from_server } = pipe;
    let reading = spawn_blocking(move || read(io::stdin().lock(), &to_server, &to_client));
    let mut writing = spawn_blocking(|| write(from_server));
    tokio::spawn(session);

    // The writer ends when the session has nothing more to say, or nobody listens.
    let input_ended = async {
        _ = reading.await;
        tokio::time::sleep(LAST_ANSWERS).await;
    };
    let written = tokio::select! {
        _ = &mut writing => true,
        () = input_ended => false,
        () = stop => false,
    };
    server.stop().await;
    if !written {
        _ = timeout(FLUSH, writing).await;
    }
}

fn read(
    mut input: impl BufRead,
    to_server: &mpsc::Sender<ClientJsonRpcMessage>,
    to_client: &mpsc::Sender<ServerJsonRpcMessage>,
) -> anyhow::Result<()> {
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(message::MAX_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if line.len() == message::MAX_BYTES && !line.ends_with(b"\n") {
            let refusal = message::refuse_oversized(line.as_slice().chain(&mut input));
            input.skip_until(b'\n')?;
            to_client.blocking_send(*refusal)?;
        } else if !line.trim_ascii().is_empty() {
            match message::read(&line) {
                Ok(message) => to_server.blocking_send(message)?,
                Err(refusal) => to_client.blocking_send(*refusal)?,
            }
        }
    }
}

fn write(mut messages: mpsc::Receiver<ServerJsonRpcMessage>) -> io::Result<()> {
    while let Some(message) = messages.blocking_recv() {
        let mut line = serde_json::to_vec(&message)?;
        line.push(b'\n');
        io::stdout().write_all(&line)?;
    }
    Ok(())
}
