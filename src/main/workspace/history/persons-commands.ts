// What the person has run in a shared shell since its agent was last told. It is read from the history, so a command
// that is off the record or erased is never told, and a secret is masked.
import type { HistoryEntry } from '@shared/api/history';
import { ownShellId } from '@shared/ids';
import { Signal } from '@shared/signal';
import type { Command } from '../../terminal/commands/command';
import type { Shells } from '../../terminal/shells/shells';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import type { History } from './history';

/** The agent's context is dear, and the last few commands are those that matter. */
export const TOLD_COMMANDS = 10;
const TOLD_CHARS = 300;
const EARLIER =
  'The person also ran earlier commands in the shared shell. To see them, call read with tail_lines.';

export class PersonsCommands {
  /** What `untold` gives for a pane may be different. */
  readonly changed = new Signal<Pane>();
  /** The history is asked once after each of the person's commands, and not at each of the agent's. */
  readonly #untold = new WeakMap<Pane, HistoryEntry[]>();
  /** The command that was still running when the agent was told. Its end is told too. */
  readonly #unfinished = new WeakMap<Pane, number>();

  constructor(
    private readonly history: History,
    private readonly panes: Panes,
    shells: Shells,
  ) {
    shells.opened.on(({ pane: id, shell }) => {
      if (shell.id === ownShellId(id)) return;
      const heard = ({ by }: Command): void => (by === 'agent' ? undefined : this.#forget(panes.find(id)));
      shell.commands.started.on(heard);
      shell.commands.finished.on(heard);
    });
    history.changed.on(({ erased }) => erased && panes.all.forEach((pane) => this.#forget(pane)));
  }

  /** Oldest first. One more than is told shows that there were others. */
  untold(pane: Pane): HistoryEntry[] {
    const known = this.#untold.get(pane);
    if (known) return known;
    const unfinished = this.#unfinished.get(pane);
    const ended = this.history.withIds(unfinished ? [unfinished] : []).filter(({ running }) => !running);
    const untold = [...ended, ...this.history.byPerson(pane.id, pane.record.toldTo, TOLD_COMMANDS + 1)];
    this.#untold.set(pane, untold);
    return untold;
  }

  /** Gives the ids of the untold commands, which count as told from now on. */
  take(pane: Pane): number[] {
    const untold = this.untold(pane);
    const last = untold.at(-1);
    if (!last) return [];
    this.withhold(pane, last.id);
    if (last.running) this.#unfinished.set(pane, last.id);
    return untold.map(({ id }) => id);
  }

  /** The agent is not told of the commands up to this one. */
  withhold(pane: Pane, upTo: number): void {
    const last = this.untold(pane).findLast(({ id }) => id <= upTo);
    if (!last) return;
    this.#unfinished.delete(pane);
    this.panes.update(pane, { toldTo: Math.max(pane.record.toldTo, last.id) });
    this.#forget(pane);
  }

  /** A note for each of these commands that is still in the history. */
  notesOn(pane: Pane, ids: readonly number[]): string[] {
    const commands = this.history.withIds(ids);
    const notes = commands.slice(-TOLD_COMMANDS).map((command) => this.#noteOn(pane, command));
    return commands.length > notes.length ? [EARLIER, ...notes] : notes;
  }

  #noteOn({ sharedShell: shell }: Pane, entry: HistoryEntry): string {
    const { id, command, running, exit_code, shell_id } = entry;
    const text = command.length > TOLD_CHARS ? `${command.slice(0, TOLD_CHARS).toWellFormed()}…` : command;
    const outcome = running
      ? 'it is still running'
      : exit_code === null
        ? 'its exit code is unknown'
        : `exit code ${exit_code}`;
    const onScreen = shell?.id === shell_id ? this.history.marked(shell) : [];
    const start = onScreen.find((each) => this.history.idOf(each) === id)?.start;
    const reading = start === undefined ? 'tail_lines' : `since=${start}`;
    return `The person ran ${JSON.stringify(text)} in the shared shell: ${outcome}. For its output, call read with ${reading}.`;
  }

  #forget(pane: Pane | undefined): void {
    if (pane && this.#untold.delete(pane)) this.changed.emit(pane);
  }
}
