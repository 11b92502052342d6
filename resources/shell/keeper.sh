# Keeps one durable shell in a tmux server of its own, on whichever machine the shell runs. A copy lives in that
# shell's private folder, so a later Tandem talks to this version of it: the verbs, signs and codes are a format.
#
# tmux copies all output to a spool in the folder. Each file there is named for the position of its first byte.
# Where output could not be written, the next file starts further on than the last one ends.

_folder=${0%/*} _verb=$1
_name=${_folder##*/}
shift

GONE=73 NO_TMUX=74 NO_SPOOL=75 SPOOL_GAP=76
# The spool keeps this much for certain, as a log does, and at most three times as much.
SPOOL_BYTES=8388608
# Further than any reader can have got without the spool.
GAP_BYTES=4294967296
PLACES=/usr/local/bin:/opt/homebrew/bin:$HOME/.local/bin

# Tells Tandem something at an exact place in the output.
sign() { printf '\033]5379;%s;%s\007' "$_name" "$1"; }

# After a reboot, another user could have taken the socket's name.
server() {
  read -r _program <"$_folder/program" && read -r _socket <"$_folder/socket" && [ -O "$_socket" ] || return $GONE
  TMUX= "$_program" -u -S "$_socket" "$@"
}

clients() { server list-clients -F '#{client_pid}'; }

# The server's pid, if it runs. It is known by its arguments, because a stored pid may be another's by now.
server_pid() {
  if [ -r /proc/self/comm ]; then
    for _file in $(grep -ls "tandem-$_name" /proc/[0-9]*/cmdline); do
      _process=${_file%/*}
      [ -O "$_process" ] && grep -qs '^tmux: server' "$_process/comm" && echo "${_process##*/}"
    done
  else
    # On macOS the server keeps the arguments that it was started with. Its clients name the socket too.
    ps -ww -U "$(id -u)" -o pid= -o args= | sed -n "s/^ *\([0-9]*\) [^ ]*tmux -u -L tandem-$_name .*/\1/p
      s/^ *\([0-9]*\) tmux: server.*tandem-$_name).*/\1/p"
  fi
}

# macOS's sh is bash 3.2, which in a script would give a job its own group but not the terminal, and so stop it.
has_job_control() { case ${BASH_VERSION-} in 3.*) return 1 ;; esac; }

size() { echo $(($(wc -c <"$1"))); }

# Removes the oldest files of the spool, for as long as the others hold enough.
trim() {
  _total=0
  for _file in "$_folder"/out.*; do _total=$((_total + $(size "$_file"))); done
  for _file in "$_folder"/out.*; do
    _total=$((_total - $(size "$_file")))
    [ $_total -ge $SPOOL_BYTES ] && rm -f "$_file" || return
  done
}

# Waits up to two seconds for the spool to take the last bytes of a server that has ended.
drained() {
  for _try in 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9; do
    set -- "$_folder"/busy.*
    [ -e "$1" ] || return 0
    sleep 0.1 2>/dev/null || sleep 1
  done
  rm -f "$@"
}

case $_verb in
start) # TMUX MARKER POSITION ROWS COLS STYLE
  _program=$(PATH=$PATH:$PLACES && command -v "$1") || exit $NO_TMUX
  case $("$_program" -V) in 'tmux '[012].*) exit $NO_TMUX ;; esac
  printf '%s\n' "$_program" >"$_folder/program"
  : >"$_folder/busy.0" && : >"$_folder/out.$3" || exit
  unset TMUX
  _holder=sh
  has_job_control || _holder=$(command -v dash || echo sh)
  # The log of commands would hold keystrokes. No output is read before the last of these commands has run.
  TANDEM_KEEPER=$0 exec "$_program" -u -L "tandem-$_name" -f /dev/null start-server \
    \; set -g message-limit 0 \; set -g history-limit 0 \; set -g status off \; set -g automatic-rename off \
    \; set -g default-terminal xterm-256color \; set -g set-clipboard off \; set -g window-style "$6" \
    \; new-session -d -y "$4" -x "$5" -P -F '#{socket_path}' env "TANDEM_MARK=$2" "$_holder" "$0" hold \
    \; pipe-pane "exec sh \"\$TANDEM_KEEPER\" spool $3 #{pane_tty}" >"$_folder/socket"
  ;;

# The pane's own process. It outlives the shell, because tmux may drop the last output of a pane that ends, and
# some builds miss the exit status.
hold)
  unset TANDEM_KEEPER TMUX TMUX_PANE TERM_PROGRAM_VERSION
  trap : INT QUIT
  ! has_job_control || set -m
  exec 2>/dev/null
  TERM_PROGRAM=Tandem sh "$0" become
  _code=$?
  # Ctrl+Z has no shell to return to.
  while [ $_code -gt 128 ] && read -r _pid <"$_folder/pid" && kill -0 "$_pid"; do
    fg >/dev/null
    _code=$?
  done
  exec env -i PATH="$PATH" sh "$0" rest $_code
  ;;
become)
  exec 2>&1
  echo $$ >"$_folder/pid"
  sign "start=$$,$PPID,$(tty)"
  _launch=$(cat "$_folder/launch") && rm -f "$_folder/launch" && eval "$_launch"
  ;;
rest) # CODE
  sign "exit=$1"
  exec sleep 2000000000
  ;;

