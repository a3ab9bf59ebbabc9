#!/bin/sh
# Runs `pentad learn` in shards under GNU parallel, one on each machine. Run it again to go on.
#
#   PARALLEL="--sshloginfile hosts --jobs 1 --workdir $PWD" scripts/learn-parallel.sh 4 run --hours 12
#
# PENTAD names the program (default: pentad). The machines must share the folder, and PARALLEL must
# leave room for all the shards at once.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: $0 SHARDS FOLDER --hours H [options of pentad learn]" >&2
    exit 2
fi
shards=$1
shift

seq "$shards" | parallel --line-buffer --quote "${PENTAD:-pentad}" learn "$@" --shard "{}/$shards"
