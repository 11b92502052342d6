# Lists, signals or ends the processes that carry a marker, on another machine.
# Arguments: a verb, markers with "|" between them, and the programs to spare, with all that those have started.
verb=$1 markers=$2
shift 2
spared=" $* "

if [ -r /proc/self/environ ]; then
  carrying() { grep -Els "$1" /proc/[0-9]*/environ | cut -d/ -f3; }
  members() { carrying "TANDEM_MAR[K]=($markers)"; }
  is_noted_shell() { false; }
  arguments() { tr '\0\n' '  ' <"/proc/$1/cmdline"; }
  look() {
    while read -r key parent; do
      case $key in Name:) name=$parent ;; PPid:) return 0 ;; esac
    done <"/proc/$1/status"
    return 1
  } 2>/dev/null
else
  carrying() { ps axeww -o pid= -o command= | grep -E "$1" | while read -r pid rest; do echo "$pid"; done; }
  # macOS hides the environment of Apple's own programs. So each marker has a file of processes, each as its pid and
  # start time, of which the first is the shell. What those lead, or what shares the shell's terminal, is added to it.
  notes=${XDG_STATE_HOME:-$HOME/.local/state}/tandem/marked
  members() {
    for marker in $(echo "$markers" | tr '|' ' '); do
      TZ=UTC0 LC_ALL=C ps ax -o pid= -o ppid= -o pgid= -o state= -o tty= -o lstart= |
        FILE=$notes/$marker SHOWN=" $(echo $(carrying "TANDEM_MAR[K]=$marker")) " awk '
          BEGIN { file = ENVIRON["FILE"]; while ((getline line <file) > 0) noted[line] = ++count; close(file) }
          $4 !~ /^Z/ {
            id[$1] = $1 " " $6 " " $7 " " $8 " " $9 " " $10; parent[$1] = $2; group[$1] = $3; tty[$1] = $5
            if ((id[$1] in noted) || index(ENVIRON["SHOWN"], " " $1 " ")) ours[$1] = 1
            if ((id[$1] in noted) && noted[id[$1]] == 1 && $5 !~ /^[?-]/) terminal = $5
          }
          END {
            do {
              more = 0
              for (pid in id) if (!(pid in ours) && ((parent[pid] in ours) || (group[pid] in ours) || tty[pid] == terminal)) more = ours[pid] = 1
            } while (more)
            for (pid in ours) print pid
            for (pid in ours) if (count && count < 1000 && !(id[pid] in noted)) { print id[pid] >>file; count++ }
          }' | grep . || rm -f "$notes/$marker"
    done
  }
  is_noted_shell() {
    for marker in $(echo "$markers" | tr '|' ' '); do
      read -r first rest <"$notes/$marker" && [ "$first" = "$1" ] && return
    done
    false
  } 2>/dev/null
  arguments() { ps ww -o command= -p "$1"; }
  look() { name=$(ps -o comm= -p "$1") && name=${name##*/} && parent=$(($(ps -o ppid= -p "$1"))); }
fi

scan() {
  marked=" $(echo $(members)) " found=
  for pid in $marked; do
    parent=$pid
    while look "$parent"; do
      case $spared in *" ${name%%[: ]*} "*) break ;; esac
      case $marked in *" $parent "*) ;; *) found="$found $pid" && break ;; esac
    done
  done
  [ -n "$found" ]
}

# Sends a signal, and fails if anything is left after this many tenths of a second.
ask() {
  scan || return 0
  kill -s "$1" $found 2>/dev/null
  kill -s CONT $found 2>/dev/null
  left=$2
  while scan; do
    [ $((left -= 1)) -ge 0 ] || return 1
    sleep 0.1 2>/dev/null || { sleep 1 && left=$((left - 9)); }
  done
}

case $verb in
list)
  scan
  for pid in $found; do
    is_noted_shell "$pid" || carrying "TANDEM_SHEL[L]=$pid:" | grep -qx "$pid" || ! look "$pid" ||
      printf 'process %s %s\t%s\n' "$pid" "$name" "$(arguments "$pid")"
  done
  ;;
end) ask HUP 5 || ask TERM 15 || ask KILL 5 ;;
*) scan && kill -s "$verb" $found ;;
esac
