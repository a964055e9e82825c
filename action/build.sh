#!/usr/bin/env bash
# Builds the action's own source into $RUNNER_TEMP/clonebot/bin.
set -euo pipefail
# Away from the checkout, whose cargo and toolchain settings may be a stranger's.
cd "$RUNNER_TEMP"

if ! command -v cargo >/dev/null; then
  echo "::error title=clonebot::No release fits this runner, and it has no Rust to build one: install Rust in an earlier step."
  exit 1
fi
cargo install --locked --force --no-track --features "$FEATURES" --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/clonebot" \
  --target-dir "${CARGO_TARGET_DIR:-$RUNNER_TEMP/clonebot/target}"
