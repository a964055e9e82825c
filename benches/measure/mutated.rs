//! Plants mutated copies of real methods.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use clonebot::config::Config;
use clonebot::syntax::{JavaFile, Kind, tokenize};
use fastrand::Rng;

use crate::mutation::{checked_methods, locals, respelled, simple_statements};
use crate::planting::Planting;

const PAIRS: usize = 1000;

#[derive(Args)]
pub struct Arguments {
    /// Java source from outside the training corpus, to draw the methods from
    source: PathBuf,
    #[command(flatten)]
    planting: Planting,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut methods = checked_methods(&arguments.source)?;
    ensure!(methods.len() >= 2 * PAIRS, "the source has too few methods");
    let mut rng = Rng::with_seed(arguments.planting.seed);
    rng.shuffle(&mut methods);
    let (originals, donors) = methods.split_at(PAIRS);
    let foreign: Vec<String> =
        donors[..PAIRS].iter().flat_map(|donor| simple_statements(donor).1).map(|(_, text)| text).collect();

    let renamed_only = originals.iter().map(|original| [original.clone(), renamed(original)]).collect();
    // As in the planted-pair test, both methods of a pair have the minimum size.
    let also_edited =
        originals.iter().map(|original| [original.clone(), renamed(&edited(original, &foreign, &mut rng))]);
    let also_edited = also_edited.filter(|[_, copy]| tokenize(copy).len() >= Config::default().min_tokens).collect();
    arguments.planting.measure(&[
        ("locals and literals changed".into(), renamed_only),
        ("and one statement in five".into(), also_edited),
    ])
}

/// With another name for the method and for all that it declares, and other literals.
fn renamed(method: &str) -> String {
    let file = JavaFile::parse(method.to_owned());
    let mut names = locals(&file);
    names.extend(file.methods().first().map(|method| file.written(method.name)));
    respelled(&file, |at| {
        let written = file.written(at);
        Some(match file.tokens()[at].kind {
            Kind::Identifier if names.contains(&written) => format!("{written}2"),
            Kind::IntegerLiteral | Kind::FloatLiteral => {
                (100 + written.bytes().map(u32::from).sum::<u32>()).to_string()
            }
            Kind::StringLiteral => format!("\"{}\"", written.replace(['"', '\\', '\n', '\r'], "_")),
            Kind::CharacterLiteral => "'~'".to_owned(),
            Kind::BooleanLiteral => (written != "true").to_string(),
            _ => return None,
        })
    })
}

/// One statement in five is deleted, replaced by a foreign one, or followed by one.
fn edited(method: &str, foreign: &[String], rng: &mut Rng) -> String {
    let (count, simple) = simple_statements(method);
    let mut chosen = rng.choose_multiple(simple, (count + 2) / 5);
    chosen.sort_by_key(|(start, _)| std::cmp::Reverse(*start));
    let mut text = method.to_owned();
    for (start, statement) in chosen {
        let other = &foreign[rng.usize(..foreign.len())];
        let replacement = [String::new(), other.clone(), format!("{statement} {other}")];
        text.replace_range(start..start + statement.len(), &replacement[rng.usize(..3)]);
    }
    text
}
