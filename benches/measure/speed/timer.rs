//! What a process costs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::repository::output;

pub struct Timer {
    pub runs: usize,
    pub jscpd: PathBuf,
}

/// With that of the processes that it waited for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    pub wall: Duration,
    pub cpu: Duration,
    peak_bytes: u64,
}

impl Timer {
    /// `prepare` is not timed.
    pub fn measure(&self, prepare: &dyn Fn() -> Result<Command>) -> Result<Cost> {
        let mut costs = (0..self.runs).map(|_| Cost::of(prepare()?)).collect::<Result<Vec<_>>>()?;
        costs.sort_by_key(|cost| cost.cpu);
        costs.get(costs.len() / 2).copied().context("--runs must be at least 1")
    }

    /// Without further arguments, in its fastest mode.
    pub fn jscpd(&self, folder: &Path, language: &str, arguments: &[&str]) -> Result<Cost> {
        let mut command = Command::new(&self.jscpd);
        command.current_dir(folder).args([".", "--format", language, "--skip-comments", "--silent"]).args(arguments);
        Cost::of(command)
    }
}

impl Cost {
    /// A new process starts with its parent's peak memory, so a small one stands in between.
    pub fn of(command: Command) -> Result<Self> {
        let mut between = Command::new(std::env::current_exe()?);
        between.args(["cost", "--"]).arg(command.get_program()).args(command.get_args());
        between.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => between.env(name, value),
                None => between.env_remove(name),
            };
        }
        Ok(serde_json::from_str(&output(&mut between)?)?)
    }

    /// With how many times as much the `other` costs.
    pub fn print(self, name: &str, other: Option<Self>) -> Self {
        let figures =
            |cost: Self| [cost.wall.as_secs_f64() * 1e3, cost.cpu.as_secs_f64() * 1e3, cost.peak_bytes as f64 / 1e6];
        let [wall, cpu, memory] = figures(self);
        let ratios = other.into_iter().flat_map(|other| figures(other).into_iter().zip(figures(self)));
        let ratios: String = ratios.map(|(theirs, ours)| format!("{:>8.1}×", theirs / ours)).collect();
        println!(
            "{:<44}{wall:>9.1}{cpu:>9.1}{memory:>8.0}{ratios}",
            format!("{}{name}", if other.is_some() { "  " } else { "" })
        );
        self
    }
}

pub fn print_cost(words: &[OsString]) -> Result<()> {
    let (program, arguments) = words.split_first().context("name a program")?;
    let start = Instant::now();
    let used = Command::new(program).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    let cost =
        Cost { wall: start.elapsed(), cpu: used.rusage.utime + used.rusage.stime, peak_bytes: used.rusage.maxrss };
    ensure!(matches!(used.status.code(), Some(0 | 1)), "{words:?} ended with {}", used.status);
    println!("{}", serde_json::to_string(&cost)?);
    Ok(())
}

pub fn heading(name: &str) {
    println!("\n{name:<44}{:>9}{:>9}{:>8}   less than the row it stands under", "wall ms", "CPU ms", "peak MB");
}
