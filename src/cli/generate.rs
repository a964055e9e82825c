//! `clonebot completions` and `clonebot schema`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use schemars::generate::SchemaSettings;

use super::{Cli, Status, Terminal};
use crate::config::Config;
use crate::output::json;

pub fn completions(shell: Shell, terminal: &Terminal) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "clonebot", &mut script);
    terminal.print(&String::from_utf8(script)?)?;
    Ok(Status::Clean)
}

pub fn schema(terminal: &Terminal) -> Result<Status> {
    // Editors support draft 7 best.
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    terminal.print(&json::text(&settings.into_generator().into_root_schema_for::<Config>())?)?;
    Ok(Status::Clean)
}
