#!/usr/bin/env bash
# Turns the action's inputs into arguments, and lets clonebot read a checkout that another user owns.
set -euo pipefail

refuse() {
  echo "::error title=clonebot::$1"
  exit 2
}

arguments=(--index-dir "$RUNNER_TEMP/clonebot/index" "--device=${DEVICE:-cpu}")
flag() {
  case $2 in
    true) arguments+=("--$1") ;;
    false | '') ;;
    *) refuse "The input $1 must be true or false." ;;
  esac
}
flag fail-on-findings "$FAIL_ON_FINDINGS"
flag dry-run "$DRY_RUN"

command -v git >/dev/null ||
  refuse "This job has no git, without which actions/checkout makes no repository: install git before the checkout."

# In a container the checkout belongs to the runner's user, and actions/checkout takes its own safe.directory away again.
[[ ${GIT_CONFIG_COUNT:-0} =~ ^[0-9]+$ ]] || refuse "GIT_CONFIG_COUNT must be a number."
trust() {
  local next=$((10#${GIT_CONFIG_COUNT:-0}))
  export "GIT_CONFIG_KEY_$next=safe.directory" "GIT_CONFIG_VALUE_$next=$1" GIT_CONFIG_COUNT=$((next + 1))
}
workspace=$(cd "$GITHUB_WORKSPACE" && pwd -P)
trust "$workspace"
# Git wants the checkout's root, and will not name it before trusting it. The search never leaves the workspace.
checkout=$(pwd -P)
while [[ ! -e $checkout/.git && $checkout == "$workspace"/* ]]; do
  checkout=${checkout%/*}
done
if [[ $checkout != "$workspace" && -e $checkout/.git ]]; then trust "$checkout"; fi

exec "$RUNNER_TEMP/clonebot/bin/clonebot" github "${arguments[@]}" ${COMMENTS:+"--comments=$COMMENTS"}
