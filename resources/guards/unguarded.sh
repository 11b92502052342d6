#!/bin/sh
# Part of Tandem's publish guard. Tandem rewrites this file whenever it starts a guarded shell.

# Renames the guard's entries in git's environment config, so that git sees the hooks folder that it usually would.
tandem_unguard() {
  while :; do
    case ${GIT_CONFIG_PARAMETERS-} in *"$tandem_setting"*) ;; *) break ;; esac
    GIT_CONFIG_PARAMETERS="${GIT_CONFIG_PARAMETERS%%"$tandem_setting"*}'tandem.guard=off'${GIT_CONFIG_PARAMETERS#*"$tandem_setting"}"
  done
  # A durable shell that was started with data of format 6 has the guard among the numbered entries.
  case ${GIT_CONFIG_COUNT-} in '' | *[!0-9]*) return ;; esac
  tandem_index=0
  while [ "$tandem_index" -lt "$GIT_CONFIG_COUNT" ]; do
    eval "tandem_value=\${GIT_CONFIG_VALUE_$tandem_index-}"
    case $tandem_value in
      */guards/git-hooks) export "GIT_CONFIG_KEY_$tandem_index=tandem.hooksPath" ;;
    esac
    tandem_index=$((tandem_index + 1))
  done
}
