# shellcheck shell=bash source=/dev/null
# Prints what the completion in $1 offers for each line of standard input.

source /usr/share/bash-completion/bash_completion
source "$1"
while IFS= read -r typed; do
    COMP_LINE="warpmem $typed"
    COMP_POINT=${#COMP_LINE}
    read -ra COMP_WORDS <<<"${COMP_LINE//=/ = }" # as readline breaks words
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    COMPREPLY=()
    _warpmem 2>/dev/null # compopt complains outside readline
    printf '%s\n' "${COMPREPLY[@]}" | sort -u | paste -s -d ' '
done
