#!/bin/sh
# Writes the man page from the program's own help. Usage: man-page.sh OUTPUT [EMULATOR...] WARPMEM
set -eu

output=$1
shift
here=$(dirname -- "$0")
version=$("$@" --version)
help=$("$@" --help)
for command in $(printf '%s\n' "$help" | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p'); do
    help="$help
$("$@" help "$command")"
done
printf '%s\n' "$help" | awk -v version="$version" -f "$here/man-page.awk" >"$output.new"
cat "$here/man-page-end.roff" >>"$output.new"
mv "$output.new" "$output"
