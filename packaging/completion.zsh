#compdef warpmem
# zsh completion for warpmem. It reads the commands, options and built-in names from the program.

_warpmem_commands() {
    local -a found=(${(f)"$($program --help 2>/dev/null |
        sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*  /\1:/p')"})
    _describe -t commands command found
}

_warpmem_builtins() {
    local -a found=(${(f)"$($program list $1 2>/dev/null | sed 's/  */:/')"})
    _describe -t $1 $1 found
}

# Adds to `specs` what _arguments needs to know of the option on a line of the help.
_warpmem_add_option() {
    [[ $1 =~ '^ +((-.), )?(-[-[:alnum:]]+)( ?[^ ]+)?  +(.*)' ]] || return
    local letter=$match[2] name=$match[3] value=${match[4]# } about=$match[5] action=' '
    case $value in
    'NAME|FILE') action='{_warpmem_builtins gpus; _files}' ;;
    FOLDER) action='_files -/' ;;
    PATH | FILE | PROGRAM) action=_files ;;
    esac
    if [[ $about =~ '^([a-z, -]+) or ([a-z-]+) \(default' ]]; then
        action="(${match[1]//,/} $match[2])"
    fi
    local rest="[${about//\]/\\]}]${value:+:${value//:/\\:}:$action}"
    [[ -z $letter ]] || specs+=("*$letter$rest")
    case $name:$value in
    *:'[='*) specs+=("*$name=-${rest/\]:/]::}") ;;
    --*:?*) specs+=("*$name=$rest") ;;
    *) specs+=("*$name$rest") ;;
    esac
}

_warpmem() {
    local program=${${(Q)words[1]}/#\~\//$HOME/} help row MATCH MBEGIN MEND
    local -a specs match mbegin mend
    if ((CURRENT == 2)); then
        _alternative 'commands:command:_warpmem_commands' 'others:option:(help --help --version)'
        return
    fi
    shift words
    ((CURRENT--))
    if [[ $words[1] == help ]]; then
        _arguments ':command:_warpmem_commands'
        return
    fi
    local dashes=${words[(i)--]}
    if [[ $words[1] == record ]] && ((dashes < CURRENT)); then
        shift $dashes words
        ((CURRENT -= dashes))
        _normal
        return
    fi

    help=$($program help $words[1] 2>/dev/null) || return
    for row in ${(f)"$(sed -n '/^Options:/,/^$/p' <<<$help)"}; do
        _warpmem_add_option $row
    done
    if [[ $words[1] == list ]]; then
        specs+=(':kind:(patterns gpus)' ':name:{_warpmem_builtins $words[2]}')
    elif [[ $help == *'A WORKLOAD is'* ]]; then
        specs+=('*:workload:{_warpmem_builtins patterns; _files}')
    else
        specs+=('*:file:_files')
    fi
    _arguments $specs
}

_warpmem "$@"
