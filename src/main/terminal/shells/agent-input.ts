// An agent's `input`: text, then keys, spaced as a person would space them.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Refusal } from '@shared/api/shells';
import { encodeKey } from '../input/keys';
import type { Shell } from './shell';

/**
 * Some programs take an Enter that closely follows text as part of a paste, and most take a key that closely
 * follows Escape as Alt with that key. This outlasts the windows that they use.
 */
export const KEY_PAUSE_MS = 150;

/** `partly` is set when the refusal came after some of it was typed. `check` runs before each write, and may throw. */
export async function sendAgentInput(
  shell: Shell,
  text: string,
  keys: readonly string[],
  check?: () => void,
): Promise<{ reason: Refusal; partly: boolean } | undefined> {
  const applicationCursor = shell.running && shell.output.screen.modes.applicationCursor;
  const bursts = [text];
  for (const [index, name] of keys.entries()) {
    const key = encodeKey(name, applicationCursor);
    const last = bursts.at(-1) ?? '';
    if (last.endsWith('\x1b') || (index === 0 && last !== '')) bursts.push(key);
    else bursts[bursts.length - 1] = last + key;
  }
  for (const [index, burst] of bursts.entries()) {
    if (index > 0) await sleep(KEY_PAUSE_MS);
    check?.();
    const reason = shell.writeAsAgent(burst);
    if (reason) return { reason, partly: index > 0 };
  }
  return undefined;
}
