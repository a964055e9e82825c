//! A picture shows a network's input to people.

#[derive(Clone, Debug)]
pub struct Picture {
    pub width: usize,
    /// Each channel has a caption, and its brightness row by row.
    pub channels: Vec<(&'static str, Vec<u8>)>,
}
