//! JSON lines. All the requests of one read are answered with one write.
//!
//! Nothing is read while a write waits, so a client that never reads stalls only itself.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{Either, Ready, ready};
use futures_util::stream::{FuturesOrdered, FuturesUnordered};
use futures_util::{FutureExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::task::JoinError;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::framing::{BATCH, Framer, Line};
use crate::api::{Fault, LARGEST_REQUEST, Reply, Request};
use crate::service::{Handled, Reservation, Service};

/// Replies that may be owed to one connection before it is read no further.
const MOST_OWED: usize = 1024;
/// How often a client that has stopped sending is checked for having gone.
const PROBE_EVERY: Duration = Duration::from_millis(50);

type Pending = AbortOnDropHandle<Reply>;

struct Connection {
    stream: UnixStream,
    service: Arc<Service>,
    input: Framer,
    /// Held while a long line arrives.
    reservation: Option<Reservation>,
    output: Vec<u8>,
    /// Replies with an id, which may overtake each other.
    free: FuturesUnordered<Pending>,
    /// Replies without, which keep their order.
    ordered: FuturesOrdered<Either<Pending, Ready<Result<Reply, JoinError>>>>,
}

pub async fn serve(stream: UnixStream, service: Arc<Service>, stopping: CancellationToken) -> io::Result<()> {
    let (free, ordered) = (FuturesUnordered::new(), FuturesOrdered::new());
    let mut connection = Connection {
        stream,
        service,
        input: Framer::new(LARGEST_REQUEST),
        reservation: None,
        output: Vec::new(),
        free,
        ordered,
    };
    let mut stop = std::pin::pin!(stopping.cancelled().fuse());
    let mut sending = true;
    while sending || connection.owed() > 0 || connection.input.pending() > 0 {
        let reading = sending && connection.owed() < MOST_OWED;

        tokio::select! {
            biased;
            // What has been sent is still read and answered, and then the input ends.
            () = &mut stop => socket2::SockRef::from(&connection.stream).shutdown(std::net::Shutdown::Read)?,
            Some(reply) = connection.free.next() => connection.write(reply),
            Some(reply) = connection.ordered.next() => connection.write(reply),
            read = connection.stream.read_buf(connection.input.buffer()), if reading => {
                sending = read? > 0;
                if !sending {
                    connection.input.finish();
                }

            }

            () = tokio::time::sleep(PROBE_EVERY), if !reading => connection.probe()?,
        }
        connection.answer_lines().await?;
        connection.flush().await?;
    }
    Ok(())
}

impl Connection {
    fn owed(&self) -> usize {
        self.free.len() + self.ordered.len()
    }

    fn write(&mut self, reply: Result<Reply, JoinError>) {
        reply.unwrap_or_else(|_| Fault::panicked().into()).write_line(&mut self.output);
    }

    /// An empty write fails if the client has gone, and not if it has only finished sending.
    fn probe(&self) -> io::Result<()> {
        match socket2::SockRef::from(&self.stream).send(&[]) {
            Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
            _ => Ok(()),
        }
    }

    async fn flush(&mut self) -> io::Result<()> {
        self.stream.write_all(&self.output).await?;
        self.output.clear();
        self.output.shrink_to(2 * BATCH);
        Ok(())
    }

    async fn answer_lines(&mut self) -> io::Result<()> {
        while self.owed() < MOST_OWED
            && let Some(line) = self.input.next_line()
        {
            let request = match line {
                Line::Whole(line) => Request::parse(line),
                Line::Oversized => Err(Box::new(Fault::oversized(LARGEST_REQUEST).into())),
            };
            self.reservation = None;
            self.answer(request);
            if self.output.len() >= BATCH {
                self.flush().await?;
                // Other connections get their turn.
                tokio::task::yield_now().await;
            }
        }
        if let Err(fault) = self.service.allowance.cover(&mut self.reservation, self.input.unfinished()) {
            self.input.drop_unfinished();
            self.reservation = None;
            self.answer(Err(Box::new(fault.into())));
        }
        Ok(())
    }

    fn answer(&mut self, request: Result<Request, Box<Reply>>) {
        let has_id = request.as_ref().map_or_else(|reply| reply.id.is_some(), |request| request.id.is_some());
        match request
            .map_or_else(|reply| Handled::Now(self.service.refuse(*reply)), |request| self.service.handle(request))
        {
            Handled::Now(reply) if has_id || self.ordered.is_empty() => reply.write_line(&mut self.output),
            Handled::Now(reply) => self.ordered.push_back(Either::Right(ready(Ok(reply)))),
            Handled::Later(reply) if has_id => self.free.push(AbortOnDropHandle::new(tokio::spawn(reply))),
            Handled::Later(reply) => self.ordered.push_back(Either::Left(AbortOnDropHandle::new(tokio::spawn(reply)))),
        }
    }
}
