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
            Self::PreCommit => include_str!("../../../hooks/pre-commit"),
            Self::PrePush => include_str!("../../../hooks/pre-push"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether findings stop the commit or the push.
    pub block: bool,
    /// Whether to add a line to a shell script that is already there.
    pub add: bool,
}

/// Ends the line that clonebot adds to a script, so that it can be found again.
const ADDED_MARK: &str = " # added by `clonebot hook install --add`";

/// Installs `hooks` and returns their paths. If someone else's hook is in the way of any, it installs none.
pub fn install(folder: &Path, hooks: &[Hook], options: Options) -> Result<Vec<PathBuf>> {
    let binary = std::env::current_exe().context("cannot tell where clonebot is")?;
    let binary = [b"'", binary.as_os_str().as_encoded_bytes().replace("'", r"'\''").as_slice(), b"'"].concat();
    let mut scripts = Vec::new();
    for &hook in hooks {
        let path = folder.join(hook.name());
        let script = match Existing::at(&path)? {
            Existing::Nothing | Existing::Ours => own_script(hook, &binary, options.block),
            Existing::ShellScript(script) if options.add => with_added_line(&script, hook, &binary, options.block),
            Existing::ShellScript(_) => bail!(
                "{} is someone else's hook, and stays as it is. To use both, run this command again with `--add`, \
                 or put this line into the hook, best at its top:\n{}",
                path.display(),
                line(hook, "clonebot", options.block, Position::Anywhere),
            ),
            Existing::Other => bail!(
                "{} is someone else's hook and no executable shell script, so it stays as it is. To use both, have it run \
                 `clonebot hook run {}` with the input that git gave it",
                path.display(),
                hook.name(),
            ),
        };
        scripts.push((path, script));
    }
    for (path, script) in &scripts {
        write_executable(folder, path, script).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(scripts.into_iter().map(|(path, _)| path).collect())
}

/// Removes clonebot's own scripts, and the lines that it added to others. Returns their paths.
pub fn uninstall(folder: &Path, hooks: &[Hook]) -> Result<Vec<PathBuf>> {
    let mut removed = Vec::new();
    for path in hooks.iter().map(|hook| folder.join(hook.name())) {
        let outcome = match Existing::at(&path)? {
            Existing::Ours => std::fs::remove_file(&path),
            Existing::ShellScript(script) if script.contains_str(ADDED_MARK) => {
                write_executable(folder, &path, &without_added_line(&script))
            }
            _ => continue,
        };
        outcome.with_context(|| format!("cannot remove clonebot from {}", path.display()))?;
        removed.push(path);
    }
    Ok(removed)
}

fn own_script(hook: Hook, binary: &[u8], block: bool) -> Vec<u8> {
    let script = hook.script().replacen("block=''", if block { "block='yes'" } else { "block=''" }, 1);
    script.as_bytes().replacen("installed=''", [b"installed=", binary].concat(), 1)
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    First,
    Anywhere,
}

/// Returns a line of shell that calls clonebot and leaves the rest of its script undisturbed.
///
/// It keeps `$?`, so that an earlier command's refusal stands. Before a push it keeps stdin too, since Git LFS
/// reads the refs from there, and uploads nothing if they are gone.
fn line(hook: Hook, binary: &str, block: bool, position: Position) -> String {
    let (option, on_failure) = if block { (" --block", "exit") } else { ("", ":") };
    let call = format!("{binary} hook run {}{option}", hook.name());
    let work = match hook {
        Hook::PreCommit => format!("{call} || {on_failure}"),
        Hook::PrePush => {
            let fallback = if position == Position::First { "" } else { " --or-current-branch" };
            let keep = r#"clonebot_refs=$(mktemp) && cat >"$clonebot_refs" && exec <"$clonebot_refs""#;
            format!(r#"{keep} && {{ rm "$clonebot_refs"; {call}{fallback}; }} <"$clonebot_refs" || {on_failure}"#)
        }
    };
    // `&& :` keeps `set -e` from stopping at a status that it had already let pass.
    format!("clonebot_status=$?; if command -v {binary} >/dev/null; then {work}; fi; (exit $clonebot_status) && :")
}

/// The line goes right below `#!`, where no command can have read stdin or ended the script.
fn with_added_line(script: &[u8], hook: Hook, binary: &[u8], block: bool) -> Vec<u8> {
    let script = without_added_line(script);
    let (first_line, rest) = script.split_once_str("\n").unwrap_or((&script, b""));
    let line = line(hook, &binary.to_str_lossy(), block, Position::First);
    [first_line, b"\n", line.as_bytes(), ADDED_MARK.as_bytes(), b"\n", rest].concat()
}

fn without_added_line(script: &[u8]) -> Vec<u8> {
    script
        .lines_with_terminator()
        .filter(|line| !line.trim_end().ends_with_str(ADDED_MARK))
        .collect::<Vec<_>>()
        .concat()
}

/// What is at a hook's path.
enum Existing {
    Nothing,
    Ours,
    /// This is someone else's script, or one of clonebot's that someone has edited.
    ShellScript(Vec<u8>),
    Other,
}

impl Existing {
    fn at(path: &Path) -> Result<Self> {
        if path.is_symlink() {
            return Ok(Self::Other);
        }
        let script = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::Nothing),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        if Hook::ALL.iter().any(|hook| without_settings(&script).eq(without_settings(hook.script().as_bytes()))) {
            return Ok(Self::Ours);
        }
        let first_line = script.lines().next().filter(|line| line.starts_with(b"#!")).unwrap_or_default();
        let mut words = first_line.split(|byte| b"/ ".contains(byte));
        let is_shell = words.any(|word| matches!(word, b"sh" | b"bash" | b"dash" | b"ksh" | b"zsh"));
        // git does not run a script that is not executable, and adding a line must not switch it on.
        Ok(if is_shell && is_executable(path)? { Self::ShellScript(script) } else { Self::Other })
    }
}

fn without_settings(script: &[u8]) -> impl Iterator<Item = &[u8]> {
    script.lines().filter(|line| !line.starts_with(b"installed='") && !line.starts_with(b"block='"))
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

#[cfg(unix)]
fn is_executable(path: &Path) -> std::io::Result<bool> {
    Ok(std::os::unix::fs::PermissionsExt::mode(&path.metadata()?.permissions()) & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> std::io::Result<bool> {
    Ok(true)
}
