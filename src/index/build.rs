//! This module builds the bytes of a segment from the entries of its files.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::little_endian::U32;
use zerocopy::{FromZeros, IntoBytes};

use super::Damaged;
use super::entry::{Entry, EntryMethod};
use super::layout::*;
use super::postings::Postings;
use super::segment::Segment;
use crate::lang::{Code, CodeId, Feature};

/// Builds a segment. The same entries give the same bytes, whatever their order.
pub(super) fn build(mut entries: Vec<Entry>) -> Result<Segment> {
    entries.sort_by(|a, b| {
        (ContentRecord::from(a.file.content), &a.file.path).cmp(&(b.file.content.into(), &b.file.path))
    });
    let mut tables = Tables::default();
    let mut placed_codes = Vec::new();
    for entry in &entries {
        tables.add_file(entry, &mut placed_codes)?;
    }
    tables.add_codes(placed_codes)?;
    drop(entries);
    Ok(Segment::built(tables.into_bytes()?)?)
}

/// Builds a segment that can only count and retrieve code. Its one file is empty, and it has no methods.
pub(super) fn build_from_codes(codes: &[Vec<u8>]) -> Result<Segment> {
    let mut tables = Tables::default();
    tables.files.push(FileRecord::new_zeroed());
    let place = PlaceRecord { file: U32::ZERO, method: U32::MAX_VALUE };
    tables.add_codes(codes.iter().map(|code| PlacedCode { id: CodeId::of_bytes(code), code, place }).collect())?;
    Ok(Segment::built(tables.into_bytes()?)?)
}

/// The code of one method, and the place of that method. Several methods may have the same code.
#[derive(Clone, Copy)]
struct PlacedCode<'a> {
    id: CodeId,
    code: &'a [u8],
    place: PlaceRecord,
}

#[derive(Default)]
struct Tables {
    files: Vec<FileRecord>,
    skipped: Vec<U32>,
    methods: Vec<MethodRecord>,
    codes: Vec<CodeRecord>,
    places: Vec<PlaceRecord>,
    buckets: Vec<U32>,
    postings: Vec<U32>,
    text: Vec<u8>,
    words: Vec<u8>,
}

impl Tables {
    fn add_file<'a>(&mut self, entry: &'a Entry, placed_codes: &mut Vec<PlacedCode<'a>>) -> Result<()> {
        let file = row_count(&self.files);
        let first_method = self.methods.len();
        for EntryMethod { site, code } in entry.methods.iter().flatten() {
            let place = PlaceRecord { file, method: row_count(&self.methods) };
            placed_codes.push(PlacedCode { id: site.code, code, place });
            self.methods.push(MethodRecord {
                identity: site.name.identity.into(),
                file,
                code: U32::ZERO,
                name: append(&mut self.text, site.name.qualified().as_bytes()),
                lines: Extent::new(*site.span.lines.start(), *site.span.lines.end()),
                tokens: Extent::new(site.span.tokens.start, site.span.tokens.end),
                bytes: Extent::new(site.span.bytes.start, site.span.bytes.end),
                access: site.access.to_byte(),
                primitives: site.primitives,
            });
        }
        let mut skip = Vec::new();
        if let Err(reason) = &entry.methods {
            self.skipped.push(file);
            skip = serde_json::to_vec(reason)?;
        }
        self.files.push(FileRecord {
            content: entry.file.content.into(),
            path: append(&mut self.text, &entry.file.path),
            methods: Extent::of(first_method..self.methods.len()),
            skip: append(&mut self.text, &skip),
            facts: entry.facts.into(),
        });
        Ok(())
    }

    fn add_codes(&mut self, mut placed_codes: Vec<PlacedCode>) -> Result<()> {
        placed_codes.sort_unstable_by_key(|placed| (placed.id, placed.place.method()));
        let distinct: Vec<&[PlacedCode]> = placed_codes.chunk_by(|a, b| a.id == b.id).collect();
        let features: Vec<Vec<Feature>> = distinct
            .par_iter()
            .map(|copies| Code::from_bytes(copies[0].code).map(|code| Feature::all_of(&code)).ok_or(Damaged))
            .collect::<Result<_, _>>()?;
        for (copies, features) in distinct.iter().zip(&features) {
            let first = copies[0];
            let first_place = self.places.len();
            for &PlacedCode { place, .. } in *copies {
                if let Some(method) = self.methods.get_mut(place.method()) {
                    method.code = row_count(&self.codes);
                }
                self.places.push(place);
            }
            self.codes.push(CodeRecord {
                id: first.id.0.into(),
                words: append(&mut self.words, first.code),
                places: Extent::of(first_place..self.places.len()),
                features: row_count(features),
                first_file: first.place.file,
            });
        }
        let Postings { starts, postings, .. } = Postings::new(&features, Feature::bits);
        self.buckets = starts.into_iter().map(|start| U32::new(start as u32)).collect();
        self.postings = postings.into_iter().map(U32::new).collect();
        Ok(())
    }

    fn into_bytes(self) -> Result<Vec<u8>> {
        let tables = [
            (FILES.slot, self.files.as_bytes()),
            (SKIPPED.slot, self.skipped.as_bytes()),
            (METHODS.slot, self.methods.as_bytes()),
            (CODES.slot, self.codes.as_bytes()),
            (PLACES.slot, self.places.as_bytes()),
            (BUCKETS.slot, self.buckets.as_bytes()),
            (POSTINGS.slot, self.postings.as_bytes()),
            (TEXT.slot, self.text.as_bytes()),
            (WORDS.slot, self.words.as_bytes()),
        ];
        let length = size_of::<Header>() + tables.iter().map(|(_, table)| table.len()).sum::<usize>();
        ensure!(
            u32::try_from(length).is_ok(),
            "the index would pass 4 GiB: narrow it with `include` or `exclude` in clonebot.toml"
        );

        let mut bytes = Vec::with_capacity(length + length.div_ceil(BLOCK_BYTES) * size_of::<u64>());
        bytes.resize(size_of::<Header>(), 0);
        let mut header = Header { tables: [Extent::new(0, 0); TABLES] };
        for (slot, table) in tables {
            header.tables[slot] = append(&mut bytes, table);
        }
        bytes[..size_of::<Header>()].copy_from_slice(header.as_bytes());
        let checksums: Vec<u8> = bytes.chunks(BLOCK_BYTES).flat_map(|block| xxh3_64(block).to_le_bytes()).collect();
        bytes.extend(checksums);
        Ok(bytes)
    }
}

/// Returns the number of rows, which is also the number that the next row will have.
fn row_count<T>(table: &[T]) -> U32 {
    U32::new(table.len() as u32)
}

fn append(table: &mut Vec<u8>, bytes: &[u8]) -> Extent {
    table.extend_from_slice(bytes);
    Extent::of(table.len() - bytes.len()..table.len())
}
