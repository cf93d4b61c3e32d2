use std::{
    fmt,
    io::{self, BufRead, BufReader},
    path::Path,
};

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{
    error::{IoContext, Result},
    plain,
};

/// A SHA-256 digest, stored as lowercase hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Digest(#[serde(with = "hex")] [u8; 32]);

/// Git looks this far for a NUL before it treats a file as text.
const TEXT_PROBE: usize = 8000;

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The digest of a file's content: for text, with CRLF read as LF.
    pub fn of_content(content: &[u8]) -> Self {
        let mut hasher = ContentHasher::for_start(content);
        hasher.update(content);
        hasher.finish()
    }

    /// [`Self::of_content`], without holding the file in memory.
    pub fn of_file(path: &Path) -> Result<Self> {
        let read = || -> io::Result<Self> {
            let mut reader = BufReader::with_capacity(1 << 16, plain::open(path)?);
            let mut hasher = ContentHasher::for_start(reader.fill_buf()?);
            loop {
                let chunk = reader.fill_buf()?;
                if chunk.is_empty() {
                    return Ok(hasher.finish());
                }
                hasher.update(chunk);
                let length = chunk.len();
                reader.consume(length);
            }
        };
        read().could_not("read", path)
    }

    pub fn short(&self) -> String {
        hex::encode(&self.0[..6])
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

struct ContentHasher {
    hasher: Sha256,
    is_text: bool,
    /// A CR that ended the last chunk, which counts only if no LF follows.
    held_return: bool,
}

impl ContentHasher {
    fn for_start(start: &[u8]) -> Self {
        let is_text = !start[..start.len().min(TEXT_PROBE)].contains(&0);
        Self {
            hasher: Sha256::new(),
            is_text,
            held_return: false,
        }
    }

    fn update(&mut self, chunk: &[u8]) {
        if !self.is_text || !(self.held_return || chunk.contains(&b'\r')) {
            return self.hasher.update(chunk);
        }
        for piece in chunk.split_inclusive(|&byte| byte == b'\r') {
            if self.held_return && piece[0] != b'\n' {
                self.hasher.update(b"\r");
            }
            self.held_return = piece.ends_with(b"\r");
            self.hasher
                .update(&piece[..piece.len() - usize::from(self.held_return)]);
        }
    }

    fn finish(mut self) -> Digest {
        if self.held_return {
            self.hasher.update(b"\r");
        }
        Digest(self.hasher.finalize().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crlf_reads_as_lf_wherever_the_chunks_end() {
        let text = b"a\r\nb\rc\r\r\nd\r";
        for cut in 0..text.len() {
            let mut hasher = ContentHasher::for_start(text);
            hasher.update(&text[..cut]);
            hasher.update(&text[cut..]);
            assert_eq!(hasher.finish(), Digest::of_bytes(b"a\nb\rc\r\nd\r"));
        }
        assert_eq!(Digest::of_content(b"\0\r\n"), Digest::of_bytes(b"\0\r\n"));
    }
}
