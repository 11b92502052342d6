# Tandem's integration for fish. It is read after the user's own configuration.

set -g __tandem_nonce $TANDEM_NONCE
set -g __tandem_file $TANDEM_COMMAND_FILE
set -g __tandem_receive $TANDEM_RECEIVE
set -g __tandem_stopped 0
test -z "$TANDEM_BIN"; or contains -- $TANDEM_BIN $PATH; or set -gx PATH $TANDEM_BIN $PATH
set -e TANDEM_NONCE TANDEM_COMMAND_FILE TANDEM_BIN TANDEM_READS TANDEM_SCRIPTS TANDEM_RECEIVE

# While the configuration was read, these kept it from joining the person's own tmux, screen or zellij.
for name in TMUX_TMPDIR SCREENDIR ZELLIJ_SOCKET_DIR
    set -l own TANDEM_USER_$name
    if test "$$name" = /dev/null
        set -eg $name
        set -q $own; and set -gx $name $$own
    end
    set -eg $own
end

# Runs before each command, since the configuration, direnv or the last command may have undone a guard.
function __tandem_guard
    set -l setting "$TANDEM_GUARD_CONFIG"
    if test -n "$setting"; and test "$setting" != (string sub -s -(string length -- $setting) -- " $GIT_CONFIG_PARAMETERS")
        set -gx GIT_CONFIG_PARAMETERS (string trim -- "$GIT_CONFIG_PARAMETERS $setting")
    end
    if set -q TANDEM_GUARD_PATH; and test "$PATH[1]" != "$TANDEM_GUARD_PATH"
        set -l place (contains -i -- $TANDEM_GUARD_PATH $PATH); and set -e PATH[$place]
        set -gx PATH $TANDEM_GUARD_PATH $PATH
    end
    if set -q TANDEM_GUARD_GH
        for name in GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN
            set -eg $name
            # Erasing a universal variable would take it from every fish, for good. An empty one hides it here.
            set -qU $name; and set -gx $name ''
        end
        set -gx GH_CONFIG_DIR $TANDEM_GUARD_GH
    end
end

function __tandem_mark
    # A substitution splits at line feeds, which is how they are found.
    set -l lines (string replace -a % %25 -- "$argv[2]" | string replace -a \a %07 | string replace -a \e %1B)
    printf '\e]133;%s;tandem=%s;%s\a' $argv[1] $__tandem_nonce (string join %0A -- $lines) >/dev/tty
end

function __tandem_count_stopped
    jobs 2>/dev/null | string match -e \tstopped\t | count
end

function __tandem_on_start --on-event fish_preexec
    __tandem_guard
    set -g __tandem_stopped (__tandem_count_stopped)
    string match -q '*__tandem_load*' -- $argv[1]; or set -g __tandem_left
    __tandem_mark C (string sub -l 8000 -- $argv[1] | string collect)
end

function __tandem_on_end --on-event fish_postexec
    set -l code $status
    # Ctrl+Z leaves the status as it was, which would pass for success. This is the code that other shells give.
    test (__tandem_count_stopped) -gt $__tandem_stopped; and set code 148
    set -q __tandem_left[1]; and set code $__tandem_left
    # In fish 3, `fg` succeeds however the job ends, so no code is better than that one.
    set -l ran $argv[1]
    set -q __tandem_code[1]; and set ran $__tandem_command
    test $code -eq 0; and string match -q '3.*' $version
    and string match -qr '(^|[;&|\n]|\b(and|or)\s)\s*fg\b[^;&|\n]*[;\s]*$' -- "$ran"; and set code ''
    __tandem_mark D "$code;$PWD"
    # A line that starts with a space is not saved, but lingers for the Up key.
    if set -q __tandem_code[1]
        builtin history delete --exact --case-sensitive -- $argv[1]
        functions -e exit
        functions -q __tandem_user_exit; and functions -c __tandem_user_exit exit
        functions -e __tandem_user_exit
    end
    # If stray text spoils the next loading line, its `eval` must not run this command again.
    set -g __tandem_code
end

# Ctrl+C on a half-typed line, which runs nothing.
function __tandem_on_cancel --on-event fish_cancel
    __tandem_mark D ";$PWD"
end

# Themes replace the prompt and the key bindings whenever they like, so ours are put back at every prompt.
function __tandem_hook --on-event fish_prompt
    if not functions fish_prompt | string match -q '*__tandem_user_prompt*'
        functions -e __tandem_user_prompt
        functions -c fish_prompt __tandem_user_prompt
        function fish_prompt
            # The mark belongs at the end of the prompt's last line, even if that ended with a line feed.
            set -l lines (__tandem_user_prompt)
            printf %s (string join \n -- $lines | string collect)
            printf '\e]133;B;tandem=%s;\a' $__tandem_nonce
        end
    end
    for mode in default insert visual replace replace_one
        bind -M $mode \x1e __tandem_on_question
    end
end

function __tandem_on_question
    set -l lines (commandline)
    # In vi's replace modes a paste is not taken whole, and an empty line has nothing to replace.
    test -z "$lines"; and string match -q 'replace*' -- $fish_bind_mode; and set fish_bind_mode insert
    __tandem_mark Q (string length -- "$lines")
end

# Fetches an agent's command, for the `eval` that follows it on the same line.
function __tandem_load
    set -g __tandem_status $status
    set -q __tandem_left[1]; and set __tandem_status $__tandem_left
    set -g __tandem_left
    if test -r "$__tandem_file"
        begin
            read -g __tandem_code
            read -gz __tandem_command
        end <$__tandem_file
    else
        set -l lines (/bin/sh -c $__tandem_receive sh $__tandem_nonce </dev/tty); or return
        set -g __tandem_code $lines[1]
        set -g __tandem_command (string join \n -- $lines[2..-1] | string collect)
    end
    __tandem_mark R (jobs -q; and echo '&')
end

# Just before that command, takes over `exit`, and puts back the status that it would have found had it been typed.
function __tandem_resume
    functions -q exit; and functions -c exit __tandem_user_exit
    function exit
        set -l code $argv $status
        # In a sourced file it ends only that file, as ever.
        status stack-trace | string match -qr '^\s*from sourcing'; and builtin exit $code[1]
        # Only an interrupt leaves every function and loop.
        set -g __tandem_left (math "$code[1] % 256"; or echo 2)
        /bin/sh -c 'kill -INT $PPID'
    end
    return $__tandem_status
end

__tandem_mark H 'starts drafts'
