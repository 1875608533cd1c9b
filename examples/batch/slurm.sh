#!/usr/bin/env bash
# Submits a plan or a sweep to Slurm as a job array, and a job that merges the shards afterwards.
# It prints the number of that job.
#
#   slurm.sh SHARDS OUTPUT PLAN
#   slurm.sh SHARDS OUTPUT WORKLOAD [OPTION...]
#
# $WARPMEM names the program, and the nodes must share this folder. sbatch reads more options from
# variables such as $SBATCH_PARTITION and $SBATCH_TIMELIMIT; $CPUS gives each shard's cores. If
# shards are cancelled or run out of time, give the command again: each goes on from its journal,
# and those that are done are not run again.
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

array=$(
    sbatch --parsable --job-name warpmem --array "0-$((count - 1))" --cpus-per-task "${CPUS:-1}" \
        --requeue --open-mode append --output "$folder/%a.log" \
        /dev/stdin "$folder" "$count" "$warpmem" sweep "$@" <<'SHARD'
#!/usr/bin/env bash
result=$1/$SLURM_ARRAY_TASK_ID.json shard=$SLURM_ARRAY_TASK_ID/$2
shift 2
[[ -e $result ]] || exec "$@" --jobs "$SLURM_CPUS_PER_TASK" --shard "$shard" -o "$result"
SHARD
)

# afterany, not afterok: a shard of a plan with a failed job exits with 2, but is saved. The merge
# names any that is not, or that is left from before the inputs changed.
sbatch --parsable --job-name warpmem-merge --dependency "afterany:${array%%;*}" \
    --output "$folder/merge.log" /dev/stdin "$folder" "$output" "$warpmem" <<'MERGE'
#!/usr/bin/env bash
"$3" report "$1"/*.json -o "$2" && rm -- "$1"/*.json
MERGE
