#compdef reelay
# Completion for reelay. The words come from the function that serves bash, which is installed two folders up.

source ${functions_source[_reelay]:A:h:h:h}/bash-completion/completions/reelay

local command= found
(( CURRENT == 2 )) || command=$words[2]
found=$(_reelay_words "${(Q)words[1]}" "$command" "$words[CURRENT-1]" "$PREFIX")
compadd -- ${(f)found} || _files
