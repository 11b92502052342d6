// Watches a shell that an agent will use until its first marked prompt, to see whether its start-up files keep it
// from ever getting there.
import { nextSignal } from '@system/next-signal';
import { isOwnShell, observe, type Observation, startUpQuestion } from './diagnosis';
import { QuietClock } from './quiet-clock';
import type { Shell } from './shell';

/** Most shells are at their prompt before the first look. */
const LOOK_MS = 200;
/** A line editor may read the terminal's answers to its queries before it draws a prompt, but not for this long. */
const READING_MS = 1000;
/** A profile that goes on printing is stuck after this many looks. */
const MOST_LOOKS = 300;

/** The program that has taken the shell's place, or its terminal. */
function successor(
  shell: Shell,
  { foreground, wait, fullScreen, otherShell }: Observation,
): string | undefined {
  const { scripted, found } = shell.integration ?? {};
  // The start script is `sh -c` until it has become the shell.
  if (scripted && (!found || foreground?.argv[1] === '-c')) return undefined;
  const other = foreground && !isOwnShell(shell, foreground) ? foreground : undefined;
  const taken =
    (other && other.pid === (found?.pid ?? shell.pid)) || ((otherShell || fullScreen) && wait !== 'no');
  return taken ? (other?.name ?? 'another program') : undefined;
}

/** What else the start-up files do, as words that follow "start-up files". */
function obstacle(observed: Observation, looks: number, silentMs: number): string | undefined {
  const { wait, quietMs } = observed;
  if (startUpQuestion(observed)) return undefined;
  if ((wait === 'reading' || wait === 'polling') && quietMs >= READING_MS)
    return 'leave no prompt that Tandem can mark';
  return quietMs >= silentMs || looks >= MOST_LOOKS ? 'do not finish' : undefined;
}

/**
 * Resolves with what is in the way, or with nothing once there is a prompt, or the shell or `trial` has ended. Files
 * that are silent for `silentMs` are taken to be stuck.
 */
export async function watchStartUp(
  shell: Shell,
  silentMs: number,
  trial: AbortSignal,
): Promise<string | undefined> {
  const quietClock = new QuietClock();
  const cleanUp = [
    quietClock.watch(),
    ...[shell.printed, shell.typed].map((source) => source.on(() => quietClock.stir())),
  ];
  const goesOn = (): boolean => shell.onTrial && !trial.aborted;
  let suspect: string | undefined;
  try {
    for (let looks = 0; goesOn();) {
      await nextSignal([shell.stopped], LOOK_MS, trial);
      const { connecting, disconnected } = shell.state;
      if (connecting || disconnected) quietClock.stir();
      else if (goesOn()) {
        const observed = await observe(shell, 'shell', quietClock.ms);
        if (!observed || !goesOn()) break;
        looks = startUpQuestion(observed) ? 0 : looks + 1;
        // It takes two looks, since one can catch a process between its fork and its exec.
        const program = successor(shell, observed);
        if (program && program === suspect) return `hand the terminal to ${program}`;
        suspect = program;
        const cause =
          !program &&
          obstacle({ ...observed, quietMs: Math.min(observed.quietMs, quietClock.ms) }, looks, silentMs);
        if (cause) return cause;
      }
    }
    return undefined;
  } finally {
    for (const undo of cleanUp) undo();
  }
}
