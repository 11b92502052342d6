// Waiting for a condition, with an error that shows what was there instead. It imports only Node.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from './client';

/** Only bounds a hang. */
const GIVE_UP_MS = 40_000;
const POLL_MS = 10;

/** Looks until `accept` passes, and gives what it then saw. */
export async function until<T>(
  look: () => T | Promise<T>,
  accept: (seen: T) => unknown,
  complain: (seen: T) => string = (seen) => `Gave up waiting, at ${JSON.stringify(seen)}`,
): Promise<T> {
  const deadline = Date.now() + GIVE_UP_MS;
  for (;;) {
    const seen = await look();
    if (accept(seen)) return seen;
    if (Date.now() > deadline) throw new Error(complain(seen));
    await sleep(POLL_MS);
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
