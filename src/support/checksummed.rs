//! This module appends a checksum to bytes, and verifies it.

use xxhash_rust::xxh3::xxh3_64;

pub fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// Returns the bytes without their checksum, or `None` if it is wrong.
pub fn verify_checksum(checksummed: &[u8]) -> Option<&[u8]> {
    let (bytes, checksum) = checksummed.split_last_chunk()?;
    (xxh3_64(bytes).to_le_bytes() == *checksum).then_some(bytes)
}
