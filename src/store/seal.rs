//! A stored value that only someone who knows its passphrase can read.

use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use aws_lc_rs::digest::{self, SHA256};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// JSON under AES-256-GCM, followed by its nonce, in Base64.
#[derive(Serialize, Deserialize)]
pub struct Sealed(String);

impl Sealed {
    pub fn new(value: &impl Serialize, passphrase: &str) -> Option<Self> {
        let mut bytes = serde_json::to_vec(value).ok()?;
        let nonce = key(passphrase)?.seal_in_place_append_tag(Aad::empty(), &mut bytes).ok()?;
        bytes.extend(nonce.as_ref());
        Some(Self(BASE64_STANDARD.encode(bytes)))
    }

    /// None if it was sealed with another passphrase.
    pub fn open<T: DeserializeOwned>(&self, passphrase: &str) -> Option<T> {
        let mut bytes = BASE64_STANDARD.decode(&self.0).ok()?;
        let (sealed, nonce) = bytes.split_last_chunk_mut::<NONCE_LEN>()?;
        let json = key(passphrase)?.open_in_place(Nonce::from(&*nonce), Aad::empty(), sealed).ok()?;
        serde_json::from_slice(json).ok()
    }
}

/// Stands for `text` in a key, and does not give it away.
pub fn digest(text: &str) -> String {
    BASE64_STANDARD.encode(digest::digest(&SHA256, text.as_bytes()))
}

fn key(passphrase: &str) -> Option<RandomizedNonceKey> {
    RandomizedNonceKey::new(&AES_256_GCM, digest::digest(&SHA256, passphrase.as_bytes()).as_ref()).ok()
}
