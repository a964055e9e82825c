#!/usr/bin/env bash
# Puts the release that matches the action's version in $RUNNER_TEMP/clonebot/bin, if there is one
# for this runner and its checksum is right. Sends no token: the runner may be an enterprise server's.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum --algorithm 256; fi | cut -d ' ' -f 1
}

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
case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-$libc ;;
  Linux-ARM64) target=aarch64-unknown-linux-$libc ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) target= ;;
esac
releases=$RELEASES_URL
# On another server, the action's name may be a stranger's on github.com.
if [[ -z $releases && -n $ACTION_REPOSITORY && $GITHUB_SERVER_URL == https://github.com ]]; then
  releases=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download
fi

download() {
  local archive=$RUNNER_TEMP/clonebot/release.tar.gz url=${releases%/}/v$version/clonebot-${features:+$features-}$target.tar.gz expected
  local curl=(curl --fail --silent --location --connect-timeout 20 --max-time 300 --retry 2)
  [[ -n $releases && -n $target ]] || return
  "${curl[@]}" --output "$archive" "$url" && expected=$("${curl[@]}" "$url.sha256") || return
  if [[ $(sha256 <"$archive") != "${expected%%[[:space:]]*}" ]]; then
    echo "::warning title=clonebot::The release does not match its checksum, and is not used."
    return 1
  fi
  (cd "$RUNNER_TEMP/clonebot/bin" && tar -xzf - <"$archive")
}

mkdir -p "$RUNNER_TEMP/clonebot/bin"
if download; then found=true; else found=false; fi
sources=$(find Cargo.toml Cargo.lock src hooks model/*.model -type f | LC_ALL=C sort | xargs cat | sha256)
{
  echo "found=$found"
  echo "features=$features"
  echo "build-key=clonebot-binary-${features:-cpu}-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-any}-$sources"
  echo "index-key=clonebot-index-$version-${sources:0:16}-"
} >>"$GITHUB_OUTPUT"
