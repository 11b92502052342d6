# The far end of `tandem attach`, which answers one line with another. $1 is the data folder, if one was named.
# The owner's key is in instance.json, and stays on this machine.
named=${1:-${TANDEM_HOME-}}

locate() {
  for home in "${named:-${XDG_DATA_HOME:-$HOME/.local/share}/tandem}" "${named:-$HOME/Library/Application Support/Tandem}"; do
    pid=$(sed -n 's/.*"pid":\([0-9]*\).*/\1/p' "$home/instance.json" 2>/dev/null) && kill -0 "$pid" 2>/dev/null && return
  done
}

while read -r question; do
  answer=
  locate && case $question in
  port) answer=$(sed -n 's/.*"url":"[^"]*:\([0-9]*\)".*/\1/p' "$home/instance.json") ;;
  code) answer=$(TANDEM_HOME=$home "$home/bin/tandem" login 2>/dev/null </dev/null | sed -n 's/.*#code=//p') ;;
  esac
  printf '\ntandem %s=%s\n' "$question" "$answer"
done
