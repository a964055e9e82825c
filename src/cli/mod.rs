//! The command line. Each command has a file, which takes its arguments and returns an exit status.

mod compare;
mod eval;
mod experiment;
mod generate;
mod github;
mod hook;
mod index;
mod learning;
mod methods;
mod models;
mod options;
mod replay;
mod reuse;
mod scan;
mod terminal;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use terminal::Terminal;

/// Finds the Java code that a change duplicates.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 when clean, 1 with findings, 2 on failure.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report the clones that a change adds; by default, that uncommitted work adds
    Scan(scan::Arguments),
    /// In GitHub Actions: read the event, scan its change, and comment on the pull request
    Github(github::Arguments),
    /// Install or remove git hooks
    Hook(hook::Arguments),
    /// Build or refresh the index ahead of time, and say what it holds
    Index(index::Arguments),
    /// Show the warnings that the last commits on the main line would have received
    Replay(replay::Arguments),
    /// List the methods that clonebot sees, and why any is ignored
    Methods(methods::Arguments),
    /// Show two methods side by side, with their score and the image that the network saw
    Compare(compare::Arguments),
    /// Find the files in a folder that re-use one another, in Java or C
    Reuse(reuse::Arguments),
    /// Train a model on Java source, on labelled pairs, or on both
    Train(train::Arguments),
    /// Measure a model on Java source or on labelled pairs
    Eval(eval::Arguments),
    /// Repeat the CNN paper's experiment on BigCloneBench, and show what its figures mean
    Experiment(experiment::Arguments),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Print the JSON schema of clonebot.toml
    Schema,
}

enum Status {
    Clean = 0,
    Findings = 1,
    Failure = 2,
}

impl Status {
    fn of(has_findings: bool) -> Self {
        if has_findings { Self::Findings } else { Self::Clean }
    }
}

pub fn run() -> ExitCode {
    let terminal = Terminal::new();
    let result = match Cli::parse().command {
        Command::Scan(arguments) => scan::run(arguments, &terminal),
        Command::Github(arguments) => github::run(arguments, &terminal),
        Command::Hook(arguments) => hook::run(arguments, &terminal),
        Command::Index(arguments) => index::run(arguments, &terminal),
        Command::Replay(arguments) => replay::run(arguments, &terminal),
        Command::Methods(arguments) => methods::run(arguments, &terminal),
        Command::Compare(arguments) => compare::run(arguments, &terminal),
        Command::Reuse(arguments) => reuse::run(arguments, &terminal),
        Command::Train(arguments) => train::run(arguments, &terminal),
        Command::Eval(arguments) => eval::run(arguments, &terminal),
        Command::Experiment(arguments) => experiment::run(arguments, &terminal),
        Command::Completions { shell } => generate::completions(shell, &terminal),
        Command::Schema => generate::schema(&terminal),
    };
    let status = result.unwrap_or_else(|error| {
        terminal.error(&error);
        Status::Failure
    });
    ExitCode::from(status as u8)
}
