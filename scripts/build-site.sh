#!/usr/bin/env bash
# Builds the static site: the page, with the npm package. It needs Node, and Rust's target wasm32-unknown-unknown.
#
#   scripts/build-site.sh [FOLDER]    (default: dist/site)
#
# FOLDER must be new or empty, or hold an earlier build, which is replaced.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
site=${1:-$root/dist/site}
if [ -n "$(ls -A "$site" 2>/dev/null)" ] && [ ! -f "$site/offline.js" ]; then
  echo "$site holds other files; name a new or empty folder" >&2
  exit 1
fi
mkdir -p "$site"
site=$(cd "$site" && pwd)
cd "$root"

stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT
node bindings/npm/build.mjs
cp -R web/page/. bindings/npm/engine bindings/npm/dist "$stage"
rm "$stage"/*/*.d.ts "$stage"/engine/node*.js
sed 's/data-engine="server"/data-engine="worker"/' web/page/index.html >"$stage/index.html"

# The edition changes with any file, and browsers then fetch the site again.
files=$(cd "$stage" && find . -type f | sort)
edition=$(cd "$stage" && xargs cat <<<"$files" | cksum | tr ' ' -)
list=$(xargs printf '"%s",' <<<"$files")
sed "s|{ edition: \"\", files: \[\] }|{ edition: \"$edition\", files: [$list] }|" web/static/offline.js \
  >"$stage/offline.js"
cp -R "$stage/." "$site"
echo "$site"
