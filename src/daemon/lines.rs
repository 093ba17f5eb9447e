//! JSON lines. All the requests of one read are answered with one write.
//!
//! Nothing is read while a write waits, so a client that never reads stalls only itself.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, Either, Ready, ready};
use futures_util::stream::{FuturesOrdered, FuturesUnordered};
use futures_util::{FutureExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::task::JoinError;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::SLOWEST_SENDER;
use super::framing::{BATCH, Framer, Line};
use crate::api::{Fault, LARGEST_REQUEST, Reply, Request};
use crate::service::{Handled, Reservation, SLOW_JSON, Service, run_aside_if};

/// Replies that may be owed to one connection before it is read no further.
const MOST_OWED: usize = 1024;
const MOST_HELD_BACK: usize = 256 << 10;
/// After this long, other connections get their turn.
const LONGEST_TURN: Duration = Duration::from_millis(1);
/// How often a client that has stopped sending is checked for having gone.
const PROBE_EVERY: Duration = Duration::from_millis(50);

/// A reply's line, once its task has ended.
type Pending = AbortOnDropHandle<Vec<u8>>;

type Ended = Result<Vec<u8>, JoinError>;

struct Connection {
    stream: UnixStream,
    service: Arc<Service>,
    client: u64,
    input: Framer,
    /// Held while a long line arrives.
    reservation: Option<Reservation>,
    line_due: Instant,
    output: Vec<u8>,
    /// Replies with an id, which may overtake each other.
    free: FuturesUnordered<Pending>,
    /// Replies without, which keep their order.
    ordered: FuturesOrdered<Either<Pending, Ready<Ended>>>,
    /// The bytes of those that were ready at once, and wait behind one that is not.
    held_back: usize,
}

pub async fn serve(stream: UnixStream, service: Arc<Service>, stopping: CancellationToken) -> io::Result<()> {
    let (free, ordered) = (FuturesUnordered::new(), FuturesOrdered::new());
    let mut connection = Connection {
        stream,
        service,
        client: fastrand::u64(..),
        input: Framer::new(LARGEST_REQUEST),
        reservation: None,
        output: Vec::new(),
        free,
        ordered,
        held_back: 0,
        line_due: Instant::now(),
    };
    let mut stop = std::pin::pin!(stopping.cancelled().fuse());
    let mut sending = true;
    while sending || connection.owed() > 0 || connection.input.pending() > 0 {
        let reading = sending && connection.has_room();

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

            () = tokio::time::sleep_until(connection.line_due), if connection.reservation.is_some() => {
                connection.refuse_unfinished(Fault::too_slow(SLOWEST_SENDER));
            }
            () = tokio::time::sleep(PROBE_EVERY), if !reading => connection.probe()?,
        }
        connection.answer_lines().await?;
        connection.flush().await?;
    }
    Ok(())
}

fn spawn(reply: BoxFuture<'static, Reply>) -> Pending {
    AbortOnDropHandle::new(tokio::spawn(reply.map(|reply| reply.to_line())))
}

impl Connection {
    fn owed(&self) -> usize {
        self.free.len() + self.ordered.len()
    }

    fn has_room(&self) -> bool {
        self.owed() < MOST_OWED && self.held_back < MOST_HELD_BACK
    }

    fn write(&mut self, line: Ended) {
        self.output.extend(line.unwrap_or_else(|_| Reply::from(Fault::panicked()).to_line()));
        if self.ordered.is_empty() {
            self.held_back = 0;
        }
    }

    /// An empty write fails if the client has gone, and not if it has only finished sending.
    fn probe(&self) -> io::Result<()> {
        match socket2::SockRef::from(&self.stream).send(&[]) {
            Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
            _ => Ok(()),
        }
    }

    async fn flush(&mut self) -> io::Result<()> {
        let written = self.stream.write_all(&self.output);
        // A client that does not read must not keep its share of the allowance.
        if self.reservation.is_some() {
            tokio::time::timeout_at(self.line_due, written).await??
        } else {
            written.await?
        }
        self.output.clear();
        self.output.shrink_to(2 * BATCH);
        Ok(())
    }

    async fn answer_lines(&mut self) -> io::Result<()> {
        let mut turn_began = Instant::now();
        while self.has_room()
            && let Some(line) = self.input.next_line()
        {
            let request = match line {
                Line::Whole(line) => run_aside_if(line.len() > SLOW_JSON, || Request::parse(line)),
                Line::Oversized => Err(Box::new(Fault::oversized(LARGEST_REQUEST).into())),
            };
            self.reservation = None;
            self.answer(request);
            if self.output.len() >= BATCH || turn_began.elapsed() > LONGEST_TURN {
                self.flush().await?;
                tokio::task::yield_now().await;
                turn_began = Instant::now();
            }
        }
        let was_short = self.reservation.is_none();
        match self.service.allowance.cover(&mut self.reservation, self.input.unfinished()) {
            Ok(()) if was_short && self.reservation.is_some() => self.line_due = Instant::now() + SLOWEST_SENDER,
            Ok(()) => {}
            Err(fault) => self.refuse_unfinished(fault),
        }
        Ok(())
    }

    fn refuse_unfinished(&mut self, fault: Fault) {
        self.input.drop_unfinished();
        self.reservation = None;
        self.answer(Err(Box::new(fault.into())));
    }

    fn answer(&mut self, request: Result<Request, Box<Reply>>) {
        let has_id = request.as_ref().map_or_else(|reply| reply.id.is_some(), |request| request.id.is_some());
        match request.map_or_else(
            |reply| Handled::Now(self.service.refuse(*reply)),
            |request| self.service.handle(Request { client: self.client, ..request }),
        ) {
            Handled::Now(reply) if has_id || self.ordered.is_empty() => reply.write_line(&mut self.output),
            Handled::Now(reply) => {
                let line = reply.to_line();
                self.held_back += line.len();
                self.ordered.push_back(Either::Right(ready(Ok(line))));
            }
            Handled::Later(reply) if has_id => self.free.push(spawn(reply)),
            Handled::Later(reply) => self.ordered.push_back(Either::Left(spawn(reply))),
        }
    }
}
