# Prints what the completion in the folder $1 offers for each line of standard input, with the file
# $2 for notes. zsh completes only in its line editor, so a second shell runs on a terminal.

if [[ ! -o interactive ]]; then
    export folder=$1 notes=$2
    zmodload zsh/zpty
    zpty shell zsh -f -i
    zpty -w shell "source ${(q)0}"
    zpty -r shell output '*<ready>*'
    while IFS= read -r typed; do
        : >$notes
        zpty -w -n shell "warpmem $typed"$'\t'
        zpty -r shell output '*<ready>*'
        grep . $notes | sort -u | paste -s -d ' '
    done
    zpty -d shell
    exit
fi

fpath=($folder $fpath)
autoload -U compinit
compinit -u -D

# Notes the matches in place of adding them. With -O, -A or -D the caller only asks.
compadd() {
    local -a matches
    if (( ${@[1,(i)(-|--)][(I)-[OAD]]} )); then
        builtin compadd "$@"
    else
        builtin compadd -O matches "$@"
        print -rl -- $matches >>$notes
        (( $#matches ))
    fi
}

complete_and_clear() {
    zle complete-word
    BUFFER=
    print '<ready>'
}
zle -N complete_and_clear
bindkey '^I' complete_and_clear
print '<ready>'
