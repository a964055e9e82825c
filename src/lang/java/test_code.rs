//! Recognises tests, fixtures and benchmarks.
//!
//! In a test source set the path is enough. Elsewhere a name such as `BloodTest.java` only raises the
//! question, and the file has to settle it.

use super::imports::imports;
use crate::lang::{ParsedFile, PathKind, TokenKind};

const TEST_PACKAGES: [&str; 15] = [
    "org.junit.",
    "junit.",
    "org.testng.",
    "org.mockito.",
    "org.easymock.",
    "org.assertj.",
    "org.hamcrest.",
    "com.google.common.truth.",
    "io.cucumber.",
    "org.testcontainers.",
    "org.springframework.test.",
    "org.springframework.boot.test.",
    "androidx.test.",
    "org.openjdk.jmh.",
    "com.google.caliper.",
];
const TEST_ANNOTATIONS: [&str; 4] = ["Test", "ParameterizedTest", "RunWith", "Benchmark"];

pub(super) fn path_kind(path: &str) -> PathKind {
    let mut folders: Vec<&str> = path.split('/').collect();
    let file_name = folders.pop().unwrap_or_default();
    let mut verdict = PathKind::Product;
    let mut is_in_sources = false;
    for (at, &folder) in folders.iter().enumerate() {
        let below = &folders[at + 1..];
        match (folder, below) {
            // Packages and classes of the main source set are product code, whatever they are called.
            ("src", ["main", ..]) => return verdict,
            ("src", ["test", ..]) => return PathKind::Test,
            // `src/it/unimi` is an Italian package.
            ("src", ["it", rest @ ..]) if rest.first() == Some(&"java") || rest.contains(&"src") => {
                return PathKind::Test;
            }
            ("src", [set, "java" | "kotlin" | "resources", ..]) if is_test_source_set(set) => return PathKind::Test,
            _ if is_test_root(folder) && !is_in_sources && (at == 0 || opens_source_tree(below)) => {
                return PathKind::Test;
            }
            _ if is_test_root(folder) || may_hold_tests(folder) => verdict = PathKind::MaybeTest,
            _ => {}
        }
        is_in_sources |= folder == "src";
    }
    if is_test_class_name(file_name.trim_end_matches(".java")) { PathKind::MaybeTest } else { verdict }
}

/// Returns true if the file imports a test library or has a test's annotation.
pub(super) fn uses_test_framework(file: &ParsedFile) -> bool {
    let imports_framework = imports(file).any(|name| TEST_PACKAGES.iter().any(|package| name.starts_with(package)));
    let is_test_annotation =
        |at: usize| file.kind_before(at, 1) == Some(TokenKind::At) && TEST_ANNOTATIONS.contains(&file.written(at));
    imports_framework || (0..file.tokens().len()).any(is_test_annotation)
}

/// Returns true for `testFixtures`, `androidTestDebug`, `integration-test` and `jmh`, but not `latest` or `testament`.
fn is_test_source_set(name: &str) -> bool {
    let words = heck::AsSnakeCase(name).to_string();
    let mut words = words.split('_').map(|word| word.trim_end_matches(|last: char| last.is_ascii_digit()));
    words.any(|word| matches!(word, "test" | "tests" | "testcases" | "fixtures") || is_benchmark(word))
}

/// Returns true if a folder of this name holds only tests when it stands beside the sources.
fn is_test_root(name: &str) -> bool {
    matches!(name, "test" | "tests" | "testcases" | "testdata" | "integration-test" | "integration-tests")
        || matches!(last_word(name), "testsuite" | "itests" | "perftests" | "jmh" | "microbench" | "microbenchmarks")
}

/// Returns true if these folders begin a module or a package, so that the folder above is not part of a package's name.
fn opens_source_tree(folders: &[&str]) -> bool {
    folders.contains(&"src") || matches!(folders.first(), Some(&("java" | "javax" | "org" | "com" | "net" | "io")))
}

/// A module such as `spring-test` is a product, while `guava-tests` may not be.
fn may_hold_tests(name: &str) -> bool {
    matches!(last_word(name), "tests" | "perf") || is_benchmark(last_word(name))
}

fn is_test_class_name(class: &str) -> bool {
    let has_suffix = |suffix: &&str| {
        class.strip_suffix(suffix).is_some_and(|stem| stem.ends_with(|last: char| !last.is_uppercase()))
    };
    class.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        || ["Test", "Tests", "TestCase", "IT", "Benchmark"].iter().any(has_suffix)
}

fn is_benchmark(word: &str) -> bool {
    matches!(word, "jmh" | "benchmark" | "benchmarks" | "microbench" | "microbenchmarks")
}

fn last_word(name: &str) -> &str {
    name.rsplit(['-', '_', '.']).next().unwrap_or(name)
}
