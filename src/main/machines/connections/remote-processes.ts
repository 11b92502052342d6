// What shells and jobs have started at the other end of a connection, found by their markers.
import type { Remote } from '@shared/connection';
import { singleQuote } from '@system/paths';
import { parseSight, type Sight, UNSEEN } from '@system/processes/sight';
import type { Ran } from '@system/run';
import script from '../../../../resources/shell/marked.sh?raw';
import waiting from '../../../../resources/shell/waiting.sh?raw';
import { compact } from '../../terminal/hooks/quote';
import type { ListedProcess, ProcessesElsewhere } from '../../terminal/shells/process-trees';
import type { Connections } from './connections';

/** The question before closing a pane waits this long for a connection that has gone quiet. */
const LIST_MS = 3000;
/** Linux keeps this much of a program's name. */
const NAME_CHARS = 15;

export function markedScript(verb: string, markers: readonly string[], spared: readonly string[]): string {
  const words = [verb, markers.join('|'), ...spared.flatMap((name) => [name, name.slice(0, NAME_CHARS)])];
  return `set -- ${[...words.slice(0, 2), ...new Set(words.slice(2))].map(singleQuote).join(' ')}\n${compact(script)}`;
}

/** What has the terminal of a shell there, as far as that can be seen without a new login. */
export async function lookThere(
  connections: Connections,
  remote: Remote,
  pid: number,
  device: string,
): Promise<Sight> {
  if (!connections.isOpen(remote)) return UNSEEN;
  const text = `set -- ${pid} ${singleQuote(device)}\n${compact(waiting)}`;
  const ran = await connections.run(remote, text, { timeoutMs: LIST_MS }).catch(() => undefined);
  return ran?.code === 0 ? parseSight(ran.output, device) : UNSEEN;
}

export class RemoteProcesses implements ProcessesElsewhere {
  constructor(
    private readonly connections: Connections,
    private readonly spared: () => readonly string[],
  ) {}

  async list(remote: Remote, markers: readonly string[]): Promise<ListedProcess[] | undefined> {
    const ran = this.connections.isOpen(remote)
      ? await this.#run(remote, 'list', markers, LIST_MS)
      : undefined;
    if (ran?.code !== 0) return undefined;
    return [...ran.output.matchAll(/^process (\d+) (.*?)\t(.*?) *$/gm)]
      .map(([, pid, name = '', command = '']) => ({ pid: Number(pid), name, command }))
      .filter(({ command }) => !command.endsWith('/keeper hold'));
  }

  async signal(remote: Remote, marker: string, signal: NodeJS.Signals): Promise<boolean> {
    return (await this.#run(remote, signal.replace(/^SIG/, ''), [marker]))?.code === 0;
  }

  async end(remote: Remote, markers: readonly string[]): Promise<boolean> {
    const ran = await this.#run(remote, 'end', markers);
    return ran?.code === 0 || !this.connections.stopped;
  }

  /** Nothing if it cannot be reached. */
  #run(
    remote: Remote,
    verb: string,
    markers: readonly string[],
    timeoutMs?: number,
  ): Promise<Ran | undefined> {
    const text = markedScript(verb, markers, this.spared());
    return this.connections.run(remote, text, { timeoutMs }).catch(() => undefined);
  }
}
