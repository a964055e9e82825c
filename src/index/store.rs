//! Stores the index on disk, as segment files and a manifest that lists the live files of each recent tree.
//!
//! A writer holds a lock, writes each file whole, and renames it into place, with the manifest last. A run that is
//! killed therefore leaves the old index intact, and the next writer deletes its leftover files.

use std::cell::Cell;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use fixedbitset::FixedBitSet;
use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use super::layout::FORMAT;
use super::merge::merge_tiers;
use super::segment::Segment;
use super::{Damaged, Index, LiveSegment, Reader};
use crate::source::{ObjectId, Trees};
use crate::support::{Progress, verify_checksum, with_checksum};

const MANIFEST: &str = "clonebot.manifest";
const LOCK: &str = "clonebot.lock";
const SEGMENT_SUFFIX: &str = ".clonebot-segment";
const UNFINISHED_SUFFIX: &str = ".clonebot-unfinished";
const MAX_RECENT_TREES: usize = 8;
/// A real manifest is far smaller than this.
const MAX_MANIFEST_BYTES: u64 = 64 << 20;

pub struct Store {
    folder: PathBuf,
    gave_up: Cell<bool>,
}

/// Says whether a run may start from the stored index.
#[derive(Clone, Copy)]
pub enum Trust {
    Stored,
    Nothing,
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    /// The recipe describes everything that decides what is stored for a blob.
    recipe: String,
    segments: Vec<u64>,
    /// The newest tree comes first.
    trees: Vec<RecentTree<Vec<usize>>>,
}

#[derive(Serialize, Deserialize)]
struct RecentTree<Live> {
    tree: ObjectId,
    paths_key: u64,
    /// Each segment has one entry here, which says which of its files the tree has.
    live: Vec<Live>,
}

impl<Live> RecentTree<Live> {
    fn map<T>(&self, convert: impl FnMut((usize, &Live)) -> T) -> RecentTree<T> {
        RecentTree {
            tree: self.tree,
            paths_key: self.paths_key,
            live: self.live.iter().enumerate().map(convert).collect(),
        }
    }
}

#[derive(Default)]
struct Contents {
    segments: Vec<Arc<Segment>>,
    trees: Vec<RecentTree<FixedBitSet>>,
}

impl Contents {
    /// Returns the index of one of `self.trees`, or of the empty tree.
    fn index(&self, tree: Option<&RecentTree<FixedBitSet>>) -> Index {
        let part = |(number, segment): (usize, &Arc<Segment>)| LiveSegment {
            live: match tree {
                Some(tree) => tree.live[number].clone(),
                None => none_live(segment),
            },
            segment: segment.clone(),
        };
        Index { parts: self.segments.iter().enumerate().map(part).collect(), ..Index::default() }
    }

    fn index_of(&self, tree: ObjectId, paths_key: u64) -> Option<Index> {
        let recent = self.trees.iter().find(|recent| (recent.tree, recent.paths_key) == (tree, paths_key))?;
        Some(self.index(Some(recent)))
    }

    fn record(&mut self, tree: ObjectId, paths_key: u64, index: Index) -> Result<()> {
        let (segments, live): (Vec<_>, Vec<_>) = index.parts.into_iter().map(|part| (part.segment, part.live)).unzip();
        self.trees.truncate(MAX_RECENT_TREES - 1);
        for recent in &mut self.trees {
            recent.live.extend(segments[self.segments.len()..].iter().map(|segment| none_live(segment)));
        }
        self.trees.insert(0, RecentTree { tree, paths_key, live });
        self.segments = segments;
        merge_tiers(&mut self.segments, &mut self.trees.iter_mut().map(|tree| &mut tree.live).collect::<Vec<_>>())
    }
}

