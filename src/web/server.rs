//! Accepts connections, and caps how many there are and how long one may idle.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

const MOST_CONNECTIONS: usize = 512;
/// The time allowed for a request's headers to arrive, and for a peer to take any more of a reply.
const LONGEST_IDLE: Duration = Duration::from_secs(10);
/// Ends a connection whose peer reads only a trickle.
const LONGEST_CONNECTION: Duration = Duration::from_secs(3600);

/// The address of this machine that the client connected to.
#[derive(Debug, Clone, Copy)]
pub struct ReachedAt(pub Option<IpAddr>);

pub async fn accept(listener: TcpListener, router: Router) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_secs(1)).await;
                continue;
            }
        };
        let _ = stream.set_nodelay(true);
        let reached_at = ReachedAt(stream.local_addr().ok().map(|address| address.ip().to_canonical()));
        let service = TowerToHyperService::new(tower::Layer::layer(&Extension(reached_at), router.clone()));
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(LONGEST_IDLE));
        tokio::spawn(async move {
            let mut http = http1::Builder::new();
            let connection =
                http.timer(TokioTimer::new()).header_read_timeout(LONGEST_IDLE).max_buf_size(64 * 1024);
            // A client that hangs up or times out is its own concern.
            let _ = tokio::time::timeout(
                LONGEST_CONNECTION,
                connection.serve_connection(TokioIo::new(Box::pin(stream)), service),
            )
            .await;
            drop(place);
        });
    }
}
