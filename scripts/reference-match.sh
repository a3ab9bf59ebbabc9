#!/usr/bin/env bash
# The reference match of docs/strength.md, in one league, refereed by c-gomoku-cli.
#
#   scripts/reference-match.sh REFEREE ENGINE PEER RULE SIZE OPENINGS GAMES OUT
#
# OPENINGS is in pos notation. The games go to OUT.sgf, and the last lines give the score, how
# the games that no five decided ended, and the pairs' scores, for which GAMES must be even. TC sets
# another clock than 10/1, and PEER_TC gives the peer a clock of its own.
set -euo pipefail

if [ $# -ne 8 ]; then
  echo "usage: $0 REFEREE ENGINE PEER RULE SIZE OPENINGS GAMES OUT" >&2
  exit 2
fi
readonly referee=$1 engine=$2 peer=$3 rule=$4 size=$5 openings=$6 games=$7 out=$8
readonly clock=${TC:-10/1}

"$referee" -each thread=1 -engine name=Pentad "cmd=$engine" "tc=$clock" \
  -engine name=Peer "cmd=$peer" "tc=${PEER_TC:-$clock}" \
  -rule "$rule" -boardsize "$size" -games "$games" -repeat -concurrency 2 -drawafter 200 \
  -openings "file=$openings" type=pos -sgf "$out.sgf" 2>&1 | tee "$out.log"
grep 'Finished game' "$out.log" | grep -v 'five connection' | cut -d'(' -f2- | sort | uniq -c || true
awk '/Finished game/ {
  sub(/.*Finished game /, "")
  for_black = $5 == "1-0" ? 2 : $5 == "0-1" ? 0 : 1
  half_points[int(($1 + 1) / 2)] += $2 == "(Pentad" ? for_black : 2 - for_black
}
END {
  for (pair in half_points) pairs[half_points[pair]]++
  printf "Pairs scoring 0, 0.5, 1, 1.5, 2: %d, %d, %d, %d, %d\n", pairs[0], pairs[1], pairs[2], pairs[3], pairs[4]
}' "$out.log"
