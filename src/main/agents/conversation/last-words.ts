import type { Transcript } from '../transcript/transcript';

/** Enough for two lines of a list. */
const WORDS_CHARS = 200;

/** The start of the agent's reply to the last message, as one line without Markdown's commonest marks. */
export function lastWords(transcript: Transcript): string | undefined {
  const reply = transcript.last('assistant');
  if (!reply || reply.id < (transcript.last('user')?.id ?? 0)) return undefined;
  const line = reply.text
    .slice(0, 2 * WORDS_CHARS)
    .replaceAll(/^\s*(#+|>|[-*]|```\w*)(\s|$)|\*\*|`/gm, '')
    .replaceAll(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim();
  return (line.length > WORDS_CHARS ? `${line.slice(0, WORDS_CHARS)}…` : line).toWellFormed() || undefined;
}
