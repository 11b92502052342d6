// Stored commands. Their texts are kept apart from the rest, in pages of consecutive ids, where deleting leaves no
// trace (see `PADDING` in migrations.ts). There is no index of words, which would keep traces too: a search reads the
// pages, and lets the shells run in between.
import type { HistoryEntry, HistorySearch } from '@shared/api/history';
import { ownShellId, type PaneId, type ShellId } from '@shared/ids';
import { parseJson } from '@shared/json';
import { Pacer } from '@system/pacer';
import type { Database, Sweeper } from './database';
import { fromRow, type Row, toRow } from './rows';
import { TableStore } from './table-store';

export type CommandRecord = Omit<HistoryEntry, 'running'>;
type Texts = Pick<CommandRecord, 'command' | 'cwd' | 'pane_name'>;
type Facts = Omit<CommandRecord, keyof Texts>;

/** The commands of a pane's own shell, those of every shared shell that it has had, or all. */
export type Scope = { pane: PaneId; own: boolean } | 'all';

/** Where a command's output is in its shell's log. */
export interface LogSpan {
  start: number;
  end?: number | undefined;
}

interface Erasure {
  scope: Scope;
  /** The last id that was stored when it was asked for. */
  upTo: number;
}

/** Months of a busy agent's work, in about 20 MiB. The oldest go first. */
export const HISTORY_ROWS = 50_000;
/** How many ids share a page of texts. Part of the format. */
const PAGE_IDS = 32;
/** How many pages of texts are rewritten in one piece of an erasure. */
const SWEPT_PAGES = 4;

const FACTS = `id, shell_id, block_id, truncated, masked, actor AS "by", exit_code, started_ms, duration_ms, device_name`;

const pageOf = ({ id }: { id: number }): number => Math.floor(id / PAGE_IDS);

/** Each different word, in upper case, which unlike lower case does not depend on a letter's place. */
function wordsOf(query: string): string[] {
  const upper = query.toWellFormed().toUpperCase();
  return [...new Set(upper.match(/[^\s\0-\x1f]+/g))];
}

function hasAll(words: readonly string[], text: string): boolean {
  const upper = text.toUpperCase();
  return words.every((word) => upper.includes(word));
}

/** By id. A page that the disk has garbled costs its own commands and no others. */
function parseTexts(json = '{}'): Record<number, Texts> {
  return (parseJson(json) ?? {}) as Record<number, Texts>;
}

export function searchTest({
  query,
  by,
  failed,
  before = Infinity,
}: HistorySearch): (record: CommandRecord) => boolean {
  const words = wordsOf(query);
  return (record) =>
    record.id < before &&
    (!by || (by === 'agent') === (record.by === 'agent')) &&
    (!failed || Boolean(record.exit_code)) &&
    hasAll(words, record.command);
}

export function isWithin(scope: Scope, { block_id, shell_id }: Facts): boolean {
  return scope === 'all' || (block_id === scope.pane && (shell_id === ownShellId(block_id)) === scope.own);
}

/** Takes the first `limit` records, and yields the thread between pages. */
async function collect(pages: Iterable<CommandRecord[]>, limit: number): Promise<CommandRecord[]> {
  const records: CommandRecord[] = [];
  const pacer = new Pacer();
  for (const page of pages) {
    if (records.push(...page) >= limit) break;
    if (pacer.due) await pacer.giveWay();
  }
  return records.slice(0, limit);
}

export class HistoryStore extends TableStore {
  /** These are still being swept. Reads leave out what they cover. */
  readonly #erasures = new Set<Erasure>();

