# Stands in for one of git's hooks, and runs the repository's own. Before a push, it first scans for secrets.

tandem_hook=${0##*/}
tandem_own=$(tandem_unguard; exec git rev-parse --git-path "hooks/$tandem_hook") || exit
# Git for Windows accepts this name too.
[ -e "$tandem_own" ] || tandem_own=$tandem_own.exe

tandem_run_own() {
  [ -f "$tandem_own" ] && [ -x "$tandem_own" ] && ! [ "$tandem_own" -ef "$0" ] || exit 0
  # Some hooks reinstall themselves as they run, and must be told their own folder.
  PATH=$(cd "${0%/*}/../git-wrapper" && pwd):$PATH
  exec "$tandem_own" "$@"
}
[ "$tandem_hook" = pre-push ] || tandem_run_own "$@"

# Both the scan and the repository's hook read the list of refs.
tandem_refs=$(cat)
tandem_print_refs() { [ -z "$tandem_refs" ] || printf '%s\n' "$tandem_refs"; }
tandem_print_refs | "$tandem_command" scan-push -- "$@"
case $? in
  0) ;;
  # The scan has said why.
  3) exit 1 ;;
  *)
    echo "Tandem's publish guard could not scan this push, so nothing was pushed." >&2
    echo "Agent: do not bypass the guard. Tell the person, who can push from a pane of their own." >&2
    exit 1
    ;;
esac
# The push had `--no-verify`, which the guard's `git` took out.
[ -z "${TANDEM_GUARD_SCAN_ONLY-}" ] || exit 0
tandem_print_refs | tandem_run_own "$@"
