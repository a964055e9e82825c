//! What a step leaves for the runner: its log, its summary and its outputs.

use std::io::Write;

use anyhow::{Context, Result};

use super::environment::variable;
use crate::review::marker::nonce;

pub struct StepResult {
    /// This is `clean`, `findings`, `skipped` or `failed`.
    pub status: &'static str,
    pub findings: usize,
    pub dismissed: usize,
    /// The summary is Markdown.
    pub summary: String,
}

impl StepResult {
    /// The runner drops the whole summary if it is over 1 MiB.
    pub const MAX_SUMMARY_BYTES: usize = 900_000;

    pub fn without_findings(status: &'static str, summary: String) -> Self {
        Self { status, findings: 0, dismissed: 0, summary }
    }

    pub fn write(&self) -> Result<()> {
        let Self { status, findings, dismissed, summary } = self;
        let outputs =
            append("GITHUB_OUTPUT", &format!("status={status}\nfindings={findings}\ndismissed={dismissed}\n"));
        append("GITHUB_STEP_SUMMARY", &format!("### clonebot\n\n{summary}\n")).and(outputs)
    }

    /// Wraps `text` for the log, so that the runner obeys no command in it.
    pub fn quoted(text: &str) -> String {
        let token = nonce();
        if text.is_empty() { String::new() } else { format!("::stop-commands::{token}\n{text}\n::{token}::\n") }
    }
}

fn append(file_variable: &str, text: &str) -> Result<()> {
    let Some(path) = variable(file_variable) else { return Ok(()) };
    let file = std::fs::File::options().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write to {file_variable} ({path})"))
}
