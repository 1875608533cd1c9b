# shellcheck shell=bash
# What the checks of an installation share. Source it; it sets `root`, and moves to an empty folder.

root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

fail() {
    echo "$*" >&2
    exit 1
}

# Skips the test unless these programs or files are there.
need() {
    local name
    for name; do
        [[ $name == /* && -e $name ]] || command -v "$name" >/dev/null ||
            { echo "skipped: $name is not installed" && exit 77; }
    done
}

# expect_same LABEL GOT WANT
expect_same() {
    diff <(echo "$3") <(echo "$2") >&2 || fail "$1: got >, want <"
}

# The functions of the public header, as the compiler reads it.
public_functions() {
    cc -E -P "$root/include/warpmem.h" | grep -v '^typedef' | grep -o 'wm_[a-z0-9_]*(' | tr -d '(' | sort
}

# Takes the program. 256 x 256 floats, read once in rows, are 8,192 sectors.
expect_main_job() {
    "$1" sweep transpose --set n=256 --blocks 16x16,32x8 --vary pad=0,1 -o sweep.json >/dev/null
    expect_same 'entries of the sweep' "$(grep -cE '"global_load_sectors": ?8192\b' sweep.json)" 4
    "$1" report sweep.json -o sweep.html >/dev/null
    [[ -s sweep.html ]] || fail 'no report was written'
}

# Takes a build of examples/embed. Its 32x8 block loads 512 x 512 floats in 32,768 sectors, and
# stores each to a sector of its own.
expect_example_runs() {
    "$1" >ranking
    grep -qE '^ +32 +8 +32768 +262144 +[0-9]+$' ranking || fail "$1 printed: $(cat ranking)"
}
