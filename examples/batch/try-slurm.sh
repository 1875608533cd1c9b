#!/usr/bin/env bash
# Starts a throw-away Slurm of one node, and shows that four ways to run a plan give the same bytes
# as one run: under slurm.sh, the same after killing it, under parallel.sh, and killed and resumed.
#
#   try-slurm.sh [PLAN]
#
# It needs root and Debian's slurmctld, slurmd, slurm-client, munge, parallel and iproute2. It runs in
# namespaces of its own, so its only network is a private loopback, a Slurm that is already on the
# machine is not touched, and none of its processes outlives it.
set -euo pipefail

here=$(dirname -- "$(realpath -- "$0")")
if [[ ${1-} != --inside ]]; then
    WARPMEM=$(realpath -- "$(command -v -- "${WARPMEM:-warpmem}")")
    export WARPMEM
    exec unshare --net --uts --pid --mount-proc --fork --kill-child \
        bash "$0" --inside "$(realpath -- "${1:-$here/plan.ini}")"
fi
plan=$2
work=$(mktemp -d)
trap 'rm -rf -- "$work"' EXIT
chmod 755 "$work"
cd "$work"

# Runs a command until it succeeds, for at most a minute.
await() {
    local end=$((SECONDS + 60))
    until "$@" >/dev/null 2>&1; do
        if ((SECONDS > end)); then
            echo "gave up waiting for: $*" >&2
            tail -n 20 ./*.log >&2
            exit 1
        fi
        sleep 0.02
    done
}

node_is_idle() { [[ $(sinfo --noheader --format %T) == idle ]]; }
queue_is_empty() {
    local jobs
    jobs=$(squeue --noheader) && [[ -z $jobs ]]
}
# Whether a journal in the folder holds a record or more.
has_work() { [[ -n $(find "$1" -name '*.journal' -size +3) ]]; }

start_slurm() {
    ip link set lo up
    # With no address but 127.0.0.1, getaddrinfo tells Slurm that there is no IPv4.
    ip address add 127.0.0.2/8 dev lo
    hostname localhost
    mkdir state spool
    mungekey --create --keyfile "$work/munge.key"
    munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" \
        --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2>munged.log &
    daemons=($!)
    export SLURM_CONF=$work/slurm.conf
    cat >"$SLURM_CONF" <<CONF
ClusterName=throwaway
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=26817
SlurmdPort=26818
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
CONF
    await test -S munge.socket
    slurmctld -D >slurmctld.log 2>&1 &
    daemons+=($!)
    slurmd -D >slurmd.log 2>&1 &
    daemons+=($!)
    await node_is_idle
}

expect_same() {
    cmp whole.json "$1"
    echo "same bytes: $2"
}

"$WARPMEM" batch "$plan" -o whole.json
start_slurm
sinfo --version

"$here/slurm.sh" 4 slurm.json "$plan" >/dev/null
await queue_is_empty
expect_same slurm.json "a Slurm job array of 4, and its merge job"

"$here/slurm.sh" 2 again.json "$plan" >/dev/null
await has_work again.json.shards
scancel --signal KILL --name warpmem
await queue_is_empty
"$here/slurm.sh" 2 again.json "$plan" >/dev/null
await queue_is_empty
grep -h skipped again.json.shards/*.log
expect_same again.json "an array that was killed and submitted again"

kill "${daemons[@]}"
wait

"$here/parallel.sh" 5 parallel.json "$plan"
expect_same parallel.json "5 shards under GNU parallel"

"$WARPMEM" batch "$plan" -o resumed.json &
await has_work .
kill -KILL $!
wait $! 2>/dev/null || true
"$WARPMEM" batch "$plan" -o resumed.json 2>&1 | grep skipped
expect_same resumed.json "one run, killed and resumed"
