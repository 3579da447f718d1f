# Completion for scg in bash, and in zsh after `autoload bashcompinit && bashcompinit`.
# Commands and options come from --help. Where there is none to offer, the shell offers files.
# shellcheck shell=bash
_scg() {
    local scg=${COMP_WORDS[0]} typed=${COMP_WORDS[COMP_CWORD]} commands command choices=
    commands=$("$scg" --help | sed -nE 's/^  ([a-z]+( [a-z-]+)?)  .*/\1/p')
    command=$(grep -Fx -e "${COMP_WORDS[1]}" -e "${COMP_WORDS[1]} ${COMP_WORDS[2]}" <<<"$commands")

    if ((COMP_CWORD == 1)); then
        choices=$(cut -d ' ' -f 1 <<<"$commands" | sort -u)
    elif [[ $typed == -* && $command ]]; then
        choices=$(xargs "$scg" <<<"$command --help" | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p')
    elif ((COMP_CWORD == 2)); then
        choices=$(awk -v first="${COMP_WORDS[1]}" '$1 == first { print $2 }' <<<"$commands")
    fi
    # shellcheck disable=SC2207 # no choice has a space, and zsh has no mapfile
    COMPREPLY=($(compgen -W "$choices" -- "$typed"))
}
complete -o default -F _scg scg
