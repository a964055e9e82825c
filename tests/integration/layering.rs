//! This test checks that the modules keep to the table in `ARCHITECTURE.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

struct Row {
    module: String,
    /// These are modules, crates and items. Whatever stands in backticks in the last column is one.
    never_knows: Vec<String>,
}

fn table() -> Vec<Row> {
    let in_backticks = |cell: &str| cell.split('`').skip(1).step_by(2).map(str::to_owned).collect::<Vec<_>>();
    let mut rows = Vec::new();
    for line in include_str!("../../ARCHITECTURE.md").lines().filter(|line| line.starts_with("| `")) {
        let cells: Vec<&str> = line.split('|').collect();
        let module = in_backticks(cells[1])[0].trim_end_matches('/').to_owned();
        rows.push(Row { module, never_knows: in_backticks(cells[3]) });
    }
    rows
}

/// The names that a file's code refers to. Comments and strings do not count.
#[derive(Default)]
struct References {
    /// These are the names after `crate::`.
    modules: BTreeSet<String>,
    /// These are the names before any `::`, and all names with a capital.
    names: BTreeSet<String>,
}

impl References {
    fn of(code: &str) -> Self {
        let mut references = Self::default();
        references.collect(code.parse().unwrap());
        references
    }

    fn collect(&mut self, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let is_colon = |at: usize| matches!(tokens.get(at), Some(TokenTree::Punct(mark)) if mark.as_char() == ':');
        for (at, token) in tokens.iter().enumerate() {
            let name = match token {
                TokenTree::Ident(name) => name.to_string(),
                TokenTree::Group(group) => {
                    self.collect(group.stream());
                    continue;
                }
                _ => continue,
            };
            let starts_path = is_colon(at + 1) && is_colon(at + 2);
            if starts_path && name == "crate" {
                let paths = tokens[at + 3].to_string();
                assert!(!paths.starts_with('{'), "give each module its own `use`: {paths}");
                self.modules.insert(paths);
            }
            if starts_path || name.starts_with(char::is_uppercase) {
                self.names.insert(name);
            }
        }
    }
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Returns the module's files without their unit tests, which may use any language.
fn files_of(module: &str) -> Vec<(PathBuf, References)> {
    let mut files = Vec::new();
    for entry in ignore::Walk::new(source_folder().join(module)) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|ending| ending == "rs") && !path.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            files.push((path, References::of(code)));
        }
    }
    files
}

#[test]
fn every_module_has_a_row() {
    let entries = fs::read_dir(source_folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let modules: BTreeSet<String> = entries.filter(|name| name != "lib.rs" && name != "main.rs").collect();
    assert_eq!(modules, table().into_iter().map(|row| row.module).collect());
}

#[test]
fn a_module_imports_only_those_above_it_so_there_are_no_cycles() {
    let mut allowed = BTreeSet::new();
    for Row { module, .. } in table() {
        allowed.insert(module.clone());
        for (path, references) in files_of(&module) {
            let below: Vec<_> = references.modules.difference(&allowed).collect();
            assert!(below.is_empty(), "{} imports {below:?}", path.display());
        }
    }
}

#[test]
fn no_module_names_what_it_never_knows() {
    for Row { module, never_knows } in table() {
        for (path, References { modules, names }) in files_of(&module) {
            for forbidden in &never_knows {
                let is_known = match forbidden.strip_suffix('/') {
                    Some(other_module) => modules.contains(other_module),
                    None => names.contains(forbidden),
                };
                assert!(!is_known, "{} knows `{forbidden}`", path.display());
            }
        }
    }
}

#[test]
fn references_are_found_in_code_and_not_in_comments_or_strings() {
    let References { modules, names } =
        References::of("use crate::index::{git::Id, JAVA}; // crate::a\nfn f() { crate::model::g(\"crate::b\"); }");
    assert_eq!(Vec::from_iter(modules), ["index", "model"]);
    assert_eq!(Vec::from_iter(names), ["Id", "JAVA", "crate", "git", "index", "model"]);
}
