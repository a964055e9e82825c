//! A network's input, for people to look at.

use super::image::{CHANNELS, SIDE};
use super::{Image, Opening};

const CAPTIONS: [&str; CHANNELS] =
    ["token kinds", "calls and types", "other names", "rare names", "identical", "aligned"];

#[derive(Clone, Debug)]
pub struct Picture {
    pub width: usize,
    /// Each channel's caption, and its brightness row by row.
    pub channels: Vec<(&'static str, Vec<u8>)>,
}

impl Picture {
    pub(super) fn of_relation(image: &Image) -> Self {
        let plane = |channel: usize| image.pixels.as_flattened().iter().map(|pixel| pixel[channel]).collect();
        Self { width: SIDE, channels: CAPTIONS.into_iter().zip((0..).map(plane)).collect() }
    }

    pub(super) fn of_tokens(openings: &[Opening; 2]) -> Self {
        let pixels = openings.iter().flat_map(|opening| opening.0).map(|id| id.saturating_mul(2));
        Self { width: Opening::ROW, channels: vec![("token ids", pixels.collect())] }
    }
}
