// What closing some panes would end, for the question that is asked first.
import type { RunningProcess } from '@shared/api/lifecycle';
import { isBareShell, programName } from '@system/programs';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import type { Pane } from './pane';
import type { Tracker } from './tracker';

/** Prompts keep the first running behind every shell, and Windows the second behind a program. Nobody would miss them. */
const HELPERS = /^(gitstatusd|conhost$)/;
/** `tandem mcp`, which goes with the agent that started it, and on Windows the cmd that starts it. */
const OWN_SERVER = /[\\/](main[\\/]cli\.js|bin\\tandem\.cmd)"? mcp$/;

/** Windows quotes a program's path, as for the real bash behind Git Bash's launcher. */
function isBareShellLine(command: string): boolean {
  const [file = '', ...rest] = command.match(/^"[^"]*"|\S+/g) ?? [];
  return isBareShell({
    name: programName(file.replaceAll('"', '')).replace(/^-/, ''),
    argv: [file, ...rest],
  });
}

export function wouldBeMissed({ name, command }: { name: string; command: string }): boolean {
  return !HELPERS.test(name) && !isBareShellLine(command);
}

/** A pane's own process, when it is a command or a shell that has become one by `exec`. */
function ownProgram(pane: Pane, tracker: Tracker): RunningProcess[] {
  const { shell, record } = pane;
  const foreground = tracker.foregroundOf(pane);
  if (shell?.remote && shell.running && record.command) {
    const own = { block_id: pane.id, pid: 0, name: shell.program, command: record.command.join(' ') };
    return [{ ...own, detached: false, connection: shell.remote.name }];
  }
  if (!shell?.pid) return [];
  const command = record.command?.join(' ') ?? (foreground?.pid === shell.pid ? record.running : null);
  if (!command || isBareShellLine(command)) return [];
  const name = record.command ? shell.program : (foreground?.name ?? shell.program);
  return [{ block_id: pane.id, pid: shell.pid, name, command, detached: false }];
}

/** Those of a pane's shells that a quit leaves running. */
export function lastingShells({ outlivesQuit, record, shell, sharedShell }: Pane): Shell[] {
  const drawerLasts = record.durable && sharedShell?.running && sharedShell.durability;
  return [...(shell && outlivesQuit ? [shell] : []), ...(drawerLasts ? [sharedShell] : [])];
}

export async function runningIn(
  panes: readonly Pane[],
  { shells, tracker }: { shells: Shells; tracker: Tracker },
  quitting = false,
): Promise<RunningProcess[]> {
  const staying = quitting ? panes.flatMap(lastingShells) : [];
  const started = await shells.processTrees.started(
    panes.map(({ id }) => id),
    staying,
  );
  // An agent's own process group is the agent, which is listed once.
  const agents = new Set(
    panes.flatMap(({ record, shell }) => (record.provider && record.command && shell?.pid) || []),
  );
  return [
    ...panes
      .filter(({ shell }) => !shell || !staying.includes(shell))
      .flatMap((pane) => ownProgram(pane, tracker)),
    ...started
      .filter(wouldBeMissed)
      .filter(({ group, command }) => !OWN_SERVER.test(command) && !(group && agents.has(group)))
      .map(({ pane, pid, name, command, detached, connection }) => ({
        block_id: pane,
        pid,
        name,
        command,
        detached,
        ...(connection && { connection }),
      })),
  ];
}
