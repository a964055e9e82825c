//! A model file whose bytes were changed, and whose checksum was then put right.

use clonebot::detect::sketch;
use clonebot::index::Index;
use clonebot::model::Model;
use clonebot::progress::Silent;
use clonebot::reuse::{Document, Finder, Judge, Language, Method, Origin, Template};
use clonebot::syntax::{Code, JavaFile};
use xxhash_rust::xxh3::xxh3_64;

const SOURCE: &str = include_str!("../../../example/src/main/java/shop/orders/Orders.java");

/// Each change is a place and its new byte. Returns how many of the two models still judge.
pub fn survives(changes: &[(u16, u8)]) -> usize {
    let forged = |file: &[u8]| {
        let mut bytes = file[..file.len() - 8].to_vec();
        // The weights that follow are any numbers.
        let length = bytes.len().min(2048);
        changes.iter().for_each(|&(at, byte)| bytes[usize::from(at) % length] = byte);
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    };
    let file = JavaFile::parse(SOURCE.to_owned());
    let method = sketch(&Index::default(), &Code::of(&file, &file.methods()[0])).unwrap();
    let network = Model::from_bytes(&forged(include_bytes!("../../../model/default.model")));
    let scored = network.and_then(|model| model.score(&[(&method, &method)]));

    let files =
        ["A", "B"].map(|name| Document { name: name.into(), language: Language::Java, origin: Origin::Memory(SOURCE) });
    let judged = Judge::from_bytes(&forged(include_bytes!("../../../model/reuse.model"))).and_then(|judge| {
        Finder { method: Method::Tree, judge: &judge, template: &Template::default(), progress: &Silent }.find(&files)
    });
    usize::from(scored.is_ok()) + usize::from(judged.is_ok())
}
