#!/usr/bin/env bash
# slurm.sh COUNT FOLDER SPEC [OPTION...]: solves a spec in COUNT shards as a Slurm job array, waits, and prints
# the whole answer. Run it again to redo only the missing shards. The nodes must share this folder's files.
# SBATCH_PARTITION, SBATCH_TIMELIMIT and the like take Slurm's own options.
set -euo pipefail
source "$(dirname "$0")/common.sh"

if ((${#missing[@]} > 0)); then
  # The merge names each shard that failed.
  sbatch --wait --job-name=btlang --array="$(IFS=,; echo "${missing[*]}")" --output="$folder/%a.log" \
    "$shard_script" task "$count" "$folder" "$@" >&2 || true
fi
merge
