//! Results go to stdout; progress, notes and errors to stderr. Colour and bars need a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::finding::Report;
use crate::output::{printable, summary};
use crate::support::{NotesOnly, Progress};

/// A stage that is over sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Terminal {
    bar: Arc<RwLock<ProgressBar>>,
    is_interactive: bool,
}

impl Terminal {
    pub fn new() -> Self {
        Self { bar: Arc::new(RwLock::new(ProgressBar::hidden())), is_interactive: io::stderr().is_terminal() }
    }

    /// Returns a handle that an object can keep for reporting its progress.
    pub fn shared(&self) -> Arc<dyn Progress> {
        Arc::new(self.clone())
    }

    /// Returns a handle that shows only notes, for the parts of a job that draws its own bar.
    pub fn without_bars(&self) -> Arc<dyn Progress> {
        Arc::new(NotesOnly(self.shared()))
    }

    /// It is not a failure if the reader closes the pipe early, as `head` does.
    pub fn print(&self, results: &str) -> Result<()> {
        self.finish();
        let stdout = io::stdout();
        let written = match anstream::AutoStream::choice(&stdout) {
            // The colours are stripped first, since the stream would make a write for each run of plain text.
            anstream::ColorChoice::Never => {
                stdout.lock().write_all(anstream::adapter::strip_str(results).to_string().as_bytes())
            }
            _ => anstream::stdout().write_all(results.as_bytes()),
        };
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write the results"),
        }
    }

    pub fn notes(&self, notes: impl IntoIterator<Item = String>) {
        for note in notes {
            self.note(&note);
        }
    }

    /// Ends a scan's output with its notes and its closing line.
    pub fn close(&self, report: &Report) {
        self.notes(summary::notes(report));
        self.say(&summary::closing_line(report));
    }

    pub fn say(&self, line: &str) {
        // A failure to write to stderr cannot be reported anywhere.
        let _ = self.bar().suspend(|| writeln!(anstream::stderr(), "{line}"));
    }

    pub fn error(&self, error: &anyhow::Error) {
        self.finish();
        let lines: Vec<String> = format!("{error:#}").trim_end().lines().map(printable).collect();
        self.labelled("error", AnsiColor::Red, &lines.join("\n"));
    }

    fn labelled(&self, label: &str, colour: AnsiColor, message: &str) {
        let style = Style::new().bold().fg_color(Some(colour.into()));
        self.say(&format!("{style}{label}{style:#}: {message}"));
    }

    fn bar(&self) -> ProgressBar {
        self.bar.read().map_or_else(|_| ProgressBar::hidden(), |bar| bar.clone())
    }
}

impl Progress for Terminal {
    fn start(&self, stage: &'static str, steps: usize) {
        self.finish();
        let style = ProgressStyle::with_template("{prefix:>12.cyan.bold} [{bar:32}] {pos}/{len}, {eta} left");
        if let (Ok(mut bar), Ok(style)) = (self.bar.write(), style) {
            *bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden())
                .with_style(style.progress_chars("=> "))
                .with_prefix(stage);
        }
    }

    fn step(&self) {
        if !self.is_interactive {
            return;
        }
        let bar = self.bar();
        if bar.is_hidden() && bar.elapsed() > BAR_DELAY {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
    }

    fn finish(&self) {
        self.bar().finish_and_clear();
    }

    fn note(&self, message: &str) {
        self.labelled("note", AnsiColor::Cyan, &printable(message));
    }
}
