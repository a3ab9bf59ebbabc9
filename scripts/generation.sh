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
mkdir -p "$1"
# Engines run in their own folder, so they need whole paths.
folder=$(cd "$1" && pwd)
declare -ri number=$2
readonly stem=$folder/generation-$number pentad=${PENTAD:-pentad} pbrain=${PBRAIN:-pbrain-pentad}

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

# A fixed-node pair of games repeats if its opening does, so each pair gets its own.
declare -ri test_games=${TEST_GAMES:-2000}
if [ ! -f "$stem.openings" ]; then
  "$pentad" openings --count $(((test_games + 1) / 2)) --nodes 5000 --balance 80 --seed "$number" >"$stem.partial"
  mv "$stem.partial" "$stem.openings"
fi
"$pentad" match "$pbrain" "$pbrain" --set 1:name=new --set 2:name=old \
  --set "1:arg=--network=$stem.nn" --set "2:arg=--network=$stem.teacher.nn" \
  --nodes "${TEST_NODES:-20000}" --games "$test_games" --sprt 0,15 --openings "$stem.openings" \
  --concurrency "$(getconf _NPROCESSORS_ONLN)" --out "$stem.jsonl"

if [[ $("$pentad" report --json "$stem.jsonl") != *'"verdict":"H1"'* ]]; then
  echo "generation $number is not promoted"
elif cmp -s "$folder/best.nn" "$stem.teacher.nn"; then
  cp "$stem.nn" "$folder/best.nn"
  echo "generation $number is promoted to $folder/best.nn"
else
  echo "generation $number won, but $folder/best.nn has been replaced since it began"
fi
