//! Measures how the cost grows with the change, the history and the size of the code.

use std::path::Path;

use anyhow::{Context, Result};
use clonebot::lang::{C, JAVA, Language, TokenKind};
use clonebot::reuse::Document;
use clonebot::source;

use super::commands::large_file;
use super::timer::{Cost, Timer};
use crate::mutation::with_guard;
use crate::repository::{Change, Repository, checked_files, clonebot, folder_bytes, output};

/// Times the first scan of a commit when the index is behind it, as after a pull, or ahead of it, as on an older
/// branch.
pub fn pull_and_switch(timer: &Timer, repository: &Repository) -> Result<()> {
    for (indexed, head) in [("HEAD~1", "HEAD"), ("HEAD~100", "HEAD"), ("HEAD~500", "HEAD"), ("HEAD", "HEAD~100")] {
        let files = output(&mut repository.git_command(&[
            "diff",
            "--name-only",
            "--no-renames",
            indexed,
            head,
            "--",
            "*.java",
        ]))?;
        let scan = || {
            repository
                .indexed_at(indexed)
                .map(|()| repository.clonebot(&["scan", "--since", &format!("{head}~"), "--head", head]))
        };
        timer.measure(&scan)?.print(&format!("{head}, indexed at {indexed}: {} files", files.lines().count()), None);
    }
    Ok(())
}

/// Scans many commits in turn, each of which edits one method of some file.
pub fn many_commits(repository: &Repository) -> Result<()> {
    const COMMITS: usize = 1000;
    let (files, mut rng) = (checked_files(repository.path())?, fastrand::Rng::with_seed(1));
    let edits = (0..).filter_map(|number| {
        let path = rng.choice(&files)?;
        let text = with_guard(&std::fs::read_to_string(repository.path().join(path)).ok()?, number)?;
        Some(Change { branch: "edits".into(), parent: None, files: vec![(path.clone(), text)] })
    });
    repository.git(&["branch", "edits"])?;
    let first = Change { branch: "edits".into(), parent: Some("main"), files: Vec::new() };
    repository.import(std::iter::once(first).chain(edits.take(COMMITS)))?;
    repository.indexed_at("main")?;
    let commits = output(&mut repository.git_command(&["rev-list", "--reverse", "main..edits"]))?;
    let (first_bytes, mut max_bytes, mut costs) = (folder_bytes(&repository.index_folder())?, 0, Vec::new());
    for commit in commits.lines().skip(1) {
        costs.push(Cost::of(repository.clonebot(&["scan", "--since", &format!("{commit}~"), "--head", commit]))?);
        max_bytes = max_bytes.max(folder_bytes(&repository.index_folder())?);
    }
    costs.sort_by_key(|cost| cost.wall);
    let slowest = costs[COMMITS * 99 / 100 - 1].print("the 99th scan in 100", None);
    costs[COMMITS / 2].print("the median", Some(slowest));
    costs[COMMITS - 1].print("the slowest", None);
    println!("(the index grows from {:.1} MB to at most {:.1} MB)", first_bytes as f64 / 1e6, max_bytes as f64 / 1e6);
    Ok(())
}

/// Times scans of one copy of the JDK and of ten. Every identifier is renamed in each further copy.
pub fn tenfold(timer: &Timer, jdk: &Path) -> Result<()> {
    let (files, copied) = (checked_files(jdk)?, format!("java.base/{}", large_file(&jdk.join("java.base"))?));
    let read = |path: &String| source::decode(&source::read(&jdk.join(path)).unwrap_or_default());
    let mut larger = [None; 2];
    for copies in [10, 1] {
        let repository = Repository::empty()?;
        let changes = (0..copies).map(|copy| {
            let renamed = files.iter().map(|path| (format!("{copy}/{path}"), renamed(&read(path), JAVA, copy)));
            renamed.collect()
        });
        let last = vec![("copied/Copy.java".to_owned(), read(&copied).replacen("package ", "package copied.", 1))];
        repository.import(changes.chain([last]).map(|files| Change { branch: "main".into(), parent: None, files }))?;
        let scan = || repository.clonebot(&["scan", "--since", "HEAD~"]);
        let cold = Cost::of(repository.clonebot(&["scan", "--since", "HEAD~", "--head", "HEAD~"]))?;
        println!("({copies}×: the index takes {:.0} MB)", folder_bytes(&repository.index_folder())? as f64 / 1e6);
        let warm = timer.measure(&|| repository.indexed_at("HEAD~").map(|()| scan()))?;
        for ((cost, name), larger) in [(cold, "no index"), (warm, "warm")].into_iter().zip(&mut larger) {
            *larger = Some(cost.print(&format!("{copies}×, {name}"), *larger));
        }
    }
    Ok(())
}

pub fn reuse(timer: &Timer, folder: &Path) -> Result<()> {
    let (documents, _) = Document::all_in(folder, None, source::Encoding::default())?;
    let peer = timer.jscpd(folder, "cpp", &[])?.print("jscpd, fastest mode", None);
    let time = |folder: &Path| timer.measure(&|| Ok(clonebot(folder, &["reuse", "."])));
    let once = time(folder)?.print(&format!("reuse, {} files", documents.len()), Some(peer));
    let larger = tempfile::tempdir()?;
    for (number, document) in documents.iter().enumerate() {
        let text = document.text().unwrap_or_default();
        for copy in 0..10 {
            // Copies that were only renamed would all count as re-use, so each also gets other operators.
            let operator = *["+", "-", "*", "/", "%", "&", "|", "^", "<", ">"].get(copy).context("there are ten")?;
            let text = if copy == 0 { text.to_string() } else { text.replace(';', &format!("{operator} 1;")) };
            std::fs::write(larger.path().join(format!("{number}-{copy}.cpp")), renamed(&text, C, copy))?;
        }
    }
    once.print("as it is", Some(time(larger.path())?.print("reuse, ten times as many files, varied", None)));
    Ok(())
}

/// Appends the copy's number to each identifier, which keeps its case. Copy 0 stays as it is.
fn renamed(text: &str, language: &dyn Language, copy: usize) -> String {
    if copy == 0 {
        return text.to_owned();
    }
    let tokens = language.tokenize(text);
    let ends = tokens.iter().filter(|token| token.kind == TokenKind::Identifier).map(|token| token.span().end);
    let (mut renamed, mut done) = (String::with_capacity(text.len() * 5 / 4), 0);
    for end in ends {
        renamed.extend([&text[done..end], &copy.to_string()]);
        done = end;
    }
    renamed + &text[done..]
}
