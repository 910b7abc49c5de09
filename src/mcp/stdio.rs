//! MCP on standard input and output, at the pace at which the client takes its answers.

use anyhow::{Result, bail};
use rmcp::model::{GetExtensions, JsonRpcMessage};
use rmcp::service::{RxJsonRpcMessage, ServerInitializeError, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use tokio::sync::watch;

use super::{LARGEST_MESSAGE, Server};

/// Requests being answered, and answers not yet written.
const MOST_IN_HAND: usize = 8;
/// Input is read this far ahead, so that a client which sends all before it reads any is not left waiting.
const MOST_UNREAD: usize = 16 << 20;

pub async fn serve(server: Server) -> Result<()> {
    let (mut read_ahead, input) = tokio::io::duplex(MOST_UNREAD);
    tokio::spawn(async move { tokio::io::copy(&mut tokio::io::stdin(), &mut read_ahead).await });
    let lines = AsyncRwTransport::new(input, tokio::io::stdout()).with_max_line_length(LARGEST_MESSAGE);
    match server.serve(Paced { lines, in_hand: watch::Sender::new(0), has_ended: false }).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(ServerInitializeError::TransportError { error, .. }) => {
            bail!("cannot write the output: {}", error.error)
        }
        Err(error) => Err(error.into()),
    }
}

/// Left to itself, the server starts on each request as it comes, and holds every answer at once.
struct Paced<T> {
    lines: T,
    in_hand: watch::Sender<usize>,
    has_ended: bool,
}

impl<T> Paced<T> {
    /// Once told that the input has ended, the server gives the last answers only a few seconds to be read.
    async fn all_is_written(&mut self) {
        let mut in_hand = self.in_hand.subscribe();
        loop {
            let _ = in_hand.wait_for(|count| *count == 0).await;
            // An answer may be on its way from its handler to `send`.
            tokio::task::yield_now().await;
            if *in_hand.borrow() == 0 {
                return;
            }
        }
    }
}

/// Counts for as long as it lives, so a request that is cancelled or gets no answer is counted off too.
struct InHand(watch::Sender<usize>);

impl InHand {
    fn new(count: &watch::Sender<usize>) -> InHand {
        count.send_modify(|count| *count += 1);
        InHand(count.clone())
    }
}

impl Clone for InHand {
    fn clone(&self) -> InHand {
        InHand::new(&self.0)
    }
}

impl Drop for InHand {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Paced<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let (sending, in_hand) = (self.lines.send(message), InHand::new(&self.in_hand));
        async move {
            let _in_hand = in_hand;
            sending.await
        }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        self.in_hand.subscribe().wait_for(|count| *count < MOST_IN_HAND).await.ok()?;
        let received = if self.has_ended { None } else { self.lines.receive().await };
        let Some(mut message) = received else {
            self.has_ended = true;
            self.all_is_written().await;
            return None;
        };
        if let JsonRpcMessage::Request(request) = &mut message {
            request.request.extensions_mut().insert(InHand::new(&self.in_hand));
        }
        Some(message)
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.lines.close().await
    }
}
