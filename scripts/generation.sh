#!/usr/bin/env bash
# One generation of learning: play games, train the network that played on them and on the two
# generations before, and test the result against it. Run it again to resume after a kill.
#
#   scripts/generation.sh FOLDER NUMBER
#
# FOLDER/best.nn is the network that plays (at first the built-in one), and a winner replaces it.
# PENTAD and PBRAIN name the programs. GAMES, NODES, EPOCHS, TEST_GAMES and TEST_NODES size the work.
set -euo pipefail

if [ $# -ne 2 ] || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 FOLDER NUMBER" >&2
  exit 2
fi
mkdir -p "$1"
# Engines run in their own folder, so they need whole paths.
folder=$(cd "$1" && pwd)
declare -ri number=$2
readonly stem=$folder/generation-$number pentad=${PENTAD:-pentad} pbrain=${PBRAIN:-pbrain-pentad}
declare -ri games=${GAMES:-100000} nodes=${NODES:-3000} epochs=${EPOCHS:-3}
declare -ri test_games=${TEST_GAMES:-2000} test_nodes=${TEST_NODES:-20000}

# Each step builds on the one before, so a generation cannot change its size midway.
readonly sizes="GAMES=$games NODES=$nodes EPOCHS=$epochs TEST_GAMES=$test_games TEST_NODES=$test_nodes"
[ -s "$stem.sizes" ] || echo "$sizes" >"$stem.sizes"
if [ "$(<"$stem.sizes")" != "$sizes" ]; then
  echo "generation $number was begun with $(<"$stem.sizes"); give those, or another number" >&2
  exit 1
fi

[ -f "$folder/best.nn" ] || cp "$(dirname "$0")/../networks/pentad.nn" "$folder/best.nn"
# A copy, so that a rerun after the promotion still finds the network that played.
[ -f "$stem.teacher.nn" ] || cp "$folder/best.nn" "$stem.teacher.nn"

"$pentad" selfplay --network "$stem.teacher.nn" --seed "$number" --out "$stem.games" \
  --games "$games" --nodes "$nodes"

data=()
for file in "$folder"/generation-{$((number - 2)),$((number - 1)),"$number"}.games; do
  [ ! -f "$file" ] || data+=("$file")
done
"$pentad" train "${data[@]}" --from "$stem.teacher.nn" --rate 0.004 --epochs "$epochs" --out "$stem.nn"

# Whether the new network passes the sequential test BOUNDS under RULE.
passes() {
  local -r rule=$1 bounds=$2 file=$stem.$1
  # A fixed-node pair of games repeats if its opening does, so each pair gets its own.
  if [ ! -f "$file.openings" ]; then
    "$pentad" openings --rule "$rule" --count $(((test_games + 1) / 2)) --nodes 5000 --balance 80 \
      --seed "$number" >"$file.partial" || exit
    mv "$file.partial" "$file.openings"
  fi
  "$pentad" match "$pbrain" "$pbrain" --set 1:name=new --set 2:name=old --rule "$rule" --draw-after 150 \
    --set "1:arg=--network=$stem.nn" --set "2:arg=--network=$stem.teacher.nn" \
    --nodes "$test_nodes" --games "$test_games" "--sprt=$bounds" --openings "$file.openings" \
    --concurrency "$(getconf _NPROCESSORS_ONLN)" --out "$file.jsonl" || exit
  [[ $("$pentad" report --json "$file.jsonl") == *'"verdict":"H1"'* ]]
}

# One network serves every rule, so it must gain in one and lose in none.
if ! { passes freestyle 0,15 && passes standard -25,5 && passes renju -25,5 && passes caro -25,5; }; then
  echo "generation $number is not promoted"
elif cmp -s "$folder/best.nn" "$stem.teacher.nn"; then
  cp "$stem.nn" "$folder/best.nn"
  echo "generation $number is promoted to $folder/best.nn"
else
  echo "generation $number won, but $folder/best.nn has been replaced since it began"
fi
