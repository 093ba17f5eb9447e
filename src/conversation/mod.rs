//! Follow-up questions, confirmations and results, across turns and restarts.

mod amend;
mod answers;
mod choose;
mod history;
mod listen;
mod machine;
mod pick;
mod plan;
mod record;
mod redaction;

pub use answers::{leans_on_earlier_turns, objects, stalls};
pub use history::{History, as_turns, page};
pub use listen::Listener;
pub use machine::{Action, Cancellation, Event, Rules, State, step};
pub use plan::{Gap, Gate, Gatekeeper, Plan};
pub use record::{Record, Thread};
pub use redaction::{Redacted, Redactor};
