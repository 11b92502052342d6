# Prints each process that has a shell's terminal, and the folder in which a CLI there would keep its files.
# Arguments: the shell's pid, the variable that names that folder, and the usual folder under the home.
shell=$1 variable=$2 usual=$3

if [ -r /proc/self/environ ]; then
  read -r stat <"/proc/$shell/stat" || exit 0
  set -- ${stat##*) }
  group=$6
  members() { grep -ls ") [^Z] [0-9]* $group " /proc/[0-9]*/stat | cut -d/ -f3; }
  variables() { tr '\0' '\n' <"/proc/$1/environ"; }
else
  group=$(($(ps -o tpgid= -p "$shell") + 0))
  members() { ps ax -o pid= -o pgid= | while read -r pid its; do [ "$its" != $group ] || echo "$pid"; done; }
  variables() { ps eww -o command= -p "$1" | awk '{ gsub(/ [A-Za-z_][A-Za-z0-9_]*=/, "\n&"); gsub(/\n /, "\n"); print }'; }
fi

value() { variables "$1" 2>/dev/null | sed -n "s/^$2=//p" | tail -n 1; }

for pid in $(members | sort -n | head -n 8); do
  home=$(value "$pid" HOME) folder=$(value "$pid" "$variable")
  case $folder in
  '') folder=${home:-$HOME}/$usual ;;
  [!/]*) folder=$(value "$pid" PWD)/$folder ;;
  esac
  printf 'process %s %s\n' "$pid" "$folder"
done
