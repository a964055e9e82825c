//! `clonebot reuse`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use super::{Status, Terminal};
use crate::output::{json, summary};
use crate::reuse::{Document, Finder, Judge, Reuse, ReuseLanguage, Strategy, Template, html, report};
use crate::source::Encoding;

#[derive(Args)]
pub struct Arguments {
    /// Java, C and C++ files, at any depth
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Starter code that everyone was given, which does not count; a folder or a file
    #[arg(long, value_name = "DIR")]
    template: Vec<PathBuf>,
    /// All but the default compare every pair
    #[arg(long, value_enum, default_value_t)]
    method: Strategy,
    /// Read every file as this, whatever its extension
    #[arg(long, value_enum)]
    language: Option<ReuseLanguage>,
    /// The encoding of the files, such as Shift_JIS or windows-1251
    #[arg(long, value_name = "NAME", default_value = "UTF-8")]
    encoding: Encoding,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Judge with a model that `clonebot train` made from labelled files
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Exit with 0 even when there is re-use
    #[arg(long)]
    exit_zero: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    /// One page to open in a browser
    Html,
}

pub fn run(arguments: Arguments, terminal: &Terminal) -> Result<Status> {
    let Arguments { folder, template: templates, method, language, encoding, format, model, exit_zero } = arguments;
    ensure!(templates.is_empty() || method == Strategy::Relative, "only the default method can leave out a template");
    ensure!(!folder.is_file(), "{} is a file: give the folder that holds all those to compare", folder.display());
    let judge = model.map_or_else(Judge::embedded, |path| Judge::load(&path))?;
    let (mut documents, other_files) = Document::all_in(&folder, language, encoding)?;
    let mut template = Template::default();
    for path in &templates {
        for file in Document::all_in(path, language, encoding)?.0 {
            template
                .add(&file.text().with_context(|| format!("cannot use the template {:?}", file.name))?, file.language);
        }
        let root = path.canonicalize()?;
        documents.retain(|file| file.path().is_none_or(|own| !own.starts_with(&root)));
        ensure!(
            !documents.is_empty(),
            "the template {} holds all the files to compare: give only the starter code",
            path.display()
        );
    }

    let found = Finder { strategy: method, judge: &judge, template: &template, progress: terminal }.find(&documents)?;
    let found = Reuse { other_files, ..found };
    let title = folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    terminal.print(&match format {
        Format::Text => report::text(&found),
        Format::Json => json::document(report::json(&found))?,
        Format::Csv => report::csv(&found)?,
        Format::Html => html::of_reuse(&found, &documents, &title)?,
    })?;
    terminal.notes(summary::skipped_lines(&found.skipped));
    terminal.say(&report::closing_line(&found, documents.len()));
    Ok(Status::of(!found.groups.is_empty() && !exit_zero))
}
