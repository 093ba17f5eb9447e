//! Lets work that shares a key go one piece at a time, in the order that it arrived.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::sync::oneshot;

/// For each busy key, the latest ticket's number and the end of its work.
type Tails = Arc<Mutex<HashMap<String, (u64, oneshot::Receiver<()>)>>>;

#[derive(Debug, Default)]
pub struct Queue(Tails);

/// A place in line, given up when it is dropped.
pub struct Ticket {
    tails: Tails,
    key: String,
    number: u64,
    ahead: Option<oneshot::Receiver<()>>,
    _ends: oneshot::Sender<()>,
}

impl Queue {
    pub fn join(&self, key: &str) -> Ticket {
        let (mut tails, (ends, end)) = (self.0.lock(), oneshot::channel());
        let number = tails.get(key).map_or(0, |(latest, _)| latest + 1);
        let ahead = tails.insert(key.into(), (number, end)).map(|(_, end)| end);
        Ticket { tails: Arc::clone(&self.0), key: key.into(), number, ahead, _ends: ends }
    }
}

impl Ticket {
    pub async fn wait(&mut self) {
        if let Some(ahead) = self.ahead.take() {
            _ = ahead.await;
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut tails = self.tails.lock();
        if tails.get(&self.key).is_some_and(|(latest, _)| *latest == self.number) {
            tails.remove(&self.key);
        }
    }
}
