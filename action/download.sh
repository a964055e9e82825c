#!/usr/bin/env bash
# Puts the release that matches the action's version in $RUNNER_TEMP/clonebot/bin, if there is one
# for this runner and its checksum is right. Sends no token: the runner may be an enterprise server's.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"
# shellcheck source=clonebotw
clonebotw_functions_only=yes source ./clonebotw

version=$(sed -n 's/^version = "\([^"]*\)".*/\1/p' Cargo.toml | head -n 1)
case ${DEVICE:-cpu} in
  cpu) features='' libc=musl ;;
  # A static binary cannot load a graphics driver.
  auto | gpu) features=gpu libc=gnu ;;
  *)
    echo "::error title=clonebot::The input device must be cpu, auto or gpu."
    exit 2
    ;;
esac
target=$(target_of "$RUNNER_OS" "$RUNNER_ARCH" "$libc")
releases=$RELEASES_URL
# On another server, the action's name may be a stranger's on github.com.
if [[ -z $releases && -n $ACTION_REPOSITORY && $GITHUB_SERVER_URL == https://github.com ]]; then
  releases=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download
fi

# The action's source is older than its release, and so cannot pin the checksum as clonebotw does.
fetch_release() {
  local url published=$RUNNER_TEMP/clonebot/release.sha256
  [[ -n $releases && -n $target ]] || return
  if ! { has curl || has wget; } || ! has tar || ! has gzip; then
    echo "::warning title=clonebot::Fetching a release needs tar, gzip, and curl or wget: install them in an earlier step."
    return 1
  fi
  url=$(archive_url "$releases" "$version" "${features:+$features-}$target")
  download "$url.sha256" "$published" 2>/dev/null || return
  fetch "$url" "$(grep -Eo -m 1 '^[0-9a-f]{64}' "$published")" "$RUNNER_TEMP/clonebot/bin" && return
  (($? != 2)) || echo "::warning title=clonebot::The release does not match its checksum, and is not used."
  return 1
}

# Many container images have neither find nor xargs.
contents() {
  local path LC_ALL=C
  for path; do
    if [[ -d $path ]]; then contents "$path"/*; elif [[ -f $path ]]; then cat "$path"; fi
  done
}

mkdir -p "$RUNNER_TEMP/clonebot/bin"
if fetch_release; then found=true; else found=false; fi
sources=$(contents Cargo.toml Cargo.lock src hooks model/*.model | sha256)
# A binary that is built here needs this system's C library, and in a container ImageOS does not name that.
system=$(contents /etc/os-release | sed -n -e '/^ID=/p' -e '/^VERSION_ID=/p' | sha256)
{
  echo "found=$found"
  echo "features=$features"
  echo "build-key=clonebot-binary-${features:-cpu}-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-any}-${system:0:8}-$sources"
  echo "index-key=clonebot-index-$version-${sources:0:16}-"
} >>"$GITHUB_OUTPUT"
