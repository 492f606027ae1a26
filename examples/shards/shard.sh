#!/usr/bin/env bash
# shard.sh INDEX COUNT FOLDER SPEC [OPTION...]: solves one shard into FOLDER/INDEX.json.
# The file appears only once the shard is whole. In a Slurm job array, INDEX is "task".
set -euo pipefail
index=$1 count=$2 folder=$3
shift 3
[[ $index != task ]] || index=$SLURM_ARRAY_TASK_ID

draft=$(mktemp "$folder/$index.XXXXXX.part")
trap 'rm -f "$draft"' EXIT
status=0
"${BTLANG:-btlang}" "$@" --shard "$index/$count" --json --threads "${SLURM_CPUS_PER_TASK:-1}" >"$draft" || status=$?
# 1 only means that this shard has no solution, or more than one.
((status <= 1)) || exit "$status"
chmod "=rw" "$draft"
mv "$draft" "$folder/$index.json"
