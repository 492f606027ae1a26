# Sourced by parallel.sh and slurm.sh, with their arguments: COUNT FOLDER SPEC [OPTION...].
# Sets `count`, `folder`, `missing` and `shard_script`, leaves SPEC and the options in "$@", and defines `merge`.
if (($# < 3)); then
  echo "usage: $0 COUNT FOLDER SPEC [OPTION...]" >&2
  exit 2
fi
count=$1 folder=$2
shift 2
export BTLANG=${BTLANG:-btlang}
shard_script=$(dirname "$0")/shard.sh

# Each model has a folder of its own, so that a changed spec or changed data never reuses old shards.
fingerprint=$("$BTLANG" "$@" --check --shard "1/$count" | sed -n 's/^fingerprint //p')
folder=$folder/${fingerprint:?leave out --json: the script adds it}
mkdir -p "$folder"

missing=()
for ((index = 1; index <= count; ++index)); do
  [[ -f $folder/$index.json ]] || missing+=("$index")
done
echo "${#missing[@]} of $count shards to run, in $folder" >&2

merge() {
  shopt -s nullglob
  "$BTLANG" --merge "$folder"/*.json
}
