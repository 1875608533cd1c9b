#!/usr/bin/env bash
# Runs the same commands with two builds of warpmem, and fails if any byte of output differs.
set -euo pipefail

(($# == 2)) || { echo "Usage: $0 WARPMEM OTHER_WARPMEM" >&2 && exit 2; }
root=$(dirname -- "$(realpath -- "$0")")/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Keeps the standard output in a numbered file. A command that fails ends the comparison.
run() {
    commands=$((commands + 1))
    "$program" "$@" >"$commands-$1.out"
}

run_models() {
    local name
    for name in $("$program" list patterns | cut -d ' ' -f 1); do
        run analyze "$name" --grid 8 --format json
    done
    for name in $("$program" list gpus | cut -d ' ' -f 1); do
        run analyze transpose --set n=256 --block 16x16 --gpu "$name" --format json
    done
    run analyze gather --set n=65536,l1_replacement=random,l2_kib=1024 --misses --jobs 2 -o misses.json
    run analyze two_streams --set n=65536 --timeline -o timeline.svg
    run analyze stencil5 --set nx=16384,ny=16384 --block 32x8 --sample -o sampled.json
    run analyze producer_consumer --set n=16384 --format summary-csv
    run analyze "$root/tests/hardware/kernels/transpose.ptx" --kernel transpose_naive \
        --arg buf --arg buf --arg 256 --domain 256x256 --block 32x8 -o ptx.json
}

run_reports() {
    local format
    run sweep transpose --set n=256 --vary pad=0,1 --blocks 16x16,32x8,32x32 -o sweep.json
    for format in text json csv md html svg; do
        run report sweep.json --format "$format" -o "report.$format"
    done
    for format in text json md html; do
        run advise transpose --set n=128 --block 32x32 --format "$format"
        run explain sweep.json --format "$format"
        run diff matadd --set nx=128,ny=128 --before block=4x64 --after block=64x4 --format "$format"
    done
    run advise aos --set n=16384 --format json
    run advise matadd --set nx=201,ny=100 --format json
    run check transpose --set n=256,pad=1 --block 32x32 --max shared_bank_conflicts=0 -o check.sarif 2>check.txt
    run diff vecadd --set n=65536 --after gpu=a100 --format csv
}

run_traces() {
    run gen stencil5 --set nx=256,ny=256 --block 32x8 -o stencil.wmt
    run gen gather --set n=16384 -o gather.wmt
    run gen stencil.wmt --block 16x16 -o retiled.wmt
    run sweep stencil.wmt --blocks 32x8,16x16,4x32 --format json
    run dump gather.wmt -o gather.csv
    run gen gather.csv -o imported.wmt
    run analyze "$root/tests/fixtures/version1.wmt" --format json
    run analyze "$root/examples/recording/tour.wmt" --format json
}

# run_all PROGRAM FOLDER
run_all() (
    program=$(realpath -- "$1")
    commands=0
    mkdir "$2"
    cd "$2"
    run_models
    run_reports
    run_traces
)

run_all "$1" "$work/first"
run_all "$2" "$work/second"
diff --recursive "$work/first" "$work/second" | cut -c 1-300
echo "The same bytes in all $(find "$work/first" -type f -size +0 | wc -l) outputs"
