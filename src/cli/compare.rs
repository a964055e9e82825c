//! `clonebot compare`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};

use super::options::{Format, IndexOption, ModelOption};
use super::{Status, Terminal};
use crate::engine::{Engine, Workspace};
use crate::output::{inspection, json};

/// This width is used when the output does not go to a terminal.
const DEFAULT_WIDTH: usize = 160;

#[derive(Args)]
pub struct Arguments {
    /// Any line of one method
    #[arg(value_name = "FILE:LINE", value_parser = OsStringValueParser::new().try_map(place))]
    left: (PathBuf, u32),
    /// Any line of the other
    #[arg(value_name = "FILE:LINE", value_parser = OsStringValueParser::new().try_map(place))]
    right: (PathBuf, u32),
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    index: IndexOption,
    #[command(flatten)]
    model: ModelOption,
}

fn place(text: OsString) -> Result<(PathBuf, u32)> {
    let place = text.as_encoded_bytes().rsplit_once_str(":");
    let place = place.and_then(|(path, line)| Some((path.to_path().ok()?.into(), line.to_str().ok()?.parse().ok()?)));
    place.context("write a file and a line, such as src/Orders.java:12")
}

pub fn run(Arguments { left, right, format, index, model }: Arguments, terminal: &Terminal) -> Result<Status> {
    for (path, _) in [&left, &right] {
        ensure!(!path.is_dir(), "{} is a folder, not a Java file", path.display());
    }
    let workspace = Workspace::locate(&[left.0, right.0], terminal.shared())?;
    let model = model.load(&workspace)?;
    let mut engine = Engine::new(workspace, model, index.engine_options(), terminal.shared());
    let inspection = engine.compare([left.1, right.1])?;
    let width = terminal_size::terminal_size_of(std::io::stdout()).map_or(DEFAULT_WIDTH, |(width, _)| width.0.into());
    terminal.print(&match format {
        Format::Text => inspection::text(&inspection, width),
        Format::Json => json::document(json::Compared::new(&inspection))?,
    })?;
    Ok(Status::Clean)
}
