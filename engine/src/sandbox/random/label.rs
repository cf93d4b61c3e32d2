//! Names for streams, so that a part's numbers depend on nothing but what it is called.

use sha2::{Digest, Sha256};

/// A SHA-256 over words and numbers. The encoding is permanent.
#[derive(Clone)]
pub struct Label(Sha256);

impl Label {
    pub fn new(kind: &str) -> Self {
        Self(Sha256::new()).text(kind)
    }

    pub fn text(self, text: &str) -> Self {
        Self(self.number(text.len() as u64).0.chain_update(text))
    }

    pub fn number(self, number: u64) -> Self {
        Self(self.0.chain_update(number.to_le_bytes()))
    }

    pub fn digest(self) -> [u8; 32] {
        self.0.finalize().into()
    }

    pub fn short_digest(self) -> u64 {
        u64::from_le_bytes(self.digest().as_chunks().0[0])
    }
}