# The flag is `busy` while output is being written, and `stuck` while the disk refuses it. A later spool removes it.
spool) # POSITION DEVICE
  exec 2>/dev/null
  _flag=$_folder/busy.$$ _at=$1 _had=0
  until true >"$_flag"; do [ -d "$_folder" ] && sleep 1 || exit; done
  true >>"$_folder/out.$1"
  for _file in "$_folder"/out.* "$_folder"/busy.* "$_folder"/stuck.*; do
    case $_file in "$_folder/out.$1" | "$_flag") ;; *) rm -f "$_file" ;; esac
  done
  _reads=256
  while [ -e "$_flag" ]; do
    # dd passes on each read at once, where head would hold it in a buffer.
    if dd bs=16384 count=$_reads >>"$_folder/out.$_at"; then
      _size=$(size "$_folder/out.$_at")
      [ "$_size" -gt $_had ] || break
      _had=$_size
      [ $_reads = 256 ] || { mv "$_flag" "$_folder/busy.$$" && _flag=$_folder/busy.$$; }
      _reads=256
      [ "$_size" -ge $SPOOL_BYTES ] || continue
      _at=$((_at + _size)) _had=0
      trim
    else
      # A file that cannot even be made leaves the output unread, so trying again at once would spin.
      [ -e "$_folder/out.$_at" ] || sleep 1
      if [ $_reads = 256 ]; then
        mv "$_flag" "$_folder/stuck.$$" && _flag=$_folder/stuck.$$
        sign stuck >"${2:-/dev/null}" &
      elif [ ! -s "$_folder/out.$_at" ]; then
        continue
      fi
      _at=$((_at + GAP_BYTES)) _had=0 _reads=1
      trim
    fi
  done
  # The spool that replaced this one has removed its files, but dd may have made the last again, with erased output.
  [ -e "$_flag" ] || rm -f "$_folder/out.$_at"
  rm -f "$_flag"
  ;;
read) # POSITION
  _next= _code=$NO_SPOOL
  for _file in "$_folder"/busy.*; do [ ! -e "$_file" ] || _code=0; done
  for _file in "$_folder"/out.*; do
    [ -f "$_file" ] || exit $NO_SPOOL
    # A spool that is being replaced can leave an empty file behind, which is no sign of a gap.
    [ -s "$_file" ] || continue
    _at=${_file##*.}
    _end=$((_at + $(size "$_file")))
    if [ -n "$_next" ]; then
      [ "$_at" = "$_next" ] || exit $SPOOL_GAP
      cat "$_file" || exit 0
    elif [ $_end -gt "$1" ]; then
      _begun=$((_at > $1 ? _at : $1))
      sign "at=$_begun"
      tail -c +$((_begun - _at + 1)) "$_file" || exit 0
    else
      continue
    fi
    _next=$_end
  done
  exit $_code
  ;;
sync) # DEVICE ID
  sign "sync=$2" >"$1"
  ;;

attach) # PATIENCE
  _clients=$(clients 2>&1) || case $?:$_clients in
  $GONE:* | *'no server running'* | *'error connecting'* | *'server exited'* | *'no current'*)
    [ -n "$(server_pid)" ] || drained
    exit $GONE ;;
  *) echo "$_clients" >&2 && exit 1 ;;
  esac
  # tmux makes the shell wait for a client that has stopped reading, as one does whose laptop is asleep. So earlier
  # clients are ended, and so is this one once it has said nothing for PATIENCE seconds.
  [ -z "$_clients" ] || kill -9 $_clients 2>/dev/null
  [ "$1" = 0 ] || {
    # A redirection of the loop alone would keep copies of ssh's pipes, and so hide the client's end.
    exec </dev/null >/dev/null 2>&1
    while sleep "$1" && clients | grep -qx $$; do
      _heard=$(server show -gqv @heard)
      [ "$_heard" != "${_last-}" ] || kill -9 $$
      _last=$_heard
    done
  } &
  # The folder may have been moved since the server started.
  if [ "$(server show-environment -g TANDEM_KEEPER)" = "TANDEM_KEEPER=$0" ]; then server set -gqu @keeper; else server set -g @keeper "$0"; fi
  read -r _program <"$_folder/program" && read -r _socket <"$_folder/socket"
  TMUX= exec "$_program" -u -S "$_socket" -C attach
  ;;

# Makes a server reachable again after a cleaner has removed its socket, or the folder.
revive) # SCRIPT
  _pid=$(server_pid)
  [ -n "$_pid" ] || exit $GONE
  umask 077
  mkdir -p "$_folder" && printf %s "$1" >"$0.new" && mv "$0.new" "$0"
  [ -s "$_folder/program" ] || (PATH=$PATH:$PLACES && command -v tmux) >"$_folder/program"
  [ -s "$_folder/socket" ] || echo "${TMUX_TMPDIR:-/tmp}/tmux-$(id -u)/tandem-$_name" >"$_folder/socket"
  read -r _socket <"$_folder/socket" && mkdir -p "${_socket%/*}" || exit
  [ -O "${_socket%/*}" ] || { echo "${_socket%/*} belongs to another user" >&2 && exit 1; }
  # At this signal tmux makes its socket again.
  kill -USR1 $_pid 2>/dev/null
  ;;
end)
  server kill-server 2>/dev/null || kill $(server_pid) 2>/dev/null
  drained
  [ ! -O "${_socket-}" ] || rm -f "$_socket"
  rm -rf "$_folder"
  ;;
esac
