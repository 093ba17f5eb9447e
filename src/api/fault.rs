//! What is wrong with a request, or with the daemon.

use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidJson,
    InvalidRequest,
    UnknownTool,
    InvalidArguments,
    TooLarge,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    ReloadFailed,
    Overloaded,
    StoreUnavailable,
    Internal,
}

impl ErrorCode {
    pub fn http_status(self) -> u16 {
        match self {
            Self::InvalidJson | Self::InvalidRequest | Self::UnknownTool | Self::InvalidArguments => 400,
            Self::Unauthorized => 401,
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::MethodNotAllowed => 405,
            Self::TooLarge => 413,
            Self::ReloadFailed => 422,
            Self::Internal => 500,
            Self::Overloaded | Self::StoreUnavailable => 503,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    pub code: ErrorCode,
    pub message: String,
}

impl Fault {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidRequest, message)
    }

    /// For a token with a role, which may not use `what`.
    pub fn host_only(what: &str) -> Self {
        Self::new(ErrorCode::Forbidden, format!("only the host's token may use {what}"))
    }

    pub fn panicked() -> Self {
        Self::new(ErrorCode::Internal, "intentd failed on this request; its log has the place")
    }

    pub fn too_slow(limit: Duration) -> Self {
        Self::invalid(format!("the request did not arrive within the limit of {} s", limit.as_secs()))
    }

    pub fn oversized(limit: usize) -> Self {
        Self::new(ErrorCode::TooLarge, format!("the request is larger than the limit of {limit} bytes"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}
