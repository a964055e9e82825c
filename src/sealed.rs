//! Bytes followed by their checksum.

use xxhash_rust::xxh3::xxh3_64;

pub fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// None if the checksum is wrong.
pub fn unseal(sealed: &[u8]) -> Option<&[u8]> {
    let (bytes, checksum) = sealed.split_last_chunk()?;
    (xxh3_64(bytes).to_le_bytes() == *checksum).then_some(bytes)
}
