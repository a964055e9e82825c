//! Recognises mirror trees, which are folders that hold one class twice because two builds each need a version.

use bstr::{BStr, ByteSlice};

/// These name a variant only as a whole folder name: `android/` does, and `shop-android/` is a module of its own.
const PLATFORMS: [&str; 10] =
    ["android", "gwt", "linux", "unix", "windows", "macos", "macosx", "aix", "solaris", "versions"];
/// A lower number, as in `java1` and `java2`, more likely counts courses than releases.
const MIN_JAVA_RELEASE: u8 = 5;

/// Returns true if two files that hold the same qualified class are its variants for different builds.
pub fn are_mirrors(a: &BStr, b: &BStr) -> bool {
    let (a, b) = (a.to_str_lossy(), b.to_str_lossy());
    let a: Vec<&str> = a.split('/').collect();
    let b: Vec<&str> = b.split('/').collect();
    if a == b || a.last() != b.last() {
        return false;
    }
    if let (Some(in_a), Some(in_b)) = (without_source_set(&a), without_source_set(&b))
        && in_a == in_b
    {
        return true;
    }
    without_variants(&a) == without_variants(&b)
}

/// Returns the folders above and below `src/SET/java`, if the path has that layout.
fn without_source_set<'a>(path: &'a [&'a str]) -> Option<(&'a [&'a str], &'a [&'a str])> {
    let src = path.windows(3).position(|folders| folders[0] == "src" && folders[2].starts_with("java"))?;
    Some((&path[..src], &path[src + 3..]))
}

/// Returns the path without the folders and suffixes that name a platform or a Java release.
fn without_variants<'a>(path: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::new();
    for (at, &folder) in path.iter().enumerate() {
        let is_multi_release = at > 0 && path[at - 1] == "versions" && is_release_number(folder);
        // The JDK keeps what all platforms have in `share/classes`.
        let is_shared = folder == "share" && path.get(at + 1) == Some(&"classes");
        if PLATFORMS.contains(&folder) || names_a_java_edition(folder) || is_multi_release || is_shared {
            continue;
        }
        match folder.rsplit_once('-') {
            Some((module, suffix)) if names_a_java_edition(suffix) => kept.push(module),
            _ => kept.push(folder),
        }
    }
    kept
}

/// Returns true for names such as `java11`, `jdk-17` and `jakarta`.
fn names_a_java_edition(name: &str) -> bool {
    let release = ["java", "jdk", "jre"].iter().find_map(|prefix| name.strip_prefix(prefix));
    matches!(name, "jakarta" | "javax")
        || release.is_some_and(|number| is_release_number(number.trim_start_matches('-')))
}

fn is_release_number(text: &str) -> bool {
    text.parse::<u8>().is_ok_and(|release| (MIN_JAVA_RELEASE..100).contains(&release))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mirrors(a: &str, b: &str) -> bool {
        are_mirrors(format!("{a}/p/A.java").as_str().into(), format!("{b}/p/A.java").as_str().into())
    }

    #[test]
    fn source_sets_platforms_and_releases_are_variants() {
        for (a, b) in [
            ("app/src/free/java", "app/src/paid/java"),
            ("src/main/java", "src/main/java11"),
            ("guava/src", "android/guava/src"),
            ("java.base/share/classes", "java.base/unix/classes"),
            ("client-jdk8/src/main/java", "client-jdk11/src/main/java"),
            ("web/src/main/java", "web-jakarta/src/main/java"),
            ("src", "src/versions/11"),
        ] {
            assert!(mirrors(a, b), "{a} {b}");
        }
    }

    #[test]
    fn numbers_and_ordinary_words_are_no_evidence() {
        for (a, b) in [
            ("payments", "payments-2"),
            ("lab-1", "lab-2"),
            ("2023", "2024"),
            ("11", "17"),
            ("java1", "java2"),
            ("admin", "super-admin"),
            ("photo", "photo-share"),
            ("photo", "share/photo"),
            ("shop", "shop-android"),
            ("my_app", "my-app"),
        ] {
            assert!(!mirrors(a, b), "{a} {b}");
            assert!(!mirrors(&format!("{a}/src/main/java"), &format!("{b}/src/main/java")), "{a} {b}");
        }
    }
}
