//! These tests cover what users copy from the manual, the action's scripts, and the release workflow.

use std::path::Path;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(PROJECT).join(path)).unwrap()
}

/// Returns the first YAML block of a page.
fn recipe(page: &str) -> String {
    read(page).split("```yaml\n").nth(1).unwrap().split("```").next().unwrap().to_owned()
}

/// Returns the lines that are nested under a path of keys, without comments.
#[track_caller]
fn under<'a>(yaml: &'a str, keys: &[&str]) -> Vec<&'a str> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let bare = yaml.lines().map(|line| line.split(" #").next().unwrap().trim_end());
    let mut lines: Vec<&str> = bare.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    for key in keys {
        let level = depth(lines[0]);
        let at = lines.iter().position(|line| depth(line) == level && line.trim() == format!("{key}:"));
        let at = at.unwrap_or_else(|| panic!("no {keys:?} in:\n{yaml}"));
        lines = lines[at + 1..].iter().copied().take_while(|line| depth(line) > level).collect();
    }
    lines.into_iter().map(str::trim).collect()
}

#[test]
fn the_readme_shows_the_workflow_that_the_manual_recommends() {
    assert_eq!(recipe("README.md"), read("docs/workflows/clonebot.yml"));
}

#[test]
fn every_workflow_checks_former_drafts_fills_the_cache_and_is_followed_for_forks() {
    let forks = read("docs/workflows/forks.yml");
    assert!(under(&forks, &["on", "workflow_run"]).contains(&"workflows: [clonebot]"));
    for entry in std::fs::read_dir(Path::new(PROJECT).join("docs/workflows")).unwrap() {
        let workflow = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        if workflow != forks {
            assert!(under(&workflow, &[]).contains(&"name: clonebot"), "{workflow}");
            assert!(under(&workflow, &["on", "pull_request"])[0].contains("ready_for_review"), "{workflow}");
            assert_eq!(under(&workflow, &["on", "push"]), ["branches: [main, master]"]);
        }
    }
}

#[test]
fn a_push_neither_fails_the_required_check_nor_passes_for_it() {
    let workflow = read("docs/workflows/required-check.yml");
    let job = under(&workflow, &["jobs", "clonebot"]);
    assert!(job.contains(&"fail-on-findings: ${{ github.event_name != 'push' }}"));
    assert!(job.contains(&"name: ${{ github.event_name == 'push' && 'clonebot cache' || 'clonebot' }}"));
}

/// Returns true if GitLab's `rules` let something run. It understands `&&`, `==` and a variable by itself.
fn admits(rules: &[&str], variables: &[(&str, &str)]) -> bool {
    let value = |word: &str| match word.strip_prefix('$') {
        Some("CI_DEFAULT_BRANCH") => Some("master".to_owned()),
        Some(name) => variables.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).to_owned()),
        None => Some(word.trim_matches('"').to_owned()),
    };
    let holds = |term: &str| match term.split_once(" == ") {
        Some((left, right)) => value(left) == value(right),
        None => value(term).is_some(),
    };
    let first = rules.iter().position(|rule| match rule.strip_prefix("- if: ") {
        Some(condition) => condition.split(" && ").all(holds),
        None => *rule == "- when: always",
    });
    first.is_some_and(|at| rules.get(at + 1) != Some(&"when: never"))
}

#[test]
fn gitlab_runs_one_pipeline_for_a_merge_request_and_a_baseline_on_its_target() {
    let recipe = recipe("docs/integrations.md");
    let running = |variables: &[(&str, &str)]| {
        let runs = |name: &&str| admits(&under(&recipe, &[name, "rules"]), variables);
        let all = ["workflow", "clonebot", "clonebot-baseline"];
        if runs(&"workflow") { all.into_iter().filter(runs).collect::<Vec<_>>().join(" ") } else { String::new() }
    };
    let source = |name| ("CI_PIPELINE_SOURCE", name);
    let branch = |name| ("CI_COMMIT_BRANCH", name);
    let (open, protected) = (("CI_OPEN_MERGE_REQUESTS", "acme/shop!1"), ("CI_COMMIT_REF_PROTECTED", "true"));

    assert_eq!(running(&[source("merge_request_event"), open]), "workflow clonebot");
    assert_eq!(running(&[source("push"), branch("topic"), open]), "");
    assert_eq!(running(&[source("push"), branch("master"), open]), "workflow clonebot-baseline");
    assert_eq!(running(&[source("push"), branch("release"), open, protected]), "workflow clonebot-baseline");
    // The project's other pipelines go on as before.
    assert_eq!(running(&[source("push"), branch("topic")]), "workflow");
    assert_eq!(running(&[source("schedule"), branch("topic"), open]), "workflow");
    assert_eq!(running(&[source("push"), ("CI_COMMIT_TAG", "v1"), protected]), "workflow");
}

