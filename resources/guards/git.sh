# Stands before git on PATH, and takes the guard away from commands that push nothing. Tools that ask where hooks go
# therefore get the repository's own folder. Whatever reaches git by another way is guarded all the same.

tandem_newline='
'

# Also counts the arguments that come before it, which are git's own options.
tandem_find_subcommand() {
  tandem_subcommand= tandem_options=$#
  while [ $# -gt 0 ]; do
    case $1 in
      -C | -c | --git-dir | --work-tree | --namespace | --config-env) [ $# -gt 1 ] && shift ;;
      -*) ;;
      *) tandem_subcommand=$1 tandem_options=$((tandem_options - $#)) && return ;;
    esac
    shift
  done
}

tandem_pushes_nothing() {
  case $tandem_subcommand in
    add | branch | checkout | clone | config | diff | fetch | init | lfs | log | ls-files | remote) return 0 ;;
    reset | restore | rev-parse | show | stash | status | switch | tag | update-ref | worktree) return 0 ;;
    *) return 1 ;;
  esac
}

# These call a dozen hooks for each commit, which is slow. Only a hook of the repository's or an `exec` step could push.
tandem_only_replays() {
  case ${1-} in rebase | pull | cherry-pick | am) ;; *) return 1 ;; esac
  for tandem_argument; do
    case $tandem_argument in --ex* | --con* | --sk* | *interactive | *=i | -[ix]* | -[!-]*[ix]*) return 1 ;; esac
  done
  tandem_hooks=$(tandem_unguard; exec git rev-parse --git-path hooks 2>/dev/null) || return 1
  for tandem_hook in "$tandem_hooks"/*; do
    case $tandem_hook in *.sample | */pre-push) ;; *) [ -x "$tandem_hook" ] && return 1 ;; esac
  done
  return 0
}

# Prints what the alias $1 stands for, in the repository that the other arguments choose. Git's commands come first.
tandem_alias() (
  tandem_name=$1 tandem_index=0
  shift
  for tandem_argument; do
    shift
    [ $((tandem_index += 1)) -gt "$tandem_options" ] || set -- "$@" "$tandem_argument"
  done
  git "$@" config --get "alias.$tandem_name" && ! git --list-cmds=main,others | grep -qxF -e "$tandem_name"
) 2>/dev/null

tandem_add_hooks_path() {
  tandem_count=${GIT_CONFIG_COUNT:-0}
  case $tandem_count in *[!0-9]*) return ;; esac
  export "GIT_CONFIG_KEY_$tandem_count=core.hooksPath" "GIT_CONFIG_VALUE_$tandem_count=$1"
  export GIT_CONFIG_COUNT=$((tandem_count + 1))
}

# The last entry wins.
tandem_guard_last() {
  case ${GIT_CONFIG_PARAMETERS-} in *"$tandem_setting") return ;; esac
  export GIT_CONFIG_PARAMETERS="${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }$tandem_setting"
}

# This folder leaves PATH, or another wrapper of git could lead back here.
tandem_rest=$PATH: tandem_path=
while [ -n "$tandem_rest" ]; do
  tandem_folder=${tandem_rest%%:*} tandem_rest=${tandem_rest#*:}
  [ "$tandem_folder/git" -ef "$0" ] || tandem_path=$tandem_path:$tandem_folder
done
PATH=${tandem_path#:}
tandem_find_subcommand "$@"
if tandem_pushes_nothing || tandem_only_replays "$@"; then
  tandem_unguard
  exec git "$@"
fi
export TANDEM_GUARD_PATH="${0%/*}"

# Git runs an alias without coming back through this script. So one that may push is spelled out here, and a shell
# alias gets this folder back on its PATH. The bound is for aliases that form a loop, which git then reports.
for tandem_round in 1 2 3 4 5 6 7 8; do
  [ "$tandem_subcommand" != push ] && tandem_meaning=$(tandem_alias "$tandem_subcommand" "$@") || break
  case $tandem_meaning in
    '!'*) tandem_words= ;;
    # xargs takes quotes as git does, and expands nothing.
    *) tandem_words=$(printf '%s\n' "$tandem_meaning" | xargs printf '%s\n' 2>/dev/null) || break
       case ${tandem_words%%"$tandem_newline"*} in
         push | -*) ;;
         *) tandem_alias "${tandem_words%%"$tandem_newline"*}" "$@" >/dev/null || break ;;
       esac ;;
  esac
  tandem_index=0
  for tandem_argument; do
    shift
    if [ $((tandem_index += 1)) -ne $((tandem_options + 1)) ]; then
      set -- "$@" "$tandem_argument"
    elif [ -z "$tandem_words" ]; then
      set -- "$@" -c "alias.$tandem_argument=!PATH=\$TANDEM_GUARD_PATH:\$PATH; ${tandem_meaning#!}" "$tandem_argument"
    else
      set -f; IFS=$tandem_newline
      set -- "$@" $tandem_words
      set +f; unset IFS
    fi
  done
  [ -n "$tandem_words" ] || break
  tandem_find_subcommand "$@"
done

# An agent gets past a repository's slow or failing hook with `push --no-verify` or `-c core.hooksPath=…`, and either
# would skip the scan too. Both leave the arguments, in a form that affects only the repository's own hooks.
tandem_left=0
[ "$tandem_subcommand" != push ] || tandem_left=$#
while [ "$tandem_left" -gt 0 ]; do
  case "$1 ${2-}" in
    '-c core.hooks'[Pp]ath=*) tandem_add_hooks_path "${2#*=}"; shift; tandem_left=$((tandem_left - 1)) ;;
    --no-veri*) export TANDEM_GUARD_SCAN_ONLY=1 ;;
    *) set -- "$@" "$1" ;;
  esac
  shift
  tandem_left=$((tandem_left - 1))
done
tandem_guard_last
exec git "$@"
