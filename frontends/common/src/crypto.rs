//! Random tokens, hashes, and the comparison of secrets.

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// `count` bytes from the system's random generator, in hexadecimal.
pub fn random_hex(count: usize) -> String {
    let mut bytes = vec![0; count];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hex::encode(bytes)
}

/// The SHA-256 hash of `contents`, in hexadecimal.
pub fn digest(contents: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(contents))
}

/// Whether two secrets are equal. The time taken does not reveal where they differ.
pub fn same_secret(a: &str, b: &str) -> bool {
    a.as_bytes().ct_eq(b.as_bytes()).into()
}