fn none_live(segment: &Segment) -> FixedBitSet {
    FixedBitSet::with_capacity(segment.file_count())
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, gave_up: Cell::new(false) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns the index of `tree`, which is updated from that of a recent tree and stored for the next run. The second
    /// value says why it could not be stored, which is no reason to stop a scan.
    pub fn index(
        &self,
        tree: ObjectId,
        trust: Trust,
        patience: Duration,
        trees: &dyn Trees,
        reader: Reader,
    ) -> Result<(Index, io::Result<()>)> {
        let recipe = format!("{} {FORMAT} {:?}", env!("CARGO_PKG_VERSION"), reader.scope.methods);
        let paths_key = reader.scope.paths_key();
        let load = || match trust {
            Trust::Stored => self.load(&recipe),
            Trust::Nothing => Ok(Some(Contents::default())),
        };
        // Reading needs no lock. A concurrent writer can make the index look damaged, so after a failure it is read
        // again under the lock.
        if let Ok(Some(contents)) = load()
            && let Some(index) = contents.index_of(tree, paths_key)
        {
            return Ok((index, Ok(())));
        }
        let lock = self.lock(patience, reader.progress);
        let mut contents = load()?.unwrap_or_else(|| {
            reader.progress.note("the index is from another version or other settings; building it again");
            Contents::default()
        });
        if let Some(index) = contents.index_of(tree, paths_key) {
            return Ok((index, Ok(())));
        }

        // A recent tree may be missing, because git collected it or because the cache came from another clone.
        let mut usable = contents.trees.iter().filter(|recent| recent.paths_key == paths_key && trees.has(recent.tree));
        let reached = usable.find_map(|recent| Some((recent, trees.diff(Some(recent.tree), Some(tree)).ok()?)));
        let (mut index, changes) = match reached {
            Some((recent, changes)) => (contents.index(Some(recent)), changes),
            None => (contents.index(None), trees.diff(None, Some(tree))?),
        };
        index.apply(&changes, reader)?;

        let files_read = index.files_read;
        contents.record(tree, paths_key, index)?;
        let saved = lock.and_then(|_held| self.save(&contents, recipe));
        Ok((Index { files_read, ..contents.index(contents.trees.first()) }, saved))
    }

    /// Waits up to `patience` for the lock. After one timeout, the store does not wait again until it has held the
    /// lock.
    fn lock(&self, patience: Duration, progress: &dyn Progress) -> io::Result<File> {
        const STEP: Duration = Duration::from_millis(2);
        fs::create_dir_all(&self.folder)?;
        let lock = File::options().create(true).append(true).read(true).open(self.cleared_path(LOCK)?)?;
        let mut waited = Duration::ZERO;
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    self.gave_up.set(false);
                    return Ok(lock);
                }
                Err(TryLockError::Error(error)) => return Err(error),
                Err(_) if waited > patience || self.gave_up.get() => break,
                Err(_) if waited == 1000 * STEP => progress.note("waiting for another run that is using the index"),
                Err(_) => std::thread::sleep(STEP),
            }
            waited += STEP;
        }
        self.gave_up.set(true);
        Err(io::Error::other("another run is using it"))
    }

    /// Returns the path of one of the index's files, after removing anything there that is not a regular file.
    fn cleared_path(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.folder.join(name);
        if is_irregular_file(&path) {
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
        }
        Ok(path)
    }

    /// Returns the stored index, or `None` if it was made with another recipe.
    fn load(&self, recipe: &str) -> Result<Option<Contents>, Damaged> {
        let path = self.folder.join(MANIFEST);
        let Ok(metadata) = path.symlink_metadata() else { return Ok(Some(Contents::default())) };
        if !metadata.is_file() || metadata.len() > MAX_MANIFEST_BYTES {
            return Err(Damaged);
        }
        let bytes = fs::read(path).map_err(|_| Damaged)?;
        let json = verify_checksum(&bytes).ok_or(Damaged)?;
        let manifest = match serde_json::from_slice::<Manifest>(json) {
            Ok(manifest) if manifest.recipe == recipe => manifest,
            _ => return Ok(None),
        };
        let segments: Vec<_> =
            manifest.segments.iter().map(|&name| self.map_segment(name)).collect::<Result<_, _>>()?;
        if manifest.trees.iter().any(|tree| tree.live.len() != segments.len()) {
            return Err(Damaged);
        }
        let unpack = |(number, blocks): (usize, &Vec<usize>)| {
            FixedBitSet::with_capacity_and_blocks(segments[number].file_count(), blocks.iter().copied())
        };
        Ok(Some(Contents { trees: manifest.trees.iter().map(|tree| tree.map(unpack)).collect(), segments }))
    }

    fn map_segment(&self, name: u64) -> Result<Arc<Segment>, Damaged> {
        let path = self.folder.join(segment_file(name));
        if is_irregular_file(&path) {
            return Err(Damaged);
        }
        let file = File::open(path).map_err(|_| Damaged)?;
        // SAFETY: a mapped file must not change. Segments are only ever replaced by rename or
        // unlinked, and neither touches the bytes behind an existing map.
        let map = unsafe { Mmap::map(&file) }.map_err(|_| Damaged)?;
        let segment = Segment::mapped(map)?;
        if segment.name() == name { Ok(Arc::new(segment)) } else { Err(Damaged) }
    }

    fn save(&self, contents: &Contents, recipe: String) -> io::Result<()> {
        let names: Vec<u64> = contents.segments.iter().map(|segment| segment.name()).collect();
        for (segment, &name) in contents.segments.iter().zip(&names).filter(|(segment, _)| !segment.is_mapped()) {
            self.write(&segment_file(name), segment.bytes())?;
        }
        let kept: Vec<String> = names.iter().copied().map(segment_file).collect();
        let trees = contents.trees.iter().map(|tree| tree.map(|(_, live)| live.as_slice().to_vec())).collect();
        self.write(MANIFEST, &with_checksum(serde_json::to_vec(&Manifest { recipe, segments: names, trees })?))?;

        for entry in fs::read_dir(&self.folder)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(UNFINISHED_SUFFIX) || (name.ends_with(SEGMENT_SUFFIX) && !kept.contains(&name)) {
                // Windows refuses while another scan has the file mapped; the next writer tries again.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }

    /// Replaces a file atomically. It does not wait for the disk, because the checksums catch what a power cut damages.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let create = |path: &Path| File::create_new(path);
        let mut file = tempfile::Builder::new().suffix(UNFINISHED_SUFFIX).make_in(&self.folder, create)?;
        file.write_all(bytes)?;
        file.persist(self.cleared_path(name)?)?;
        Ok(())
    }
}

/// Returns true if something other than a regular file is at `path`. A cache that someone else made may hold a link, a
/// pipe or a folder in a file's place.
fn is_irregular_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file())
}

fn segment_file(name: u64) -> String {
    format!("{name:016x}{SEGMENT_SUFFIX}")
}
