//! Maps byte offsets to line numbers. As in Java, a line ends with LF, CR or both.

pub struct Lines {
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut starts = vec![0];
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let opens_crlf = bytes[at] == b'\r' && bytes.get(at + 1) == Some(&b'\n');
            if !opens_crlf {
                starts.push(at as u32 + 1);
            }
        }
        Self { starts }
    }

    /// Returns the number of the line that holds `offset`. Lines count from 1.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start as usize <= offset) as u32
    }
}
