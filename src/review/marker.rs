//! The hidden first line by which the bot recognises its comments. Later releases must still be able to read it.

use std::fmt;

/// A digest is a hash of a comment without its links, since those change with every push.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Marker {
    Finding {
        key: String,
        digest: String,
    },
    Fixed {
        key: String,
    },
    Summary {
        digest: String,
    },
    /// The nonce is random, so that a run can tell whether its own review arrived.
    Review {
        nonce: String,
    },
}

impl Marker {
    /// Only the first line counts, since quoted source may hold a marker too.
    pub fn of(body: &str) -> Option<Self> {
        let words = body.lines().next()?.strip_prefix("<!-- clonebot:")?.strip_suffix(" -->")?;
        match words.split(' ').collect::<Vec<_>>()[..] {
            ["finding", key, digest] => Some(Self::Finding { key: key.into(), digest: digest.into() }),
            ["fixed", key] => Some(Self::Fixed { key: key.into() }),
            ["summary", digest] => Some(Self::Summary { digest: digest.into() }),
            ["review", nonce] => Some(Self::Review { nonce: nonce.into() }),
            _ => None,
        }
    }

    pub fn above(&self, text: &str) -> String {
        format!("{self}\n{text}")
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Finding { key, digest } => write!(f, "<!-- clonebot:finding {key} {digest} -->"),
            Self::Fixed { key } => write!(f, "<!-- clonebot:fixed {key} -->"),
            Self::Summary { digest } => write!(f, "<!-- clonebot:summary {digest} -->"),
            Self::Review { nonce } => write!(f, "<!-- clonebot:review {nonce} -->"),
        }
    }
}

pub(super) fn digest(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

pub(super) fn nonce() -> String {
    format!("{:032x}", fastrand::u128(..))
}
