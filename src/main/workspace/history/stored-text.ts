// What the history keeps of a command's text: its start, without the secrets that can be recognised.
import { MASK } from '@shared/api/history';
import { findSecrets } from '@system/secrets';
import type { CommandRecord } from '../../storage/database/history-store';
import { namedSecrets, type Range } from './named-secrets';

/** A longer command is a file being written, and its start is enough to find it by. */
export const COMMAND_CHARS = 16_384;
/** Longer than the longest private key, so that a secret which the cut would part is still recognised. */
const MARGIN_CHARS = 16_384;
/** The rules report such a URL whole. Without a query, which could hold more, only its password is secret. */
const URL_PASSWORD = /^[\w+]+:\/\/[^:/@]*:(.+)@[^=]*$/d;

/** Where each secret is, in order. A rule may know a secret by the name before it, so its repeats are looked for too. */
function secretRanges(text: string): Range[] {
  const ranges = namedSecrets(text);
  for (const secret of new Set(findSecrets(text, 'command').map((match) => match.secret))) {
    const [from, to] = URL_PASSWORD.exec(secret)?.indices?.[1] ?? [0, secret.length];
    for (let at = text.indexOf(secret); secret && at !== -1; at = text.indexOf(secret, at + secret.length))
      ranges.push([at + from, at + to]);
  }
  return ranges.toSorted(([a], [b]) => a - b);
}

export function storedText(text: string): Pick<CommandRecord, 'command' | 'truncated' | 'masked'> {
  const start = text.slice(0, COMMAND_CHARS);
  let [command, end] = ['', 0];
  for (const [from, to] of secretRanges(text.slice(0, COMMAND_CHARS + MARGIN_CHARS))) {
    if (from >= start.length) break;
    // Two rules may find overlapping parts of one secret.
    if (from >= end) command += start.slice(end, from) + MASK;
    end = Math.max(end, to);
  }
  return {
    command: (command + start.slice(end)).toWellFormed(),
    truncated: text.length > COMMAND_CHARS,
    masked: end > 0,
  };
}
