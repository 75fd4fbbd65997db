# shellcheck shell=bash
# Completion for sppipe. The words come from the program's own help.

_sppipe_listed() {
    "$@" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\) .*/\1/p'
}

_sppipe_flags() {
    "$@" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]\+\).*/\2/p'
}

# $2 is a pattern for the headings of `sppipe modules` to take the names under.
_sppipe_names() {
    "$1" modules 2>/dev/null | sed -n "/^$2/,/^\$/s/^  \([^ *]\+\) .*/\1/p"
}

_sppipe() {
    local program=${1/#\~/$HOME} word=$2 before=$3 words='' done=''
    local command=("$program" "${COMP_WORDS[1]}")
    [ "${COMP_WORDS[1]}" != export ] || command+=("${COMP_WORDS[2]}")

    if [ "$COMP_CWORD" -eq 1 ]; then
        words="$(_sppipe_listed "$program") --help --version"
    elif [ "$COMP_CWORD" -eq 2 ] && [ "$before" = export ]; then
        words=$(_sppipe_listed "$program" export)
    elif [[ $word == -* ]]; then
        words=$(_sppipe_flags "${command[@]}")
    else
        case $COMP_CWORD:$before in
        2:modules) words=$(_sppipe_names "$program" '[A-Z]') ;;
        2:trace | 2:parse | 2:chart)
            [[ $word != *,* ]] || done=${word%,*},
            words=$(_sppipe_names "$program" Modules)
            [ "$before" != trace ] || words+=" game ftrace"
            ;;
        *:--metric) words=$(_sppipe_names "$program" Metrics) ;;
        *:--target) words="adb local ios" ;;
        *:--sampling-mode | *:-sm) words="offline online" ;;
        esac
    fi
    # With no match, bash offers files.
    mapfile -t COMPREPLY < <(compgen -P "$done" -W "$words" -- "${word#"$done"}")
}

complete -o default -F _sppipe sppipe