#[test]
fn a_release_brings_its_own_libraries_and_is_checked_before_each_upload() {
    let workflow = read(".github/workflows/release.yml");
    let settings = under(&workflow, &["jobs", "build", "env"]);
    for setting in [
        "LIBZ_SYS_STATIC: \"1\"",
        "LIBGIT2_NO_PKG_CONFIG: \"1\"",
        "AWS_LC_SYS_USE_SYSTEM: \"0\"",
        "CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static",
    ] {
        assert!(settings.contains(&setting), "{setting}");
    }
    assert!(read("Cargo.toml").lines().any(|line| line.starts_with("liblzma =") && line.contains("\"static\"")));

    let steps = under(&workflow, &["jobs", "build", "steps"]);
    let order = steps.iter().filter_map(|line| ["check-libraries", "upload"].into_iter().find(|it| line.contains(it)));
    assert_eq!(order.collect::<Vec<_>>(), ["check-libraries", "upload", "check-libraries", "upload"]);

    assert!(!workflow.contains("ubuntu-22.04"), "GitHub retires these runners");
    for build in under(&workflow, &["jobs", "build", "strategy"]) {
        assert_eq!(build.contains("-linux-gnu"), build.contains("image: \"ubuntu:22.04\""), "{build}");
    }
}

#[cfg(target_os = "linux")]
mod scripts {
    use std::os::unix::fs::symlink;
    use std::path::Path;
    use std::process::Command;

    use super::{PROJECT, recipe, under};
    use crate::repo::{CLONEBOT, Repo, Run, items};

    /// Writes a shell script beside the repository.
    fn stand_in(repo: &Repo, path: &str, body: &str) {
        repo.write(repo.outside("text"), format!("#!/bin/sh\n{body}\n"));
        // Another process copies the file, because one that this process has open for writing may be busy when it is
        // run.
        assert_eq!(Run::of(repo.command("install").args(["-D", &repo.outside("text"), &repo.outside(path)])).code, 0);
    }

    /// Returns a command for a script of the action, with only `tools` and the stand-ins in `bin` on its `PATH`.
    fn script(repo: &Repo, name: &str, tools: &str) -> Command {
        let bin = repo.outside("bin");
        std::fs::create_dir_all(&bin).unwrap();
        for tool in tools.split_whitespace().chain(["bash"]) {
            let link = Path::new(&bin).join(tool);
            if !link.exists() {
                let found = Run::of(repo.command("sh").args(["-c", &format!("command -v {tool}")]));
                assert_eq!(found.code, 0, "this test needs {tool}");
                symlink(found.stdout.trim(), link).unwrap();
            }
        }
        let mut bash = repo.command(format!("{bin}/bash"));
        bash.arg(Path::new(PROJECT).join("action").join(name)).env("PATH", bin);
        bash.env("RUNNER_TEMP", repo.outside("temp")).env("GITHUB_WORKSPACE", &repo.root);
        bash
    }

    /// Returns a command that runs `scan.sh` in `folder`. Its clonebot prints git's settings from the environment, and
    /// then opens the repository with a git that takes every folder for another user's.
    fn scan(repo: &Repo, folder: &str, tools: &str) -> Command {
        let body = "git config --get-regexp '^(safe|user)[.]'
GIT_TEST_ASSUME_DIFFERENT_OWNER=1 git rev-parse --git-dir >/dev/null";
        stand_in(repo, "temp/clonebot/bin/clonebot", body);
        let folder = repo.root.join(folder);
        std::fs::create_dir_all(&folder).unwrap();
        let mut scan = script(repo, "scan.sh", tools);
        scan.current_dir(folder).env("FAIL_ON_FINDINGS", "false").env("DRY_RUN", "false");
        scan
    }

    fn trusting(repo: &Repo, folders: &[&str]) -> String {
        let line = |folder| format!("safe.directory {}\n", repo.root.join(folder).canonicalize().unwrap().display());
        folders.iter().map(line).collect()
    }

    #[test]
    fn the_action_trusts_the_workspace_and_the_checkout_and_writes_no_configuration() {
        let cases: [(&str, &str, &[&str]); 5] = [
            (".", ".", &["."]),
            (".", "shop/src", &["."]),
            ("the shop", "the shop", &[".", "the shop"]),
            ("a/shop", "a/shop/src/main", &[".", "a/shop"]),
            ("../elsewhere", "../elsewhere", &[".", "../elsewhere"]),
        ];
        for (checkout, folder, trusted) in cases {
            let repo = Repo::plain();
            repo.git(&["init", checkout]);
            let run = Run::of(&mut scan(&repo, folder, "git"));
            assert_eq!((run.code, run.stdout), (0, trusting(&repo, trusted)), "{folder}: {}", run.stderr);
            assert!(!Path::new(&repo.outside(".gitconfig")).exists());
        }
    }

