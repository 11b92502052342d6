// Processes on Windows, from PowerShell. Windows shows no other process's environment, so there are no markers.
import { z } from 'zod';
import { programName } from '../programs';
import { type System, pathsOf, variable } from '../system';
import type { ProcessInfo } from './process-info';

const QUERY = [
  '[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false);',
  'ConvertTo-Json -Compress -InputObject @(Get-CimInstance Win32_Process |',
  'Select-Object ProcessId, ParentProcessId, Name, CommandLine,',
  "@{ Name = 'Started'; Expression = { ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() } })",
].join(' ');

const Listing = z.array(
  z.object({
    ProcessId: z.number(),
    ParentProcessId: z.number(),
    Name: z.string(),
    CommandLine: z.string().nullable(),
    // The kernel's own processes have no start time.
    Started: z.number().catch(0),
  }),
);

export async function listWindowsProcesses(system: System): Promise<ProcessInfo[]> {
  const root = variable(system, system.env, 'SystemRoot') ?? 'C:\\Windows';
  const powershell = pathsOf(system).join(root, 'System32/WindowsPowerShell/v1.0/powershell.exe');
  return parseCim(await system.run(powershell, ['-NoProfile', '-NonInteractive', '-Command', QUERY]));
}

function parseCim(json: string): ProcessInfo[] {
  return Listing.parse(JSON.parse(json.trim())).map((row) => ({
    pid: row.ProcessId,
    parent: row.ParentProcessId,
    name: programName(row.Name),
    command: row.CommandLine ?? row.Name,
    hidden: true,
    started: row.Started,
  }));
}
