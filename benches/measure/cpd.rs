//! Counts how many of the duplicates from PMD's CPD `scan --all` covers, and says why it leaves out the others.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;
use clonebot::config::{Config, Scope};
use clonebot::lang::{Fragment, ParsedFile};
use clonebot::output::wording;
use serde_json::Value;

use crate::repository::{CLONEBOT, items, lines, output, parse_file, verdicts};

/// CPD is asked for duplicates of at least this many tokens.
const MIN_TOKENS: usize = 100;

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
    let minimum = format!("--minimum-tokens={MIN_TOKENS}");
    let cpd = ["cpd", &minimum, "--language=java", "--format=csv_with_linecount_per_file"];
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
    for (outcome, count) in &outcomes {
        println!("{count:>5}  {outcome}");
    }
    let [covered, missed] = ["covered", "missed"].map(|outcome| outcomes.get(outcome).copied().unwrap_or(0));
    println!("{:.1}% of those that are not left aside are covered", 100.0 * covered as f64 / (covered + missed) as f64);
    Ok(())
}

/// Returns the reported line ranges, keyed by the path that the report gives.
fn reported(report: &Value) -> HashMap<&str, Vec<RangeInclusive<u32>>> {
    let mut reported: HashMap<&str, Vec<_>> = HashMap::new();
    for finding in items(&report["findings"]) {
        let location = &finding["location"];
        let mut places = vec![(location, lines(location))];
        for other in items(&finding["matches"]) {
            places.push((other, lines(other)));
            // `copied_to` has no path, because it is in the finding's own file.
            if let Some(copy) = other.get("copied_to") {
                places.push((location, lines(copy)));
            }
        }
        for (place, lines) in places {
            reported.entry(place["path"].as_str().unwrap_or_default()).or_default().push(lines);
        }
    }
    reported
}

/// Classifies one of CPD's duplicates. It is covered if findings hold most of its tokens, in each of its places.
fn outcome(places: &[Place], reported: &HashMap<&str, Vec<RangeInclusive<u32>>>) -> Result<String> {
    let (mut reasons, mut uncovered) = (Vec::new(), 0);
    for (path, lines) in places {
        let file = parse_file(path).with_context(|| format!("cannot read {}", path.display()))?;
        let line = |token: usize| file.line_of(token);
        let first = (0..file.tokens().len()).find(|&token| lines.contains(&line(token))).unwrap_or_default();
        let tokens =
            first..first + (first..file.tokens().len()).take_while(|&token| lines.contains(&line(token))).count();
        let Some((method, inside)) = largest_part_in_a_method(&file, &tokens) else {
            return Ok("not inside a method".into());
        };
        let found: Vec<_> =
            reported.iter().filter(|(own, _)| path.ends_with(Path::new(own))).flat_map(|(_, all)| all).collect();
        let covered = inside.clone().filter(|&token| found.iter().any(|lines| lines.contains(&line(token)))).count();
        if 2 * covered <= inside.len() {
            let rules = Scope::new(&Config::default()).methods;
            let block = Fragment::whole(&file, &file.methods()[method]).narrowed(inside);
            match verdicts(&file)[method].or_else(|| rules.block_verdicts(&file)(block)) {
                Some(reason) => reasons.push(wording::ignored(reason)),
                None => uncovered += 1,
            }
        }
    }
    // A duplicate needs at least two places that are not ignored.
    if places.len() - reasons.len() < 2 {
        return Ok(format!("left aside: {}", reasons[0]));
    }
    Ok(if uncovered == 0 { "covered" } else { "missed" }.into())
}

/// Returns the method that holds the largest part of `tokens`, and that part, because CPD's duplicates run on from one
/// member to the next. Returns `None` if the part is too small for CPD to report.
fn largest_part_in_a_method(file: &ParsedFile, tokens: &Range<usize>) -> Option<(usize, Range<usize>)> {
    let parts =
        file.methods().iter().map(|method| method.tokens.start.max(tokens.start)..method.tokens.end.min(tokens.end));
    parts.enumerate().max_by_key(|(_, part)| part.len()).filter(|(_, part)| part.len() >= MIN_TOKENS)
}
