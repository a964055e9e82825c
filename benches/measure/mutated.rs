//! Plants mutated copies of real methods. The mutations are made on the text, and share no code
//! with those that the network is trained on.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use clonebot::config::Config;
use clonebot::scope::Scope;
use clonebot::source;
use clonebot::syntax::{JavaFile, Kind, statements, tokenize};
use fastrand::Rng;

use crate::planting::Planting;
use crate::repository::source_files;

const PAIRS: usize = 1000;

#[derive(Args)]
pub struct Arguments {
    /// Java source from outside the training corpus, to draw the methods from
    source: PathBuf,
    #[command(flatten)]
    planting: Planting,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let scope = Scope::new(&Config::default());
    let mut methods = Vec::new();
    for path in source_files(&arguments.source)?.iter().filter(|path| scope.checks(path.as_str().into())) {
        let Ok(file) = source::load(&arguments.source.join(path)) else { continue };
        for (method, ignored) in file.methods().iter().zip(scope.methods.verdicts(&file)) {
            if ignored.is_none() && file.lines(&method.tokens).count() >= 6 {
                let tokens = &file.tokens()[method.tokens.clone()];
                methods.push(file.text()[tokens[0].span().start..tokens[tokens.len() - 1].span().end].to_owned());
            }
        }
    }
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
    let also_edited = also_edited.filter(|[_, copy]| tokenize(copy).len() >= scope.methods.min_tokens).collect();
    arguments.planting.measure(&[
        ("locals and literals changed".into(), renamed_only),
        ("and one statement in five".into(), also_edited),
    ])
}

/// With another name for the method and for all that it declares, and other literals.
fn renamed(method: &str) -> String {
    let file = JavaFile::parse(method.to_owned());
    let is_declared = |&at: &usize| {
        let follows_type = file.kind_before(at, 1).is_some_and(|kind| kind.ends_type() || kind == Kind::Ellipsis);
        let next = file.kind(at + 1);
        let ends = matches!(next, Some(Kind::Assign | Kind::Semicolon | Kind::Comma | Kind::CloseParen | Kind::Colon));
        file.kind(at) == Some(Kind::Identifier) && ((follows_type && ends) || next == Some(Kind::Arrow))
    };
    let name = file.methods().first().map(|method| method.name);
    let locals: HashSet<&str> =
        (0..file.tokens().len()).filter(is_declared).chain(name).map(|at| file.written(at)).collect();
    let spell = |at: usize| {
        let written = file.written(at);
        let is_member = file.kind_before(at, 1) == Some(Kind::Dot);
        match file.tokens()[at].kind {
            Kind::Identifier if locals.contains(written) && !is_member => format!("{written}2"),
            Kind::IntegerLiteral | Kind::FloatLiteral => {
                format!("{}", 100 + written.bytes().map(u32::from).sum::<u32>())
            }
            Kind::StringLiteral => format!("\"{}\"", written.replace(['"', '\\', '\n', '\r'], "_")),
            Kind::CharacterLiteral => "'~'".to_owned(),
            Kind::BooleanLiteral => (written != "true").to_string(),
            _ => written.to_owned(),
        }
    };
    (0..file.tokens().len()).map(spell).collect::<Vec<_>>().join(" ")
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

/// How many statements the method has, and those that end in `;`, each with its offset.
fn simple_statements(method: &str) -> (usize, Vec<(usize, String)>) {
    let file = JavaFile::parse(method.to_owned());
    let body = &file.tokens()[file.methods().first().map_or(0, |method| method.open_brace + 1)..];
    let all = statements(body);
    let simple = all.iter().filter_map(|range| {
        let end = body.get(range.end).filter(|token| token.kind == Kind::Semicolon)?.span().end;
        let start = body[range.start].span().start;
        let count = |kind: Kind| body[range.clone()].iter().filter(|token| token.kind == kind).count();
        // Neither a piece of a statement around a lambda, nor a field of an anonymous class.
        let stands_alone =
            count(Kind::OpenParen) == count(Kind::CloseParen) && count(Kind::Private) + count(Kind::Public) == 0;
        stands_alone.then(|| (start, method[start..end].to_owned()))
    });
    (all.len(), simple.collect())
}
