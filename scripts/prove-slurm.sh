#!/bin/sh
#SBATCH --job-name=pentad-prove
#SBATCH --cpus-per-task=8
#SBATCH --mem=8G
#SBATCH --requeue
#
# Runs one shard of `pentad prove` as a task of a Slurm job array. Submit it again to go on.
#
#   sbatch --array=1-16 --time=12:00:00 scripts/prove-slurm.sh 16 --rule renju --moves h8h9i9 --out d4.proof --hours 11
#
# PENTAD names the program (default: pentad).
set -eu

if [ $# -lt 3 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "usage: sbatch --array=1-SHARDS $0 SHARDS --out FILE [options of pentad prove]" >&2
    exit 2
fi
shards=$1
shift

exec "${PENTAD:-pentad}" prove "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$SLURM_ARRAY_TASK_ID/$shards"
