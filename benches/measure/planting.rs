//! Puts pairs of methods to the real binary: one is in the repository, and a commit adds the other.

use std::fmt::Write as _;
use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde_json::Value;

use crate::repository::{CLONEBOT, Repository, items, output};

const ORIGINAL: &str = "src/main/java/planted/Original.java";
const COPY: &str = "src/main/java/planted/Copy.java";

#[derive(Args)]
pub struct Planting {
    /// The Java source that the repository holds as distraction: the JDK's java.base
    #[arg(long, value_name = "DIR")]
    distraction: PathBuf,
    /// A model to measure in place of the built-in one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[arg(long, default_value = "normal", value_parser = ["low", "normal", "high"])]
    sensitivity: String,
    /// For the draw of the pairs
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

/// A row of the result, and the text of its pairs' methods.
pub type Row = (String, Vec<[String; 2]>);

impl Planting {
    /// Prints, for each row, the share of pairs for which a `clone` finding joins the two files.
    pub fn measure(&self, rows: &[Row]) -> Result<()> {
        let repository = Repository::of(&self.distraction)?;
        let pairs: Vec<&[String; 2]> = rows.iter().flat_map(|(_, pairs)| pairs).collect();
        import(&repository, &pairs)?;
        std::fs::write(repository.path().join("clonebot.toml"), format!("sensitivity = {:?}", self.sensitivity))?;
        let model = self.model.as_deref().map(std::path::absolute).transpose()?;
        let is_reported = |number: usize| -> Result<bool> {
            let (head, base) = (format!("pair/{number}"), format!("pair/{number}~"));
            let index = format!("--index-dir=.git/index-{}", rayon::current_thread_index().unwrap_or_default());
            let mut scan = repository.command(CLONEBOT, &["scan", "--since", &base, "--head", &head, &index]);
            scan.args(["--format=json", "--exit-zero"])
                .args(model.iter().flat_map(|model| ["--model".as_ref(), model.as_path()]));
            let report: Value = serde_json::from_str(&output(&mut scan)?)?;
            Ok(items(&report["findings"]).any(|finding| {
                finding["rule"] == "clone"
                    && finding["location"]["path"] == COPY
                    && items(&finding["matches"]).any(|other| other["path"] == ORIGINAL)
            }))
        };
        let reported = (0..pairs.len()).into_par_iter().map(is_reported).collect::<Result<Vec<_>>>()?;

        println!("{:<28}{:>6}{:>10}{:>9}", "pairs", "drawn", "reported", "percent");
        let mut reported = reported.into_iter();
        for (name, pairs) in rows {
            let count = reported.by_ref().take(pairs.len()).filter(|&reported| reported).count();
            println!("{name:<28}{:>6}{count:>10}{:>9.1}", pairs.len(), 100.0 * count as f64 / pairs.len() as f64);
        }
        Ok(())
    }
}

/// Gives each pair a branch of two commits on top of `main`, so that no pair sees another.
fn import(repository: &Repository, pairs: &[&[String; 2]]) -> Result<()> {
    let mut stream = String::new();
    for (number, [original, copy]) in pairs.iter().enumerate() {
        for (parent, path, class, method) in
            [("from refs/heads/main\n", ORIGINAL, "Original", original), ("", COPY, "Copy", copy)]
        {
            let text = format!("package planted;\n\nclass {class} {{\n{method}\n}}\n");
            write!(
                stream,
                "commit refs/heads/pair/{number}\ncommitter clonebot <clonebot@example.com> 0 +0000\ndata 0\n"
            )?;
            write!(stream, "{parent}M 100644 inline {path}\ndata {}\n{text}\n", text.len())?;
        }
    }
    let file = repository.path().join(".git/pairs");
    std::fs::write(&file, stream)?;
    output(repository.command("git", &["fast-import", "--quiet"]).stdin(File::open(file)?))?;
    repository.git(&["pack-refs", "--all"])
}
