# shellcheck shell=bash
# bash completion for warpmem. It reads the commands, options and built-in names from the program.

# Offers those of the lines of standard input that start with the word being typed.
_warpmem_offer() {
    local word
    while IFS= read -r word; do
        [[ $word != "$cur"* ]] || COMPREPLY+=("$word")
    done
}

_warpmem_commands() {
    "$program" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p'
}

_warpmem_builtins() {
    "$program" list "$1" 2>/dev/null | cut -d ' ' -f 1
}

# Takes an option's line of the help. Its value's name, or a list of choices, says what fits.
_warpmem_value() {
    local choices='  ([a-z, -]+) or ([a-z-]+) \(default'
    if [[ $1 =~ $choices ]]; then
        _warpmem_offer < <(tr -s ', ' '\n' <<<"${BASH_REMATCH[1]} ${BASH_REMATCH[2]}" | grep .)
        return
    fi
    case $1 in
    *' --gpu '*) _filedir && _warpmem_offer < <(_warpmem_builtins gpus) ;;
    *' FOLDER  '*) _filedir -d ;;
    *' PATH  '* | *' FILE  '* | *' PROGRAM  '*) _filedir ;;
    esac
}

_warpmem_operand() {
    if [[ ${words[1]} != list ]]; then
        _filedir
        [[ $help != *'A WORKLOAD is'* ]] || _warpmem_offer < <(_warpmem_builtins patterns)
    elif ((cword == 2)); then
        _warpmem_offer < <(printf '%s\n' patterns gpus)
    elif ((cword == 3)); then
        _warpmem_offer < <(_warpmem_builtins "$prev")
    fi
}

_warpmem() {
    local cur prev words cword split program help options line i
    _init_completion -s || return
    program=${words[0]/#\~\//$HOME/}
    if ((cword == 1)); then
        _warpmem_offer < <(_warpmem_commands && printf '%s\n' help --help --version)
        return
    elif [[ ${words[1]} == help ]]; then
        ((cword > 2)) || _warpmem_offer < <(_warpmem_commands)
        return
    fi
    for ((i = 2; i < cword; i++)); do
        if [[ ${words[1]} == record && ${words[i]} == -- ]]; then
            _command_offset $((i + 1))
            return
        fi
    done

    help=$("$program" help "${words[1]}" 2>/dev/null) || return
    options=$(sed -n '/^Options:/,/^$/s/^  *-/ -/p' <<<"$help")
    if [[ $prev =~ ^-[-[:alnum:]]+$ ]] &&
        line=$(grep -E -- "^( -.,)? $prev(, [^ ]+)? [^ ]" <<<"$options"); then
        _warpmem_value "$line"
    elif [[ $split == true ]]; then
        return
    elif [[ $cur == -* ]]; then
        _warpmem_offer < <(grep -oE -- '^( -.,)? -[-[:alnum:]]+' <<<"$options" | grep -o -- '-[^ ,]*')
    else
        _warpmem_operand
    fi
}

complete -F _warpmem warpmem
