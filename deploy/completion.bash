# Bash completion for every oms-* program. The flags come from the program's own --help, so they are never out of date.
# shellcheck shell=bash

_ordergate() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 command=() words='' help
  local analyser_commands='explain compare report dump orders fills positions audit reconcile'
  [[ $program == *oms-analyser && $COMP_CWORD -gt 1 && " $analyser_commands " == *" ${COMP_WORDS[1]} "* ]] &&
    command=("${COMP_WORDS[1]}")
  help=$("$program" "${command[@]}" --help 2>/dev/null)

  if [[ $word == -* ]]; then
    words=$(grep -oE '^ +(-[a-z],)?--[a-z-]+' <<<"$help" | tr , ' ')
  elif [[ $previous == --format ]]; then
    words=$(sed -n 's/^ *--format[^{]*{\([^}]*\)}.*/\1/p' <<<"$help" | tr , ' ')
  elif ((COMP_CWORD == 1)); then
    case $program in
      *oms-analyser) words=$analyser_commands && compopt -o plusdirs 2>/dev/null ;;
      *oms-gateway) words='passwd salvage archive go-alone' ;;
      *oms-probe) words="all $(awk '/^Probes:/, /^$/ { if (/^ /) print $1 }' <<<"$help")" ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _ordergate oms-analyser oms-client oms-demo oms-exchange oms-gateway oms-probe oms-web
