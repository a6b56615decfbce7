# shellcheck shell=bash
# Completion for reelay. Commands, options, filters and presets come from the program's own help.

# _reelay_words PROGRAM COMMAND PREVIOUS CURRENT
# Prints what may come next, a word a line. Files are left to the shell.
_reelay_words() {
  local program=$1 command=$2 previous=$3 current=$4 chain=
  if [[ -z $command ]]; then
    "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
    printf '%s\n' --help --version
  elif [[ $previous == --preset ]]; then
    "$program" filters | sed -n '/^Presets:/,$s/^  \([^ ]*\) .*/\1/p'
  elif [[ $previous == -f || $previous == --filters ]]; then
    [[ $current != *,* ]] || chain=${current%,*},
    "$program" filters | sed -n 's/^\([a-z0-9]*\): .*/\1/p' | while read -r name; do echo "$chain$name"; done
  elif [[ $current == -* ]]; then
    "$program" "$command" --help | sed -n 's/^  *\(-[a-z], *\)\{0,1\}\(--[a-z-]*\).*/\2/p'
  elif [[ $command == models ]]; then
    printf '%s\n' list get
  elif [[ $previous == --* ]]; then
    "$program" "$command" --help | awk -v option="$previous" '$1 == option && $2 ~ /\|/ { print $2 }' | tr '|' '\n'
  fi
} 2>/dev/null

_reelay_in_bash() {
  local command='' current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} word
  ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
  # Bash splits a chain into words at = and :, so the option is further back.
  local start=$COMP_CWORD
  while ((start > 2)) && [[ ${COMP_WORDS[start - 1]} == [=:] ]]; do start=$((start - 2)); done
  [[ $current != *,* ]] || previous=${COMP_WORDS[start - 1]}

  COMPREPLY=()
  while IFS= read -r word; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done < <(_reelay_words "$1" "$command" "$previous" "$current")
}

# zsh reads this file too, for the first function.
[[ -z ${BASH_VERSION:-} ]] || complete -o default -F _reelay_in_bash reelay
