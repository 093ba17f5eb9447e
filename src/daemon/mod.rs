//! The long-running process: its socket, its two framings, and live reload.

mod framing;
mod http;
mod lines;
mod socket;
mod token;
mod watch;

use std::future::Future;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::io::{AsyncWriteExt, Interest};
use tokio::net::{TcpListener, TcpStream, UnixStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use framing::{Framer, Line};
pub use socket::Socket;
pub use token::host_token;
pub use watch::Watch;

use crate::api::{ErrorCode, Fault, Reply};
use crate::service::Service;

const MOST_CONNECTIONS: usize = 4096;
/// How long clients may take once the daemon is told to stop.
const DRAIN_DEADLINE: Duration = Duration::from_secs(10);
/// How long running calls may take. With [`LAST_WORDS`], it is within the 30 seconds that Kubernetes allows.
const CALL_DEADLINE: Duration = Duration::from_secs(25);
/// For the replies and audit entries of the last calls.
const LAST_WORDS: Duration = Duration::from_secs(3);
/// For a body or a long line.
const SLOWEST_SENDER: Duration = Duration::from_secs(30);
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const WARN_EVERY: Duration = Duration::from_secs(10);

/// Serves until `stop` resolves, then finishes what is in flight.
pub async fn serve(
    service: Arc<Service>,
    socket: Socket,
    network: Option<(TcpListener, String)>,
    stop: impl Future<Output = ()>,
) {
    let (tasks, stopping, places) =
        (TaskTracker::new(), CancellationToken::new(), Arc::new(Semaphore::new(MOST_CONNECTIONS)));
    let network = network.map(|(listener, token)| (listener, http::Access::Token(token.into())));
    // Strangers on the network cannot use up the socket's places.
    let network_places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    let accept = async {
        let mut last_warning: Option<Instant> = None;
        loop {
            match accept(&socket, network.as_ref()).await {
                Ok(client) => {
                    let place = Arc::clone(if matches!(client, Client::Local(_)) { &places } else { &network_places })
                        .try_acquire_owned();
                    let (service, stopping) = (Arc::clone(&service), stopping.clone());
                    tasks.spawn(async move {
                        let served = match (client, &place) {
                            (Client::Local(stream), Ok(_)) => connection(stream, service, stopping).await,
                            (Client::Local(stream), Err(_)) => turn_away(stream).await,
                            (Client::Remote(stream, access), Ok(_)) => {
                                http::serve(stream, service, access, stopping).await
                            }
                            (Client::Remote(..), Err(_)) => Ok(()),
                        };
                        served.unwrap_or_else(|error| tracing::debug!("a connection ended: {error}"));
                    });
                }
                // Most likely out of descriptors, which passes as connections close.
                Err(error) => {
                    if last_warning.is_none_or(|then| then.elapsed() > WARN_EVERY) {
                        tracing::warn!("cannot accept a connection: {error}");
                        last_warning = Some(Instant::now());
                    }
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    };
    tokio::select! {
        () = accept => {}
        () = stop => {}
    }
    drop((socket, network));
    tracing::info!(connections = tasks.len(), "stopping");
    stopping.cancel();
    tasks.close();
    drain(&service, &tasks).await;
    service.save_ledger();
}

/// Every call that has begun gets an outcome: its own, or that it was stopped.
async fn drain(service: &Service, connections: &TaskTracker) {
    service.turns.close();
    let drained = || async {
        connections.wait().await;
        service.turns.wait().await;
    };
    if timeout(DRAIN_DEADLINE, drained()).await.is_ok() {
        return;
    }
    _ = timeout(CALL_DEADLINE - DRAIN_DEADLINE, service.turns.wait()).await;
    service.interrupt.cancel();
    if timeout(LAST_WORDS, drained()).await.is_err() {
        tracing::warn!(connections = connections.len(), "gave up waiting for requests in flight");
    }
}

enum Client {
    Local(UnixStream),
    Remote(TcpStream, http::Access),
}

async fn accept(socket: &Socket, network: Option<&(TcpListener, http::Access)>) -> std::io::Result<Client> {
    let remote = async {
        let Some((listener, access)) = network else { return std::future::pending().await };
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true).map(|()| Client::Remote(stream, access.clone()))
    };
    tokio::select! {
        local = socket.listener.accept() => Ok(Client::Local(local?.0)),
        remote = remote => remote,
    }
}

/// Every HTTP method starts with a letter; anything else is taken for JSON lines.
async fn speaks_http(stream: &UnixStream) -> std::io::Result<bool> {
    let mut first = [0];
    let peek = || rustix::net::recv(stream, &mut first, rustix::net::RecvFlags::PEEK).map_err(Into::into);
    stream.async_io(Interest::READABLE, peek).await?;
    Ok(first[0].is_ascii_alphabetic())
}

async fn connection(stream: UnixStream, service: Arc<Service>, stopping: CancellationToken) -> std::io::Result<()> {
    let is_http = tokio::select! {
        biased;
        is_http = speaks_http(&stream) => is_http?,
        () = stopping.cancelled() => return Ok(()),
    };
    if is_http {
        http::serve(stream, service, http::Access::Owner, stopping).await
    } else {
        lines::serve(stream, service, stopping).await
    }
}

async fn turn_away(mut stream: UnixStream) -> std::io::Result<()> {
    let fault = Fault::new(ErrorCode::Overloaded, format!("the limit of {MOST_CONNECTIONS} connections is reached"));
    let line = Reply::from(fault).to_line();
    let is_http = matches!(timeout(ACCEPT_PAUSE, speaks_http(&stream)).await, Ok(Ok(true)));
    let head =
        format!("HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", line.len());
    stream.write_all(&[if is_http { head.as_bytes() } else { &[] }, &line].concat()).await
}
