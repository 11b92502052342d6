// What a search takes output to say. A scratch terminal would be exact, and a hundred times too slow for every log.

/**
 * Where a line editor passes the right margin, it prints a space and a return. zsh then draws the next character twice.
 * In the log's bytes, that character may be four long. A line of progress, or a padded one, returns to be drawn over.
 */
const WRAP = String.raw` \r(?!\n)(?<!(?:\d%[^\r\n]{0,50}|\.\.\. ?| {2}) \r)(?:\x1b\[K[^\r\n]{1,4}\r)?`;
/** What may stand between two letters of a word: colours, links, and a wrap. */
export const WITHIN_WORD = String.raw`\x1b(?:\[[0-?]*[mK]|\]8;[^\x07\x1b]*(?:\x07|\x1b\\)|\(B|\\)|${WRAP}`;
/** Text interfaces move the cursor to the right in place of printing spaces. */
export const MOVE_RIGHT = String.raw`\x1b\[\d*[CG]`;

const TO_ANOTHER_ROW = /\x1b\[[\d;]*[ABEFHJdf]|\x1b\[[01]?G|\x1b[DEMc8]/g;
const GAP = new RegExp(`${MOVE_RIGHT}|\u00a0`, 'g');
const UNSEEN = new RegExp(
  [
    WRAP,
    String.raw`\x1b[\]PX^_][^\x07\x18\x1a\x1b\n]*(?:\x07|\x1b\\)?`,
    String.raw`\x1b\[[0-?]*[ -/]*[@-~]?|\x1b[ -/]*[0-~]?`,
    String.raw`[\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]`,
  ].join('|'),
  'g',
);
/** Not a return, which after a space would be taken for a wrap. Regular expressions end a line at this too. */
const NEW_ROW = '\u2028';

/** Keeps every line feed. Text that a program drew on another row is parted by other line breaks. */
export function flatten(output: string): string {
  return output.replaceAll(TO_ANOTHER_ROW, NEW_ROW).replaceAll(GAP, ' ').replaceAll(UNSEEN, '');
}

export const rowsOf = (output: string): string[] => flatten(output).split(/[\r\n\u2028]/);
