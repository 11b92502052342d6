# Goes before the integration for bash, zsh and sh.

# While the profile was read, these kept it from joining the person's own tmux, screen or zellij.
__tandem_unfence() {
  for __tandem_name in TMUX_TMPDIR SCREENDIR ZELLIJ_SOCKET_DIR; do
    eval "[ \"\${$__tandem_name-}\" != /dev/null ] || $__tandem_name=\${TANDEM_USER_$__tandem_name-}
    [ -n \"\${$__tandem_name-}\" ] || unset $__tandem_name"
    unset "TANDEM_USER_$__tandem_name"
  done
  unset __tandem_name
}

# Runs before each command, since the profile, direnv or the last command may have undone a guard.
__tandem_guard() {
  case ${GIT_CONFIG_PARAMETERS-} in *"${TANDEM_GUARD_CONFIG-}") ;; *)
    export GIT_CONFIG_PARAMETERS="${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }$TANDEM_GUARD_CONFIG"
  esac
  case ${PATH-} in "${TANDEM_GUARD_PATH:+$TANDEM_GUARD_PATH:}"*) ;; *) __tandem_guard_path ;; esac
  case ${TANDEM_GUARD_GH-} in ?*)
    unset GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN
    export GH_CONFIG_DIR="$TANDEM_GUARD_GH"
  esac
}

__tandem_guard_path() {
  case ${PATH-} in *":$TANDEM_GUARD_PATH:"*) PATH=${PATH%%":$TANDEM_GUARD_PATH:"*}:${PATH#*":$TANDEM_GUARD_PATH:"} ;; esac
  PATH=$TANDEM_GUARD_PATH:${PATH-}
}

