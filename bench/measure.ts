import { readdirSync, readFileSync } from 'node:fs';
import { unless } from '../src/system/errors.ts';

export const percentile = (values: number[], rank: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length * rank) / 100)]!;
export const median = (values: number[]) => percentile(values, 50);

/** The unit of the times in `/proc/PID/stat`. */
const TICK_MS = 10;
const GONE = ['ENOENT', 'ESRCH'];
const readProc = (pid: number | string, name: string) =>
  unless(GONE, () => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? '';
const threadsOf = (pid: number | string) => unless(GONE, () => readdirSync(`/proc/${pid}/task`)) ?? [];
const childrenOf = (pid: number | string) =>
  threadsOf(pid).flatMap((thread) => readProc(pid, `task/${thread}/children`).split(' ').filter(Boolean));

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

/** The processor time so far of a process's own threads. Linux only. */
export function ownProcessorMs(pid: number): number {
  const times = threadsOf(pid).map((thread) =>
    Number(readProc(pid, `task/${thread}/schedstat`).split(' ')[0]),
  );
  return times.reduce((sum, time) => sum + time) / 1e6;
}

/** The processor time so far of a process and its descendants, those that have ended included. Linux only. */
export function processorMsSoFar(pid: number | string): number {
  const ticks = readProc(pid, 'stat').split(') ').at(-1)!.split(' ').slice(11, 15);
  const own = ticks.reduce((sum, count) => sum + TICK_MS * Number(count), 0);
  return childrenOf(pid).reduce((sum, child) => sum + processorMsSoFar(child), own);
}

/** The memory of a process and its descendants, with each shared page divided among those that have it. Linux only. */
export function memoryBytes(pid: number | string): number {
  const own = Number(/^Pss:\s+(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0) * 1024;
  return childrenOf(pid).reduce((sum, child) => sum + memoryBytes(child), own);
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
