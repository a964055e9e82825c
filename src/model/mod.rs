//! This module judges a pair. It draws an image of how two pieces of code relate, and a CNN turns the image into a
//! probability.

mod alignment;
pub mod convolution;
pub mod envelope;
mod file;
mod image;
mod local_alignment;
mod network;
mod picture;
mod processor;
mod rarity;
mod ratios;
mod relation;
mod scorer;
mod sketch;

pub use file::TrainedNetwork;
pub use image::Image;
pub use local_alignment::{LocalAlignment, local_alignments, share_only_a_block};
pub use network::Network;
pub use picture::Picture;
pub use processor::{BATCH, DeviceChoice, Processor};
pub use relation::Relation;
pub use scorer::{Model, Placement, Scorer, Scores};
pub use sketch::{Bag, Sketch};
