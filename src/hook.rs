//! Puts the hook scripts into a repository's hooks folder, and takes them out.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Hook {
    /// Checks what is staged
    PreCommit,
    /// Checks the commits that no remote has yet
    PrePush,
}

impl Hook {
    pub const ALL: [Self; 2] = [Self::PreCommit, Self::PrePush];

    pub fn name(self) -> &'static str {
        match self {
            Self::PreCommit => "pre-commit",
            Self::PrePush => "pre-push",
        }
    }

    fn script(self) -> &'static str {
        match self {
            Self::PreCommit => include_str!("../hooks/pre-commit"),
            Self::PrePush => include_str!("../hooks/pre-push"),
        }
    }
}

/// Installs all of `hooks` or, if someone else's stands in the way, none. Returns their paths.
pub fn install(folder: &Path, hooks: &[Hook], block: bool) -> Result<Vec<PathBuf>> {
    for hook in hooks {
        let path = folder.join(hook.name());
        if owner(&path)? == Owner::Other {
            bail!(
                "{} is someone else's hook, and stays as it is: to use both, add this line to it:\n\
                 if command -v clonebot >/dev/null; then clonebot hook run {}{}; fi",
                path.display(),
                hook.name(),
                if block { " --block || exit" } else { "" }
            );
        }
    }
    let binary = std::env::current_exe().context("cannot tell where clonebot is")?;
    let installed =
        [b"installed='", binary.as_os_str().as_encoded_bytes().replace("'", r"'\''").as_slice(), b"'"].concat();
    let write = |hook: &Hook| {
        let script = hook.script().replacen("block=''", if block { "block='yes'" } else { "block=''" }, 1);
        let path = folder.join(hook.name());
        write_executable(folder, &path, &script.as_bytes().replacen("installed=''", &installed, 1))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    };
    hooks.iter().map(write).collect()
}

/// Removes those of `hooks` that are ours, and returns their paths.
pub fn uninstall(folder: &Path, hooks: &[Hook]) -> Result<Vec<PathBuf>> {
    let mut removed = Vec::new();
    for path in hooks.iter().map(|hook| folder.join(hook.name())) {
        if owner(&path)? == Owner::Clonebot {
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            removed.push(path);
        }
    }
    Ok(removed)
}

#[derive(PartialEq)]
enum Owner {
    Nobody,
    Clonebot,
    Other,
}

/// A script of ours that someone has added to is theirs.
fn owner(path: &Path) -> Result<Owner> {
    if path.is_symlink() {
        return Ok(Owner::Other);
    }
    let script = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Owner::Nobody),
        read => read.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let is_setting = |line: &&[u8]| line.starts_with(b"installed='") || line.starts_with(b"block='");
    let is_unchanged = |hook: Hook| {
        script.lines().filter(|line| !is_setting(line)).eq(hook
            .script()
            .as_bytes()
            .lines()
            .filter(|line| !is_setting(line)))
    };
    Ok(if Hook::ALL.into_iter().any(is_unchanged) { Owner::Clonebot } else { Owner::Other })
}

fn write_executable(folder: &Path, path: &Path, script: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755));
    let mut file = builder.prefix(".clonebot").tempfile_in(folder)?;
    file.write_all(script)?;
    file.persist(path)?;
    Ok(())
}
