//! Takes the measurements behind `docs/measurements.md` and `docs/speed.md`. All but `network` run the release binary.
//! Run one with `cargo bench --bench measure -- COMMAND …`.

mod cpd;
// The modules `java` and `repo` are borrowed from the tests, because the fake GitHub needs them.
#[allow(dead_code)]
#[path = "../../tests/integration/java.rs"]
mod java;
mod javac;
mod mutated;
mod mutation;
mod network;
mod planted;
mod planting;
#[allow(dead_code)]
#[path = "../../tests/integration/repo.rs"]
mod repo;
mod repository;
mod slips;
mod speed;

use anyhow::Result;
use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench measure --")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Passed by cargo
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Compare `clonebot methods` with javac's parser
    Javac(javac::Arguments),
    /// Plant labelled pairs in a repository, and count those that a scan reports
    Planted(planted::Arguments),
    /// Plant mutated copies of real methods, and count those that a scan reports
    Mutated(mutated::Arguments),
    /// Plant one-sided edits, forgotten renames and pasted blocks, and count those that a scan reports
    Slips(slips::Arguments),
    /// Count the duplicates of PMD's CPD that a scan of all covers
    Cpd(cpd::Arguments),
    /// Time the network alone
    Network(network::Arguments),
    /// Time every command beside jscpd
    Speed(speed::Arguments),
    #[command(hide = true)]
    Cost { command: Vec<std::ffi::OsString> },
}

fn main() -> Result<()> {
    match Cli::parse().command {
        Command::Javac(arguments) => javac::run(&arguments),
        Command::Planted(arguments) => planted::run(&arguments),
        Command::Mutated(arguments) => mutated::run(&arguments),
        Command::Slips(arguments) => slips::run(&arguments),
        Command::Cpd(arguments) => cpd::run(&arguments),
        Command::Network(arguments) => network::run(&arguments),
        Command::Speed(arguments) => speed::run(&arguments),
        Command::Cost { command } => speed::print_cost(&command),
    }
}
