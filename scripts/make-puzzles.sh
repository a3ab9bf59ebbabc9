#!/usr/bin/env bash
# Makes the page's starter puzzles from Pentad's games against itself.
# usage: scripts/make-puzzles.sh PENTAD
set -euo pipefail

readonly pentad=${1:?usage: $0 PENTAD}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# A game gives its longest win that is allowed, so each difficulty has games of its own.
for longest in 3 4 6 8 10; do
  "$pentad" selfplay --out "$scratch/$longest.games" --games 28 --nodes 5000 --seed "$longest" --threads 1 \
    --full-every 1 --boards freestyle:15,renju:15
  "$pentad" puzzles "$scratch/$longest.games" --longest "$longest" --prove --json >>"$scratch/puzzles"
done
mv "$scratch/puzzles" "$(dirname "$0")/../web/page/puzzles.jsonl"