    #[test]
    fn the_action_trusts_a_linked_workspace_by_its_real_path() {
        let (repo, link) = (Repo::new(), "link");
        symlink(&repo.root, repo.outside(link)).unwrap();
        let mut scan = scan(&repo, "../link/src", "git");
        let run = Run::of(scan.env("GITHUB_WORKSPACE", repo.outside(link)).env("PWD", repo.outside("link/src")));
        assert_eq!((run.code, run.stdout), (0, trusting(&repo, &["."])), "{}", run.stderr);
    }

    #[test]
    fn the_action_does_not_trust_a_repository_around_the_workspace() {
        let repo = Repo::plain();
        repo.git(&["init", ".."]);
        for folder in ["src", "../elsewhere"] {
            let run = Run::of(&mut scan(&repo, folder, "git"));
            assert_eq!((run.code, run.stdout), (128, trusting(&repo, &["."])), "{folder}");
        }
    }

    #[test]
    fn the_action_keeps_the_git_settings_of_the_job() {
        let repo = Repo::new();
        let mut scan = scan(&repo, ".", "git");
        scan.env("GIT_CONFIG_KEY_0", "user.name").env("GIT_CONFIG_VALUE_0", "Ada");
        scan.env("GIT_CONFIG_KEY_1", "safe.directory").env("GIT_CONFIG_VALUE_1", "/theirs");
        let run = Run::of(scan.env("GIT_CONFIG_COUNT", "2"));
        assert_eq!(run.stdout, format!("user.name Ada\nsafe.directory /theirs\n{}", trusting(&repo, &["."])));
        assert_eq!(Run::of(scan.env("GIT_CONFIG_COUNT", "")).stdout, trusting(&repo, &["."]));
        let run = Run::of(scan.env("GIT_CONFIG_COUNT", "two"));
        assert!(run.code == 2 && run.stdout.contains("must be a number"), "{}", run.stdout);
    }

    #[test]
    fn the_action_says_when_the_image_has_no_git() {
        let repo = Repo::plain();
        let run = Run::of(&mut scan(&repo, ".", ""));
        assert!(run.code == 2 && run.stdout.contains("install git before the checkout"), "{}", run.stdout);
    }

