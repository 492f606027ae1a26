#!/usr/bin/env bash
# parallel.sh COUNT FOLDER SPEC [OPTION...]: solves a spec in COUNT shards under GNU parallel, and prints the
# whole answer. Run it again to redo only the missing shards. $PARALLEL takes GNU parallel's own options.
set -euo pipefail
source "$(dirname "$0")/common.sh"

# Whole commands go in as lines, because parallel would expand braces in its arguments.
for index in "${missing[@]}"; do
  printf '%q ' "$shard_script" "$index" "$count" "$folder" "$@"
  echo
done | PARALLEL_SHELL=$BASH parallel >&2 || true # The merge names each shard that failed.
merge
