#!/usr/bin/env bash
# Makes model/default.model again from Debian 12's source packages, which it unpacks into
# target/corpus. Needs apt with a `deb-src` line; see model/README.md.
set -euo pipefail
cd "$(dirname "$0")/.."

corpus=target/corpus
while read -r project package; do
  folder=$corpus/$project/$package
  [[ -d $folder ]] && continue
  scratch=$(mktemp -d)
  (cd "$scratch" && apt-get source --quiet --only-source --tar-only "$package")
  mkdir -p "$scratch/source" "$corpus/$project"
  tar --extract --file "$scratch"/*.orig.tar.?z --directory "$scratch/source" --strip-components 1 --wildcards '*.java'
  mv "$scratch/source" "$folder"
  rm -r "$scratch"
done <model/corpus.txt

cargo run --release --locked -- train "$corpus"/* --labels model/labels.tsv --output model/default.model
