//! How many of the duplicates that PMD's CPD reports a scan of all covers, and why it leaves the others.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;
use clonebot::config::Config;
use clonebot::scope::Scope;
use clonebot::source;
use clonebot::syntax::JavaFile;
use serde_json::Value;

use crate::repository::{CLONEBOT, items, lines, output};

#[derive(Args)]
pub struct Arguments {
    /// A folder of Java source, such as Jenkins's core/src/main/java
    source: PathBuf,
    /// PMD's launcher
    #[arg(long, value_name = "FILE")]
    pmd: PathBuf,
}

type Place = (PathBuf, RangeInclusive<u32>);

pub fn run(arguments: &Arguments) -> Result<()> {
    let source = arguments.source.canonicalize()?;
    let cpd = ["cpd", "--minimum-tokens=100", "--language=java", "--format=csv_with_linecount_per_file"];
    let table = output(Command::new(&arguments.pmd).args(cpd).args(["--no-fail-on-violation", "--dir"]).arg(&source))?;
    let scan = ["scan", "--all", "--format=json", "--exit-zero"];
    let report: Value = serde_json::from_str(&output(Command::new(CLONEBOT).args(scan).arg(&source))?)?;
    let reported = reported(&report);

    let mut outcomes: BTreeMap<String, usize> = BTreeMap::new();
    for row in csv::ReaderBuilder::new().flexible(true).from_reader(table.as_bytes()).records() {
        let cells: Vec<String> = row?.iter().skip(2).map(Into::into).collect();
        let place = |cells: &[String]| -> Result<Place> {
            let (first, count): (u32, u32) = (cells[0].parse()?, cells[1].parse()?);
            Ok((cells[2].clone().into(), first..=first + count - 1))
        };
        let places = cells.chunks_exact(3).map(place).collect::<Result<Vec<_>>>()?;
        let outcome = outcome(&places, &reported)?;
        if outcome == "missed" {
            eprintln!("missed: {places:?}");
        }
        *outcomes.entry(outcome).or_default() += 1;
    }
    outcomes.iter().for_each(|(outcome, count)| println!("{count:>5}  {outcome}"));
    let [covered, missed] = ["covered", "missed"].map(|outcome| outcomes.get(outcome).copied().unwrap_or(0));
    println!("{:.1}% of those that are not left aside are covered", 100.0 * covered as f64 / (covered + missed) as f64);
    Ok(())
}

/// By the path that the report gives.
fn reported(report: &Value) -> HashMap<&str, Vec<RangeInclusive<u32>>> {
    let mut reported: HashMap<&str, Vec<_>> = HashMap::new();
    for finding in items(&report["findings"]) {
        let location = &finding["location"];
        let further = items(&finding["matches"]).filter_map(|other| Some((location, other.get("copied_to")?)));
        for (file, place) in items(&finding["matches"]).chain([location]).map(|place| (place, place)).chain(further) {
            reported.entry(file["path"].as_str().unwrap_or_default()).or_default().push(lines(place));
        }
    }
    reported
}

/// A duplicate is covered if findings hold most of its tokens, in each of its places.
fn outcome(places: &[Place], reported: &HashMap<&str, Vec<RangeInclusive<u32>>>) -> Result<String> {
    let (mut reasons, mut uncovered) = (Vec::new(), 0);
    for (path, lines) in places {
        let file = source::load(path).with_context(|| format!("cannot read {}", path.display()))?;
        let line = |token: usize| file.line_at(file.tokens()[token].span().start);
        let first = (0..file.tokens().len()).find(|&token| lines.contains(&line(token))).unwrap_or_default();
        let tokens =
            first..first + (first..file.tokens().len()).take_while(|&token| lines.contains(&line(token))).count();
        let Some((method, inside)) = largest_part_in_a_method(&file, &tokens) else {
            return Ok("not inside a method".into());
        };
        let told: Vec<_> =
            reported.iter().filter(|(own, _)| path.ends_with(Path::new(own))).flat_map(|(_, all)| all).collect();
        let covered = inside.clone().filter(|&token| told.iter().any(|lines| lines.contains(&line(token)))).count();
        if 2 * covered <= inside.len() {
            let rules = Scope::new(&Config::default()).methods;
            match rules.verdicts(&file)[method].or_else(|| rules.block_verdicts(&file)(inside)) {
                Some(reason) => reasons.push(reason.to_string()),
                None => uncovered += 1,
            }
        }
    }
    // One place alone is no duplicate.
    Ok(match (uncovered, places.len() - reasons.len()) {
        (_, 0 | 1) => format!("left aside: {}", reasons[0]),
        (0, _) => "covered".into(),
        _ => "missed".into(),
    })
}

/// CPD runs on from one member to the next. None unless 100 of the tokens are in one method.
fn largest_part_in_a_method(file: &JavaFile, tokens: &Range<usize>) -> Option<(usize, Range<usize>)> {
    let parts =
        file.methods().iter().map(|method| method.tokens.start.max(tokens.start)..method.tokens.end.min(tokens.end));
    parts.enumerate().max_by_key(|(_, part)| part.len()).filter(|(_, part)| part.len() >= 100)
}