  constructor(database: Database) {
    super(database);
    database.addSweeper(() => this.#nextToSweep());
  }

  lastId(): number {
    return this.database.all<{ id: number | null }>('SELECT max(id) AS id FROM commands')[0]?.id ?? 0;
  }

  /** Adds or updates these, and drops the oldest beyond the limit. False if the disk refused. */
  write(records: Iterable<CommandRecord>, spanOf?: (id: number) => LogSpan | undefined): boolean {
    return this.database.attempt(() => {
      for (const [page, its] of Map.groupBy(records, pageOf)) {
        const texts = this.#texts(page);
        for (const { command, cwd, pane_name, ...facts } of its) {
          texts[facts.id] = { command, cwd, pane_name };
          const { start = null, end = null } = spanOf?.(facts.id) ?? {};
          this.database.run(
            `INSERT INTO commands
               (id, shell_id, block_id, truncated, masked, actor, exit_code, started_ms, duration_ms, device_name,
                log_start, log_end)
             VALUES (@id, @shell_id, @block_id, @truncated, @masked, @by, @exit_code, @started_ms, @duration_ms,
               @device_name, @start, @end)
             ON CONFLICT (id) DO UPDATE SET truncated = @truncated, masked = @masked, exit_code = @exit_code,
               duration_ms = @duration_ms, log_end = @end`,
            toRow({ ...facts, start, end }),
          );
        }
        this.#saveTexts(page, texts);
      }
      const excess = 'SELECT id FROM commands ORDER BY id LIMIT max(0, (SELECT count(*) FROM commands) - ?)';
      this.#delete(this.database.all(excess, HISTORY_ROWS));
    });
  }

  /** The shell's last command, if it is the one that started then. */
  startedAt(shell: ShellId, startedMs: number): CommandRecord | undefined {
    const [newest] = this.#pagesOf(shell);
    return newest?.find(({ started_ms }) => started_ms === startedMs);
  }

  withIds(ids: readonly number[]): CommandRecord[] {
    return [...new Set(ids.map((id) => pageOf({ id })))]
      .flatMap((page) => this.#records(page, this.#texts(page)))
      .filter(({ id }) => ids.includes(id));
  }

  /** The id of the command whose output has this offset. */
  idAt(shell: ShellId, offset: number): number | undefined {
    const sql = `SELECT id, log_end AS "end" FROM commands
      WHERE shell_id = ? AND log_start <= ? ORDER BY log_start DESC, id DESC LIMIT 1`;
    const [last] = this.database.all<{ id: number; end: number | null }>(sql, shell, offset);
    return last && offset < (last.end ?? Infinity) ? last.id : undefined;
  }

  /** The ids of the last commands that no agent ran in a pane's shared shells. */
  idsByPerson(pane: PaneId, after: number, limit: number): number[] {
    const sql = `SELECT id FROM commands
      WHERE block_id = ? AND (shell_id = block_id) = 0 AND id > ? AND actor <> 'agent' ORDER BY id DESC LIMIT ?`;
    return this.database.all<{ id: number }>(sql, pane, after, limit).map(({ id }) => id);
  }

  /** Newest first. */
  ofShell(shell: ShellId, limit = Infinity): Promise<CommandRecord[]> {
    return collect(this.#pagesOf(shell), limit);
  }

  /** Newest first. */
  search(search: HistorySearch): Promise<CommandRecord[]> {
    return collect(this.#pagesMatching(search), search.limit);
  }

  /** The commands are gone from reads at once, and from the file by the end of the next purge. */
  erase(scope: Scope): void {
    this.#erasures.add({ scope, upTo: this.lastId() });
    this.database.sweepSoon();
  }

  *#pagesOf(shell: ShellId): Generator<CommandRecord[]> {
    const sql = 'SELECT id FROM commands WHERE shell_id = ? AND id < ? ORDER BY id DESC LIMIT 1';
    for (let before = Infinity; this.database.open;) {
      const [last] = this.database.all<{ id: number }>(sql, shell, before);
      if (!last) return;
      const page = pageOf(last);
      yield this.#records(page, this.#texts(page)).filter(({ shell_id }) => shell_id === shell);
      before = page * PAGE_IDS;
    }
  }

  *#pagesMatching(search: HistorySearch): Generator<CommandRecord[]> {
    const matches = searchTest(search);
    // Most pages lack one of the words, which shows without parsing them.
    const escaped = wordsOf(search.query).map((word) => JSON.stringify(word).slice(1, -1));
    const sql = 'SELECT page, texts FROM command_texts WHERE page < ? ORDER BY page DESC LIMIT 1';
    for (let before = (search.before ?? Infinity) / PAGE_IDS; this.database.open;) {
      const [row] = this.database.all<{ page: number; texts: string }>(sql, before);
      if (!row) return;
      yield hasAll(escaped, row.texts) ? this.#records(row.page, parseTexts(row.texts)).filter(matches) : [];
      before = row.page;
    }
  }

  /** Newest first. */
  #records(page: number, texts: Record<number, Texts>): CommandRecord[] {
    const sql = `SELECT ${FACTS} FROM commands WHERE id >= ? AND id < ? ORDER BY id DESC`;
    return this.database.all<Row<Facts>>(sql, page * PAGE_IDS, (page + 1) * PAGE_IDS).flatMap((row) => {
      const [facts, text] = [fromRow<Facts>(row, ['truncated', 'masked']), texts[row.id]];
      const erased = [...this.#erasures].some(
        ({ scope, upTo }) => facts.id <= upTo && isWithin(scope, facts),
      );
      return text && !erased ? [{ ...facts, ...text }] : [];
    });
  }

  #texts(page: number): Record<number, Texts> {
    const sql = 'SELECT texts FROM command_texts WHERE page = ?';
    return parseTexts(this.database.all<{ texts: string }>(sql, page)[0]?.texts);
  }

