//! This check changes bytes of a model file, and then corrects its checksum.

use clonebot::index::Index;
use clonebot::lang::{Code, CodeId, JAVA};
use clonebot::matching::Candidates;
use clonebot::model::{Processor, Relation, Sketch, TrainedNetwork};
use clonebot::reuse::{Document, Finder, Judge, Origin, ReuseLanguage, Strategy, Template};
use clonebot::site::CodeOrigin;
use clonebot::support::Silent;
use xxhash_rust::xxh3::xxh3_64;

const SOURCE: &str = include_str!("../../../example/src/main/java/shop/orders/Orders.java");

/// Sketches code as if there were no other code around it.
pub fn sketch(code: &Code) -> Sketch {
    Candidates::look_up(&Index::default(), code, CodeId::of(code), 0.0).unwrap().into_sketch(CodeOrigin::Unknown)
}

/// Each change is an offset and its new byte. Returns how many of the two models can still judge a pair.
pub fn survives(changes: &[(u16, u8)]) -> usize {
    let forged = |file: &[u8]| {
        let mut bytes = file[..file.len() - 8].to_vec();
        // Only the start is changed, because the weights that follow it may be any numbers.
        let length = bytes.len().min(2048);
        changes.iter().for_each(|&(at, byte)| bytes[usize::from(at) % length] = byte);
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    };
    let file = JAVA.parse(SOURCE.to_owned());
    let method = sketch(&Code::of(&file, &file.methods()[0]));
    let network = TrainedNetwork::<Relation>::from_bytes(&forged(include_bytes!("../../../model/default.model")));
    let scored = network.and_then(|network| network.into_model(Processor::Cpu).score(&[(&method, &method)]));

    let files = ["A", "B"].map(|name| Document {
        name: name.into(),
        language: ReuseLanguage::Java,
        origin: Origin::Memory(SOURCE),
    });
    let judged = Judge::from_bytes(&forged(include_bytes!("../../../model/reuse.model"))).and_then(|judge| {
        Finder { strategy: Strategy::Tree, judge: &judge, template: &Template::default(), progress: &Silent }
            .find(&files)
    });
    usize::from(scored.is_ok()) + usize::from(judged.is_ok())
}
