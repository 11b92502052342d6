// The keys that follow Ctrl+], and the page that lists them.
import { textFrame } from './frame';
import { bold, type Host, type Page } from './page';

export const PREFIX = '\x1d';

export const KEYS = {
  d: 'Detach, and leave everything running',
  w: 'List the panes',
  n: 'Next pane',
  p: 'Previous pane',
  l: 'The pane that you were last in',
  k: 'The next pane that needs you',
  a: 'Answer an approval',
  j: 'Show the drawer, or the pane again',
  t: 'Take over from an agent, or hand back',
  c: 'Open a terminal',
  r: 'Start an ended process again, or retry a turn',
  '[': 'Scroll back',
  '?': 'This list',
};
export type Key = keyof typeof KEYS;

export function helpPage(host: Host): Page {
  const lines = Object.entries({ ...KEYS, 'Ctrl+]': 'Send Ctrl+] itself' }).map(
    ([key, what]) => `  ${bold(key.padEnd(8))}${what}`,
  );
  return {
    hint: 'Any key goes back',
    frame: () => ({
      ...textFrame(['Press Ctrl+], and then:', '', ...lines], host.room, Infinity),
      cursor: undefined,
    }),
    take: (typed) => typed.some(({ type }) => type === 'key') && host.uncover(),
  };
}
