// Which of the queries that programs wait for each version of tmux leaves unanswered.
import type { Query } from '../../terminal/transport';

const KEYBOARD_FLAGS: Query = { asks: /\x1b\[\?u/, answer: /^\x1b\[\?\d+u/ };
const STATUS_REPORTS: Query = { asks: /\x1b\]7501;\?(?:\x07|\x1b\\)/, answer: /^\x1b\]7501;/ };
const DEFAULT_COLOURS: Query = { asks: /\x1b\]1[01];\?(?:\x07|\x1b\\)/, answer: /^\x1b\]1[01];/ };

/** Nothing for a version that is not known, which may answer them all: a program must not get two answers. */
export function unansweredBy(version: string): Query[] {
  if (/^3\.[01][a-z]?$/.test(version)) return [KEYBOARD_FLAGS, STATUS_REPORTS, DEFAULT_COLOURS];
  return /^3\.[2-6][a-z]?$/.test(version) ? [KEYBOARD_FLAGS, STATUS_REPORTS] : [];
}
