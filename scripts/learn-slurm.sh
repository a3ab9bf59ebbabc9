#!/bin/sh
#SBATCH --job-name=pentad-learn
#SBATCH --cpus-per-task=8
#SBATCH --mem=4G
#SBATCH --requeue
#
# Runs one shard of `pentad learn` as a task of a Slurm job array. Submit it again to go on.
#
#   sbatch --array=1-16 --time=12:00:00 scripts/learn-slurm.sh 16 run --hours 10.5
#   pentad learn run --hours 0
#
# PENTAD names the program (default: pentad). Task 1 also trains and tests.
set -eu

if [ $# -lt 3 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "usage: sbatch --array=1-SHARDS $0 SHARDS FOLDER --hours H [options of pentad learn]" >&2
    exit 2
fi
# The number of shards is an argument, because a resubmitted array may have fewer tasks.
shards=$1
shift

exec "${PENTAD:-pentad}" learn "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$SLURM_ARRAY_TASK_ID/$shards"
