//! Where a call's arguments hold secrets, at any depth.

use serde::Serialize;
use serde_json::Value;

use super::{Args, Kind, Param, Signature, Type};

pub const MASK: &str = "***";

/// Arguments with [`MASK`] for each secret. Only [`Signature::masked`] makes them.
#[derive(Debug, Default, Serialize)]
pub struct MaskedArgs(Args);

impl MaskedArgs {
    pub fn into_args(self) -> Args {
        self.0
    }
}

impl Param {
    /// Whether it is a secret, or has a member that is.
    pub fn holds_secret(&self) -> bool {
        self.secret || self.ty.holds_secret()
    }
}

impl Type {
    fn holds_secret(&self) -> bool {
        match &self.kind {
            Kind::Array(item) => item.holds_secret(),
            Kind::Object(members) => members.iter().any(Param::holds_secret),
            _ => false,
        }
    }
}

impl Signature {
    pub fn has_secrets(&self) -> bool {
        self.params.iter().any(Param::holds_secret)
    }

    pub fn masked(&self, args: &Args) -> MaskedArgs {
        MaskedArgs(self.separate(args).0)
    }

    /// The values that [`Self::masked`] hides.
    pub fn secret_values(&self, args: &Args) -> Vec<Value> {
        self.separate(args).1
    }

    /// The arguments that a later call may take over.
    pub fn without_secrets(&self, args: &Args) -> Args {
        let is_plain = |name: &str| self.params.iter().all(|param| param.name != name || !param.holds_secret());
        args.iter().filter(|(name, _)| is_plain(name)).map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    fn separate(&self, args: &Args) -> (Args, Vec<Value>) {
        let (mut masked, mut secrets) = (args.clone(), Vec::new());
        if self.has_secrets() {
            mask_members(&self.params, &mut masked, &mut secrets);
        }
        (masked, secrets)
    }
}

/// A refused call has not been validated, so an unknown member may be a misspelled secret.
fn mask_members(params: &[Param], members: &mut Args, secrets: &mut Vec<Value>) {
    for (name, value) in members {
        match params.iter().find(|param| param.name == *name).filter(|param| !param.secret) {
            Some(param) => mask(&param.ty, value, secrets),
            None => secrets.push(std::mem::replace(value, MASK.into())),
        }
    }
}

fn mask(ty: &Type, value: &mut Value, secrets: &mut Vec<Value>) {
    match (&ty.kind, value) {
        _ if !ty.holds_secret() => {}
        (Kind::Array(item), Value::Array(items)) => items.iter_mut().for_each(|value| mask(item, value, secrets)),
        (Kind::Object(params), Value::Object(members)) => mask_members(params, members, secrets),
        (_, misshapen) => secrets.push(std::mem::replace(misshapen, MASK.into())),
    }
}
