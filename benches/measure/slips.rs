//! Plants one-sided edits, forgotten renames and pasted blocks in a real project, and counts those
//! that a scan reports on the right lines.

use std::ops::{Range, RangeInclusive};

use anyhow::Result;
use clap::Args;
use clonebot::syntax::{JavaFile, Kind};
use fastrand::Rng;
use serde_json::Value;

use crate::mutation::{checked_methods, locals, respelled, simple_statements};
use crate::planting::{COPY, Planting, Trial, print_shares};
use crate::repository::{items, lines};

const TRIALS: usize = 300;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    planting: Planting,
}

/// A trial, and what a finding must say of it.
struct Slip {
    trial: Trial,
    rule: &'static str,
    /// Of the method in the copy's file.
    lines: RangeInclusive<u32>,
}

type Plant = fn(&str, &str, &mut Rng) -> Option<Slip>;

/// The methods are the project's own, which stay where they are.
pub fn run(Arguments { planting }: &Arguments) -> Result<()> {
    let mut rng = Rng::with_seed(planting.seed);
    let mut methods = checked_methods(&planting.distraction)?;
    let kinds: [(&str, Plant); 5] = [
        ("one-sided edits", one_sided_edit),
        ("forgotten renames", forgotten_rename),
        ("blocks, as they were", |source, host, rng| pasted_block(source, host, false, false, rng)),
        ("blocks, renamed", |source, host, rng| pasted_block(source, host, true, false, rng)),
        ("blocks, renamed and edited", |source, host, rng| pasted_block(source, host, true, true, rng)),
    ];
    let mut rows = Vec::new();
    for (name, plant) in kinds {
        rng.shuffle(&mut methods);
        let slips: Vec<Slip> =
            methods.windows(2).filter_map(|pair| plant(&pair[0], &pair[1], &mut rng)).take(TRIALS).collect();
        let reports = planting.scan(slips.iter().map(|slip| &slip.trial))?;
        rows.push((name, slips.iter().zip(&reports).map(|(slip, report)| slip.is_in(report)).collect()));
    }
    print_shares(rows);
    Ok(())
}

impl Slip {
    /// Most of its lines must be the finding's, and most of the finding's its own.
    fn is_in(&self, report: &Value) -> bool {
        let planted = self.lines.start() + Trial::LINES_ABOVE..=self.lines.end() + Trial::LINES_ABOVE;
        items(&report["findings"])
            .filter(|finding| finding["rule"] == self.rule && finding["location"]["path"] == COPY)
            .any(|finding| {
                let told = lines(&finding["location"]);
                let shared = planted.clone().filter(|line| told.contains(line)).count();
                2 * shared >= planted.clone().count().max(told.count())
            })
    }
}

fn lines_of(text: &str, bytes: &Range<usize>) -> RangeInclusive<u32> {
    let line = |offset: usize| text[..offset].matches('\n').count() as u32 + 1;
    line(bytes.start)..=line(bytes.end)
}

fn renamed(method: &str, rng: &mut Rng) -> String {
    let file = JavaFile::parse(method.to_owned());
    let mut names = locals(&file);
    names.retain(|_| rng.bool());
    respelled(&file, |at| names.contains(&file.written(at)).then(|| format!("{}2", file.written(at))))
}

/// A copy, renamed in part, gets a fix: another operator or number, a guard, or a statement less.
fn one_sided_edit(method: &str, _: &str, rng: &mut Rng) -> Option<Slip> {
    let copy = renamed(method, rng);
    let file = JavaFile::parse(copy.clone());
    let body = file.methods().first()?.body();
    let statement = rng.choice(simple_statements(&copy).1).map(|(start, text)| start..start + text.len());
    let (bytes, replacement) = match rng.usize(..4) {
        0 => statement.map(|bytes| (bytes.start..bytes.start, "if (closed) throw new ClosedException(); "))?,
        // Without a declaration or a jump it would still compile.
        1 => (statement.filter(|bytes| is_dispensable(&copy[bytes.clone()]))?, ""),
        _ => rng.choice(Vec::from_iter(body.filter_map(|at| {
            let other = match file.kind(at)? {
                Kind::Equal => "!=",
                Kind::NotEqual => "==",
                Kind::LessEqual => "<",
                Kind::GreaterEqual => ">",
                Kind::And => "||",
                Kind::Or => "&&",
                Kind::Minus => "+",
                Kind::IntegerLiteral => "4711",
                _ => return None,
            };
            Some((file.tokens()[at].span(), other))
        })))?,
    };
    let mut edited = copy.clone();
    edited.replace_range(bytes.clone(), replacement);
    // The lines are those of the edited statement; for one that is gone, of the next.
    let file = JavaFile::parse(edited.clone());
    let mut statements = file.statements(file.methods().first()?.body());
    let end = file.tokens().len();
    let tokens = statements.find(|tokens| file.span(tokens).end > bytes.start).unwrap_or(end - 1..end);
    let trial = Trial { base: vec![(COPY, copy)], head: edited };
    Some(Slip { trial, rule: "missed-edit", lines: file.lines(&tokens) })
}

