import type { Transcript } from './transcript';

/** Enough for two lines of a list. */
const WORDS_CHARS = 200;

/** The start of a reply, as one line without Markdown's commonest marks. */
export function briefly(reply: string): string | undefined {
  const line = reply
    .slice(0, 2 * WORDS_CHARS)
    .replaceAll(/^\s*(#+|>|[-*]|```\w*)(\s|$)|\*\*|`/gm, '')
    .replaceAll(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim();
  return (line.length > WORDS_CHARS ? `${line.slice(0, WORDS_CHARS)}…` : line).toWellFormed() || undefined;
}

/** The start of the agent's reply to the last message. */
export function lastWords(transcript: Transcript): string | undefined {
  const reply = transcript.last('assistant');
  return reply && reply.id > (transcript.last('user')?.id ?? 0) ? briefly(reply.text) : undefined;
}
