//! Times every command that looks at one repository, on a change that copies a file.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::github;
use super::timer::{Cost, Timer};
use crate::mutation::with_guard;
use crate::repository::{Repository, checked_files, folder_bytes, items, output};

const COPY: &str = "copied/Copy.java";

/// Returns the checked file that is larger than nine in ten.
pub fn large_file(root: &Path) -> Result<String> {
    let mut files = checked_files(root)?;
    files.sort_by_cached_key(|path| root.join(path).metadata().map_or(0, |metadata| metadata.len()));
    Ok(files.swap_remove(files.len() * 9 / 10))
}

/// A warm index is at the commit before, so the scan pays for bringing it up to date.
pub fn time_all(timer: &Timer, repository: &Repository, copied: &str) -> Result<()> {
    let root = repository.path();
    let text = std::fs::read_to_string(root.join(copied))?;
    repository.write(COPY, &text.replacen("package ", "package copied.", 1))?;
    let warm = |arguments: &[&str], indexed| {
        timer.measure(&|| repository.indexed_at(indexed).map(|()| repository.clonebot(arguments)))
    };
    let cold = |arguments: &[&str]| timer.measure(&|| repository.drop_index().map(|()| repository.clonebot(arguments)));
    println!("(the change copies {copied}, of {} lines)", text.lines().count());

    let changed = ["--similarity", "--changed", "--baseline", ".git/jscpd.json"];
    timer.jscpd(root, "java", &changed)?;
    let peer = Some(timer.jscpd(root, "java", &changed)?.print("jscpd --similarity --changed", None));
    warm(&["scan"], "HEAD")?.print("scan", peer);
    repository.git(&["add", "--all"])?;
    warm(&["scan", "--staged"], "HEAD")?.print("scan --staged", peer);
    repository.commit()?;
    warm(&["scan", "--since", "HEAD~"], "HEAD~")?.print("scan --since HEAD~", peer);
    github::review(timer, repository)?.print("github, against the fake", peer);
    hook(timer, repository)?.print("git commit, with the hook", peer);
    let (own, original) = two_methods(repository)?;
    warm(&["compare", &own, &original], "HEAD")?.print("compare", peer);

    let peer = Some(timer.jscpd(root, "java", &[])?.print("jscpd, fastest mode", None));
    cold(&["scan", "--since", "HEAD~"])?.print("scan --since HEAD~, no index", peer);
    let on_two_cores = cold(&["index"])?.print("index", peer);
    let index_bytes = folder_bytes(&repository.index_folder())?;
    let all = cold(&["scan", "--all"])?.print("scan --all, no index", peer);
    for format in ["json", "sarif", "gitlab", "github", "html"] {
        cold(&["scan", "--all", "--format", format])?.print(&format!("  --format {format}"), peer);
    }
    let peer = Some(warm(&["scan", "--all"], "HEAD")?.print("scan --all, warm index", None));
    let edited = edit_files(repository, 1000)?;
    warm(&["scan", "--since", "HEAD~"], "HEAD~")?.print(&format!("an edit in each of {edited} files"), peer);
    repository.git(&["reset", "--quiet", "--hard", "HEAD~"])?;

    for (arguments, on_two_cores) in [(&["index"][..], on_two_cores), (&["scan", "--all"], all)] {
        let on_one_core = timer.measure(&|| {
            repository.drop_index()?;
            let mut command = repository.clonebot(arguments);
            command.env("RAYON_NUM_THREADS", "1");
            Ok(command)
        })?;
        on_two_cores
            .print("on two", Some(on_one_core.print(&format!("{}, no index, on one core", arguments.join(" ")), None)));
    }
    without_java(timer, repository)?;
    let source_bytes =
        checked_files(root)?.iter().map(|path| Ok(root.join(path).metadata()?.len())).sum::<Result<u64>>()?;
    println!(
        "(the index takes {:.1} MB, {:.0}% of the checked source)",
        index_bytes as f64 / 1e6,
        100.0 * index_bytes as f64 / source_bytes as f64
    );
    Ok(())
}

/// Times a commit with the hook installed, by undoing the last commit and making it again.
fn hook(timer: &Timer, repository: &Repository) -> Result<Cost> {
    output(&mut repository.clonebot(&["hook", "install"]))?;
    let cost = timer.measure(&|| {
        repository.git(&["reset", "--quiet", "--soft", "HEAD~"])?;
        repository.indexed_at("HEAD")?;
        Ok(commit(repository))
    });
    output(&mut repository.clonebot(&["hook", "uninstall"]))?;
    cost
}

fn commit(repository: &Repository) -> Command {
    repository.git_command(&["commit", "--quiet", "--message=change"])
}

fn without_java(timer: &Timer, repository: &Repository) -> Result<()> {
    repository.write("NOTES.txt", "no Java")?;
    repository.commit()?;
    let status = timer.measure(&|| Ok(repository.git_command(&["status"])))?.print("git status", None);
    let alone =
        timer.measure(&|| repository.git(&["reset", "--quiet", "--soft", "HEAD~"]).map(|()| commit(repository)))?;
    alone.print("git commit of no Java, without the hook", Some(status));
    hook(timer, repository)?.print("with it", Some(status));
    Ok(())
}

/// Returns two methods of the copied file, as arguments for `compare`.
fn two_methods(repository: &Repository) -> Result<(String, String)> {
    let methods: Value = serde_json::from_str(&output(&mut repository.clonebot(&["methods", COPY, "--format=json"]))?)?;
    let mut lines = items(&methods["methods"]).map(|method| format!("{COPY}:{}", method["end_line"]));
    lines.next().zip(lines.next()).context("the copied file has fewer than two methods")
}

/// Commits a guard in one method of each of up to `count` files, and returns how many files it edited.
fn edit_files(repository: &Repository, count: usize) -> Result<usize> {
    let edit =
        |path: String| Some((with_guard(&std::fs::read_to_string(repository.path().join(&path)).ok()?, 0)?, path));
    let edits: Vec<_> = checked_files(repository.path())?.into_iter().filter_map(edit).take(count).collect();
    for (text, path) in &edits {
        repository.write(path, text)?;
    }
    repository.commit()?;
    Ok(edits.len())
}
