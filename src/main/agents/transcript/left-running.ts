// A `run` or `wait` that returns before its command has ended leaves its card at "Left running". The card then follows
// the command itself, so it shows the result whether or not the agent waits again.
import { compact } from 'es-toolkit';
import type { Entry, ToolCall } from '@shared/transcript';
import type { Command } from '../../terminal/commands/command';
import { commandText } from '../../terminal/sharing/command-text';
import type { Shell } from '../../terminal/shells/shell';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import { clip } from '../cards/entry';
import type { Transcript } from './transcript';

interface Found {
  shell: Shell;
  command: Command;
}

/** The latest of the agent's commands that the card could be about. */
function commandOf(tool: ToolCall, pane: Pane, panes: Panes): Found | undefined {
  const shells = tool.shared
    ? [pane.sharedShell]
    : panes.all.filter(({ record }) => record.openedBy === pane.id).map(({ shell }) => shell);
  const matches = ({ by, text }: Command): boolean =>
    tool.kind === 'command' ? by === 'agent' && text.trim() === tool.command?.trim() : tool.shared === true;
  const found = compact(shells).flatMap((shell) =>
    shell.commands.recent.filter(matches).map((command) => ({ shell, command })),
  );
  return found.toSorted((a, b) => a.command.startedMs - b.command.startedMs).at(-1);
}

async function resultOf(tool: ToolCall, { shell, command }: Found): Promise<ToolCall> {
  // The result goes on the command's own card, and a wait's is only closed.
  if (tool.kind !== 'command') return { ...tool, status: 'done' };
  const { exitCode, durationMs } = command.result ?? {};
  return {
    ...tool,
    status: exitCode === undefined ? 'unknown' : exitCode === 0 ? 'done' : 'failed',
    exit_code: exitCode,
    duration_ms: durationMs === undefined ? undefined : Math.round(durationMs),
    output: clip((await commandText(shell.output, command)).output),
  };
}

/** `transcript` is the pane's, or that of one of its subagents. */
export function followLeftRunning(transcript: Transcript, pane: Pane, panes: Panes): void {
  const follow = (entry: Entry, tool: ToolCall, found: Found): void => {
    const show = async (): Promise<void> => {
      const result = panes.find(pane.id) === pane && (await resultOf(tool, found));
      if (result && panes.find(pane.id) === pane) transcript.replace({ ...entry, tool: result });
    };
    // Not during the change that is being announced, which other listeners have yet to hear.
    if (found.command.result) return queueMicrotask(() => void show());
    const stop = found.shell.commands.finished.on((command) => {
      if (command !== found.command) return;
      stop();
      void show();
    });
  };
  transcript.changed.on((change) => {
    if (!('entry' in change) || change.entry.tool?.status !== 'unfinished') return;
    const found = commandOf(change.entry.tool, pane, panes);
    if (found) follow(change.entry, change.entry.tool, found);
  });
}
