// Searches a pane: its terminal, its drawer and its conversation. There is no index, which would keep what is erased.
import { type Hit, HITS_FROM_ONE } from '@shared/api/search';
import { parseConnection } from '@shared/connection';
import type { Entry } from '@shared/transcript';
import { Pacer } from '@system/pacer';
import type { Common } from '../../storage/common';
import { ShellLog } from '../../terminal/output/log';
import type { Shell } from '../../terminal/shells/shell';
import type { History } from '../history/history';
import { storedText } from '../history/stored-text';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import type { Remains, ShellRemains } from '../panes/remains';
import type { Tracker } from '../panes/tracker';
import type { Finder } from './finder';
import { inMemory, linesIn } from './lines';

export interface SearchOptions extends Common<'store'> {
  history: History;
  panes: Panes;
  remains: Remains;
  tracker: Tracker;
}

export interface Query {
  finder: Finder;
  signal: AbortSignal;
  /** Whether the caller may read this shell. */
  reaches(shell: Pick<Shell, 'id' | 'remote'>): boolean;
  /** A page of the pane's conversation, if it has one. */
  entriesBefore: ((before: number | undefined) => Entry[]) | undefined;
}

type Found = Omit<Hit, 'block_id' | 'title'>;

function textOf({ text, tool, problem }: Entry): Buffer {
  const parts = [text, tool?.command, tool?.output, ...(tool?.diffs ?? []).map(({ unified }) => unified)];
  return Buffer.from(`${[...parts, problem?.detail].filter(Boolean).join('\n')}\n`);
}

async function* inConversation({ entriesBefore, finder, signal }: Query): AsyncGenerator<Found> {
  const [seen, pacer] = [new Set<string>(), new Pacer()];
  for (
    let page = entriesBefore?.(undefined) ?? [];
    page[0] && !signal.aborted;
    page = entriesBefore?.(page[0].id) ?? []
  ) {
    const texts = page.map(textOf);
    for await (const { offset, text, match } of linesIn(
      inMemory(Buffer.concat(texts)),
      finder,
      seen,
      signal,
    )) {
      let end = 0;
      const entry = page[texts.findIndex(({ length }) => (end += length) > offset)];
      const command = entry?.tool?.command && storedText(entry.tool.command).command;
      const by = entry?.kind === 'notice' ? undefined : (entry?.by ?? 'agent');
      yield { text, match, shell_id: null, entry_id: entry?.id, command, by };
    }
    if (pacer.due) await pacer.giveWay();
  }
}

export class Search {
  constructor(private readonly options: SearchOptions) {}

  async of(pane: Pane, query: Query): Promise<{ hits: Hit[]; more: boolean }> {
    const { history, panes, tracker } = this.options;
    const changed = new AbortController();
    const stops = [
      history.erased.on((id) => id === pane.id && changed.abort()),
      panes.closed.on((closed) => closed === pane && changed.abort()),
    ];
    const own = { ...query, signal: AbortSignal.any([query.signal, changed.signal]) };
    const lists: Found[][] = [];
    try {
      for (const source of [
        inConversation(own),
        this.#inShell(pane, 'own', own),
        this.#inShell(pane, 'drawer', own),
      ]) {
        const found: Found[] = [];
        for await (const hit of source) if (found.push(hit) > HITS_FROM_ONE) break;
        lists.push(found);
      }
    } finally {
      for (const stop of stops) stop();
    }
    if (!panes.isOpen(pane)) return { hits: [], more: false };
    // What was found may be what has just been erased.
    if (changed.signal.aborted) return this.of(pane, query);
    const named = { block_id: pane.id, title: tracker.titleOf(pane) };
    return {
      hits: lists.flatMap((found) => found.slice(0, HITS_FROM_ONE)).map((hit) => ({ ...named, ...hit })),
      more: lists.some(({ length }) => length > HITS_FROM_ONE),
    };
  }

  async *#inShell(pane: Pane, part: 'own' | 'drawer', query: Query): AsyncGenerator<Found> {
    const { store, history } = this.options;
    const { finder, signal } = query;
    if (signal.aborted || (part === 'own' && pane.record.view !== 'term')) return;
    const shell = part === 'own' ? pane.shell : pane.sharedShell;
    const left = shell ? undefined : this.#leftBy(pane, part);
    const source = shell ?? left;
    if (!source || !query.reaches(source)) return;
    const { id } = source;
    const seen = new Set<string>();
    for await (const { within, ...line } of linesIn(
      shell?.output.log ?? new ShellLog(id, store.logs),
      finder,
      seen,
      signal,
    ))
      yield { ...line, shell_id: id, ...history.printing(id, shell, within) };
    const earlier = shell?.output.inherited ?? left?.past.output;
    if (!earlier) return;
    for await (const { text, match } of linesIn(inMemory(earlier), finder, seen, signal))
      yield { text, match, shell_id: id };
  }

  /** A restored pane may have no shells yet, and what they stored came from their hosts all the same. */
  #leftBy(pane: Pane, part: 'own' | 'drawer'): (ShellRemains & Pick<Shell, 'remote'>) | undefined {
    const { remains } = this.options;
    const left =
      part === 'own' ? { ...remains.own(pane), connection: pane.record.connection } : remains.drawer(pane);
    return left && { ...left, remote: parseConnection(left.connection) };
  }
}
