# Tandem's integration for zsh. It is read as .zshenv, and hands ZDOTDIR back so that the user's files load as usual.

if [[ -n ${TANDEM_USER_ZDOTDIR+set} ]]; then ZDOTDIR=$TANDEM_USER_ZDOTDIR; else builtin unset ZDOTDIR; fi
builtin typeset -g __tandem_nonce=$TANDEM_NONCE __tandem_file=${TANDEM_COMMAND_FILE-} __tandem_bin=${TANDEM_BIN-}
builtin typeset -g __tandem_receive=${TANDEM_RECEIVE-} __tandem_reads=${TANDEM_READS-} __tandem_finish=__tandem_finish
builtin typeset -g __tandem_code= __tandem_greeted= __tandem_left= __tandem_undo=
# The person's pagers during an agent's command: "=value", or empty for one that was not set.
builtin typeset -gA __tandem_pagers
builtin unset TANDEM_NONCE TANDEM_COMMAND_FILE TANDEM_BIN TANDEM_READS TANDEM_USER_ZDOTDIR TANDEM_SCRIPTS TANDEM_RECEIVE

# Each hook's errors go nowhere, which also keeps it out of `set -x`.
function __tandem_mark {
  builtin emulate -L zsh
  local text=${2-}
  text=${text//\%/%25} text=${text//$'\n'/%0A} text=${text//$'\a'/%07} text=${text//$'\e'/%1B}
  builtin print -rn -- $'\e]133;'"$1;tandem=$__tandem_nonce;$text"$'\a' >/dev/tty
}

function __tandem_on_start {
  [[ $3 == *__tandem_load* ]] || __tandem_left=
  # This runs before the next prompt, even if the command empties the list of hooks.
  builtin sched +0 __tandem_if_unhooked
  __tandem_guard
  __tandem_mark C "${1[1,8000]}"
} 2>/dev/null

function __tandem_on_question {
  __tandem_mark Q $((${#PREBUFFER} + ${#BUFFER}))
} 2>/dev/null

# Enters the loading line whole, so that no key map or plug-in has a say in it. Text from `print -z` is kept.
function __tandem_on_key {
  builtin unsetopt err_exit
  [[ -z $BUFFER ]] || builtin print -rz -- "$BUFFER"
  BUFFER=' { __tandem_load; set +x; } 2>/dev/null; eval "$__tandem_code"'
  builtin zle .accept-line
} 2>/dev/null

function __tandem_on_history {
  [[ $1 == *__tandem_load* ]] || builtin return 0
  # A line that is only refused lingers for the Up key. This one goes to a list that zsh drops straight afterwards.
  builtin fc -p
  builtin return 1
} 2>/dev/null

function __tandem_on_end {
  __tandem_last=$?
  # An agent's command may have sourced a script that set this, and the person's next typo would end the shell.
  [[ -n $__tandem_code ]] && builtin unsetopt err_exit
  builtin eval "$__tandem_undo"
  __tandem_code= __tandem_undo=
  __tandem_restore_pagers
  __tandem_hook
  __tandem_mark D "$__tandem_last;$PWD"
} 2>/dev/null

function __tandem_if_unhooked {
  __tandem_on_end
  builtin return $__tandem_last
} 2>/dev/null

function __tandem_restore_pagers {
  builtin emulate -L zsh
  local name value
  for name value in "${(@kv)__tandem_pagers}"; do
    [[ ${(P)name-} == cat ]] || builtin continue
    if [[ -n $value ]]; then builtin export "$name=${value#=}"; else builtin unset $name; fi
  done
  __tandem_pagers=()
}

# Sets one of zsh's lists. One that the person has locked is locked again.
function __tandem_list {
  local name=$1 kind=${(tP)1}
  builtin shift
  [[ $kind == *readonly* ]] && builtin typeset -g +r $name
  builtin set -A $name "$@"
  [[ $kind != *readonly* ]] || builtin typeset -gr $name
}

# Themes and plug-ins replace hooks and key maps whenever they like, so ours are put back at every prompt.
function __tandem_hook {
  builtin emulate -L zsh
  if [[ -z $__tandem_greeted ]]; then
    __tandem_greeted=1
    # Some systems' profile starts PATH afresh.
    [[ -z $__tandem_bin ]] || (($path[(Ie)$__tandem_bin])) || path=($__tandem_bin $path)
    __tandem_unfence
    builtin zle -N __tandem_on_question
    builtin zle -N __tandem_on_key
    __tandem_mark H 'starts drafts key'
  fi
  # The hooks have run, so their reserve is called off: it would change the person's $pipestatus.
  local -i reserve=$zsh_scheduled_events[(I)*__tandem_if_unhooked]
  ((reserve == 0)) || builtin sched -$reserve
  __tandem_list precmd_functions __tandem_on_end ${precmd_functions:#__tandem_on_end}
  __tandem_list preexec_functions ${preexec_functions:#__tandem_on_start} __tandem_on_start
  __tandem_list zshaddhistory_functions ${zshaddhistory_functions:#__tandem_on_history} __tandem_on_history
  # zsh prints this as it starts to read a line, after every plug-in's zle-line-init, whatever those return.
  local reading=$'\e]133;E;tandem='$__tandem_nonce$';\a' map
  __tandem_list zle_bracketed_paste "${zle_bracketed_paste[1]%"$reading"}$reading" "$zle_bracketed_paste[2]"
  for map in ${keymaps:#.safe}; do
    builtin bindkey -M $map '^^' __tandem_on_question $'\xf4\x8f\xbf\xbd' __tandem_on_key
  done
  # zsh prints this after a command's output and before any hook, so it is here that the output ends.
  local end=$'%{\e]133;A;tandem='$__tandem_nonce$';\a%}'
  [[ ${PROMPT_EOL_MARK-} == "$end"* || ${(t)PROMPT_EOL_MARK} == *readonly* ]] ||
    builtin typeset -g +x PROMPT_EOL_MARK=$end${PROMPT_EOL_MARK-%B%S%#%s%b}
}

# Fetches an agent's command, for the `eval` that follows it on the same line.
function __tandem_load {
  __tandem_status=${__tandem_left:-$?} __tandem_left= __tandem_trace=
  [[ -o xtrace ]] && __tandem_trace='set -x; '
  local text=
  if [[ -r $__tandem_file ]]; then
    text=$(<$__tandem_file)
  else
    text=$(/bin/sh -c "$__tandem_receive" sh "$__tandem_nonce" </dev/tty) || builtin return 0
  fi
  __tandem_code=${text%%$'\n'*} __tandem_command=${text#*$'\n'}
  builtin typeset -g +x __tandem_code __tandem_command
  __tandem_mark R "${${(M)jobstates[@]:#running*}:+&}"
}

# Just before that command, turns off the pagers named, takes over `exit`, and puts back the status that it would have
# found if typed. Words that match no file are passed on as in bash, and the ends of jobs are told at the next prompt.
function __tandem_resume {
  local name
  for name in "$@"; do
    __tandem_pagers[$name]="${(P)name+=${(P)name}}"
    builtin export $name=cat
  done
  for name in nomatch nullglob cshnullglob badpattern equals notify; do
    [[ -o $name ]] && __tandem_undo+="builtin setopt $name;" && builtin unsetopt $name
  done
  # A sourced file's `set -e` would end the shell, so there a failure ends only the command.
  if [[ $__tandem_code == *__tandem_sources* && -z ${functions[TRAPZERR]-} ]]; then
    __tandem_undo+='builtin unfunction TRAPZERR;'
    function TRAPZERR { local code=$?; [[ -o err_exit ]] && builtin unsetopt err_exit && exit $code; builtin return 0; }
  fi
  __tandem_undo+="builtin unfunction exit; ${functions[exit]:+$(builtin functions exit)}"
  function exit {
    { __tandem_left=${1-$?}; } 2>/dev/null
    ((ZSH_SUBSHELL)) && builtin exit $__tandem_left
    # This error leaves every function, loop and sourced file, and spares an interactive shell.
    { __tandem_left=$((__tandem_left & 255)); : ${__tandem_none?}; } 2>/dev/null
  }
  builtin return $__tandem_status
}

# Just after it, marks its end before any other hook can print.
function __tandem_finish {
  __tandem_mark D "${__tandem_left:-$?};$PWD"
}

if [[ $__tandem_reads == nothing ]]; then
  builtin unsetopt rcs
  builtin unset HISTFILE
  PS1='%~ %# '
elif [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then
  builtin source "${ZDOTDIR-$HOME}/.zshenv"
fi
if [[ -o interactive ]]; then
  builtin sched +0 __tandem_if_unhooked
  __tandem_list precmd_functions "${precmd_functions[@]}" __tandem_on_end
fi
builtin true
