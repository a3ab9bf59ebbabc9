#!/bin/sh
#SBATCH --job-name=pentad-match
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=1G
#SBATCH --requeue
#
# Plays one shard of a match as a task of a Slurm job array. Submit any task again to resume it.
#
#   sbatch --array=1-64 scripts/match-slurm.sh 64 results ./pbrain-new ./pbrain-old --games 20000
#   pentad report results/shard-*.jsonl
#
# PENTAD names the program (default: pentad). A task plays one game on each of its CPUs.
set -eu

if [ $# -lt 4 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "usage: sbatch --array=1-SHARDS $0 SHARDS FOLDER ENGINE ENGINE... [options of pentad match]" >&2
    exit 2
fi
# The number of shards is an argument, because a resubmitted array may have fewer tasks.
shards=$1 folder=$2 task=$SLURM_ARRAY_TASK_ID
shift 2

mkdir -p "$folder"
exec "${PENTAD:-pentad}" match "$@" --concurrency "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$task/$shards" --out "$folder/shard-$task.jsonl"