    /// Returns what `download.sh` prints, and its outputs. Its curl copies the release from a folder.
    fn download(repo: &Repo, tools: &str) -> (String, String) {
        stand_in(repo, "packed/clonebot", "");
        let pack = "tar -czf ../release -C ../packed clonebot && sha256sum ../release >../release.sha256";
        assert_eq!(Run::of(repo.command("sh").args(["-c", pack])).code, 0);
        let curl = r#"while [ "$1" != --output ]; do shift; done; cat "$HOME/release${4##*.tar.gz}" >"$2""#;
        stand_in(repo, "bin/curl", curl);
        let tools = format!("cat cut head mkdir mktemp mv rm sha256sum grep sed {tools}");
        let mut download = script(repo, "download.sh", &tools);
        download.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("RELEASES_URL", "releases")]);
        let run = Run::of(download.env("GITHUB_ACTION_PATH", PROJECT).env("GITHUB_OUTPUT", repo.outside("output")));
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
        (run.stdout, std::fs::read_to_string(repo.outside("output")).unwrap())
    }

    #[test]
    fn the_action_fetches_its_release_with_the_tools_of_a_bare_image() {
        let repo = Repo::plain();
        let (said, outputs) = download(&repo, "tar gzip");
        assert!(said.is_empty() && outputs.contains("found=true"), "{said}{outputs}");
        assert!(Path::new(&repo.outside("temp/clonebot/bin/clonebot")).exists());

        let (said, outputs) = download(&Repo::plain(), "gzip");
        assert!(said.contains("needs tar") && outputs.contains("found=false"), "{said}{outputs}");
    }

    #[test]
    fn a_binary_that_was_built_in_one_image_is_not_restored_in_another() {
        let key = |version: &str| {
            let repo = Repo::plain();
            let cat = format!(r#"[ "$1" = /etc/os-release ] && echo VERSION_ID={version} || exec /bin/cat "$@""#);
            stand_in(&repo, "bin/cat", &cat);
            download(&repo, "")
                .1
                .lines()
                .find_map(|line| line.strip_prefix("build-key=clonebot-binary-"))
                .unwrap()
                .rsplit_once('-')
                .unwrap()
                .0
                .to_owned()
        };
        assert_eq!(key("12"), key("12"));
        assert_ne!(key("12"), key("13"));
    }

    #[track_caller]
    fn assert_libraries(repo: &Repo, target: &str, binary: &str, tool: &str, code: i32, complaint: &str) {
        let run = Run::of(script(repo, "check-libraries.sh", &format!("sed sort tr {tool}")).args([target, binary]));
        assert!(run.code == code && run.stderr.contains(complaint), "{target} {binary}: {} {}", run.code, run.stderr);
    }

    #[test]
    fn a_linux_release_may_need_only_an_old_c_library() {
        let repo = Repo::plain();
        repo.write("own.c", "int own(void) { return 0; }").write("versions", "GLIBC_2.36 { own; };");
        repo.write("user.c", "int own(void); int user(void) { return own(); }");
        repo.write("plain.c", "int puts(const char *); int plain(void) { return puts(\"\"); }");
        for arguments in [
            "-static -nostdlib -Wl,-e,own -o static own.c",
            "-shared -fPIC -o plain plain.c",
            "-shared -fPIC -o liblzma.so.5 own.c",
            "-shared -fPIC -o borrowing user.c liblzma.so.5",
            "-shared -fPIC -Wl,--version-script=versions -o libdl.so.9 own.c",
            "-shared -fPIC -o recent user.c libdl.so.9",
        ] {
            let run = Run::of(repo.command("cc").args(arguments.split(' ')));
            assert_eq!(run.code, 0, "{}", run.stderr);
        }
        let (musl, gnu) = ("x86_64-unknown-linux-musl", "x86_64-unknown-linux-gnu");
        for (target, binary, code, complaint) in [
            (musl, "static", 0, ""),
            (musl, "plain", 1, "needs libc.so"),
            (musl, "versions", 2, "cannot read"),
            (musl, "missing", 2, "cannot read"),
            (gnu, "plain", 0, ""),
            (gnu, "borrowing", 1, "needs liblzma.so.5"),
            (gnu, "recent", 1, "needs GLIBC_2.36"),
            ("wasm32-wasip1", "static", 2, "no libraries are listed"),
        ] {
            assert_libraries(&repo, target, binary, "readelf", code, complaint);
        }
    }

    #[test]
    fn a_release_may_need_neither_homebrew_nor_the_visual_c_runtime() {
        let mac = |library| format!("clonebot:\n\t{library} (compatibility version 1.0.0, current version 1.0.0)");
        let windows = |library| format!("    DLL Name: KERNEL32.dll\r\n    DLL Name: {library}\r");
        let (apple, msvc) = (("aarch64-apple-darwin", "otool"), ("x86_64-pc-windows-msvc", "llvm-objdump"));
        for ((target, tool), listing, code, complaint) in [
            (apple, mac("/usr/lib/libSystem.B.dylib"), 0, ""),
            (apple, mac("/System/Library/Frameworks/Metal.framework/Versions/A/Metal"), 0, ""),
            (apple, mac("/opt/homebrew/opt/xz/lib/liblzma.5.dylib"), 1, "needs /opt/homebrew"),
            (apple, mac("/usr/local/lib/libgit2.dylib"), 1, "needs /usr/local"),
            (apple, "clonebot: is not an object file".to_owned(), 2, "found no library"),
            (msvc, windows("api-ms-win-core-synch-l1-2-0.dll"), 0, ""),
            (msvc, windows("VCRUNTIME140.dll"), 1, "needs vcruntime140.dll"),
            (msvc, windows("api-ms-win-crt-heap-l1-1-0.dll"), 1, "needs api-ms-win-crt"),
        ] {
            let repo = Repo::plain();
            stand_in(&repo, &format!("bin/{tool}"), &format!("echo '{listing}'"));
            assert_libraries(&repo, target, "clonebot", "", code, complaint);
        }
    }

    #[test]
    fn the_gitlab_jobs_report_a_new_clone_against_an_empty_baseline() {
        let example = |path: &str| super::read(&format!("example/src/main/java/shop/{path}.java"));
        let repo = Repo::new();
        repo.write("clonebotw", r#"exec "$CLONEBOT" "$@""#).write("Orders.java", example("orders/Orders")).commit();
        let base = repo.git(&["rev-parse", "HEAD"]);
        repo.write("Invoices.java", example("billing/Invoices")).commit();

        let recipe = recipe("docs/integrations.md");
        for (job, findings) in [("clonebot-baseline", 0), ("clonebot", 1)] {
            let script: String =
                under(&recipe, &[job, "script"]).iter().map(|line| format!("{}\n", &line[2..])).collect();
            let report = under(&recipe, &[job, "artifacts", "reports"])[0].strip_prefix("codequality: ").unwrap();
            let mut shell = repo.command("sh");
            shell.env("CLONEBOT", CLONEBOT).env("CI_MERGE_REQUEST_DIFF_BASE_SHA", &base);
            let run = Run::of(shell.args(["-ec", &format!("{script}cat {report}")]));
            assert_eq!((run.code, items(&run.json()).len()), (0, findings), "{job}: {}", run.stderr);
        }
    }
}
