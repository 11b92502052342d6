// What the app holds while only the lasting panes are open, and how far that may move between two such moments.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { LOG_BYTES, MIB } from '../src/shared/limits.ts';
import { until } from '../test/support/wait.ts';
import type { Stage } from './stage.ts';
import { anonymousBytes, descriptors, explained } from './system.ts';

/** How much each figure may grow. */
const SLACK = {
  processes: 0,
  descriptors: 0,
  /** Its shared memory comes and goes, and it opens three caches of five files each when it likes. */
  "Chromium's descriptors": 30,
  /** Compiled code, and the screens of the last ten closed panes. */
  'main heap, MiB': 12,
  /** The allocator keeps much of what a flood made it take, and SQLite's cache fills. */
  'main memory, MiB': 96,
  /** Two logs that are still filling, and the pages that closed panes have freed. */
  'database, MiB': (4 * LOG_BYTES) / MIB,
  'page heap, MiB': 12,
  /** A screen's rows, which differ with what it shows. */
  'page nodes': 300,
  'page listeners': 50,
};
type Figure = keyof typeof SLACK;
export type Usage = Record<Figure, number> & {
  /** Its processes and descriptors, so that a failure can name the new ones. */
  held: string[];
};

const FIGURES = Object.keys(SLACK) as Figure[];
const mib = (bytes: number) => Math.round((bytes / MIB) * 10) / 10;

async function look({ app }: Stage): Promise<Usage> {
  const heap = await app.inspector.mainHeapBytes();
  const page = await app.inspector.pageUsage();
  const open = descriptors(app.pid);
  const profile = join(app.dataFolder, 'window');
  const chromiums = open.filter((target) => target.startsWith(profile) || target.startsWith('/dev/shm/'));
  const { processes } = app;
  return {
    held: [
      ...processes.map(({ pid, name }) => `${name} ${pid}`),
      ...open.filter((one) => !chromiums.includes(one)),
    ],
    processes: processes.length,
    descriptors: open.length - chromiums.length,
    "Chromium's descriptors": chromiums.length,
    'main heap, MiB': mib(heap),
    'main memory, MiB': mib(anonymousBytes(app.pid)),
    'database, MiB': mib(statSync(app.database).size),
    'page heap, MiB': mib(page.heapBytes),
    'page nodes': page.nodes,
    'page listeners': page.listeners,
  };
}

/** Looks until two looks agree on the descriptors and processes, since the last act's may still be closing. */
export async function baseline(stage: Stage): Promise<Usage> {
  const { app, ledger } = stage;
  // The shells that start git are kept for some seconds. Counted now, they would make room for a leak.
  await ledger.becomes(7, 'the shells that start git end by themselves', async () => [
    app.processes.filter(({ name, parent }) => name === 'sh' && parent === app.pid),
    [],
  ]);
  let last: Usage | undefined;
  return until(
    () => look(stage),
    (now) => {
      const steady = now.processes === last?.processes && now.descriptors === last.descriptors;
      last = now;
      return steady;
    },
  );
}

export async function returnsTo(stage: Stage, start: Usage): Promise<Usage> {
  let now = start;
  await stage.ledger.becomes(9, 'descriptors, processes and memory return to where they began', async () => {
    now = await look(stage);
    const grown = FIGURES.filter((figure) => now[figure] > start[figure] + SLACK[figure]);
    const fresh = grown.length > 0 ? now.held.filter((one) => !start.held.includes(one)) : [];
    const figures = grown.map((figure) => `${figure}: ${start[figure]}, then ${now[figure]}`);
    return [[...figures, ...fresh.map((one) => `new: ${explained(one)}`)], []];
  });
  return now;
}

export function usageTable(columns: Record<string, Usage>): string {
  const row = (name: string, cells: unknown[]) =>
    name.padEnd(30) + cells.map((cell) => String(cell).padStart(14)).join('');
  const usages = Object.values(columns);
  return [
    row('', [...Object.keys(columns), 'may grow by']),
    ...FIGURES.map((figure) => row(figure, [...usages.map((usage) => usage[figure]), SLACK[figure]])),
  ].join('\n');
}
