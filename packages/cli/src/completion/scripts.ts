// Each passes the words so far to `ingot __complete`, and expands nothing that comes back.

const bash = `_ingot_complete() {
  local line=\${COMP_LINE:0:COMP_POINT} program words last kept= reply
  # COMP_WORDS is also split at = and :, so the line is split afresh.
  IFS=$' \\t' read -a words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  last=\${words[\${#words[@]}-1]}
  program=\${words[0]/#\\~/$HOME}
  # Bash replaces only the part of the last word that it passes as $2.
  [[ $last == *"$2" ]] && kept=\${last%"$2"}
  COMPREPLY=()
  while IFS= read -r reply; do
    case $reply in
      :0) compopt -o default 2>/dev/null ;;
      :*) ;;
      *) reply=\${reply%%$'\\t'*}; COMPREPLY+=("\${reply#"$kept"}") ;;
    esac
  done < <("$program" __complete "\${words[@]:1}" 2>/dev/null </dev/null)
}
complete -F _ingot_complete ingot
`;

const zsh = `#compdef ingot
_ingot() {
  local -a replies
  replies=("\${(@f)$(\${(Q)words[1]/#\\~/$HOME} __complete "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null </dev/null)}")
  if [[ $replies[-1] == :0 ]]; then
    compset -P '--*='
    _files
    return
  fi
  replies[-1]=()
  replies=("\${(@)replies//:/\\\\:}")
  replies=("\${(@)replies/$'\\t'/:}")
  _describe ingot replies
}
if [[ $funcstack[1] == _ingot ]]; then _ingot; else compdef _ingot ingot; fi
`;

const fish = `function __ingot_complete
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -e words[1]
    set -l replies ($program __complete $words "$last" 2>/dev/null </dev/null)
    if test "$replies[-1]" = :0
        __fish_complete_path "$last"
    else
        string match -v -- ':*' $replies
    end
end
complete -c ingot -e
complete -c ingot -f -a '(__ingot_complete)'
`;

export const scripts = { bash, zsh, fish };
