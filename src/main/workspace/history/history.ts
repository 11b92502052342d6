// Records every shell's commands, from their start. Records gather in memory and are stored in batches, so a command
// never waits for the disk; reads see both.
import type { Output } from '@shared/api';
import type { HistoryEntry, HistorySearch } from '@shared/api/history';
import type { Hit } from '@shared/api/search';
import { ownShellId, type PaneId, type ShellId } from '@shared/ids';
import type { Settings } from '@shared/settings/schema';
import { Signal } from '@shared/signal';
import { type CommandRecord, isWithin, type Scope, searchTest } from '../../storage/database/history-store';
import type { Store } from '../../storage/database/store';
import { WriteBehind } from '../../storage/write-behind';
import { type Command, isOffTheRecord, UNKNOWN_TEXT } from '../../terminal/commands/command';
import type { Shell } from '../../terminal/shells/shell';
import type { Shells } from '../../terminal/shells/shells';
import type { Panes } from '../panes/panes';
import { LastingMarks } from './lasting-marks';
import { storedText } from './stored-text';

/** The most history that a crash can lose. */
const FLUSH_MS = 200;
/** How many commands wait for a full disk. The oldest go first. */
const UNSAVED_ROWS = 2000;

export interface HistoryOptions {
  store: Store;
  shells: Shells;
  panes: Panes;
  settings(): Settings;
}

export class History {
  /** At most once a batch. */
  readonly changed = new Signal<{ erased: boolean }>();
  /** Some of this pane's output has been erased. */
  readonly erased = new Signal<PaneId>();
  readonly #ids = new WeakMap<Command, number>();
  readonly #marks = new WeakMap<Shell, LastingMarks>();
  readonly #running = new Map<number, CommandRecord>();
  readonly #unsaved = new Map<number, CommandRecord>();
  /** The texts that unsaved records still lack. Looking for secrets waits for the batch, and so delays no command. */
  readonly #texts = new WeakMap<CommandRecord, string>();
  /** The commands of the unsaved records, which know where their output is. */
  readonly #commands = new Map<number, Command>();
  readonly #writer = new WriteBehind(FLUSH_MS, () => this.#storeBatch());
  #lastId: number;
  #unannounced = false;

