//! What a clause does: it orders, asks, tells, forbids or takes back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Of two signs in one clause, the later in this list decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// "Hi team", "can you help".
    Pleasantry,
    /// It has no verb: "status of A-12", 六个人.
    Fragment,
    /// "Roll back the gateway".
    Order,
    /// "Can I return it", which may only ask whether that is allowed.
    Permission,
    /// What the speaker does or will do: "I'm taking Friday off".
    Plan,
    /// 空调关了, which may order or report.
    Done,
    /// "The gateway is down", "I paid Bob".
    Statement,
    /// "It hasn't come".
    Denial,
    /// "Where is it".
    Question,
    /// Asks for a cause, a method or a rule: "why", "how do I", 能报销吗.
    Why,
    /// "We might deploy it".
    Hedge,
    /// "Sam said to stop it".
    Hearsay,
    /// "Don't cancel it".
    Prohibition,
    /// "If it is down", "all except redis".
    Condition,
    /// "Never mind".
    Retraction,
}

/// A set of acts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Acts(u16);

impl Acts {
    pub fn add(&mut self, act: Act) {
        self.0 |= 1 << act as u16;
    }

    pub fn has(self, act: Act) -> bool {
        self.0 >> act as u16 & 1 == 1
    }
}

impl Act {
    pub fn asks(self) -> bool {
        matches!(self, Self::Question | Self::Why)
    }

    pub fn orders(self) -> bool {
        matches!(self, Self::Order | Self::Permission)
    }

    /// It says how things are.
    pub fn tells(self) -> bool {
        matches!(self, Self::Plan | Self::Done | Self::Statement | Self::Denial | Self::Hedge | Self::Hearsay)
    }
}
