//! Measures the time and memory that a process takes.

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

/// The cost of a process includes that of the child processes that it waited for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    pub wall: Duration,
    pub cpu: Duration,
    peak_bytes: u64,
}

impl Timer {
    /// Returns the cost of the run with the median CPU time. `prepare` is not timed.
    pub fn measure(&self, prepare: &dyn Fn() -> Result<Command>) -> Result<Cost> {
        let mut costs = (0..self.runs).map(|_| Cost::of(prepare()?)).collect::<Result<Vec<_>>>()?;
        costs.sort_by_key(|cost| cost.cpu);
        costs.get(costs.len() / 2).copied().context("--runs must be at least 1")
    }

    /// Runs jscpd once. Without further arguments, it runs in its fastest mode.
    pub fn jscpd(&self, folder: &Path, language: &str, arguments: &[&str]) -> Result<Cost> {
        let mut command = Command::new(&self.jscpd);
        command.current_dir(folder).args([".", "--format", language, "--skip-comments", "--silent"]).args(arguments);
        Cost::of(command)
    }
}

impl Cost {
    /// A new process inherits its parent's peak memory, so a small helper process starts the command.
    pub fn of(command: Command) -> Result<Self> {
        let mut helper = Command::new(std::env::current_exe()?);
        helper.args(["cost", "--"]).arg(command.get_program()).args(command.get_args());
        helper.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => helper.env(name, value),
                None => helper.env_remove(name),
            };
        }
        Ok(serde_json::from_str(&output(&mut helper)?)?)
    }

    /// Prints a row with this cost, and how many times as much `other` costs.
    pub fn print(self, name: &str, other: Option<Self>) -> Self {
        let figures =
            |cost: Self| [cost.wall.as_secs_f64() * 1e3, cost.cpu.as_secs_f64() * 1e3, cost.peak_bytes as f64 / 1e6];
        let [wall, cpu, memory] = figures(self);
        let mut name = name.to_owned();
        let mut ratios = String::new();
        if let Some(other) = other {
            name.insert_str(0, "  ");
            for (theirs, ours) in figures(other).into_iter().zip(figures(self)) {
                ratios += &format!("{:>8.1}×", theirs / ours);
            }
        }
        println!("{name:<44}{wall:>9.1}{cpu:>9.1}{memory:>8.0}{ratios}");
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
