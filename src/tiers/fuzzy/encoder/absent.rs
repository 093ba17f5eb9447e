//! A build without the `encoder` feature can have no encoder.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

#[derive(Debug)]
pub enum Encoder {}

impl Encoder {
    pub fn open(_: &str, _: &Path) -> Result<Arc<Self>> {
        bail!("this intentd was built without one")
    }

    pub fn encode_examples(&self, _: &[(&str, bool)]) -> Result<Vec<Arc<[f32]>>> {
        match *self {}
    }

    pub async fn encode(self: &Arc<Self>, _: &str) -> Option<Vec<f32>> {
        match **self {}
    }
}
