# Tandem's integration for bash. It is started in place of the usual startup files, reads those, and adds its hooks.

__tandem_nonce=$TANDEM_NONCE __tandem_file=${TANDEM_COMMAND_FILE-} __tandem_bin=${TANDEM_BIN-}
__tandem_reads=${TANDEM_READS-} __tandem_receive=${TANDEM_RECEIVE-}
if [[ -o posix ]]; then
  # POSIX mode is the one way to have a login shell read this file. Everything that it changed is put back.
  builtin set +o posix
  builtin shopt -u inherit_errexit shift_verbose 2>/dev/null
  [[ ${HISTFILE-} == ~/.sh_history ]] && HISTFILE=~/.bash_history
  if [[ -n ${TANDEM_USER_ENV+set} ]]; then ENV=$TANDEM_USER_ENV; else builtin unset ENV; fi
fi
builtin unset TANDEM_NONCE TANDEM_COMMAND_FILE TANDEM_BIN TANDEM_READS TANDEM_USER_ENV TANDEM_SCRIPTS TANDEM_RECEIVE

# The prompts and PROMPT_COMMAND name these variables, which are not exported. A nested shell that inherits an
# exported PS1 therefore prints no marks, and calls no function that it lacks.
__tandem_a=$'\e]133;A;tandem='$__tandem_nonce$';\a'
__tandem_b=$'\e]133;B;tandem='$__tandem_nonce';'
__tandem_c=$'\e]133;C;tandem='$__tandem_nonce$';\a'
__tandem_p=$'\e]133;P;tandem='$__tandem_nonce$';\a'
__tandem_bell=$'\a'
__tandem_first=__tandem_on_end __tandem_last=__tandem_on_prompt
__tandem_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
__tandem_ended= __tandem_locked= __tandem_hidden= __tandem_left= __tandem_undo= __tandem_hooked= __tandem_shielded=

# Each hook's errors go nowhere, which also keeps it out of `set -x`. The first one defines the alias after it.
__tandem_first_call=$'{ ${__tandem_first-:} "$_"; } >/dev/null 2>&1\n{ __tandem_again; } 2>/dev/null'
__tandem_last_call='{ ${__tandem_last-}; } >/dev/null 2>&1'
__tandem_alone="$__tandem_first_call"$'\n'" $__tandem_last_call"

function __tandem_mark {
  builtin local text="${2-}"
  [[ $text != *[%$'\n\a\e']* ]] || __tandem_escape
  builtin printf '\e]133;%s;tandem=%s;%s\a' "$1" "$__tandem_nonce" "$text" >/dev/tty
}

