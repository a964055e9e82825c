//! Entries → the bytes of a segment.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::IntoBytes;
use zerocopy::little_endian::U32;

use super::entry::Entry;
use super::layout::*;
use super::postings::Postings;
use super::segment::Segment;
use super::{CodeId, Damaged};
use crate::syntax::{Code, Feature};

/// Equal entries give equal bytes, in whatever order they come.
pub(super) fn build(mut entries: Vec<Entry>) -> Result<Segment> {
    entries.sort_by(|a, b| (ContentRecord::from(a.content), &a.path).cmp(&(b.content.into(), &b.path)));
    let mut tables = Tables::default();
    let mut uses = Vec::new();
    for entry in &entries {
        tables.add_file(entry, &mut uses)?;
    }
    tables.add_codes(uses)?;
    drop(entries);
    Ok(Segment::built(tables.into_bytes()?)?)
}

/// A method's code, and the method.
type Use<'a> = (CodeId, &'a [u8], PlaceRecord);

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
    fn add_file<'a>(&mut self, entry: &'a Entry, uses: &mut Vec<Use<'a>>) -> Result<()> {
        let file = row(&self.files);
        let first_method = self.methods.len();
        for (site, code) in entry.methods.iter().flatten() {
            uses.push((site.code, code, PlaceRecord { file, method: row(&self.methods) }));
            self.methods.push(MethodRecord {
                identity: site.identity.into(),
                file,
                code: U32::ZERO,
                name: append(&mut self.text, site.qualified_name().as_bytes()),
                lines: Span::new(*site.lines.start(), *site.lines.end()),
                tokens: Span::new(site.tokens.start, site.tokens.end),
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
            content: entry.content.into(),
            path: append(&mut self.text, &entry.path),
            methods: Span::of(first_method..self.methods.len()),
            skip: append(&mut self.text, &skip),
            facts: entry.facts.into(),
        });
        Ok(())
    }

    fn add_codes(&mut self, mut uses: Vec<Use>) -> Result<()> {
        uses.sort_unstable_by_key(|(id, _, place)| (*id, place.method()));
        let distinct: Vec<&[Use]> = uses.chunk_by(|a, b| a.0 == b.0).collect();
        let features: Vec<Vec<Feature>> = distinct
            .par_iter()
            .map(|uses| Code::from_bytes(uses[0].1).map(|code| Feature::all_of(&code)).ok_or(Damaged))
            .collect::<Result<_, _>>()?;
        for (uses, features) in distinct.iter().zip(&features) {
            let (id, words, first) = uses[0];
            let first_place = self.places.len();
            for &(_, _, place) in *uses {
                self.methods[place.method()].code = row(&self.codes);
                self.places.push(place);
            }
            self.codes.push(CodeRecord {
                id: id.0.into(),
                words: append(&mut self.words, words),
                places: Span::of(first_place..self.places.len()),
                features: row(features),
                first_file: first.file,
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
        let mut header = Header { tables: [Span::new(0, 0); TABLES] };
        for (slot, table) in tables {
            header.tables[slot] = append(&mut bytes, table);
        }
        bytes[..size_of::<Header>()].copy_from_slice(header.as_bytes());
        let checksums: Vec<u8> = bytes.chunks(BLOCK_BYTES).flat_map(|block| xxh3_64(block).to_le_bytes()).collect();
        bytes.extend(checksums);
        Ok(bytes)
    }
}

/// The number that the table's next row will have.
fn row<T>(table: &[T]) -> U32 {
    U32::new(table.len() as u32)
}

fn append(table: &mut Vec<u8>, bytes: &[u8]) -> Span {
    table.extend_from_slice(bytes);
    Span::of(table.len() - bytes.len()..table.len())
}
