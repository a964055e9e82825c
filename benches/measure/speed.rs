//! Times clonebot and jscpd in one run, on one commit that copies a file.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use wait4::Wait4;

use crate::repository::{CLONEBOT, Repository, output, source_files};

#[derive(Args)]
pub struct Arguments {
    /// Java source to make the repository from, such as the JDK's java.base
    source: PathBuf,
    /// jscpd's native binary
    #[arg(long, value_name = "FILE")]
    jscpd: PathBuf,
    /// Each figure is the run with the median CPU time
    #[arg(long, default_value_t = 5)]
    runs: usize,
}

#[derive(Clone, Copy)]
struct Cost {
    wall: Duration,
    cpu: Duration,
    peak_bytes: u64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let repository = Repository::of(&arguments.source)?;
    let jscpd = std::path::absolute(&arguments.jscpd)?;
    let jscpd = |extra: &[&str]| {
        let mut command = repository.command(&jscpd, &[".", "--format", "java", "--skip-comments", "--silent"]);
        command.args(extra);
        command
    };
    let measure = |prepare: &dyn Fn() -> Result<Command>, exit_code: i32| {
        let mut costs = (0..arguments.runs).map(|_| time(prepare()?, exit_code)).collect::<Result<Vec<_>>>()?;
        costs.sort_by_key(|cost| cost.cpu);
        costs.get(costs.len() / 2).copied().context("--runs must be at least 1")
    };

    println!("The change copies {}.\n", copy_a_large_file(&repository)?);
    let changed = ["--similarity", "--changed", "--baseline", ".git/jscpd.json"];
    output(&mut jscpd(&changed))?;
    let jscpd_changed = measure(&|| Ok(jscpd(&changed)), 0)?;
    let jscpd_fastest = measure(&|| Ok(jscpd(&[])), 0)?;

    // A warm index is at the commit before, so the scan pays for bringing it up to date.
    let scan = |arguments: &[&str], indexed: Option<&str>| {
        let index = repository.path().join(".git/clonebot");
        if index.exists() {
            std::fs::remove_dir_all(index)?;
        }
        if let Some(commit) = indexed {
            output(&mut repository.command(CLONEBOT, &["scan", "--since", commit, "--head", commit]))?;
        }
        Ok(repository.command(CLONEBOT, arguments))
    };
    let uncommitted = measure(&|| scan(&["scan"], Some("HEAD")), 1)?;
    repository.git(&["add", "--all"])?;
    let staged = measure(&|| scan(&["scan", "--staged"], Some("HEAD")), 1)?;
    repository.commit()?;
    let warm = measure(&|| scan(&["scan", "--since", "HEAD~"], Some("HEAD~")), 1)?;
    let cold = measure(&|| scan(&["scan", "--since", "HEAD~"], None), 1)?;
    let all = measure(&|| scan(&["scan", "--all"], None), 1)?;

    println!("{:<36}{:>9}{:>9}{:>9}   less than jscpd: wall, CPU, memory", "", "wall ms", "CPU ms", "peak MB");
    print_row("jscpd --similarity --changed", jscpd_changed, None);
    print_row("  scan --since HEAD~, warm index", warm, Some(jscpd_changed));
    print_row("  scan --staged, warm index", staged, Some(jscpd_changed));
    print_row("  scan, warm index", uncommitted, Some(jscpd_changed));
    print_row("jscpd, fastest mode", jscpd_fastest, None);
    print_row("  scan --since HEAD~, no index", cold, Some(jscpd_fastest));
    print_row("  scan --all, no index", all, Some(jscpd_fastest));
    Ok(())
}

/// Copies the file that is larger than nine in ten into a new folder, and returns its path.
fn copy_a_large_file(repository: &Repository) -> Result<String> {
    let root = repository.path();
    let mut files = source_files(root)?;
    files.sort_by_cached_key(|path| root.join(path).metadata().map_or(0, |metadata| metadata.len()));
    let chosen = files.swap_remove(files.len() * 9 / 10);
    let text = std::fs::read_to_string(root.join(&chosen))?;
    std::fs::create_dir_all(root.join("copied"))?;
    std::fs::write(root.join("copied/Copy.java"), text.replacen("\npackage ", "\npackage copied.", 1))?;
    Ok(format!("{chosen} ({} lines)", text.lines().count()))
}

fn time(mut command: Command, exit_code: i32) -> Result<Cost> {
    let start = Instant::now();
    let used = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    ensure!(used.status.code() == Some(exit_code), "{command:?} ended with {}, not {exit_code}", used.status);
    Ok(Cost { wall: start.elapsed(), cpu: used.rusage.utime + used.rusage.stime, peak_bytes: used.rusage.maxrss })
}

fn print_row(name: &str, cost: Cost, peer: Option<Cost>) {
    let figures =
        |cost: Cost| [cost.wall.as_secs_f64() * 1e3, cost.cpu.as_secs_f64() * 1e3, cost.peak_bytes as f64 / 1e6];
    let [wall, cpu, memory] = figures(cost);
    let ratios = peer.into_iter().flat_map(|peer| figures(peer).into_iter().zip(figures(cost)));
    let ratios: String = ratios.map(|(theirs, ours)| format!("{:>9.1}×", theirs / ours)).collect();
    println!("{name:<36}{wall:>9.0}{cpu:>9.0}{memory:>9.0}{ratios}");
}
