# Goes before the integration for bash, zsh and sh. Each calls it after the user's profile, which may undo a guard.
__tandem_guard() {
  # While the profile was read, these kept it from joining the person's own tmux, screen or zellij.
  for __tandem_name in TMUX_TMPDIR SCREENDIR ZELLIJ_SOCKET_DIR; do
    eval "[ \"\${$__tandem_name-}\" != /dev/null ] || $__tandem_name=\${TANDEM_USER_$__tandem_name-}
    [ -n \"\${$__tandem_name-}\" ] || unset $__tandem_name"
    unset "TANDEM_USER_$__tandem_name"
  done
  unset __tandem_name
  if [ -n "${TANDEM_GUARD_HOOKS-}" ]; then
    __tandem_count=${GIT_CONFIG_COUNT:-0} __tandem_value=
    [ "$__tandem_count" -eq 0 ] || eval "__tandem_value=\${GIT_CONFIG_VALUE_$((__tandem_count - 1))-}"
    if [ "$__tandem_value" != "$TANDEM_GUARD_HOOKS" ]; then
      export "GIT_CONFIG_KEY_$__tandem_count=core.hooksPath" "GIT_CONFIG_VALUE_$__tandem_count=$TANDEM_GUARD_HOOKS"
      export GIT_CONFIG_COUNT=$((__tandem_count + 1))
    fi
    unset __tandem_count __tandem_value
  fi
  if [ -n "${TANDEM_GUARD_PATH-}" ] && [ "${PATH%%:*}" != "$TANDEM_GUARD_PATH" ]; then PATH=$TANDEM_GUARD_PATH:$PATH; fi
  if [ -n "${TANDEM_GUARD_GH-}" ]; then
    unset GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN
    export GH_CONFIG_DIR="$TANDEM_GUARD_GH"
  fi
}

