# `_login SHELL` takes on the environment that the person's start-up files build, and fails if it cannot be read.
# Those files may hand over to another shell, whose own files then count too, or to a program such as tmux.

# It is run by whichever shell is left at the end. What describes that shell or its terminal is left out.
_tell='unset TANDEM_TELL _ SHLVL PWD OLDPWD PS0 PS1 PS2 PROMPT RPROMPT PROMPT_COMMAND TERM TERM_PROGRAM GPG_TTY TMUX STY ZELLIJ
for _name in TMUX_TMPDIR SCREENDIR ZELLIJ_SOCKET_DIR; do eval "[ \"\$$_name\" != /dev/null ] || unset $_name"; done
[ "$0" != successor ] || export TANDEM_NEXT="$(cat /proc/$PPID/comm || ps -o comm= -p $PPID)"
printf "\ntandem-begin\n"
if [ -n "$BASH_VERSION" ]; then set -o posix; export -p; set +o posix; declare -fx | command -p sed "s/^declare -fx /export -f /"; else export -p; fi
echo tandem-end'
_told="/usr/bin/env '${BASH:-/bin/sh}' -c 'eval \"\$TANDEM_TELL\"'"

# An interactive shell takes over the terminal that it finds, so it gets a session with none.
_apart() {
  if [ -z "$_terminal" ]; then "$@"
  elif command -v setsid >/dev/null; then setsid "$@"
  elif command -v perl >/dev/null; then perl -MPOSIX -e 'setsid; exec @ARGV' -- "$@"
  else "$@"; fi
}
_terminal=
[ ! -t 0 ] || _terminal=1

# Runs a shell, and takes on what it tells. A shell that it hands over to finds the same command on its input.
# That one is told to exit, since behind a wrapper's terminal it can miss the end of its input.
# The reading stops by itself, since something that the files started may keep the pipe open.
_ask() {
  _said=$({
    cd || :
    export TANDEM_TELL="$_tell" TMUX_TMPDIR=/dev/null SCREENDIR=/dev/null ZELLIJ_SOCKET_DIR=/dev/null
    echo " $_told successor; exit" | _apart "$@"
    printf '\ntandem-end\n'
  } 2>/dev/null | LC_ALL=C command -p sed -n '/^tandem-end$/q; /^tandem-begin$/,$p')
  [ -n "$_said" ] || return
  command eval "${_said#tandem-begin}" 2>/dev/null || :
}

# Interactive too, because many people extend PATH in .zshrc or .bashrc. Words after the shell go before it.
_ask_as_login() {
  _asked=$1
  shift
  case ${_asked##*/} in
  *csh) _ask "$@" "$_asked" -l ;;
  pwsh*) _ask "$@" "$_asked" -Login -Command "$_told" ;;
  *) _ask "$@" "$_asked" -l -i -c "$_told" ;;
  esac
}

# Reads the files as if inside a multiplexer and, where the shell allows it, past every `exec` and `exit`.
_ask_past_exec() {
  _past='__tandem_next() { for __tandem_word; do case ${__tandem_word##*/} in *sh | nu) export TANDEM_NEXT="$__tandem_word" ;; esac; done; }
  alias exec=__tandem_next exit=: logout=:'
  set -- "$1" /usr/bin/env TMUX=/dev/null/tmux,0,0 STY=0 ZELLIJ=0 TERM=screen-256color TERM_PROGRAM=tmux
  _asked=$1
  shift
  case ${_asked##*/} in
  bash)
    _ask "$@" "$_asked" --noprofile --norc -i -c "$_past"'
    . /etc/profile; for __tandem_file in ~/.bash_profile ~/.bash_login ~/.profile; do [ -r "$__tandem_file" ] && { . "$__tandem_file"; break; }; done
    '"$_told" ;;
  zsh)
    _ask "$@" "$_asked" -f -i -c "$_past"'
    for __tandem_name in zshenv zprofile zshrc zlogin; for __tandem_file in /etc/{,zsh/}$__tandem_name ${ZDOTDIR:-$HOME}/.$__tandem_name; source $__tandem_file
    '"$_told" ;;
  sh | dash | ash | *ksh*) _ask "$@" "$_asked" -i -c "$_past
    . /etc/profile; . ~/.profile
    $_told" ;;
  *) _ask_as_login "$_asked" "$@" ;;
  esac
}

_login() {
  _path=$PATH
  _ask_as_login "$1" || _ask_past_exec "$1" || return
  _next=${TANDEM_NEXT-} _next=${_next#-}
  case ${_next##*/} in *csh | ssh | mosh) ;; *sh | nu) _ask_as_login "$_next" || _ask_past_exec "$_next" ;; esac
  unset TANDEM_NEXT
  # Some systems' /etc/profile starts PATH afresh. What this shell was given still counts, after the profile's own.
  _path=$_path:
  while [ -n "$_path" ]; do
    case :$PATH: in *":${_path%%:*}:"*) ;; *) PATH=$PATH:${_path%%:*} ;; esac
    _path=${_path#*:}
  done
}
