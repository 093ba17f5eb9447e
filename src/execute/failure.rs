//! How a call can fail.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailureCode {
    /// It may work if tried again.
    Transient,
    BadArguments,
    Denied,
    Fatal,
    /// It timed out or was cut off, and may have taken effect.
    OutcomeUnknown,
    RateLimited,
    /// The tool has kept failing, so it was not tried.
    CircuitOpen,
    /// It was not run, because its audit entry could not be written.
    AuditFailed,
    /// It was not run, because a call that it follows failed.
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub code: FailureCode,
    pub message: String,
}

impl FailureCode {
    pub fn because(self, message: impl ToString) -> Failure {
        Failure { code: self, message: message.to_string() }
    }
}