fn is_dispensable(statement: &str) -> bool {
    let file = JavaFile::parse(statement.to_owned());
    file.kind(0) == Some(Kind::Identifier) && locals(&file).is_empty()
}

/// A variable with four uses or more gets another name in all but one.
fn forgotten_rename(method: &str, _: &str, rng: &mut Rng) -> Option<Slip> {
    let file = JavaFile::parse(method.to_owned());
    let name = rng.choice(locals(&file))?;
    let is_use = |&at: &usize| {
        file.written(at) == name
            && file.kind_before(at, 1) != Some(Kind::Dot)
            && file.kind(at + 1) != Some(Kind::OpenParen)
    };
    let uses: Vec<usize> = (0..file.tokens().len()).filter(is_use).collect();
    let left = *rng.choice(uses.get(1..).filter(|later| later.len() >= 3)?)?;
    let head = respelled(&file, |at| (uses.contains(&at) && at != left).then(|| "replacement".to_owned()));
    Some(Slip { trial: Trial { base: Vec::new(), head }, rule: "missed-rename", lines: file.lines(&(left..left + 1)) })
}

/// Whole statements of 100 to 200 tokens go into the middle of a method that is already there.
fn pasted_block(source: &str, host: &str, is_renamed: bool, is_edited: bool, rng: &mut Rng) -> Option<Slip> {
    let source = if is_renamed { renamed(source, rng) } else { source.to_owned() };
    let file = JavaFile::parse(source.clone());
    let ends = statement_ends(&file)?;
    let (start, wanted) = (*rng.choice(&ends)?, rng.usize(100..=150));
    let end = *ends.iter().find(|&&end| end >= start + wanted).filter(|&&end| end <= start + 200)?;
    let mut block = source[file.span(&(start..end))].to_owned();
    if is_edited {
        let (start, statement) = rng.choice(simple_statements(&block).1)?;
        let replacement = if rng.bool() { String::new() } else { format!("audit.record(step, 1); {statement}") };
        block.replace_range(start..start + statement.len(), &replacement);
    }
    let host_file = JavaFile::parse(host.to_owned());
    let at = host_file.tokens()[rng.choice(statement_ends(&host_file)?)? - 1].span().end;
    let head = format!("{}\n{block}\n{}", &host[..at], &host[at..]);
    let lines = lines_of(&head, &(at + 1..at + 1 + block.len()));
    Some(Slip { trial: Trial { base: vec![(COPY, host.to_owned())], head }, rule: "clone", lines })
}

/// The tokens before which a statement of the method's own level may stand.
fn statement_ends(file: &JavaFile) -> Option<Vec<usize>> {
    let body = file.methods().first()?.body();
    let mut depth = 0;
    let ends = (body.start..body.end - 1).filter(|&at| {
        let kind = file.tokens()[at].kind;
        depth += i32::from(matches!(kind, Kind::OpenBrace | Kind::OpenParen));
        depth -= i32::from(matches!(kind, Kind::CloseBrace | Kind::CloseParen));
        let goes_on = matches!(file.kind(at + 1), Some(Kind::Else | Kind::Catch | Kind::Finally | Kind::Semicolon));
        depth == 0 && matches!(kind, Kind::Semicolon | Kind::CloseBrace) && !goes_on
    });
    Some(std::iter::once(body.start).chain(ends.map(|at| at + 1)).collect())
}
