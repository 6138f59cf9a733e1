# Completion for jgfx, jgfx-capture and jgfx-inspect. Commands and options come from --help.
_jgfx() {
    local word=${COMP_WORDS[COMP_CWORD]} subcommand=() choices
    if [[ ${1##*/} == jgfx ]] && ((COMP_CWORD > 1)); then
        subcommand=("${COMP_WORDS[1]}")
    fi
    if [[ $word == -* ]]; then
        choices="--help $("$1" "${subcommand[@]}" --help 2>/dev/null | grep -oP '^  \K--[a-z-]+|, \K--version')"
    elif [[ ${1##*/} == jgfx ]] && ((COMP_CWORD == 1)); then
        choices=$("$1" --help | grep -oP '^  \K[a-z-]+')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _jgfx jgfx jgfx-capture jgfx-inspect