  constructor(private readonly options: HistoryOptions) {
    // Ids go on above the erased ones that panes still refer to.
    const told = options.store.blocks.panes().map(({ toldTo }) => toldTo);
    this.#lastId = Math.max(options.store.history.lastId(), ...told);
    options.shells.opened.on(({ pane, shell }) => {
      const marks = new LastingMarks(shell, this);
      this.#marks.set(shell, marks);
      shell.output.annotateWith(marks);
      shell.commands.started.on((command) => this.#start(pane, shell, command));
      shell.commands.resumed.on((command) => this.#resume(pane, shell, command));
      shell.commands.finished.on((command) => this.#finish(command));
    });
    options.store.database.closing.on(() => {
      this.#writer.cancel();
      this.#flush();
    });
  }

  /** Every command has an id, whether or not it is stored. */
  idOf(command: Command): number {
    const id = this.#ids.get(command) ?? ++this.#lastId;
    this.#ids.set(command, id);
    return id;
  }

  /** The commands on a shell's screen, also those from before it started. Oldest first. */
  marked(shell: Shell): Command[] {
    return this.#marks.get(shell)?.commands ?? [];
  }

  /** Gives each command the id and the text of its record, if that is still stored. A masked text stays unknown. */
  recognise(commands: ReadonlyMap<number, Command>): void {
    this.#flush();
    for (const record of this.options.store.history.withIds([...commands.keys()])) {
      const command = commands.get(record.id);
      if (command?.startedMs !== record.started_ms) continue;
      this.#ids.set(command, record.id);
      if (!record.masked && !record.truncated) command.text = record.command;
    }
  }

  /** The newest `last`, oldest first. */
  async ofShell(id: ShellId, last = Infinity): Promise<HistoryEntry[]> {
    this.#flush();
    const stored = this.options.store.history.ofShell(id, last);
    const all = await this.#withUnsaved(stored, (record) => record.shell_id === id);
    return all.slice(Math.max(0, all.length - last));
  }

  /** The last commands that no agent ran in a pane's shared shells, oldest first. */
  byPerson(pane: PaneId, after: number, limit: number): HistoryEntry[] {
    this.#flush();
    return this.withIds(this.options.store.history.idsByPerson(pane, after, limit));
  }

  /** What is known of the command that printed one of these offsets. Of one that is not stored, that is only who ran it. */
  printing(
    id: ShellId,
    shell: Shell | undefined,
    offsets: readonly number[],
  ): Pick<Hit, 'command' | 'command_id' | 'by'> {
    this.#flush();
    for (const offset of offsets) {
      const marked =
        shell && this.marked(shell).findLast(({ start, end = Infinity }) => start <= offset && offset < end);
      const found = marked ? this.idOf(marked) : this.options.store.history.idAt(id, offset);
      const [record] = this.withIds(found ? [found] : []);
      if (found) return { command: record?.command, command_id: record?.id, by: record?.by ?? marked?.by };
    }
    return {};
  }

  /** Those of them that are still stored, oldest first. */
  withIds(ids: readonly number[]): HistoryEntry[] {
    return this.options.store.history
      .withIds(ids)
      .toSorted((a, b) => a.id - b.id)
      .map((record) => ({ ...record, running: this.#running.has(record.id) }));
  }

  async search(search: HistorySearch): Promise<Output<'history.search'>> {
    this.#flush();
    const stored = this.options.store.history.search({ ...search, limit: search.limit + 1 });
    const found = (await this.#withUnsaved(stored, searchTest(search))).toReversed();
    const commands = found.slice(0, search.limit);
    return { commands, next: found.length > search.limit ? (commands.at(-1)?.id ?? null) : null };
  }

  /** A drawer shows what its earlier shells printed, so their commands go with a shared shell's. */
  forget(pane: PaneId, shell: ShellId): void {
    this.#erase({ pane, own: shell === ownShellId(pane) });
    this.erased.emit(pane);
  }

  forgetAll(): void {
    this.#erase('all');
  }

  #start(pane: PaneId, shell: Shell, command: Command): void {
    const id = this.idOf(command);
    if (!this.options.settings()['history.enabled'] || isOffTheRecord(command)) return;
    if (command.text.trim() === '') return;
    const record: CommandRecord = {
      id,
      shell_id: shell.id,
      block_id: pane,
      // Not the title that a program set, which may quote a command that is off the record.
      pane_name: this.options.panes.find(pane)?.record.title ?? shell.program,
      command: '',
      truncated: false,
      masked: false,
      by: command.by,
      device_name: command.deviceName ?? null,
      cwd: command.cwd,
      exit_code: null,
      started_ms: command.startedMs,
      duration_ms: null,
    };
    this.#texts.set(record, command.text);
    this.#running.set(id, record);
    this.#save(record, command);
  }

  #resume(pane: PaneId, shell: Shell, command: Command): void {
    const record = this.options.store.history.startedAt(shell.id, command.startedMs);
    if (!record) return;
    // A command's text is copied and run again, so it must be whole or stay unknown. The pane may have it whole.
    const whole =
      record.masked || record.truncated ? this.options.panes.find(pane)?.record.running : record.command;
    if (whole && (whole === record.command || storedText(whole).command === record.command))
      command.text = whole;
    this.#ids.set(command, record.id);
    this.#running.set(record.id, record);
  }

  #finish(command: Command): void {
    const record = this.#running.get(this.idOf(command));
    if (!record) return;
    this.#running.delete(record.id);
    const { exitCode = null, durationMs = null } = command.result ?? {};
    const ended = { ...record, exit_code: exitCode, duration_ms: durationMs };
    // The text again, because in sh a command starts with its first line.
    if (command.text !== UNKNOWN_TEXT) this.#texts.set(ended, command.text);
    this.#save(ended, command);
  }

  #save(record: CommandRecord, command: Command): void {
    this.#commands.set(record.id, command);
    this.#unsaved.set(record.id, record);
    const [oldest = 0] = this.#unsaved.keys();
    if (this.#unsaved.size > UNSAVED_ROWS && !this.#flush()) {
      this.#unsaved.delete(oldest);
      this.#commands.delete(oldest);
    }
    this.#unannounced = true;
    this.#writer.soon();
  }

  #storeBatch(): boolean {
    const stored = this.#flush();
    if (this.#unannounced) this.changed.emit({ erased: false });
    this.#unannounced = false;
    return stored;
  }

  #flush(): boolean {
    for (const record of this.#unsaved.values()) {
      const text = this.#texts.get(record);
      if (text !== undefined) Object.assign(record, storedText(text));
      this.#texts.delete(record);
    }
    const { history } = this.options.store;
    if (this.#unsaved.size > 0 && !history.write(this.#unsaved.values(), (id) => this.#commands.get(id)))
      return false;
    this.#unsaved.clear();
    this.#commands.clear();
    return true;
  }

  /** Erases running commands too, or their end would store them again. */
  #erase(scope: Scope): void {
    this.options.store.history.erase(scope);
    for (const records of [this.#running, this.#unsaved]) {
      for (const record of records.values()) if (isWithin(scope, record)) records.delete(record.id);
    }
    this.changed.emit({ erased: true });
  }

  /** Oldest first. What is in memory is taken as it was when the reading began, so that it agrees with what is read. */
  async #withUnsaved(
    stored: Promise<CommandRecord[]>,
    wanted: (record: CommandRecord) => boolean,
  ): Promise<HistoryEntry[]> {
    const [unsaved, running] = [new Map(this.#unsaved), new Set(this.#running.keys())];
    return [...(await stored).filter(({ id }) => !unsaved.has(id)), ...[...unsaved.values()].filter(wanted)]
      .toSorted((a, b) => a.id - b.id)
      .map((record) => ({ ...record, running: running.has(record.id) }));
  }
}
