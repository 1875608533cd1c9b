#!/usr/bin/env bash
# Runs a plan or a sweep in shards under GNU parallel, and merges them.
#
#   parallel.sh SHARDS OUTPUT PLAN
#   parallel.sh SHARDS OUTPUT WORKLOAD [OPTION...]
#
# $WARPMEM names the program. parallel reads more options from $PARALLEL: with machines that share
# this folder, set it to "--sshlogin a,b --workdir .". If this is killed, give it again: each shard
# that was under way goes on from its journal, and those that are done are not run again.
set -euo pipefail

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUTPUT PLAN|WORKLOAD [OPTION...]" >&2
    exit 2
fi
count=$1 output=$2
shift 2
warpmem=${WARPMEM:-warpmem}
folder=$output.shards
mkdir -p -- "$folder"

# Prints a command line for each shard that is not yet saved.
list_commands() {
    local shard
    for ((shard = 0; shard < count; shard++)); do
        if [[ ! -e $folder/$shard.json ]]; then
            printf '%q ' "$warpmem" sweep "$@" --jobs 1 --shard "$shard/$count" -o "$folder/$shard.json"
            echo
        fi
    done
}

# A shard of a plan with a failed job exits with 2, but is saved. The merge names any that is not,
# or that is left from before the inputs changed.
status=0
list_commands "$@" | parallel || status=2

"$warpmem" report "$folder"/*.json -o "$output"
rm -r -- "$folder"
exit "$status"
