#!/bin/sh
# Plays a match in shards under GNU parallel, then reports on all of them. Run it again to resume.
#
#   scripts/match-parallel.sh 16 results ./pbrain-new ./pbrain-old --games 4000 --tc 10/1
#
# PENTAD names the program (default: pentad). PARALLEL holds options for GNU parallel, such as
# "--sshloginfile hosts --workdir $PWD" for machines that share this folder.
set -eu

if [ $# -lt 4 ]; then
    echo "usage: $0 SHARDS FOLDER ENGINE ENGINE... [options of pentad match]" >&2
    exit 2
fi
shards=$1 folder=$2 pentad=${PENTAD:-pentad}
shift 2

mkdir -p "$folder"
seq "$shards" |
    parallel --quote "$pentad" match "$@" --shard "{}/$shards" --out "$folder/shard-{}.jsonl" >/dev/null
"$pentad" report "$folder"/shard-*.jsonl
