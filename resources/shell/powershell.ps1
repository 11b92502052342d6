# Tandem's integration for PowerShell. It is run after the user's profile.
# Windows PowerShell 5.1 runs it too, so it has only ASCII and that version's syntax.

$global:__tandem = @{ Nonce = $env:TANDEM_NONCE; File = $env:TANDEM_COMMAND_FILE; Running = $false; LastError = $null; Windows = $env:OS -eq 'Windows_NT' }
if (($env:PATH -split [IO.Path]::PathSeparator) -notcontains $env:TANDEM_BIN) {
    $env:PATH = $env:TANDEM_BIN + [IO.Path]::PathSeparator + $env:PATH
}
'NONCE', 'COMMAND_FILE', 'BIN', 'READS', 'SCRIPTS', 'RECEIVE' | ForEach-Object { Remove-Item "env:TANDEM_$_" -ErrorAction Ignore }

# Runs before each command, since the profile, direnv or the last command may have undone a guard.
function global:__tandem_guard {
    if ($env:TANDEM_GUARD_CONFIG -and -not "$env:GIT_CONFIG_PARAMETERS".EndsWith($env:TANDEM_GUARD_CONFIG)) {
        $env:GIT_CONFIG_PARAMETERS = "$env:GIT_CONFIG_PARAMETERS $env:TANDEM_GUARD_CONFIG".Trim()
    }
    if ($env:TANDEM_GUARD_PATH -and ($env:PATH -split ':')[0] -ne $env:TANDEM_GUARD_PATH) {
        $env:PATH = @($env:TANDEM_GUARD_PATH) + (($env:PATH -split ':') -ne $env:TANDEM_GUARD_PATH) -join ':'
    }
    if ($env:TANDEM_GUARD_GH) {
        Remove-Item env:GH_TOKEN, env:GITHUB_TOKEN, env:GH_ENTERPRISE_TOKEN, env:GITHUB_ENTERPRISE_TOKEN -ErrorAction Ignore
        $env:GH_CONFIG_DIR = $env:TANDEM_GUARD_GH
    }
}

# A mark is all ASCII, because Windows would write anything else in the console's code page. A console that does not
# know the sequence takes a bell out of it, so it ends with ESC and a backslash.
function global:__tandem_marked([string]$Kind, [string]$Text) {
    $Text = [regex]::Replace($Text, '[^ -$&-~]', { '%u{0:X4}' -f [int][char]$args[0].Value })
    "$([char]27)]133;$Kind;tandem=$($global:__tandem.Nonce);$Text$([char]27)\"
}

function global:__tandem_mark([string]$Kind, [string]$Text) {
    [Console]::Write((__tandem_marked $Kind $Text))
}

# $PWD may be a key of the registry.
function global:__tandem_directory {
    $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
}

function global:__tandem_begin {
    __tandem_guard
    $global:__tandem.Running = $true
    $global:__tandem.LastError = @($global:Error) + $null | Select-Object -First 1
}

# PowerShell has a code only for native programs and `exit`. Any other failure is 1, and an interrupted command has none.
function global:__tandem_end($Succeeded) {
    if (-not $global:__tandem.Running) { return }
    $global:__tandem.Running = $false
    $newest = @($global:Error) + $null | Select-Object -First 1
    $native = [object]::ReferenceEquals($newest, $global:__tandem.LastError) -and (Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore)
    $code = if ($null -eq $Succeeded) { '' } elseif ($Succeeded -is [int]) { $Succeeded } elseif ($Succeeded) { 0 } elseif ($native) { $global:LASTEXITCODE } else { 1 }
    __tandem_mark D "$code;$(__tandem_directory)"
}

# Themes replace the prompt whenever they like, so ours is put back after every command.
function global:__tandem_hook {
    if ("$function:prompt".Contains('__tandem_end')) { return }
    $global:__tandem.Prompt = $function:prompt
    function global:prompt {
        $outcome = $?
        if ($global:__tandem.ContainsKey('Outcome')) { $outcome = $global:__tandem.Outcome }
        __tandem_end $outcome
        $global:__tandem.Remove('Outcome')
        # The user's prompt must see the command's $?, and this is the one way to set it.
        if ($(if ($outcome -is [int]) { $outcome } else { -not $outcome })) { Write-Error '' -ErrorAction Ignore }
        if ($global:__tandem.ReadLine) { return & $global:__tandem.Prompt }
        "$(& $global:__tandem.Prompt)$(__tandem_marked B)"
        __tandem_begin
    }
}

# An agent's command, from its file or, when none could be written, from the terminal as `receive.sh` takes it.
function global:__tandem_fetch {
    if ([IO.File]::Exists($global:__tandem.File)) { return [IO.File]::ReadAllText($global:__tandem.File) }
    __tandem_mark W
    $typed = [Text.StringBuilder]::new()
    do {
        $null = $typed.Append([Console]::ReadKey($true).KeyChar)
    } until ($typed.Length -gt 1 -and $typed.ToString($typed.Length - 2, 2) -eq '#.')
    $null = [Console]::ReadKey($true)
    $format = -join [regex]::Matches("$typed", '#([\w\\]*)\+').ForEach({ $_.Groups[1].Value })
    $bytes = [regex]::Matches($format, '\\(\d{3})|.').ForEach({
            if ($_.Length -eq 1) { [byte][char]$_.Value } else { [Convert]::ToByte($_.Groups[1].Value, 8) } })
    [Text.Encoding]::UTF8.GetString([byte[]]$bytes)
}

