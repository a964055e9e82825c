//! Compares the methods that clonebot finds with those that javac's parser finds.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::Args;
use serde_json::Value;

use crate::repository::{CLONEBOT, items, output};

#[derive(Args)]
pub struct Arguments {
    /// Java source that the `java` on the PATH can parse, outside any git repository
    source: PathBuf,
}

pub fn run(Arguments { source }: &Arguments) -> Result<()> {
    let lister = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/measure/ListMethods.java");
    let expected = output(Command::new("java").args(["-Dfile.encoding=UTF-8", lister]).arg(source))?;
    let listing: Value =
        serde_json::from_str(&output(Command::new(CLONEBOT).args(["methods", "--format=json"]).arg(source))?)?;

    let mut surplus: BTreeMap<String, i64> = BTreeMap::new();
    for method in items(&listing["methods"]) {
        let text = |key: &str| method[key].as_str().unwrap_or_default();
        *surplus.entry(format!("{}\t{}\t{}", text("path"), text("method"), method["end_line"])).or_default() += 1;
    }
    for method in expected.lines() {
        *surplus.entry(method.to_owned()).or_default() -= 1;
    }
    surplus.retain(|_, count| *count != 0);
    for (method, count) in &surplus {
        println!("{}\t{method}", if *count > 0 { "invented" } else { "missed" });
    }
    let total = |sign: i64| surplus.values().map(|count| (sign * count).max(0)).sum::<i64>();
    println!(
        "javac finds {} methods; clonebot misses {} and invents {}",
        expected.lines().count(),
        total(-1),
        total(1)
    );
    Ok(())
}
