// How a command's result, author and times are put into words, in its mark and in the history alike.
import type { Actor } from '@shared/api/commands';
import type { HistoryEntry } from '@shared/api/history';

export type Ending = Pick<HistoryEntry, 'running' | 'exit_code' | 'duration_ms'>;
export type Outcome = 'working' | 'done' | 'failed' | 'unknown';

export const ACTOR_NAMES: Record<Actor, string> = { human: 'You', agent: 'Agent', device: 'Device' };
const RUN_BY: Record<Actor, string> = {
  human: 'by you',
  agent: 'by the agent',
  device: 'from a paired device',
};

export function outcomeOf({ running, exit_code }: Ending): Outcome {
  if (running) return 'working';
  if (exit_code === null) return 'unknown';
  return exit_code === 0 ? 'done' : 'failed';
}

export function outcomeText(ending: Ending): string {
  return {
    working: 'Running',
    done: 'Succeeded',
    failed: `Failed with exit code ${ending.exit_code}`,
    unknown: 'Exit code unknown',
  }[outcomeOf(ending)];
}

export function durationText(ms: number): string {
  if (ms < 1) return '<1 ms';
  if (ms < 1000) return `${ms} ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function summaryOf(command: Ending & { by: Actor }): string {
  const took = command.duration_ms === null ? '' : `, took ${durationText(command.duration_ms)}`;
  return `${outcomeText(command)}, run ${RUN_BY[command.by]}${took}`;
}

/** The time for today, the day for this year, and otherwise the date. */
export function whenText(ms: number, now: Date, locale?: string): string {
  const then = new Date(ms);
  if (then.toDateString() === now.toDateString())
    return then.toLocaleTimeString(locale, { timeStyle: 'short' });
  const year = then.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return then.toLocaleDateString(locale, { day: 'numeric', month: 'short', year });
}
