//! These tests run the composite action from start to end, with `act`.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::path::Path;

use super::Pull;
use super::fake::TOKEN;
use crate::java::*;
use crate::repo::{CLONEBOT, Run};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const STATIC_BUILD: &str = "x86_64-unknown-linux-musl";

/// Puts the binary under test on the fake server, as the release of this version.
fn release(pull: &Pull, build: &str, checksum: Option<&str>) {
    let archive = pull.origin.outside("release.tar.gz");
    let folder = Path::new(CLONEBOT).parent().unwrap();
    assert_eq!(
        Run::of(pull.origin.command("tar").args(["-I", "gzip -1", "-cf", &archive, "-C"]).arg(folder).arg("clonebot"))
            .code,
        0
    );
    let real = Run::of(pull.origin.command("sha256sum").arg(&archive)).stdout;
    let name = format!("v{}/clonebot-{build}.tar.gz", env!("CARGO_PKG_VERSION"));
    let releases = &mut pull.fake.state().releases;
    releases.insert(format!("{name}.sha256"), checksum.unwrap_or(&real).into());
    releases.insert(name, std::fs::read(archive).unwrap());
}

/// Runs the action. `PATH` has only the system's folders, unless the action may build clonebot.
fn act(pull: &Pull, may_build: bool, inputs: &str) -> Run {
    let checkout = pull.checkout(&pull.test_merge(), &["--depth=1"]);
    let (url, event) = (&pull.fake.url, pull.origin.outside("event.json"));
    std::fs::write(&event, pull.event().to_string()).unwrap();
    let workflow = format!(
        "on: pull_request
jobs:
  clonebot:
    runs-on: ubuntu-latest
    steps:
      - id: clonebot
        uses: acme/clonebot@main
        with: {{ {inputs} releases-url: '{url}/releases', working-directory: '{}' }}
      - run: echo 'found ${{{{ steps.clonebot.outputs.findings }}}}'",
        checkout.display()
    );
    let cache = "name: cache\ninputs: {path: {}, key: {}, restore-keys: {}}\nruns: {using: composite, steps: [{shell: bash, run: 'echo \"cache ${{ inputs.key }}\"'}]}";
    pull.origin
        .write("../workflow.yml", workflow)
        .write("../cache/restore/action.yml", cache)
        .write("../cache/save/action.yml", cache);
    let copy = pull.origin.outside("action");
    let files =
        ["action.yml", "action", "clonebotw", "Cargo.toml", "Cargo.lock", "src", "benches", "fuzz", "hooks", "model"];
    std::fs::create_dir_all(&copy).unwrap();
    assert_eq!(Run::of(pull.origin.command("cp").current_dir(PROJECT).arg("-rp").args(files).arg(&copy)).code, 0);

    let action = std::fs::read_to_string(Path::new(PROJECT).join("action.yml")).unwrap();
    let cache_pin = action.split("actions/cache/restore@").nth(1).unwrap().split(' ').next().unwrap();
    let mut act = pull.origin.command(std::env::var_os("ACT").expect("ACT names the binary"));
    if may_build {
        act.envs(
            std::env::vars()
                .filter(|(name, _)| ["CARGO_HOME", "CARGO_TARGET_DIR", "RUSTUP_HOME"].contains(&name.as_str())),
        );
    } else {
        act.env("PATH", "/usr/bin:/bin");
    }
    act.current_dir(checkout).env("ACT_DISABLE_VERSION_CHECK", "1");
    act.args(["pull_request", "--eventpath", &event, "--workflows", &pull.origin.outside("workflow.yml")]);
    act.args([
        "--platform",
        "ubuntu-latest=-self-hosted",
        "--action-offline-mode",
        "--no-cache-server",
        "--container-daemon-socket",
        "-",
    ]);
    act.args(["--local-repository", &format!("acme/clonebot@main={copy}")]);
    act.args(["--local-repository", &format!("actions/cache@{cache_pin}={}", pull.origin.outside("cache"))]);
    act.args(["--secret", &format!("GITHUB_TOKEN={TOKEN}"), "--env", "GITHUB_REPOSITORY=acme/shop"]);
    for (name, path) in [("SERVER", ""), ("API", "/api/v3"), ("GRAPHQL", "/api/graphql")] {
        act.args(["--env", &format!("GITHUB_{name}_URL={url}{path}")]);
    }
    Run::of(&mut act)
}

/// Returns a pull request whose base has since put two lines above the copy.
fn with_diverged_base() -> Pull {
    let pull = Pull::new();
    pull.on_main(|main| main.class("src/B.java", &[SMALL, "int last;"]));
    pull.origin.git(&["merge", "main"]);
    pull.origin.class("src/B.java", &[SMALL, "int last;", TOTAL_RENAMED]).commit();
    pull.on_main(|main| main.class("src/B.java", &["int first;", SMALL, "int last;"]));
    pull
}

#[test]
#[ignore = "needs ACT"]
fn the_action_downloads_its_release_and_comments_on_the_right_line() {
    let pull = with_diverged_base();
    release(&pull, STATIC_BUILD, None);
    let run = act(&pull, false, "");
    assert!(run.code == 0 && run.stdout.contains("| found 1"), "{}{}", run.stdout, run.stderr);
    assert_eq!(run.stdout.matches("| cache clonebot-index-").count(), 2, "restored and saved");
    assert_eq!(pull.anchors(), ["src/B.java:10"]);
    assert_eq!(pull.fake.state().violations, [""; 0]);
}

#[test]
#[ignore = "needs ACT"]
fn a_release_that_fails_its_checksum_is_never_run() {
    let pull = with_diverged_base();
    release(&pull, STATIC_BUILD, Some("0123"));
    let run = act(&pull, false, "");
    assert!(
        run.stdout.contains("does not match its checksum") && run.stdout.contains("no Rust to build one"),
        "{}{}",
        run.stdout,
        run.stderr
    );
    assert_eq!((run.code, pull.fake.state().requests.len()), (1, 0));
}

#[test]
#[ignore = "needs ACT"]
fn the_device_input_takes_the_gpu_build() {
    let pull = with_diverged_base();
    release(&pull, "gpu-x86_64-unknown-linux-gnu", None);
    let run = act(&pull, false, "device: auto,");
    assert!(run.code == 0 && run.stdout.contains("| found 1"), "{}{}", run.stdout, run.stderr);
    assert!(act(&pull, false, "device: tpu,").stdout.contains("must be cpu, auto or gpu"));
}

#[test]
#[ignore = "builds everything: see .ci/release-check"]
fn slow_without_a_release_the_action_builds_its_own_source() {
    let pull = with_diverged_base();
    let run = act(&pull, true, "");
    assert_eq!(run.stdout.matches("| cache clonebot-binary-").count(), 2, "{}{}", run.stdout, run.stderr);
    assert_eq!((run.code, pull.anchors()), (0, vec!["src/B.java:10".to_owned()]));
}
