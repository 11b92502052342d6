// Sends a page one stretch of the commands of a pane's agent, and then what changes in it.
import { isDeepStrictEqual } from 'node:util';
import type { AgentCommand, CommandPage, CommandPageChange } from '@shared/agent-commands';
import type { Unsubscribe } from '@shared/signal';
import type { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import {
  type CommandSource,
  isCommand,
  shellSource,
  transcriptSource,
  withLiveOutput,
} from './command-sources';

/** More than fills a window. The last page has this many, and each page starts this far from the next. */
const STEP_COMMANDS = 50;
/** Pages overlap, so that the reader's place is on both. */
const PAGE_COMMANDS = 3 * STEP_COMMANDS;
/** Between updates. At this rate a running command's output still seems to flow. */
const FRAME_MS = 150;

async function readPage(source: CommandSource, from: number | undefined): Promise<CommandPage> {
  const last = await source.before(Number.MAX_SAFE_INTEGER, from === undefined ? STEP_COMMANDS : 1);
  const found = from === undefined ? last : await source.from(from, PAGE_COMMANDS + 1);
  const newest = last.at(-1);
  return {
    commands: found.slice(0, PAGE_COMMANDS),
    earlier: (await source.before(found[0]?.id ?? from ?? 0, STEP_COMMANDS))[0]?.id,
    later: found.length > PAGE_COMMANDS ? found[STEP_COMMANDS]?.id : undefined,
    newest: newest && { id: newest.id, status: newest.status },
  };
}

export class CommandFollower {
  readonly #subscriptions: Unsubscribe[];
  #shellSubscriptions: Unsubscribe[] = [];
  #timer: NodeJS.Timeout | undefined;
  #disposed = false;

  constructor(
    { conversations, history, changed }: Uses<'changed' | 'conversations' | 'history'>,
    pane: Pane,
    from: number | undefined,
    send: (change: CommandPageChange) => void,
  ) {
    const { view, provider } = pane.record;
    const transcript = view === 'agent' && provider ? conversations.of(pane).transcript : undefined;
    const source = transcript ? transcriptSource(transcript) : shellSource(pane, history);
    let page: Promise<CommandPage> | undefined;
    let sent: CommandPage | undefined;
    const update = async (): Promise<void> => {
      const read = await (page ??= readPage(source, from));
      const live = (command: AgentCommand): Promise<AgentCommand> =>
        withLiveOutput(command, pane.sharedShell);
      const next = transcript ? { ...read, commands: await Promise.all(read.commands.map(live)) } : read;
      if (this.#disposed || isDeepStrictEqual(next, sent)) return;
      const known = new Map(sent?.commands.map((command) => [command.id, command]));
      const shorten = (command: AgentCommand): AgentCommand | number =>
        isDeepStrictEqual(command, known.get(command.id)) ? command.id : command;
      send({ ...next, commands: next.commands.map(shorten) });
      sent = next;
    };
    // Making text of output can take many turns, and an update that is due meanwhile waits for the one before.
    let updated = update();
    const flush = async (): Promise<void> => {
      await updated;
      this.#timer = undefined;
      if (!this.#disposed) updated = update();
    };
    const flushSoon = (stale: boolean): void => {
      if (stale) page = undefined;
      this.#timer ??= setTimeout(() => void flush(), FRAME_MS);
    };

    let watched: Pane['sharedShell'];
    const watchShell = (): void => {
      if (watched === pane.sharedShell) return;
      watched = pane.sharedShell;
      for (const unsubscribe of this.#shellSubscriptions) unsubscribe();
      const signals = watched ? [watched.printed, watched.commands.changed, watched.stopped] : [];
      this.#shellSubscriptions = signals.map((signal) => signal.on(() => flushSoon(!transcript)));
      flushSoon(!transcript);
    };
    this.#subscriptions = [
      changed.on(watchShell),
      // Erasing a shell's output is announced only as a change in the history.
      history.changed.on(() => flushSoon(!transcript)),
    ];
    if (transcript) {
      this.#subscriptions.push(
        transcript.changed.on((change) => 'entry' in change && isCommand(change.entry) && flushSoon(true)),
      );
    }
    watchShell();
  }

  dispose(): void {
    this.#disposed = true;
    for (const unsubscribe of [...this.#subscriptions, ...this.#shellSubscriptions]) unsubscribe();
    clearTimeout(this.#timer);
  }
}
