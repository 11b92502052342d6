/**
 * Keeps a view from answering a program's queries, which only the screen does. It works in the
 * parser because `onData` cannot be filtered: Shift+F3 looks exactly like a cursor report.
 */
import type { IFunctionIdentifier } from '@xterm/headless';
import { enableFocusReports, type HookableTerminal, rewriteColors, rewriteParams } from './hooks';

const CSI_QUERIES: readonly IFunctionIdentifier[] = [
  { final: 'n' }, // status, cursor position
  { prefix: '?', final: 'n' }, // cursor position, colour scheme
  { final: 'c' }, // device attributes
  { prefix: '>', final: 'c' },
  { intermediates: '$', final: 'p' }, // whether a mode is set
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '>', final: 'q' }, // name and version
  { prefix: '?', final: 'u' }, // kitty keyboard flags
];

const PUSH_TITLE = 22;
const POP_TITLE = 23;
const FOCUS_REPORTS = 1004;
const COLOR_SCHEME_REPORTS = 2031;
const NO_MODE = 0;

export function muteQueries(terminal: HookableTerminal): void {
  const { parser } = terminal;
  for (const id of CSI_QUERIES) parser.registerCsiHandler(id, () => true);
  parser.registerCsiHandler({ final: 't' }, ([action]) => action !== PUSH_TITLE && action !== POP_TITLE);
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);

  // xterm skips an empty slot, so the colours that the same sequence sets still take effect.
  rewriteColors(terminal, (data) => data.replaceAll(/(?<=^|;)\?(?=;|$)/g, ''));

  // Two modes make a view speak unasked: 1004 once, as it is set, and 2031 whenever a colour changes.
  rewriteParams(terminal, { prefix: '?', final: 'h' }, (mode) => {
    if (mode === FOCUS_REPORTS) enableFocusReports(terminal);
    return mode === FOCUS_REPORTS || mode === COLOR_SCHEME_REPORTS ? NO_MODE : mode;
  });
}
