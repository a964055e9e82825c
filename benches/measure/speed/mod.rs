//! Times the release binary as a whole process, beside jscpd in the same run.

mod commands;
mod extremes;
mod github;
mod growth;
mod timer;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

pub use self::timer::print_cost;
use self::timer::{Timer, heading};
use crate::repository::{Repository, clonebot};

#[derive(Args)]
pub struct Arguments {
    /// The JDK's source, one folder a module
    jdk: PathBuf,
    /// A git repository with its history; give a small one and a larger one
    #[arg(long, value_name = "DIR")]
    project: Vec<PathBuf>,
    /// A folder of C++ files, for `reuse`
    #[arg(long, value_name = "DIR")]
    files: Option<PathBuf>,
    /// jscpd's native binary
    #[arg(long, value_name = "FILE")]
    jscpd: PathBuf,
    /// Each of clonebot's figures is the run with the median CPU time. jscpd runs once
    #[arg(long, default_value_t = 5)]
    runs: usize,
    /// [default: all]
    #[arg(long, value_enum)]
    only: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Projects,
    Base,
    Jdk,
    Commits,
    Tenfold,
    Extremes,
    Reuse,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let timer = Timer { runs: arguments.runs, jscpd: std::path::absolute(&arguments.jscpd)? };
    let is_wanted = |part| arguments.only.is_empty() || arguments.only.contains(&part);
    let base = arguments.jdk.join("java.base");
    for project in arguments.project.iter().filter(|_| is_wanted(Part::Projects)) {
        let repository = Repository::clone_of(project)?;
        heading(&project.file_name().unwrap_or_default().to_string_lossy());
        growth::pull_and_switch(&timer, &repository)?;
        commands::time_all(&timer, &repository, &commands::large_file(repository.path())?)?;
    }
    if is_wanted(Part::Base) {
        heading("java.base");
        commands::time_all(&timer, &Repository::of(&base)?, &commands::large_file(&base)?)?;
        let scratch = tempfile::tempdir()?;
        let train = || Ok(clonebot(scratch.path(), &["train", &std::path::absolute(&base)?.to_string_lossy()]));
        timer.measure(&train)?.print("train", None);
    }
    if is_wanted(Part::Jdk) {
        heading("all of the JDK");
        commands::time_all(
            &timer,
            &Repository::of(&arguments.jdk)?,
            &format!("java.base/{}", commands::large_file(&base)?),
        )?;
    }
    if is_wanted(Part::Commits) {
        heading("1,000 commits on java.base");
        growth::many_commits(&Repository::of(&base)?)?;
    }
    if is_wanted(Part::Tenfold) {
        heading("the JDK, once and ten times");
        growth::tenfold(&timer, &arguments.jdk)?;
    }
    if is_wanted(Part::Extremes) {
        heading("extreme input, and ten times as much");
        extremes::time_all(&timer)?;
    }
    if let Some(files) = arguments.files.as_ref().filter(|_| is_wanted(Part::Reuse)) {
        heading("reuse");
        growth::reuse(&timer, files)?;
    }
    Ok(())
}
