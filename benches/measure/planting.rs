//! Tests the real binary on pairs of methods: one is in the repository, and a commit adds the other.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde_json::Value;

use crate::repository::{Change, Repository, items, output};

const ORIGINAL: &str = "src/main/java/planted/Original.java";
pub const COPY: &str = "src/main/java/planted/Copy.java";

#[derive(Args)]
pub struct Planting {
    /// Other Java source for the repository to hold, such as the JDK's java.base
    #[arg(long, value_name = "DIR")]
    pub distraction: PathBuf,
    /// A model to measure in place of the built-in one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[arg(long, default_value = "normal", value_parser = ["low", "normal", "high"])]
    sensitivity: String,
    /// The seed for drawing the pairs
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

/// A row of the result has a name, and the text of the methods in each of its pairs.
pub type Row = (String, Vec<[String; 2]>);

/// A trial starts from files that each hold one method, and then commits a method to [`COPY`].
pub struct Trial {
    pub base: Vec<(&'static str, String)>,
    pub head: String,
}

impl Trial {
    /// A planted file has this many lines above its method.
    pub const LINES_ABOVE: u32 = 3;
}

impl Planting {
    /// Prints, for each row, the share of pairs for which a `clone` finding joins the two files.
    pub fn measure(&self, rows: &[Row]) -> Result<()> {
        let pairs = rows.iter().flat_map(|(_, pairs)| pairs).cloned();
        let trials: Vec<Trial> =
            pairs.map(|[original, head]| Trial { base: vec![(ORIGINAL, original)], head }).collect();
        let mut reported = self.scan(&trials)?.into_iter().map(|report| {
            items(&report["findings"]).any(|finding| {
                finding["rule"] == "clone"
                    && finding["location"]["path"] == COPY
                    && items(&finding["matches"]).any(|other| other["path"] == ORIGINAL)
            })
        });
        print_shares(rows.iter().map(|(name, pairs)| (name.as_str(), reported.by_ref().take(pairs.len()).collect())));
        Ok(())
    }

    /// Returns the JSON report of each trial's commit.
    pub fn scan<'a>(&self, trials: impl IntoIterator<Item = &'a Trial>) -> Result<Vec<Value>> {
        let (repository, trials) = (Repository::of(&self.distraction)?, Vec::from_iter(trials));
        import(&repository, &trials)?;
        std::fs::write(repository.path().join("clonebot.toml"), format!("sensitivity = {:?}", self.sensitivity))?;
        let model = self.model.as_deref().map(std::path::absolute).transpose()?;
        let report = |number: usize| -> Result<Value> {
            let (head, base) = (format!("trial/{number}"), format!("trial/{number}~"));
            let index = format!("--index-dir=.git/index-{}", rayon::current_thread_index().unwrap_or_default());
            let mut scan = repository.clonebot(&["scan", "--since", &base, "--head", &head, &index]);
            scan.args(["--format=json", "--exit-zero"])
                .args(model.iter().flat_map(|model| ["--model".as_ref(), model.as_path()]));
            Ok(serde_json::from_str(&output(&mut scan)?)?)
        };
        (0..trials.len()).into_par_iter().map(report).collect()
    }
}

pub fn print_shares<'a>(rows: impl IntoIterator<Item = (&'a str, Vec<bool>)>) {
    println!("{:<28}{:>6}{:>10}{:>9}", "", "drawn", "reported", "percent");
    for (name, reported) in rows {
        let (drawn, count) = (reported.len(), reported.iter().filter(|&&reported| reported).count());
        println!("{name:<28}{drawn:>6}{count:>10}{:>9.1}", 100.0 * count as f64 / drawn as f64);
    }
}

/// Gives each trial a branch of two commits on top of `main`, so that none sees another.
fn import(repository: &Repository, trials: &[&Trial]) -> Result<()> {
    let file = |(path, method): (&str, &String)| {
        let class = if path == COPY { "Copy" } else { "Original" };
        (path.to_owned(), format!("package planted;\n\nclass {class} {{\n{method}\n}}\n"))
    };
    repository.import(trials.iter().enumerate().flat_map(|(number, Trial { base, head })| {
        let change = |parent, files| Change { branch: format!("trial/{number}"), parent, files };
        let before = base.iter().map(|(path, method)| file((path, method))).collect();
        [change(Some("main"), before), change(None, vec![file((COPY, head))])]
    }))
}
