#!/usr/bin/env bash
# parallel.sh COUNT FOLDER SPEC [OPTION...]: solves a spec in COUNT shards under GNU parallel, and prints the
# whole answer. Run it again to redo only the missing shards. $PARALLEL takes GNU parallel's own options.
set -euo pipefail
source "$(dirname "$0")/common.sh"

if ((${#missing[@]} > 0)); then
  # The merge names each shard that failed. With -I, braces in the options stay as they are.
  printf '%s\n' "${missing[@]}" |
    parallel --quote -I %INDEX% "$shard_script" %INDEX% "$count" "$folder" "$@" >&2 || true
fi
merge
