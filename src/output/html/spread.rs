//! Counts how much of the checked code is duplicated, and in which folders.

use std::cmp::Reverse;

use bstr::{BString, ByteSlice};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
pub struct Share {
    pub duplicated: u64,
    pub all: u64,
}

impl Share {
    pub fn percent(&self) -> f64 {
        100.0 * self.duplicated as f64 / self.all.max(1) as f64
    }
}

pub struct Spread {
    pub total: Share,
    /// These are the folders with duplicated code, the worst first. Each name but the root's ends in `/`.
    pub folders: Vec<(String, Share)>,
}

impl Spread {
    pub fn of<'a>(files: impl Iterator<Item = (&'a BString, Share)>) -> Self {
        let mut total = Share::default();
        let mut folders: FxHashMap<&[u8], Share> = FxHashMap::default();
        for (path, own) in files {
            let folder = &path[..path.rfind_byte(b'/').map_or(0, |slash| slash + 1)];
            for share in [&mut total, folders.entry(folder).or_default()] {
                share.duplicated += own.duplicated;
                share.all += own.all;
            }
        }
        let folders = folders.into_iter().filter(|(_, share)| share.duplicated > 0);
        let mut folders: Vec<_> = folders.map(|(folder, share)| (folder.as_bstr().to_string(), share)).collect();
        folders.sort_by_cached_key(|(folder, share)| (Reverse(share.duplicated), folder.clone()));
        Self { total, folders }
    }
}