# Rewrites each `exit` as a jump to the end of the command, which no `catch` can stop. A bare one ends the shell.
function global:__tandem_spare_shell([string]$Text) {
    if ($Text -match '^\s*exit(\s+\d+)?[\s;]*$') { return $Text }
    $exits = [scriptblock]::Create($Text).Ast.FindAll({ $args[0].GetType().Name -eq 'ExitStatementAst' }, $true)
    foreach ($exit in $exits | Sort-Object { -$_.Extent.StartOffset }) {
        # A block that is handed to another PowerShell keeps its own.
        $command = $exit
        while ($command -and $command.GetType().Name -ne 'CommandAst') { $command = $command.Parent }
        if ($command -and $command.GetCommandName() -match '^(pwsh|powershell|Start-\w*Job|Invoke-Command)') { continue }
        $code = if ($exit.Pipeline) { $exit.Pipeline.Extent.Text } else { 0 }
        $jump = "if (`$true) { `$global:__tandem.Outcome = [int]($code); break __tandem_exit }"
        $Text = $Text.Remove($exit.Extent.StartOffset, $exit.Extent.Text.Length).Insert($exit.Extent.StartOffset, $jump)
    }
    $Text
}

# Runs an agent's command. It is dot-sourced, so that variables last.
function global:__tandem_run {
    $global:__tandem.PagerNames, $global:__tandem.Command = (__tandem_fetch) -split "`n", 2
    # Elsewhere Tandem shows the command itself.
    if ($global:__tandem.Windows) { Write-Host $global:__tandem.Command }
    __tandem_mark R
    $global:__tandem.Outcome = $null
    $global:__tandem.Pagers = @{}
    foreach ($__tandem_name in -split $global:__tandem.PagerNames) {
        # Windows has no cat. Only git and gh take the name to mean no pager, without starting it.
        if ($global:__tandem.Windows -and $__tandem_name -notmatch '^(GIT|GH)_') { continue }
        $global:__tandem.Pagers[$__tandem_name] = [Environment]::GetEnvironmentVariable($__tandem_name)
        Set-Item "env:$__tandem_name" 'cat'
    }
    try {
        # Parsed alone first, so that an error names the agent's text and nothing after it.
        $global:__tandem.Command = __tandem_spare_shell $global:__tandem.Command
        :__tandem_exit do {
            . ([scriptblock]::Create("$($global:__tandem.Command)`n`n`$global:__tandem.Outcome = `$?"))
        } while ($false)
    } catch {
        $global:__tandem.Outcome = $false
        $Host.UI.WriteErrorLine($_.Exception.GetBaseException().Message)
    } finally {
        foreach ($__tandem_name in $global:__tandem.Pagers.Keys) {
            if ([Environment]::GetEnvironmentVariable($__tandem_name) -ne 'cat') { continue }
            Set-Item "env:$__tandem_name" $global:__tandem.Pagers[$__tandem_name]
        }
        __tandem_hook
    }
}

# PowerShell leaves PSReadLine out when it finds a screen reader. The prompt then has all the marks.
$global:__tandem.ReadLine = if (Get-Module PSReadLine) { $function:PSConsoleHostReadLine }
__tandem_hook
if (-not $global:__tandem.ReadLine) {
    __tandem_mark H
} else {
    function global:PSConsoleHostReadLine {
        __tandem_end $null
        __tandem_hook
        __tandem_mark B
        $line = & $global:__tandem.ReadLine
        if ("$line".Trim()) {
            __tandem_begin
            __tandem_mark C $line.Substring(0, [Math]::Min($line.Length, 8000))
        } else {
            __tandem_mark D ";$(__tandem_directory)"
        }
        $line
    }

    $global:__tandem.AddToHistory = (Get-PSReadLineOption).AddToHistoryHandler
    Set-PSReadLineOption -AddToHistoryHandler {
        param($line)
        if ($line.Contains('__tandem_run')) { return $false }
        if ($global:__tandem.AddToHistory) { $global:__tandem.AddToHistory.Invoke($line) } else { $true }
    }

    & {
        $question = {
            $line = $cursor = $null
            [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref]$line, [ref]$cursor)
            # In vi's command mode, the loading line would be taken for commands.
            if (-not $line -and (Get-PSReadLineOption).EditMode -eq 'Vi') { [Microsoft.PowerShell.PSConsoleReadLine]::ViInsertMode() }
            __tandem_mark Q $line.Length
        }
        $keys = @{ Chord = 'Ctrl+Shift+F12'; ScriptBlock = $question }, @{ Chord = 'Ctrl+Shift+F11'; Function = 'RevertLine' }
        foreach ($key in $keys) {
            Set-PSReadLineKeyHandler @key
            if ((Get-PSReadLineOption).EditMode -eq 'Vi') { Set-PSReadLineKeyHandler @key -ViMode Command }
        }
    }
    __tandem_mark H 'starts drafts'
}
