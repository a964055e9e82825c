//! This check changes bytes of a stored index, and then corrects its checksums.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use bstr::BStr;
use clonebot::change::History;
use clonebot::config::{Config, Scope};
use clonebot::finding::DropLog;
use clonebot::index::{Reader, Store, Trust};
use clonebot::matching::{Matcher, Retriever};
use clonebot::model::Model;
use clonebot::output::text;
use clonebot::rules::Checker;
use clonebot::site::ParseCache;
use clonebot::source::{Content, Encoding, FileChange, Files, ObjectId, Skip, Trees};
use clonebot::support::Silent;
use xxhash_rust::xxh3::xxh3_64;

const ORDERS: &str = include_str!("../../../example/src/main/java/shop/orders/Orders.java");
const INVOICES: &str = include_str!("../../../example/src/main/java/shop/billing/Invoices.java");
const TEXTS: [&str; 4] = [ORDERS, INVOICES, "\0\0\0\0\0", ORDERS];
static MODEL: LazyLock<Model> = LazyLock::new(|| Model::embedded().unwrap());

/// Tree `n` has the first `n` texts, and blob `n` is the next.
struct Texts;

fn id(number: u8) -> ObjectId {
    ObjectId::new(&[number])
}

impl Trees for Texts {
    fn has(&self, tree: ObjectId) -> bool {
        usize::from(tree.digest(1)[0]) <= TEXTS.len()
    }

    fn diff(&self, old: Option<ObjectId>, new: Option<ObjectId>) -> Result<Vec<FileChange>> {
        let [old, new] = [old, new].map(|tree| tree.map_or(0, |tree| tree.digest(1)[0]));
        let added = |n| FileChange { path: format!("F{n}.java").into(), old: None, new: Some(Content::Blob(id(n))) };
        Ok((old..new).map(added).collect())
    }
}

impl Files for Texts {
    fn read(&self, _: &BStr, content: Content) -> Result<Result<Vec<u8>, Skip>> {
        let Content::Blob(blob) = content else { anyhow::bail!("no blob") };
        Ok(TEXTS.get(usize::from(blob.digest(1)[0])).map(|text| text.as_bytes().to_vec()).ok_or(Skip::TooLarge))
    }
}

/// Each change is an offset and its new byte. Returns true if scans still finish without an error.
pub fn survives(changes: &[(u16, u8)]) -> bool {
    let (folder, config) = (tempfile::tempdir().unwrap(), Config::default());
    let (store, scope) = (Store::new(folder.path().to_owned()), Scope::new(&config));
    let (files, scope) = (&ParseCache::new(Box::new(Texts), Encoding::default()), &scope);
    let reader = Reader { files, scope, progress: &Silent };
    let index = |tree: u8| store.index(id(tree), Trust::Stored, Duration::ZERO, &Texts, reader);
    index(3).unwrap().1.unwrap();
    forge(folder.path(), changes);
    let scan = || {
        let index = &index(4)?.0;
        let history = &History::trace(&[Texts.diff(Some(id(3)), Some(id(4)))?], files, scope)?;
        let head = Retriever { index, files, is_checked: &|_| true };
        let matcher = Matcher { head, history, model: &MODEL, scope, dropped: &DropLog::default() };
        let checker = Checker { matcher, with_pictures: true, progress: &Silent };
        text::findings(&checker.check_change()?.findings);
        text::findings(&checker.check_snapshot(|_| true)?.findings);
        anyhow::Ok((index.statistics()?, index.skipped()?))
    };
    scan().is_ok()
}

/// The one segment is smaller than a block, and so has one checksum.
fn forge(folder: &Path, changes: &[(u16, u8)]) {
    let read = |name: &str| fs::read(folder.join(name)).map(|bytes| bytes[..bytes.len() - 8].to_vec()).unwrap();
    let write =
        |name: &str, bytes: &[u8]| fs::write(folder.join(name), [bytes, &xxh3_64(bytes).to_le_bytes()].concat());
    let mut manifest: serde_json::Value = serde_json::from_slice(&read("clonebot.manifest")).unwrap();
    let mut segment = read(&format!("{:016x}.clonebot-segment", manifest["segments"][0].as_u64().unwrap()));
    let length = segment.len();
    for &(at, byte) in changes {
        match segment.get_mut(usize::from(at) % (length + 8)) {
            Some(place) => *place = byte,
            None => manifest["trees"][0]["live"][0][0] = byte.into(),
        }
    }
    let name = xxh3_64(&xxh3_64(&segment).to_le_bytes());
    manifest["segments"][0] = name.into();
    write(&format!("{name:016x}.clonebot-segment"), &segment).unwrap();
    write("clonebot.manifest", manifest.to_string().as_bytes()).unwrap();
}
