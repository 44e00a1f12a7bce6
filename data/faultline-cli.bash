# shellcheck shell=bash
# Completes faultline and faultline-cli. Commands and options come from their own help.

_faultline() {
  local program=$1 current=$2 previous=$3 command='' words='' word
  local cli=${program%-cli}-cli

  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word != -- ]] || return
    [[ $program != *-cli || -n $command || ! $word =~ ^(devices|scenarios|run|diagnose|explain|show|capture|checkup|bench)$ ]] ||
      command=$word
  done
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

  case $previous in
  --plant) words='stripe noise bitflip stuck-bit race' ;;
  --show) words=last ;;
  --view) words='overlay device cpu diff split' ;;
  --device | --reference-device) words=$("$cli" devices --json | sed -n 's/.*"id" : "\([-a-z0-9\/]*\)".*/\1/p') ;;
  --scenario | run | diagnose | explain | bench) words=$(LC_ALL=C "$cli" scenarios | grep -o '^[a-z]*') ;;
  *) [[ $program != *-cli || -n $command ]] || words=$(LC_ALL=C "$cli" --help | grep -oP '^  \K[a-z]+') ;;
  esac
  [[ $current != -* ]] || words=$(LC_ALL=C "$program" ${command:+"$command"} --help | grep -oP ' \K--[a-z-]+')

  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current" | sort -u)
}

complete -o default -F _faultline faultline faultline-cli
