// Waiting for a condition, with an error that shows what was there instead. It imports only Node.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from './client';

/** Only bounds a hang. */
const GIVE_UP_MS = 40_000;
/** The pause between looks is a tenth of the time waited so far, within these bounds. Most looks are requests. */
export const POLL_MS = { least: 10, most: 100 };

/** Looks until `accept` passes, and gives what it then saw. */
export async function until<T>(
  look: () => T | Promise<T>,
  accept: (seen: T) => unknown,
  complain: (seen: T) => string = (seen) => `Gave up waiting, at ${JSON.stringify(seen)}`,
): Promise<T> {
  const start = Date.now();
  for (;;) {
    const seen = await look();
    if (accept(seen)) return seen;
    const waited = Date.now() - start;
    if (waited > GIVE_UP_MS) throw new Error(complain(seen));
    await sleep(Math.min(POLL_MS.most, Math.max(POLL_MS.least, waited / 10)));
  }
}

/** Waits until a shell's screen shows `wanted`, and gives its text: right-trimmed lines, without the blank end. */
export function screenShows(owner: Client, shell: string, wanted: string | RegExp): Promise<string> {
  return until<string>(
    async () => (await owner.get(`shells/${shell}/screen`)).lines.join('\n').trimEnd(),
    (text) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text)),
    (text) => `The screen never showed ${String(wanted)}. It shows:\n${text}`,
  );
}
