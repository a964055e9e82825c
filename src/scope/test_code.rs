//! Tells tests, fixtures and benchmarks by their paths.

/// In a Maven, Gradle or Android layout (`module/src/<source set>/…`) the module and the source set
/// decide, so a package called `test` in `src/main` is product code. In any other layout, any folder
/// or the file's name does.
pub(super) fn is_test(path: &str) -> bool {
    let mut parts: Vec<&str> = path.split('/').collect();
    let file_name = parts.pop().unwrap_or_default();
    let mut folders = parts.as_slice();
    while let Some((&folder, below)) = folders.split_first() {
        match (folder, below) {
            ("src", ["main", ..]) => return false,
            // `src/it/unimi` is an Italian package.
            ("src", ["it", rest @ ..]) if rest.first() == Some(&"java") || rest.contains(&"src") => return true,
            ("src", [set, ..]) if is_test_source_set(set) => return true,
            _ if is_test_folder(folder) => return true,
            _ => folders = below,
        }
    }
    let class = file_name.trim_end_matches(".java");
    class.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        || ["Test", "Tests", "TestCase", "IT", "Benchmark"].iter().any(|suffix| {
            class.strip_suffix(suffix).is_some_and(|stem| stem.ends_with(|last: char| !last.is_uppercase()))
        })
}

/// `test`, `testFixtures`, `androidTestDebug`, `integration-test`, `jmh`; not `latest` or `testament`.
fn is_test_source_set(name: &str) -> bool {
    let mut words = String::new();
    for character in name.chars() {
        if !character.is_lowercase() {
            words.push(' ');
        }
        words.extend(character.to_lowercase().filter(|letter| letter.is_alphabetic()));
    }
    words.split(' ').any(|word| matches!(word, "test" | "tests" | "testcases" | "fixtures") || is_benchmark(word))
}

/// A module such as `spring-test` is a product; `guava-tests` is not.
fn is_test_folder(name: &str) -> bool {
    let last_word = name.rsplit(['-', '_', '.']).next().unwrap_or(name);
    matches!(name, "test" | "testcases" | "testdata" | "integration-test")
        || matches!(last_word, "tests" | "testsuite" | "itests" | "perftests")
        || name.ends_with("-perf")
        || is_benchmark(last_word)
}

fn is_benchmark(word: &str) -> bool {
    matches!(word, "jmh" | "benchmark" | "benchmarks" | "microbench" | "microbenchmarks")
}
