#!/usr/bin/env bash
# One generation of learning: play games, train on them and on the two generations before, and test
# the new network against the one that played. Run it again to resume after a kill.
#
#   scripts/generation.sh FOLDER NUMBER
#
# FOLDER/best.nn is the network that plays (at first the built-in one), and a winner replaces it.
# PENTAD and PBRAIN name the programs. GAMES, NODES, EPOCHS, TEST_GAMES and TEST_NODES size the work.
set -euo pipefail

if [ $# -ne 2 ]; then
  echo "usage: $0 FOLDER NUMBER" >&2
  exit 2
fi
readonly folder=$1 pentad=${PENTAD:-pentad} pbrain=${PBRAIN:-pbrain-pentad}
declare -ri number=$2
readonly stem=$folder/generation-$number

mkdir -p "$folder"
[ -f "$folder/best.nn" ] || cp "$(dirname "$0")/../networks/pentad.nn" "$folder/best.nn"
# A copy, so that a rerun after the promotion still finds the network that played.
[ -f "$stem.teacher.nn" ] || cp "$folder/best.nn" "$stem.teacher.nn"

"$pentad" selfplay --network "$stem.teacher.nn" --seed "$number" --out "$stem.games" \
  --games "${GAMES:-100000}" --nodes "${NODES:-5000}"

games=()
for file in "$folder"/generation-{$((number - 2)),$((number - 1)),"$number"}.games; do
  [ ! -f "$file" ] || games+=("$file")
done
"$pentad" train "${games[@]}" --out "$stem.nn" --epochs "${EPOCHS:-4}"

"$pentad" match "$pbrain" "$pbrain" --set 1:name=new --set 2:name=old \
  --set "1:arg=--network=$stem.nn" --set "2:arg=--network=$stem.teacher.nn" \
  --nodes "${TEST_NODES:-20000}" --games "${TEST_GAMES:-2000}" --sprt 0,15 \
  --out "$stem.jsonl"
