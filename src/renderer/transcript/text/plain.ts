// Makes a program's output fit to show, and cuts long text short.

/** Strings (OSC, DCS and the like), control sequences, and short escapes. An unfinished string ends with its line. */
const ESCAPES =
  /\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?|\x1b[ -/]*[0-~]?/g;
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/g;
/** A folded line counts as another each time it is this long, as it roughly would once wrapped. */
const LINE_CHARS = 160;
/** More than anyone quotes in a message. Each is folded by itself, so the rest stay one text. */
const FENCED_BLOCKS = 10;
/** A button in place of this few lines would save no room. */
export const SLACK_LINES = 2;

/** Without escape sequences, and with only the last state of a line that was redrawn, such as a progress bar. */
export function readable(text: string): string {
  return text
    .replaceAll(ESCAPES, '')
    .split('\n')
    .map((line) => (line.split('\r').findLast(Boolean) ?? '').replaceAll(CONTROLS, ''))
    .join('\n');
}

export const plainOutput = (text: string): string => readable(text).trimEnd();

/** Shows what would otherwise be invisible or would reorder a command: controls and direction overrides. */
export function revealed(text: string): string {
  return text.replaceAll(
    /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}

/** The first or last lines of a text, or nothing if it is short enough to show whole. */
export function excerpt(text: string, lines: number, from: 'start' | 'end'): string | undefined {
  const take = (count: number): string => {
    const chars = count * LINE_CHARS;
    return from === 'start'
      ? text.slice(0, chars).split('\n', count).join('\n')
      : text.slice(-chars).split('\n').slice(-count).join('\n');
  };
  return take(lines + SLACK_LINES).length === text.length ? undefined : take(lines).toWellFormed();
}

export function showAllText(lines: number): string {
  return lines > 1 ? `Show all ${lines.toLocaleString('en')} lines` : 'Show all';
}

/** A person's message as words and fenced blocks in turn, words first. A fence that is never closed is words. */
export function splitAtFences(text: string): string[] {
  const lines = text.split('\n');
  const parts: string[] = [];
  let start = 0;
  let open: { at: number; fence: string } | undefined;
  for (const [at, line] of lines.entries()) {
    const [, fence, language] = /^(`{3,})([\w+#-]*)$/.exec(line.trimEnd()) ?? [];
    if (!fence || parts.length >= 2 * FENCED_BLOCKS) continue;
    if (!open) open = { at, fence };
    else if (!language && fence.length >= open.fence.length) {
      parts.push(lines.slice(start, open.at).join('\n'), lines.slice(open.at + 1, at).join('\n'));
      start = at + 1;
      open = undefined;
    }
  }
  parts.push(lines.slice(start).join('\n'));
  return parts.map((part, index) => (index % 2 === 0 && parts.length > 1 ? part.trim() : part));
}
