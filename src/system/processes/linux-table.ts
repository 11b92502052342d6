// The process table on Linux. /proc gives no snapshot, so this allows for processes that fork, exit or become another
// program while it is read, as a daemon does in the very moment when the command that started it ends.
import { readdir } from 'node:fs/promises';
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import { chunk, once } from 'es-toolkit';
import { childrenOf, LOCAL_PROC, parseStat, readArgv, readMarker, readStat, type Stat } from './linux';
import type { ProcessInfo } from './process-info';

/** Processes read in one turn of the event loop: about a millisecond of work, and few open files. */
const BATCH_PROCESSES = 32;
/** Outside a container, this is the thread that starts the kernel's others. */
const KERNEL_PARENT = 2;
/** On a busy machine some process has always just ended. A daemon forks twice. */
const LISTINGS = 4;
/** A program is loaded within a millisecond, unless the machine is busy or its disk is slow. */
const LOADING = { looks: 100, pauseMs: 5 };

type Markers = Map<string, string | undefined>;

/** What the last listing found. A program has its marker from its start or not at all, so each is read once. */
let lastMarkers: Markers = new Map();

const programOf = ({ pid, started, environmentAt, name }: Stat): string =>
  `${pid} ${started} ${environmentAt} ${name}`;

/** Some sandboxes, such as gVisor, leave the fields that tell at zero for every process. */
const tellsLoading = once((): boolean => !readStat(process.pid)?.isLoading);

/** They are most of the table on a quiet machine, and one read names them all. */
function kernelThreads(): number[] {
  const isKernels = parseStat(LOCAL_PROC.read(`/proc/${KERNEL_PARENT}/stat`) ?? '')?.name === 'kthreadd';
  return isKernels ? childrenOf(KERNEL_PARENT) : [];
}

/** Nothing if it has ended. What is found is added to `markers`. */
async function readMarked(
  pid: number,
  markers: Markers,
): Promise<(Stat & Pick<ProcessInfo, 'marker'>) | undefined> {
  for (let stat = readStat(pid), looks = 1; stat; looks++) {
    const program = programOf(stat);
    const isKnown = lastMarkers.has(program);
    const marker = isKnown ? lastMarkers.get(program) : await readMarker(pid);
    const now = isKnown || marker ? stat : readStat(pid);
    const isLoading = now?.isLoading && tellsLoading();
    if (now && !isLoading && programOf(now) === program) markers.set(program, marker);
    if (markers.has(program) || marker || looks === LOADING.looks) return { ...stat, marker };
    if (isLoading) await delay(LOADING.pauseMs);
    stat = readStat(pid);
  }
  return undefined;
}

/** Without `commands`, each process's name stands for its command line, which is then not read. */
export async function listLinuxProcesses(commands = true): Promise<ProcessInfo[]> {
  const markers: Markers = new Map();
  const table: ProcessInfo[] = [];
  /** False if it has ended. */
  const add = async (pid: number): Promise<boolean> => {
    const found = await readMarked(pid, markers);
    const argv = found && commands ? await readArgv(pid) : [];
    if (found) table.push({ ...found, command: argv.join(' ') || found.name });
    return found !== undefined;
  };
  const seen = new Set(kernelThreads());
  // One that ended before it was read may have left a child that is not in the listing.
  for (let listings = 0, whole = false; !whole && listings < LISTINGS; listings++) {
    const pids = (await readdir('/proc'))
      .map(Number)
      .filter((pid) => Number.isInteger(pid) && !seen.has(pid));
    whole = true;
    for (const batch of chunk(pids, BATCH_PROCESSES)) {
      for (const pid of batch) seen.add(pid);
      if ((await Promise.all(batch.map(add))).includes(false)) whole = false;
      await nextTurn();
    }
  }
  lastMarkers = markers;
  return table.sort((a, b) => a.pid - b.pid);
}
