#!/usr/bin/env bash
# stamp.sh VERSION RELEASES_URL ARCHIVE...
# Prints clonebotw with a release pinned in it. Each archive is named clonebot-TARGET.tar.gz.
set -euo pipefail
launcher=$(dirname "$0")/../clonebotw
# shellcheck source=clonebotw
clonebotw_functions_only=yes source "$launcher"

(($# > 2)) || fail "usage: stamp.sh VERSION RELEASES_URL ARCHIVE..."
[[ $1$2 != *"'"* ]] || fail "the version and the URL cannot hold a quote"
pins=
for archive in "${@:3}"; do
  [[ $archive =~ clonebot-([a-z0-9_-]+)\.tar\.gz$ ]] || fail "$archive is not named clonebot-TARGET.tar.gz"
  pins+="$(sha256 <"$archive") ${BASH_REMATCH[1]}"$'\n'
done

while IFS= read -r line; do
  case $line in
    "version=''") line="version='$1'" ;;
    "releases=''") line="releases='$2'" ;;
    "checksums=''") line="checksums='"$'\n'"$pins'" ;;
  esac
  printf '%s\n' "$line"
done <"$launcher"
