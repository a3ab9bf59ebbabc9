#!/usr/bin/env bash
# Builds what we hand out, on x86-64 Linux. docs/releasing.md says what it needs.
#
#   scripts/package.sh OUT [windows] [linux]
#
# windows: OUT/Pentad.zip, the Gomocup entry, and OUT/pentad-VERSION-windows-x86_64.zip
# linux:   OUT/pentad-VERSION-linux-x86_64.tar.gz
set -euo pipefail

declare -ri LARGEST_ENTRY=8000000

usage() {
  echo "usage: $0 OUT [windows] [linux]" >&2
  exit 2
}

[ $# -ge 1 ] || usage
systems=("${@:2}")
[ $# -ge 2 ] || systems=(windows linux)
for system in "${systems[@]}"; do
  [[ $system == windows || $system == linux ]] || usage
done
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
staging=$(mktemp -d)
trap 'rm -r "$staging"' EXIT

# These replace the caller's flags, which may name a processor that users do not have.
flags=(-Ctarget-cpu=x86-64 -Ctarget-feature=+crt-static -Cstrip=symbols "--remap-path-prefix=$HOME=~")
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
export CARGO_ENCODED_RUSTFLAGS

# Prints the licences of the crates that TARGET's programs are built from.
notices() {
  local manifest licence
  cargo metadata --locked --format-version 1 --filter-platform "$1" |
    grep -o '"manifest_path":"[^"]*"' | cut -d'"' -f4 | while read -r manifest; do
    for licence in "$(dirname "$manifest")"/{LICEN[CS]E*,COPYRIGHT}; do
      [ ! -f "$licence" ] || printf '==== %s\n\n%s\n\n' "$(basename "$(dirname "$manifest")")" "$(<"$licence")"
    done
  done
}

# Builds for TARGET, and fills FOLDER with the programs, whose names end in SUFFIX, and their manual.
gather() {
  local -r target=$1 folder=$2 suffix=$3
  cargo build --locked --release --target "$target"
  mkdir "$folder"
  cp -r "${CARGO_TARGET_DIR:-target}/$target"/release/{pbrain-,}"pentad$suffix" README.md LICENSE-* docs "$folder"
  # What the manual links to.
  cp -r --parents CHANGELOG.md examples experiments recipes/*.toml recipes/built-in/*.toml protocol-tests tests/samples .github/workflows "$folder"
  notices "$target" >"$folder/NOTICES.txt"
}

package_windows() {
  local -r name=pentad-$version-windows-x86_64
  gather x86_64-pc-windows-gnu "$staging/$name" .exe
  # Managers try every program in a ZIP, and prefer a name with 64 in it.
  # The protocol keeps the prefix pbrain- for the program, and denies it to the ZIP.
  cp "$staging/$name/pbrain-pentad.exe" "$staging/pbrain-pentad64.exe"
  (cd "$staging" && zip -q9r "$name.zip" "$name" &&
    zip -q9j Pentad.zip pbrain-pentad64.exe "$name"/{LICENSE-*,NOTICES.txt})
  if [ "$(wc -c <"$staging/Pentad.zip")" -ge $LARGEST_ENTRY ]; then
    echo "the entry is over Gomocup's limit of $LARGEST_ENTRY bytes" >&2
    exit 1
  fi
  mv -v "$staging"/*.zip "$out"
}

package_linux() {
  local -r name=pentad-$version-linux-x86_64
  gather x86_64-unknown-linux-gnu "$staging/$name" ""
  tar -czf "$staging/$name.tar.gz" -C "$staging" --owner=0 --group=0 "$name"
  mv -v "$staging/$name.tar.gz" "$out"
}

for system in "${systems[@]}"; do
  if [ "$system" = windows ]; then package_windows; else package_linux; fi
done
