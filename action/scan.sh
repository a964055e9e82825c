#!/usr/bin/env bash
# Turns the action's inputs into arguments.
set -euo pipefail

arguments=(--index-dir "$RUNNER_TEMP/clonebot/index" "--device=${DEVICE:-cpu}")
flag() {
  case $2 in
    true) arguments+=("--$1") ;;
    false | '') ;;
    *)
      echo "::error title=clonebot::The input $1 must be true or false."
      exit 2
      ;;
  esac
}
flag fail-on-findings "$FAIL_ON_FINDINGS"
flag dry-run "$DRY_RUN"
exec "$RUNNER_TEMP/clonebot/bin/clonebot" github "${arguments[@]}" ${COMMENTS:+"--comments=$COMMENTS"}
