#!/usr/bin/env bash
# Makes the openings that `pentad match` uses by default.
# usage: scripts/make-openings.sh PENTAD [FLAG...]    (flags go to `pentad openings`)
set -euo pipefail

readonly pentad=${1:?usage: $0 PENTAD [FLAG...]}
shift
folder=$(dirname "$0")/../openings

for league in freestyle:15 freestyle:20 standard:15 renju:15 caro:15; do
  file=$folder/${league/:/}.txt
  "$pentad" openings --rule "${league%:*}" --size "${league#*:}" --count 50 --nodes 40000 \
    --seed "$(cksum <<<"$league" | cut -d' ' -f1)" "$@" >"$file.partial"
  mv "$file.partial" "$file"
done
