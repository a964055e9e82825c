//! Plants mutated copies of real methods.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use clonebot::config::Config;
use clonebot::lang::{JAVA, TokenKind};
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
    let mut foreign = Vec::new();
    for donor in &donors[..PAIRS] {
        let (_, statements) = simple_statements(donor);
        foreign.extend(statements.into_iter().map(|(_, text)| text));
    }

    let renamed_only = originals.iter().map(|original| [original.clone(), renamed(original)]).collect();
    // As in the planted-pair test, both methods of a pair have the minimum size.
    let also_edited =
        originals.iter().map(|original| [original.clone(), renamed(&edited(original, &foreign, &mut rng))]);
    let also_edited =
        also_edited.filter(|[_, copy]| JAVA.tokenize(copy).len() >= Config::default().min_tokens).collect();
    arguments.planting.measure(&[
        ("locals and literals changed".into(), renamed_only),
        ("and one statement in five".into(), also_edited),
    ])
}

/// Returns the method with a new name for itself and for every variable that it declares, and with other literals.
fn renamed(method: &str) -> String {
    let file = JAVA.parse(method.to_owned());
    let mut names = locals(&file);
    names.extend(file.methods().first().map(|method| file.written(method.name)));
    respelled(&file, |at| {
        let written = file.written(at);
        Some(match file.tokens()[at].kind {
            TokenKind::Identifier if names.contains(&written) => format!("{written}2"),
            TokenKind::IntegerLiteral | TokenKind::FloatLiteral => {
                (100 + written.bytes().map(u32::from).sum::<u32>()).to_string()
            }
            TokenKind::StringLiteral => format!("\"{}\"", written.replace(['"', '\\', '\n', '\r'], "_")),
            TokenKind::CharacterLiteral => "'~'".to_owned(),
            TokenKind::BooleanLiteral => (written != "true").to_string(),
            _ => return None,
        })
    })
}

/// Returns the method with one statement in five deleted, replaced by one from another method, or followed by one.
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
