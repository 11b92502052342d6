import { readdirSync, readFileSync } from 'node:fs';
import { unless } from '../src/system/errors.ts';

export const percentile = (values: number[], rank: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length * rank) / 100)]!;
export const median = (values: number[]) => percentile(values, 50);

/** Nanoseconds on a processor, for every thread of a process and its descendants. */
function threadTimes(pid: string): [thread: string, nanoseconds: number][] {
  return readdirSync(`/proc/${pid}/task`).flatMap((thread) => {
    const read = (name: string) => readFileSync(`/proc/${pid}/task/${thread}/${name}`, 'utf8');
    const children = read('children').split(' ').filter(Boolean);
    return [
      [thread, Number(read('schedstat').split(' ')[0])] as [string, number],
      ...children.flatMap(threadTimes),
    ];
  });
}

/** The processor time that a process and its descendants use during some work. Linux only. */
export async function processorMs(pid: number, work: () => Promise<unknown>): Promise<number> {
  const before = new Map(threadTimes(String(pid)));
  await work();
  return (
    threadTimes(String(pid)).reduce((sum, [thread, time]) => sum + time - (before.get(thread) ?? 0), 0) / 1e6
  );
}

/**
 * The memory of a process and its descendants. With `Pss` a shared page is divided among those that have it, and with
 * `Rss` it counts for each. Linux only.
 */
export function memoryBytes(pid: number | string, kind: 'Pss' | 'Rss' = 'Pss'): number {
  const gone = ['ENOENT', 'ESRCH'];
  const read = (name: string) => unless(gone, () => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? '';
  const threads = unless(gone, () => readdirSync(`/proc/${pid}/task`)) ?? [];
  const children = threads.flatMap((thread) => read(`task/${thread}/children`).split(' ').filter(Boolean));
  const own = Number(new RegExp(`^${kind}:\\s+(\\d+)`, 'm').exec(read('smaps_rollup'))?.[1] ?? 0) * 1024;
  return children.reduce((sum, child) => sum + memoryBytes(child, kind), own);
}

/** Takes each measure in turn, after one turn to warm up, and gives the medians. */
export async function interleaved<Name extends string>(
  measures: Record<Name, () => Promise<number>>,
  rounds = 5,
): Promise<Record<Name, number>> {
  const all = (Object.keys(measures) as Name[]).map((name) => ({ name, found: [] as number[] }));
  for (let round = 0; round <= rounds; round++)
    for (const { name, found } of all) found.push(await measures[name]());
  return Object.fromEntries(all.map(({ name, found }) => [name, median(found.slice(1))])) as Record<
    Name,
    number
  >;
}

export const figures = (found: Record<string, number>, unit: string) =>
  Object.entries(found)
    .map(([name, value]) => `${name} ${value.toFixed(1)} ${unit}`)
    .join(', ');
