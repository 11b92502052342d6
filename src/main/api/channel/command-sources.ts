// Where the commands of a pane's agent are found: in its transcript or, with no conversation, in its shared shell.
import type { AgentCommand } from '@shared/agent-commands';
import type { Entry } from '@shared/transcript';
import type { Transcript } from '../../agents/transcript/transcript';
import type { Command } from '../../terminal/commands/command';
import { readText } from '../../terminal/output/read';
import type { Shell } from '../../terminal/shells/shell';
import type { History } from '../../workspace/history/history';
import type { Pane } from '../../workspace/panes/pane';

/** A few screens of each command, so that a page of them is quick to send and to draw. */
export const OUTPUT_CHARS = 16_000;
/** Tool calls read from the store in one step. */
const BATCH_ENTRIES = 100;

/** Each gives the nearest `count` commands on its side of an id, oldest first. */
export interface CommandSource {
  before(id: number, count: number): AgentCommand[] | Promise<AgentCommand[]>;
  from(id: number, count: number): AgentCommand[] | Promise<AgentCommand[]>;
}

type Printed = Pick<AgentCommand, 'output' | 'truncated'>;

function endOf(text: string, truncated = false): Printed {
  return {
    output: text.slice(-OUTPUT_CHARS).toWellFormed(),
    truncated: truncated || text.length > OUTPUT_CHARS,
  };
}

async function printedBy(
  { output: { log, size } }: Shell,
  { start, end = log.end }: Command,
): Promise<Printed> {
  // Colours and wide characters take several bytes for each one that is left.
  const from = Math.max(start, end - 4 * OUTPUT_CHARS);
  const { text, truncated } = await readText(log, size, from, end);
  return endOf(text, truncated || from > start);
}

export const isCommand = ({ tool }: Entry): boolean => tool?.kind === 'command';

export function transcriptSource(transcript: Transcript): CommandSource {
  const commandsIn = (entries: Entry[]): AgentCommand[] =>
    entries.filter(isCommand).map(({ id, text, tool }) => ({
      id,
      command: tool?.command ?? text,
      ...endOf(tool?.output ?? ''),
      status: tool?.status ?? 'done',
      exit_code: tool?.exit_code,
      duration_ms: tool?.duration_ms,
    }));
  const read = (side: 'before' | 'after', id: number, count: number): AgentCommand[] => {
    let found: AgentCommand[] = [];
    for (let edge: number | undefined = id; edge !== undefined && found.length < count;) {
      const { entries, more } = transcript.page({ [side]: edge, kind: 'tool', limit: BATCH_ENTRIES });
      found = side === 'before' ? [...commandsIn(entries), ...found] : [...found, ...commandsIn(entries)];
      edge = more ? entries.at(side === 'before' ? 0 : -1)?.id : undefined;
    }
    return found;
  };
  return {
    before: (id, count) => read('before', id, count).slice(-count),
    from: (id, count) => read('after', id - 1, count).slice(0, count),
  };
}

export function shellSource(pane: Pane, history: History): CommandSource {
  const finished = new WeakMap<Command, AgentCommand>();
  const describe = async (shell: Shell, command: Command): Promise<AgentCommand> => {
    const { result } = command;
    const running = shell.running && command === shell.commands.current && !result;
    const described = finished.get(command) ?? {
      id: history.idOf(command),
      command: command.text,
      ...(await printedBy(shell, command)),
      status: running ? 'running' : result?.exitCode ? 'failed' : result?.exitCode === 0 ? 'done' : 'unknown',
      exit_code: result?.exitCode,
      duration_ms: result?.durationMs,
    };
    if (result) finished.set(command, described);
    return described;
  };
  const read = async (
    wanted: (id: number) => boolean,
    start: number,
    end?: number,
  ): Promise<AgentCommand[]> => {
    const shell = pane.sharedShell;
    if (!shell) return [];
    const commands = shell.commands.recent
      .filter((command) => command.by === 'agent' && wanted(history.idOf(command)))
      .slice(start, end);
    return Promise.all(commands.map((command) => describe(shell, command)));
  };
  return {
    before: (id, count) => read((each) => each < id, -count),
    from: (id, count) => read((each) => each >= id, 0, count),
  };
}

/** A `run` has no output in the transcript until it returns, but the shared shell has what it has printed so far. */
export async function withLiveOutput(command: AgentCommand, shell: Shell | undefined): Promise<AgentCommand> {
  const current = shell?.commands.current;
  const same = current?.by === 'agent' && current.text.trim() === command.command.trim();
  return shell && same && command.status === 'running'
    ? { ...command, ...(await printedBy(shell, current)) }
    : command;
}