  #saveTexts(page: number, texts: Record<number, Texts>): void {
    if (Object.keys(texts).length === 0)
      return this.database.run('DELETE FROM command_texts WHERE page = ?', page);
    this.database.run(
      `INSERT INTO command_texts (page, texts) VALUES (?, ?) ON CONFLICT (page) DO UPDATE SET texts = excluded.texts`,
      page,
      JSON.stringify(texts),
    );
  }

  #delete(commands: readonly { id: number }[]): void {
    for (const { id } of commands) this.database.run('DELETE FROM commands WHERE id = ?', id);
    for (const page of new Set(commands.map(pageOf))) this.#pruneTexts(page);
  }

  #pruneTexts(page: number): void {
    const sql = 'SELECT id FROM commands WHERE id >= ? AND id < ?';
    const left = this.database.all<{ id: number }>(sql, page * PAGE_IDS, (page + 1) * PAGE_IDS);
    const texts = left.length > 0 ? this.#texts(page) : {};
    this.#saveTexts(page, Object.fromEntries(left.flatMap(({ id }) => (texts[id] ? [[id, texts[id]]] : []))));
  }

  #nextToSweep(): ReturnType<Sweeper> {
    for (const erasure of this.#erasures) {
      const change = this.#nextOf(erasure);
      if (change) return change;
      this.#erasures.delete(erasure);
    }
    return undefined;
  }

  #nextOf({ scope, upTo }: Erasure): ReturnType<Sweeper> {
    const [within, parameters] =
      scope === 'all'
        ? ['', []]
        : ['block_id = ? AND (shell_id = block_id) = ? AND', [scope.pane, Number(scope.own)]];
    const sql = `SELECT id FROM commands WHERE ${within} id <= ? ORDER BY id LIMIT ${SWEPT_PAGES * PAGE_IDS}`;
    const due = Map.groupBy(this.database.all<{ id: number }>(sql, ...parameters, upTo), pageOf);
    if (due.size > 0) return () => this.#delete([...due.values()].slice(0, SWEPT_PAGES).flat());
    if (scope !== 'all') return undefined;
    // Damage to the file can leave texts that no command points to.
    const [stray] = this.database.all<{ page: number }>(
      `SELECT page FROM command_texts
       WHERE NOT EXISTS (SELECT 1 FROM commands WHERE id >= page * ${PAGE_IDS} AND id < (page + 1) * ${PAGE_IDS}) LIMIT 1`,
    );
    return stray && (() => this.#pruneTexts(stray.page));
  }
}
