function Get-CimInstance {
    $parents = @{}
    foreach ($row in (wmic process get 'ParentProcessId,ProcessId') -replace "`0") {
        if ($row -match '(\d+)\s+(\d+)') { $parents[[int]$Matches[2]] = [int]$Matches[1] }
    }
    foreach ($process in [Diagnostics.Process]::GetProcesses()) {
        if (-not $parents.ContainsKey($process.Id)) { continue }
        [pscustomobject]@{
            ProcessId = $process.Id
            ParentProcessId = $parents[$process.Id]
            Name = "$($process.ProcessName).exe"
            CommandLine = $null
            CreationDate = $process.StartTime
        }
    }
}
