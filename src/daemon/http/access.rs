//! Who may use the HTTP interface.

use std::sync::Arc;

use hyper::HeaderMap;
use hyper::header::{AUTHORIZATION, HOST, ORIGIN};
use subtle::ConstantTimeEq;

use crate::api::{ErrorCode, Fault, Request, Roles};
use crate::registry::spec::TokenSpec;
use crate::service::Service;

#[derive(Clone)]
pub enum Access {
    /// The Unix socket, whose file's permissions decide.
    Owner,
    /// TCP, with the host's own token. The registry may name more.
    Token(Arc<str>),
}

pub enum Grant {
    Owner,
    Host,
    Confined(TokenSpec),
}

impl Access {
    pub fn admit(&self, headers: &HeaderMap, service: &Service) -> Result<Grant, Fault> {
        let Self::Token(own) = self else { return Ok(Grant::Owner) };
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        if headers.contains_key(ORIGIN)
            && header(ORIGIN).and_then(|origin| origin.split_once("://")).map(|(_, host)| host) != header(HOST)
        {
            return Err(Fault::new(ErrorCode::Forbidden, "pages of other origins may not use intentd"));
        }
        let given = header(AUTHORIZATION)
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let is = |token: &str| {
            !token.is_empty() && given.is_some_and(|(_, given)| given.trim().as_bytes().ct_eq(token.as_bytes()).into())
        };
        let router = service.router();
        match router
            .policies
            .tokens
            .iter()
            .find(|token| std::env::var(&token.env).is_ok_and(|secret| is(secret.trim())))
        {
            Some(token) => Ok(Grant::Confined(token.clone())),
            None if is(own) => Ok(Grant::Host),
            None => Err(Fault::new(ErrorCode::Unauthorized, "send a valid token as `Authorization: Bearer …`")),
        }
    }
}

impl Grant {
    pub fn roles(&self) -> &[String] {
        if let Self::Confined(token) = self { &token.role } else { &[] }
    }

    /// Refuses `what` to a token that is tied to roles.
    pub fn require_host(&self, what: &str) -> Result<(), Fault> {
        if matches!(self, Self::Confined(_)) { Err(Fault::host_only(what)) } else { Ok(()) }
    }

    /// A token that is tied to roles has those alone, and reaches no other token's conversations or replies.
    pub fn confine(&self, request: Request) -> Request {
        let Self::Confined(token) = self else { return request };
        let own = |name: Option<String>| name.map(|name| format!("{}/{name}", token.env));
        Request {
            role: Some(Roles::Several(token.role.clone())),
            token: Some(token.env.clone()),
            conversation: own(request.conversation),
            idempotency_key: own(request.idempotency_key),
            ..request
        }
    }
}
