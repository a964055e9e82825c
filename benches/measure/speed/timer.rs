//! What a process costs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub struct Timer {
    pub runs: usize,
    pub jscpd: PathBuf,
}

/// With that of the processes that it waited for.
#[derive(Clone, Copy)]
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
    pub fn of(mut command: Command) -> Result<Self> {
        let start = Instant::now();
        let used = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
        ensure!(matches!(used.status.code(), Some(0 | 1)), "{command:?} ended with {}", used.status);
        Ok(Self { wall: start.elapsed(), cpu: used.rusage.utime + used.rusage.stime, peak_bytes: used.rusage.maxrss })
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

pub fn heading(name: &str) {
    println!("\n{name:<44}{:>9}{:>9}{:>8}   less than the row it stands under", "wall ms", "CPU ms", "peak MB");
}
