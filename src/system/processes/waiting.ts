// Whether a job is waiting for its terminal, from what Linux's /proc says that each of its threads is blocked on.
// The system call is shown only to a process's ancestors, and the kernel function that it sleeps in to its owner.

/**
 * `reading`: a program is doing nothing but read it. `polling`: it is among the things that a program waits for.
 * `maybe`: that cannot be known, as on other systems and for a program with other rights, such as sudo.
 */
export type TerminalWait = 'reading' | 'polling' | 'maybe' | 'no';

export interface JobWait {
  wait: TerminalWait;
  /** One of its threads is on a processor. */
  working: boolean;
  /** It runs something else on a terminal of its own, and would read ours whatever that was doing. */
  relays: boolean;
}

/** /proc here, or a copy of a part of another machine's. Each gives nothing for what is out of reach. */
export interface Proc {
  /** As `uname -m` names it. */
  machine: string;
  list(folder: string): string[];
  read(file: string): string | undefined;
  link(file: string): string | undefined;
  memory(pid: number, address: bigint, bytes: number): Buffer | undefined;
}

type Call = 'read' | 'poll' | 'select' | 'epoll' | 'ring';

const ARM: Record<Call, number[]> = {
  read: [63, 65],
  poll: [73],
  select: [72],
  epoll: [22, 441],
  ring: [426],
};
const CALLS: Record<string, Record<Call, number[]>> = {
  x86_64: { read: [0, 19], poll: [7, 271], select: [23, 270], epoll: [232, 281, 441], ring: [426] },
  aarch64: ARM,
  arm64: ARM,
};
/** Kernel functions in which a thread is surely not waiting for a terminal. */
const OTHER_SLEEPS =
  /nanosleep|do_wait|pipe_|futex|sigsuspend|sigtimedwait|pause|accept|unix_stream|sk_wait|_lock|signal_stop/;
/** Bounds the time for which one look blocks. A job with more is doing something other than asking a question. */
const THREADS = 200;
const DESCRIPTORS = 1024;
/** POLLIN and POLLRDNORM, which have the same values for epoll. */
const READABLE = 0x41;
const POLLFD_BYTES = 8;
const STRONGEST_FIRST: TerminalWait[] = ['reading', 'polling', 'maybe', 'no'];

export function jobWait(proc: Proc, pids: readonly number[], device: string | undefined): JobWait {
  const threads = pids
    .flatMap((pid) => {
      const ids = proc.list(`/proc/${pid}/task`);
      return ids.map((id) => ({ pid, folder: `/proc/${pid}/task/${id}`, alone: ids.length === 1 }));
    })
    .slice(0, THREADS);
  const waits = threads.map((thread) => threadWait(proc, thread, device));
  const wait = STRONGEST_FIRST.find((kind) => waits.includes(kind)) ?? (waits.length > 0 ? 'no' : 'maybe');
  const hasTerminal = (pid: number): boolean =>
    proc
      .list(`/proc/${pid}/fd`)
      .slice(0, DESCRIPTORS)
      .some((name) => proc.link(`/proc/${pid}/fd/${name}`)?.endsWith('/ptmx'));
  return { wait, working: waits.includes('working'), relays: wait !== 'no' && pids.some(hasTerminal) };
}

function threadWait(
  proc: Proc,
  { pid, folder, alone }: { pid: number; folder: string; alone: boolean },
  device: string | undefined,
): TerminalWait | 'working' {
  const isTerminal = (descriptor: number): boolean => {
    const file = proc.link(`/proc/${pid}/fd/${descriptor}`);
    return file !== undefined && (file === device || file === '/dev/tty');
  };
  const watchedBy = (epoll: number): number[] =>
    [...(proc.read(`/proc/${pid}/fdinfo/${epoll}`) ?? '').matchAll(/^tfd: *(\d+) +events: *(\w+)/gm)]
      .filter(([, , events = '']) => parseInt(events, 16) & READABLE)
      .slice(0, DESCRIPTORS)
      .map(([, descriptor]) => Number(descriptor));
  const among = (descriptors: number[] | undefined): TerminalWait => {
    if (!descriptors) return 'maybe';
    // It is a read with a time limit, such as bash's `read -t`.
    if (alone && descriptors.length > 0 && descriptors.every(isTerminal)) return 'reading';
    return descriptors.some((each) => isTerminal(each) || watchedBy(each).some(isTerminal))
      ? 'polling'
      : 'no';
  };

  const [number, first = '0', second = '0'] = proc.read(`${folder}/syscall`)?.trim().split(' ') ?? [];
  if (number === 'running') return 'working';
  const calls = CALLS[proc.machine];
  if (number === undefined || !calls) {
    const sleep = proc.read(`${folder}/wchan`) ?? '';
    if (/ep_?poll/.test(sleep)) return among(proc.list(`/proc/${pid}/fdinfo`).map(Number).flatMap(watchedBy));
    if (OTHER_SLEEPS.test(sleep)) return 'no';
    // Sockets are read in `wait_woken` too.
    const hasSocket = proc
      .list(`/proc/${pid}/fd`)
      .some((name) => proc.link(`/proc/${pid}/fd/${name}`)?.startsWith('socket:'));
    return /n_tty_read|wait_woken/.test(sleep) && alone && !hasSocket ? 'reading' : 'maybe';
  }
  const is = (call: Call): boolean => calls[call].includes(Number(number));
  // A server may keep one of its threads reading, only to notice that its input has closed.
  if (is('read')) return isTerminal(Number(first)) ? (alone ? 'reading' : 'polling') : 'no';
  if (is('epoll')) return among(watchedBy(Number(first)));
  if (is('poll')) return among(polled(proc, pid, BigInt(first), Number(second)));
  if (is('select')) return among(selected(proc, pid, BigInt(second), Number(first)));
  return is('ring') ? 'maybe' : 'no';
}

/** The descriptors that an array of `struct pollfd` asks to read. */
function polled(proc: Proc, pid: number, address: bigint, count: number): number[] | undefined {
  const length = Math.min(count, DESCRIPTORS);
  const array = length === 0 ? Buffer.alloc(0) : proc.memory(pid, address, length * POLLFD_BYTES);
  return (
    array &&
    Array.from({ length }, (_, index) => index * POLLFD_BYTES)
      .filter((at) => array.readInt16LE(at + 4) & READABLE)
      .map((at) => array.readInt32LE(at))
  );
}

/** The descriptors in an `fd_set`. */
function selected(proc: Proc, pid: number, address: bigint, count: number): number[] | undefined {
  const length = address === 0n ? 0 : Math.min(count, DESCRIPTORS);
  // A set with room for one descriptor needs no reading, which cannot be done on another machine.
  if (length === 1) return [0];
  const set = length === 0 ? Buffer.alloc(0) : proc.memory(pid, address, Math.ceil(length / 8));
  return (
    set && Array.from({ length }, (_, bit) => bit).filter((bit) => set.readUInt8(bit >> 3) & (1 << (bit % 8)))
  );
}
