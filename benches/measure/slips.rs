//! Plants one-sided edits, forgotten renames and pasted blocks in a real project, and counts those
//! that a scan reports on the right lines.

use std::ops::{Range, RangeInclusive};

use anyhow::Result;
use clap::Args;
use clonebot::lang::{JAVA, ParsedFile, TokenKind};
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

/// A slip is a trial, together with the finding that it must produce.
struct Slip {
    trial: Trial,
    rule: &'static str,
    /// These lines count from the start of the method in the copy's file.
    lines: RangeInclusive<u32>,
}

type Plant = fn(&str, &str, &mut Rng) -> Option<Slip>;

/// Plants changed copies of the project's own methods. The originals stay where they are.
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
    /// Returns true if a finding covers at least half of the planted lines, and they make up at least half of the
    /// finding.
    fn is_in(&self, report: &Value) -> bool {
        let planted = self.lines.start() + Trial::LINES_ABOVE..=self.lines.end() + Trial::LINES_ABOVE;
        items(&report["findings"])
            .filter(|finding| finding["rule"] == self.rule && finding["location"]["path"] == COPY)
            .any(|finding| {
                let found = lines(&finding["location"]);
                let shared = planted.clone().filter(|line| found.contains(line)).count();
                2 * shared >= planted.clone().count().max(found.count())
            })
    }
}

fn lines_of(text: &str, bytes: &Range<usize>) -> RangeInclusive<u32> {
    let line = |offset: usize| text[..offset].matches('\n').count() as u32 + 1;
    line(bytes.start)..=line(bytes.end)
}

fn renamed(method: &str, rng: &mut Rng) -> String {
    let file = JAVA.parse(method.to_owned());
    let mut names = locals(&file);
    names.retain(|_| rng.bool());
    respelled(&file, |at| names.contains(&file.written(at)).then(|| format!("{}2", file.written(at))))
}

/// Makes a partly renamed copy, and then edits it: an operator or a number changes, a guard is added, or a statement is
/// deleted.
fn one_sided_edit(method: &str, _: &str, rng: &mut Rng) -> Option<Slip> {
    let copy = renamed(method, rng);
    let file = JAVA.parse(copy.clone());
    let body = file.methods().first()?.body();
    let statement = rng.choice(simple_statements(&copy).1).map(|(start, text)| start..start + text.len());
    let (bytes, replacement) = match rng.usize(..4) {
        0 => statement.map(|bytes| (bytes.start..bytes.start, "if (closed) throw new ClosedException(); "))?,
        // Declarations and jumps are never deleted, so that the method would still compile.
        1 => (statement.filter(|bytes| is_dispensable(&copy[bytes.clone()]))?, ""),
        _ => rng.choice(Vec::from_iter(body.filter_map(|at| {
            let other = match file.kind(at)? {
                TokenKind::Equal => "!=",
                TokenKind::NotEqual => "==",
                TokenKind::LessEqual => "<",
                TokenKind::GreaterEqual => ">",
                TokenKind::And => "||",
                TokenKind::Or => "&&",
                TokenKind::Minus => "+",
                TokenKind::IntegerLiteral => "4711",
                _ => return None,
            };
            Some((file.tokens()[at].span(), other))
        })))?,
    };
    let mut edited = copy.clone();
    edited.replace_range(bytes.clone(), replacement);
    // The finding must be on the edited statement, or on the next one if the statement was deleted.
    let file = JAVA.parse(edited.clone());
    let mut statements = file.statements(file.methods().first()?.body());
    let end = file.tokens().len();
    let tokens = statements.find(|tokens| file.bytes(tokens).end > bytes.start).unwrap_or(end - 1..end);
    let trial = Trial { base: vec![(COPY, copy)], head: edited };
    Some(Slip { trial, rule: "missed-edit", lines: file.lines(&tokens) })
}

fn is_dispensable(statement: &str) -> bool {
    let file = JAVA.parse(statement.to_owned());
    file.kind(0) == Some(TokenKind::Identifier) && locals(&file).is_empty()
}

/// Renames a variable that has four uses or more, in all of its uses but one.
fn forgotten_rename(method: &str, _: &str, rng: &mut Rng) -> Option<Slip> {
    let file = JAVA.parse(method.to_owned());
    let name = rng.choice(locals(&file))?;
    let is_use = |&at: &usize| {
        file.written(at) == name
            && file.kind_before(at, 1) != Some(TokenKind::Dot)
            && file.kind(at + 1) != Some(TokenKind::OpenParen)
    };
    let uses: Vec<usize> = (0..file.tokens().len()).filter(is_use).collect();
    let left = *rng.choice(uses.get(1..).filter(|later| later.len() >= 3)?)?;
    let head = respelled(&file, |at| (uses.contains(&at) && at != left).then(|| "replacement".to_owned()));
    Some(Slip { trial: Trial { base: Vec::new(), head }, rule: "missed-rename", lines: file.lines(&(left..left + 1)) })
}

/// Pastes whole statements of 100 to 200 tokens into the middle of a method that is already there.
fn pasted_block(source: &str, host: &str, is_renamed: bool, is_edited: bool, rng: &mut Rng) -> Option<Slip> {
    let source = if is_renamed { renamed(source, rng) } else { source.to_owned() };
    let file = JAVA.parse(source.clone());
    let ends = statement_ends(&file)?;
    let (start, wanted) = (*rng.choice(&ends)?, rng.usize(100..=150));
    let end = *ends.iter().find(|&&end| end >= start + wanted).filter(|&&end| end <= start + 200)?;
    let mut block = source[file.bytes(&(start..end))].to_owned();
    if is_edited {
        let (start, statement) = rng.choice(simple_statements(&block).1)?;
        let replacement = if rng.bool() { String::new() } else { format!("audit.record(step, 1); {statement}") };
        block.replace_range(start..start + statement.len(), &replacement);
    }
    let host_file = JAVA.parse(host.to_owned());
    let at = host_file.tokens()[rng.choice(statement_ends(&host_file)?)? - 1].span().end;
    let head = format!("{}\n{block}\n{}", &host[..at], &host[at..]);
    let lines = lines_of(&head, &(at + 1..at + 1 + block.len()));
    Some(Slip { trial: Trial { base: vec![(COPY, host.to_owned())], head }, rule: "clone", lines })
}

/// Returns the tokens before which a statement could be inserted at the top level of the method's body.
fn statement_ends(file: &ParsedFile) -> Option<Vec<usize>> {
    let body = file.methods().first()?.body();
    let mut depth = 0;
    let ends = (body.start..body.end - 1).filter(|&at| {
        let kind = file.tokens()[at].kind;
        depth += i32::from(matches!(kind, TokenKind::OpenBrace | TokenKind::OpenParen));
        depth -= i32::from(matches!(kind, TokenKind::CloseBrace | TokenKind::CloseParen));
        let goes_on = matches!(
            file.kind(at + 1),
            Some(TokenKind::Else | TokenKind::Catch | TokenKind::Finally | TokenKind::Semicolon)
        );
        depth == 0 && matches!(kind, TokenKind::Semicolon | TokenKind::CloseBrace) && !goes_on
    });
    Some(std::iter::once(body.start).chain(ends.map(|at| at + 1)).collect())
}
