# Finds the Tandem on a machine. $1 is its data folder, if one was named. `_login` is there for all but `_running`.
named=${1:-${TANDEM_HOME-}}
first=${named:-${XDG_DATA_HOME:-$HOME/.local/share}/tandem}
second=${named:-$HOME/Library/Application Support/Tandem}
stale=

# Prints its instance.json, and fails if it is not running.
_running() {
  for home in "$first" "$second"; do
    pid=$(sed -n 's/.*"pid":\([0-9]*\).*/\1/p' "$home/instance.json" 2>/dev/null) && [ "$pid" != "$stale" ] && kill -0 "$pid" 2>/dev/null || continue
    printf '\ntandem running %s\n' "$(cat "$home/instance.json")"
    return
  done
  return 1
}

# The command on the person's PATH or, failing that, the one that its last run left in the data folder.
_installed() {
  # These describe a login that a server would outlast.
  unset SSH_AUTH_SOCK SSH_CLIENT SSH_CONNECTION
  _login "${SHELL:-sh}" </dev/null
  for tandem in "$(command -v tandem)" "$first/bin/tandem" "$second/bin/tandem"; do
    [ -x "$tandem" ] && "$tandem" --version >/dev/null 2>&1 </dev/null && printf '\ntandem installed\n' && return
  done
  return 1
}

# The person's own systemd unit is preferred, since some systems end all other processes with the login.
_start() {
  _installed || return
  # A file that is there already has been found not to answer.
  ! _running >/dev/null || stale=$pid
  if [ -n "$named" ] || ! systemctl --user start tandem 2>/dev/null; then
    [ -z "$named" ] || export TANDEM_HOME="$named"
    # Apple's nohup can refuse to run anything, with "can't detach from console".
    (trap '' HUP; exec $(command -v setsid) "$tandem" serve) >/dev/null 2>&1 </dev/null &
  fi
  tries=0
  until _running || [ $((tries += 1)) -gt 100 ]; do sleep 0.2 2>/dev/null || sleep 1; done
}
