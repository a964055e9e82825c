//! Honours `safe.directory` settings in the environment, which git reads and libgit2 does not.

use std::path::Path;

/// Returns true if the settings under `GIT_CONFIG_COUNT` trust the repository at `root`, which belongs to another user.
pub(super) fn is_trusted_by_environment(root: &Path) -> bool {
    let Ok(root) = root.canonicalize() else { return false };
    let count = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse::<usize>().ok()).unwrap_or(0);
    let mut is_trusted = false;
    for number in 0..count {
        let variable = |name: &str| std::env::var(format!("GIT_CONFIG_{name}_{number}"));
        // git refuses the whole list if a part of it is missing.
        let (Ok(key), Ok(value)) = (variable("KEY"), variable("VALUE")) else { return false };
        if key.eq_ignore_ascii_case("safe.directory") {
            // An empty value cancels the values before it.
            is_trusted = !value.is_empty() && (is_trusted || covers(&value, &root));
        }
    }
    is_trusted
}

fn covers(value: &str, root: &Path) -> bool {
    let resolved = |path: &str| if Path::new(path).is_absolute() { Path::new(path).canonicalize().ok() } else { None };
    match value.strip_suffix('*') {
        Some("") => true,
        Some(parent) if parent.ends_with('/') => {
            resolved(parent).is_some_and(|parent| root.starts_with(&parent) && root != parent)
        }
        _ => resolved(value).is_some_and(|path| path == root),
    }
}
