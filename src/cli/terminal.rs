//! Results go to stdout; progress, notes and errors to stderr. Colour and bars need a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::progress::Progress;
use crate::report::{printable, summary};
use crate::scan::Outcome;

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

    /// A handle for whatever outlives the call that it is given to.
    pub fn shared(&self) -> Arc<dyn Progress> {
        Arc::new(self.clone())
    }

    /// A reader that has seen enough and closed the pipe is no failure.
    pub fn print(&self, results: &str) -> Result<()> {
        self.finish();
        let stdout = io::stdout();
        let written = match anstream::AutoStream::choice(&stdout) {
            // Stripped first, since the stream would write each plain stretch on its own.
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

    /// Ends a scan's output: what was skipped, and the closing line.
    pub fn close(&self, outcome: &Outcome) {
        summary::notes(outcome).iter().for_each(|line| self.note(line));
        self.say(&summary::closing_line(outcome));
    }

    pub fn say(&self, line: &str) {
        // With stderr gone, there is nobody left to tell.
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
