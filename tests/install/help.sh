#!/usr/bin/env bash
# The installed man page and completions know every command and option. Takes the build folder.
set -euo pipefail
here=$(dirname -- "$(realpath -- "$0")")
# shellcheck source=tests/install/common.sh
source "$here/common.sh"

cmake --install "$1" --prefix "$work/prefix" >/dev/null
share=$work/prefix/share
PATH=$work/prefix/bin:$PATH
export LC_ALL=C
mkdir -p files/kernels
touch files/transpose.cu files/mine.ini

mapfile -t commands < <(sed -n 's/^    \.name = "\(.*\)",$/\1/p' "$root"/cli/*.c | sort)
long_options() {
    warpmem help "$1" | grep -oE '^  (-.,|   ) --[a-z0-9-]+' | grep -o -- '--.*' | sort
}

need groff
groff -man -ww -Tascii -P-cbou -rLL=200n "$share/man/man1/warpmem.1" >page 2>warnings
expect_same 'warnings about the man page' "$(cat warnings)" ''
for command in "${commands[@]}"; do
    grep -q "^   warpmem $command " page || fail "the man page lacks $command"
done
expect_same 'options in the man page' \
    "$(sed -n '/^OPTIONS/,/^NOTES/p' page | grep -oP '^ {7}(-., )?\K--[a-z0-9-]+' | sort -u)" \
    "$(grep -oP '\] = \{"\K[a-z0-9-]+' "$root/cli/options.c" | sed 's/^/--/' | sort)"

# What is typed after "warpmem ", and what is offered.
rows="\
ch|check
help swe|sweep
list g|gpus
list gpus h|h100 h200
analyze transpose|transpose transpose.cu transpose_naive
report transpose|transpose.cu
analyze vecadd --gpu h|h100 h200
analyze vecadd --gpu=mi|mine.ini
analyze vecadd --scheduler r|round-robin run-until-blocked
analyze vecadd --format s|summary-csv svg
diff vecadd --format j|json
check vecadd --format s|sarif
analyze vecadd --block t|
analyze --cold vec|vecadd
analyze --timeline vec|vecadd
analyze vecadd -o m|mine.ini
analyze vecadd -I k|kernels
record -o x.wmt -- warpme|warpmem"
for command in "${commands[@]}"; do
    rows+=$'\n'"$command --|$(long_options "$command" | paste -s -d ' ')"
done

# Takes a command that prints, for each line of its input, the words offered.
expect_offers() {
    local offered
    offered=$(cd files && cut -d '|' -f 1 <<<"$rows" | "$@")
    expect_same "$1" "$(paste -d '|' <(cut -d '|' -f 1 <<<"$rows") - <<<"$offered")" "$rows"
}
need /usr/share/bash-completion/bash_completion
expect_offers bash "$here/offers.bash" "$share/bash-completion/completions/warpmem"
need zsh
expect_offers zsh -f "$here/offers.zsh" "$share/zsh/site-functions" "$work/offered"
