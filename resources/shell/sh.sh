# Tandem's integration for plain sh, read through $ENV. With no hooks, every mark comes from the prompt itself.

__tandem_nonce=$TANDEM_NONCE __tandem_file=${TANDEM_COMMAND_FILE-} __tandem_receive=${TANDEM_RECEIVE-}
case :$PATH: in *":${TANDEM_BIN-}:"*) ;; *) PATH=${TANDEM_BIN:+$TANDEM_BIN:}$PATH ;; esac
if [ -n "${TANDEM_USER_ENV+set}" ]; then ENV=$TANDEM_USER_ENV; else unset ENV; fi
__tandem_reads=${TANDEM_READS-}
unset TANDEM_NONCE TANDEM_COMMAND_FILE TANDEM_BIN TANDEM_READS TANDEM_USER_ENV TANDEM_SCRIPTS TANDEM_RECEIVE
__tandem_newline='

'

# Ends an agent's command and not the shell. The error leaves every function and loop, as far as `command eval`.
__tandem_exit() {
  __tandem_left=${1-$?}
  [ -n "${__tandem_agent-}" ] && [ "$(exec sh -c 'echo $PPID')" = $$ ] || \exit "$__tandem_left"
  # In bash 3.2 that error leaves only a line of a sourced file, and an interrupt leaves all.
  case ${BASH_VERSION-} in 3.*)
    if eval '[[ " ${FUNCNAME[*]} " == *" source "* && -z $(trap -p INT) ]]'; then __tandem_finish; kill -INT $$; fi
  esac
  { : "${__tandem_none?}"; } 2>/dev/null
}

if [ "$__tandem_reads" = nothing ]; then unset HISTFILE; elif [ -r "${ENV-}" ]; then . "$ENV"; fi
__tandem_unfence
__tandem_guard

# A prompt gets the nonce from a variable that is not exported. So a nested shell that inherits PS1 prints no marks,
# and neither does `set`, which lists every value as it is.
__tandem_add() {
  # Where sh is bash, its line editor must be told that a mark takes no room.
  printf '%s${__tandem_nonce+\033]133;%s;tandem=$__tandem_nonce;%s\007}%s' "${BASH_VERSION:+\\[}" "$1" "${2-}" "${BASH_VERSION:+\\]}"
}

__tandem_hook() {
  case ${PS1-} in *__tandem_nonce*) return ;; esac
  PS1=$(__tandem_add D '$?;$PWD')${PS1-'$ '}$(__tandem_add B)
  PS2=${PS2-'> '}$(__tandem_add P)
}

# Fetches an agent's command, for the `eval` that follows it on the same line.
__tandem_load() {
  __tandem_status=$? __tandem_left= __tandem_jobs=
  set +e
  __tandem_guard
  if [ -r "$__tandem_file" ]; then
    { IFS= read -r __tandem_code; __tandem_command=$(command -p cat); } <"$__tandem_file"
  else
    __tandem_command=$(/bin/sh -c "$__tandem_receive" sh "$__tandem_nonce" </dev/tty) || return 0
    __tandem_code=${__tandem_command%%"${__tandem_newline#?}"*}
    __tandem_command=${__tandem_command#*"${__tandem_newline#?}"}
  fi
  if kill -0 %% 2>/dev/null; then __tandem_jobs='&'; fi
  printf '\033]133;R;tandem=%s;%s\007' "$__tandem_nonce" "$__tandem_jobs" >/dev/tty
}

# Just before that command, takes over `exit`, and puts back the status that it would have found had it been typed.
__tandem_resume() {
  # If stray text spoils the next loading line, its `eval` must not run this command again.
  __tandem_code=
  alias exit=__tandem_exit
  return "$__tandem_status"
}

# Just after it, marks its end, undoes what would end the shell or lose the marks, and keeps its status.
__tandem_finish() {
  __tandem_status=${__tandem_left:-$?}
  set +e
  unalias exit 2>/dev/null
  case $__tandem_status in *[!0-9]*) __tandem_status=2 ;; *) __tandem_status=$((__tandem_status & 255)) ;; esac
  printf '\033]133;D;tandem=%s;%s;%s\007' "$__tandem_nonce" "$__tandem_status" "$PWD" >/dev/tty
  __tandem_hook
  return "$__tandem_status"
}

__tandem_hook
printf '\033]133;H;tandem=%s;\007' "$__tandem_nonce" >/dev/tty
