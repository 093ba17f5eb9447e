//! The host's token for `--listen`.

use std::io::{Read, Write};

use anyhow::{Context, Result, anyhow};

use crate::files::open_private;
use crate::service::StatePlace;

/// `INTENTD_TOKEN`, or else a random one that is kept in the state folder. It is no flag, which others could read.
pub fn host_token(place: &StatePlace) -> Result<String> {
    if let Some(token) = std::env::var("INTENTD_TOKEN").ok().filter(|token| !token.trim().is_empty()) {
        return Ok(token.trim().into());
    }
    let path = place.path("token")?;
    let mut file =
        open_private(&path).with_context(|| format!("cannot keep a token in {}; set INTENTD_TOKEN", path.display()))?;
    let mut token = String::new();
    file.lock()?;
    file.read_to_string(&mut token)?;
    if token.trim().is_empty() {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| anyhow!("no randomness: {error}"))?;
        token = format!("{:032x}", u128::from_le_bytes(random));
        writeln!(file, "{token}")?;
    }
    tracing::info!(file = %path.display(), "the token for --listen is in this file");
    Ok(token.trim().into())
}
