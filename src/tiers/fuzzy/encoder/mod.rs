//! The optional sentence encoder: a second look at sentences that keywords leave unsure.

#[cfg(feature = "encoder")]
mod bert;
#[cfg(feature = "encoder")]
mod config;
#[cfg(feature = "encoder")]
mod download;
#[cfg(feature = "encoder")]
mod linear;
#[cfg(feature = "encoder")]
mod memory;
#[cfg_attr(not(feature = "encoder"), path = "absent.rs")]
mod model;
#[cfg(feature = "encoder")]
mod tensors;

use std::path::Path;
use std::sync::Arc;

pub use model::Encoder;

use crate::registry::Problem;
use crate::registry::spec::Text;

/// Loads the model that `name` stands for: a folder, relative to the registry's, or a hub name.
pub fn open(name: &Text, beside: &Path) -> Result<Arc<Encoder>, Problem> {
    Encoder::open(name, beside).map_err(|error| {
        let help = "name a BERT-style model on the Hugging Face hub, or a folder with config.json, tokenizer.json and model.safetensors";
        let help = if cfg!(feature = "encoder") { help } else { "build it with `--features encoder`, or remove this line" };
        Problem::error(name.place, format!("cannot load the encoder `{}`: {error:#}", name.value)).help(help)
    })
}