function __tandem_escape {
  text=${text//%/%25} text=${text//$'\n'/%0A} text=${text//$'\a'/%07} text=${text//$'\e'/%1B}
}

function __tandem_return {
  builtin return "$1"
}

# The status is the command's only if no other hook has run yet. The one in PS1 always is.
function __tandem_on_end {
  builtin local status=$? pipes="${PIPESTATUS[*]}" IFS=' '
  if [[ -z $__tandem_ended ]]; then
    __tandem_left=
    [[ ${PROMPT_COMMAND-} == "$__tandem_first_call"* ]] && __tandem_ended=1 && __tandem_mark D "$status;$PWD"
  fi
  if [[ ${PROMPT_COMMAND[*]-} == "$__tandem_alone" ]]; then builtin alias __tandem_again=:; else __tandem_pass_on "$1"; fi
}

# The hooks that follow must find the command's $?, $_ and PIPESTATUS, and only a pipeline can set the last.
function __tandem_pass_on {
  __tandem_argument=$1
  if [[ $pipes == *[!0-9]* && ($pipes == *[!0-9]"$status" || -o pipefail) ]]; then
    builtin alias __tandem_again="__tandem_return ${pipes//[!0-9]/ | __tandem_return }"
  else
    builtin alias __tandem_again="__tandem_return ${__tandem_left:-$status} \"\$__tandem_argument\" && __tandem_return 0 \"\$_\""
  fi
}

# Prompt themes rewrite PS1 and PROMPT_COMMAND whenever they like, so the hooks are put back at every prompt.
function __tandem_on_prompt {
  # ble.sh has just taken over from bash, and only now reads keys. From here on it is ble.sh that calls the hooks.
  if [[ -n ${_ble_attached-} && ${#FUNCNAME[@]} == 1 ]]; then __tandem_editing; builtin return; fi
  [[ -n $__tandem_ended ]] || __tandem_mark D ";$PWD"
  [[ -z $__tandem_undo ]] || __tandem_release
  __tandem_hook
  __tandem_guard
  [[ $__tandem_shielded == "${PROMPT_COMMAND[*]-}" ]] || __tandem_shield
  __tandem_ended= __tandem_hidden=
  [[ -n $__tandem_in_prompt ]] || __tandem_mark B
}

function __tandem_editing {
  __tandem_b=$'\e]133;B;tandem='$__tandem_nonce';'
  # The loading key was readline's.
  [[ -z ${__tandem_abilities-} ]] || __tandem_mark H "$__tandem_abilities"
  __tandem_mark B
}

# A DEBUG trap, as bash-preexec sets, would take each of Tandem's commands for one that the person had typed.
function __tandem_shield {
  __tandem_shielded=${PROMPT_COMMAND[*]-}
  builtin eval "builtin set -- $(builtin trap -p DEBUG)"
  [[ -z ${3-} || $3 == *__tandem_hidden* ]] && builtin return
  builtin local whose='${__tandem_agent-}${__tandem_hidden-}${FUNCNAME-}$BASH_COMMAND'
  builtin trap -- "{ case $whose in *__tandem_*) ;; *) { $3"$'\n} 2>&9 9>&- ;; esac; } 9>&2 2>/dev/null' DEBUG
}
# Only a traced function can see that trap.
builtin declare -ft __tandem_on_prompt __tandem_shield

# From bash 5.3 on, bash-preexec is called from PS0 instead.
function __tandem_unless_loading {
  [[ $(builtin history 1) == *__tandem_load* ]] || "$@"
}

# Unlike an assignment, which would abandon the whole command line, this only fails if the variable is read-only.
function __tandem_set {
  builtin eval "$1=\$2" 2>/dev/null
}

# Bash copies a function's body at each call, so those that run with every command keep their rare cases elsewhere.
function __tandem_hook {
  [[ ${PS0-}${PS1-}${PS2-}${PROMPT_COMMAND[*]-} == "$__tandem_hooked" && -n ${PS1-} ]] || __tandem_put_hooks
}

function __tandem_put_hooks {
  builtin local start='\[${__tandem_a-}\]' more='\[${__tandem_p-}\]' run='${__tandem_c-}' text
  # With PROMPT_COMMAND locked, the prompt is all that can tell the directory.
  builtin local end='\[${__tandem_b+$__tandem_b$?${__tandem_locked:+;$PWD}$__tandem_bell}\]'
  __tandem_in_prompt= __tandem_starts=
  if builtin shopt -q promptvars; then
    text=${PS1-} text=${text//"$start"}
    __tandem_set PS1 "$start${text//"$end"}$end" && __tandem_in_prompt=1
    text=${PS2-}
    __tandem_set PS2 "${text//"$more"}$more"
    text=${PS0-} text=${text//'{ __bp_'/'{ __tandem_unless_loading __bp_'}
    __tandem_set PS0 "${text//"$run"}$run" && __tandem_starts=starts
  fi

  text=${PROMPT_COMMAND-}
  if ! __tandem_set PROMPT_COMMAND "$text"; then
    [[ ${PROMPT_COMMAND[*]-} == *"$__tandem_last_call"* ]] || __tandem_locked=1
  elif ((__tandem_version >= 501)); then
    # As an element of its own, the last hook outlives a plain assignment to PROMPT_COMMAND.
    builtin local -a hooks
    hooks=()
    for text in "${PROMPT_COMMAND[@]}"; do
      text=${text//"$__tandem_first_call"$'\n'} text=${text//"$__tandem_first_call"}
      [[ $text == "$__tandem_last_call" ]] || hooks+=("$text")
    done
    PROMPT_COMMAND=("$__tandem_first_call"$'\n'"${hooks[0]-}" "${hooks[@]:1}" "$__tandem_last_call")
  else
    text=${text//"$__tandem_first_call"$'\n'} text=${text//$'\n'"$__tandem_last_call"}
    PROMPT_COMMAND=$__tandem_first_call$'\n'${text//"$__tandem_last_call"/:}$'\n'$__tandem_last_call
  fi
  __tandem_hooked=${PS0-}${PS1-}${PS2-}${PROMPT_COMMAND[*]-}
}

# Fetches an agent's command, for the `eval` that follows it on the same line.
function __tandem_load {
  __tandem_status=${__tandem_left:-$?} __tandem_flags=$- __tandem_left=
  # With `set -a`, scripts would inherit the command's text and the function `exit`.
  builtin set +aex
  [[ -n $__tandem_locked ]] || __tandem_hidden=__tandem_
  __tandem_guard
  # Before it prints anything, this takes the line that it is on out of the history, if that was put there.
  if [[ -o history ]]; then builtin history -p '' || :; fi
  if [[ -r $__tandem_file ]]; then
    { IFS= builtin read -r __tandem_code; IFS= builtin read -r -d '' __tandem_command; } <"$__tandem_file" || :
  else
    __tandem_command=$(/bin/sh -c "$__tandem_receive" sh "$__tandem_nonce" </dev/tty) || builtin return 0
    __tandem_code=${__tandem_command%%$'\n'*} __tandem_command=${__tandem_command#*$'\n'}
  fi
  [[ -z $__tandem_undo ]] || __tandem_release
  [[ $__tandem_code != *__tandem_resume* ]] || __tandem_take_exit
  # Elsewhere Tandem shows the command itself.
  [[ ${OSTYPE-} != msys && ${OSTYPE-} != cygwin ]] || builtin printf '%s\n' "$__tandem_command" >/dev/tty
  if builtin compgen -j; then __tandem_mark R "$(builtin jobs)"; else __tandem_mark R; fi
} >/dev/null

function __tandem_take_exit {
  if [[ -o posix ]]; then
    # In POSIX mode no function may have that name.
    builtin alias exit='__tandem_exit "$?"'
    __tandem_undo='builtin unalias exit'
    builtin return
  fi
  __tandem_undo='builtin unset -f exit'
  builtin declare -F exit && __tandem_undo="$(builtin declare -f exit); builtin export -fn exit"
  function exit { { __tandem_exit "$?" "$@"; } 2>/dev/null; }
}

# Just before that command, puts back what it would have found had it been typed.
function __tandem_resume {
  # If stray text spoils the next loading line, its `eval` must not run this command again.
  __tandem_code=
  [[ $__tandem_flags == *a* ]] && builtin set -a
  [[ $__tandem_flags == *x* ]] && builtin set -x
  builtin return "$__tandem_status"
}

# The ERR trap of a command that sources a file, whose `set -e` would end the shell.
function __tandem_on_error {
  builtin local status=$?
  if [[ -o errexit && -n ${__tandem_agent-} ]]; then __tandem_exit "$status"; fi
}

# Ends the agent's command and not the shell. Only an interrupt leaves every function, loop and sourced file.
function __tandem_exit {
  [[ -n ${__tandem_agent-} && ${BASHPID:-$(exec sh -c 'echo $PPID')} == "$$" ]] || builtin exit "${2-$1}"
  (builtin exit "${2-$1}") && __tandem_left=0 || __tandem_left=$?
  __tandem_return "$__tandem_left" && __tandem_finish || __tandem_finish || :
  if [[ -n ${_ble_attached-} ]]; then __tandem_skip_rest; builtin return; fi
  # A trap would let the command go on.
  __tandem_undo=$(builtin trap -p INT)
  [[ -z $__tandem_undo ]] || builtin trap - INT
  builtin kill -INT $$
}

# Under ble.sh an interrupt lets one more command run. With extdebug, a DEBUG trap that fails skips the next command,
# and one that gives 2 leaves a function. The agent's command is in a loop, which the trap leaves last.
function __tandem_skip_rest {
  builtin shopt -q extdebug || __tandem_undo='builtin shopt -u extdebug'
  builtin shopt -s extdebug
  builtin trap '((BASHPID == $$)) || builtin exit
    if ((${#BASH_SOURCE[@]})); then __tandem_return 2; else builtin trap - DEBUG; ! builtin break 999 2>/dev/null; fi' DEBUG
}

# Gives the person back what an agent's command took over.
function __tandem_release {
  builtin eval "$__tandem_undo"
  __tandem_undo=
}

# Just after that command, marks its end before any other hook can print, and keeps its status.
function __tandem_finish {
  __tandem_status=$? __tandem_ended=1
  # It may have sourced a script that set this, and the person's next typo would end the shell.
  builtin set +e
  __tandem_mark D "$__tandem_status;$PWD"
  [[ -z $__tandem_undo ]] || __tandem_release
  __tandem_hook
  # A command that did not parse never began.
  [[ -z $__tandem_code ]] || __tandem_resume || :
  builtin return "$__tandem_status"
}

function __tandem_on_question {
  { __tandem_mark Q "${#READLINE_LINE}"; } 2>/dev/null
}

# Readline makes two system calls for each typed character, and none for those of a macro.
function __tandem_bind_loading_key {
  builtin local map line='{ __tandem_load; } 2>/dev/null; eval \"$__tandem_code\"'
  for map in emacs vi-insert vi-command; do
    builtin bind -m "$map" '"\e[5380~": "\e[200~ '"$line"'\e[201~\r"'
  done
  __tandem_mark H "$__tandem_abilities key"
}

function __tandem_begin {
  # Some systems' /etc/profile starts PATH afresh.
  [[ -z $__tandem_bin || :$PATH: == *":$__tandem_bin:"* ]] || PATH=$__tandem_bin:$PATH
  __tandem_unfence
  __tandem_guard
  # ble.sh hides the prompt's variables while it edits, and draws its first prompt before it reads keys.
  if [[ -n ${BLE_VERSION-} ]]; then
    blehook 'PRECMD+=__tandem_hook' 'POSTEXEC+=__tandem_mark D "$?;$PWD"'
    builtin unset __tandem_b
  fi
  if [[ -n ${_ble_attached-} ]]; then __tandem_starts=starts; else __tandem_hook; fi
  # bash 3 has no READLINE_LINE and no PS0. Tandem then counts keystrokes, and takes Enter as a command's start.
  if ((__tandem_version >= 404)) && [[ -o emacs || -o vi ]]; then
    builtin local map
    # Under ble.sh, `bind` is a function of its own.
    for map in emacs vi-insert vi-command; do bind -m "$map" -x '"\C-^": __tandem_on_question'; done
    builtin bind -m vi-command '"\e[200~": bracketed-paste-begin'
    __tandem_abilities="$__tandem_starts drafts"
    if [[ -n ${BLE_VERSION-} ]]; then __tandem_mark H "$__tandem_abilities"; else __tandem_bind_loading_key; fi
  else
    __tandem_mark H
  fi
  [[ -z ${_ble_attached-} ]] || __tandem_editing
}

case $__tandem_reads in
login) __tandem_system=(/etc/profile) __tandem_user=(~/.bash_profile ~/.bash_login ~/.profile) ;;
nothing)
  __tandem_system=(/dev/null) __tandem_user=(/dev/null) PS1='\w \$ '
  # Without the person's settings, bash would cut their history file to 500 lines.
  builtin unset HISTFILE
  ;;
*) __tandem_system=(/etc/bash.bashrc /etc/bash/bashrc) __tandem_user=(~/.bashrc) ;;
esac
for __tandem_rc in "${__tandem_system[@]}"; do
  if [[ -r $__tandem_rc ]]; then builtin source "$__tandem_rc"; builtin break; fi
done
for __tandem_rc in "${__tandem_user[@]}"; do
  if [[ -r $__tandem_rc ]]; then builtin source "$__tandem_rc"; builtin break; fi
done
{
  __tandem_shield
  # bash-preexec sets its trap at the first prompt, so the trap is looked at again then.
  __tandem_shielded=
  __tandem_begin
} >/dev/null
builtin unset __tandem_rc __tandem_system __tandem_user __tandem_reads
