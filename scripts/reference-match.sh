#!/usr/bin/env bash
# The reference match of docs/strength.md, in one league, refereed by c-gomoku-cli.
#
#   scripts/reference-match.sh REFEREE ENGINE PEER RULE SIZE OPENINGS GAMES OUT
#
# OPENINGS is in pos notation. The games go to OUT.sgf, and the last lines give the score, and how
# the games that no five decided ended. TC sets another clock than 10/1, and PEER_TC gives the
# peer a clock of its own.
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
