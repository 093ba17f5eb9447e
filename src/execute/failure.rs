//! How a call can fail.

use std::fmt::Display;
use std::time::Duration;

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
    /// It was not run, because a call that it follows failed or the daemon is stopping.
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub code: FailureCode,
    pub message: String,
    /// The byte of `message` at which the tool's own words start, after its status.
    #[serde(skip)]
    pub quoted_from: usize,
    /// How long the tool's server has asked to be left alone.
    #[serde(skip)]
    pub retry_after: Option<Duration>,
}

impl FailureCode {
    /// Whether the tool may have heard of the call.
    pub fn was_tried(self) -> bool {
        !matches!(self, Self::RateLimited | Self::CircuitOpen | Self::AuditFailed | Self::Skipped)
    }

    pub fn because(self, message: impl ToString) -> Failure {
        Failure { code: self, message: message.to_string(), quoted_from: 0, retry_after: None }
    }

    /// A failure with all that the tool said. The runner shortens that, once it has taken the secrets out.
    pub(super) fn quoting(self, status: impl Display, output: &[u8]) -> Failure {
        let message = format!("{status} {}", String::from_utf8_lossy(output).trim());
        Failure { quoted_from: status.to_string().len(), ..self.because(message.trim()) }
    }
}
