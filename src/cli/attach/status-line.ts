// The outer terminal's last row: where the person is, and what waits for them.
import type { AppState, PaneState } from '@shared/state';
import { textFrame } from './frame';
import { needsPerson, oneLine, statusOf } from './page';

export interface Situation {
  app: AppState;
  pane: PaneState | undefined;
  drawer: boolean;
  /** A question covers the pane, and its keys need the room. */
  covered: boolean;
  /** It replaces the rest. */
  note: string | undefined;
  hint: string | undefined;
  cols: number;
}

function factsOf({ app, pane, drawer }: Situation): (string | false | undefined)[] {
  const shell = drawer ? pane?.sharedShell : pane?.shell;
  const others = Object.values(app.panes).filter((each) => each !== pane && needsPerson(each)).length;
  return [
    pane && pane.approvals.length > 0
      ? 'asks: Ctrl+] a'
      : pane && statusOf(pane) !== 'idle' && statusOf(pane),
    !drawer && Boolean(pane?.sharing?.secret) && 'password: Ctrl+] j',
    typeof shell?.exitCode === 'number' && `exit code ${shell.exitCode}`,
    Boolean(shell?.disconnected) && 'not connected',
    shell?.takenOver ? 'taken over' : shell?.leased && 'an agent is typing',
    others > 0 && `${others} more need${others === 1 ? 's' : ''} you: Ctrl+] k`,
  ];
}

/** Laying a text out takes an emulator, and an echo must not wait for that. */
let last = { text: '', cols: 0, row: '' };

export function statusLine(situation: Situation): string {
  const { pane, drawer, covered, note, hint, cols } = situation;
  const rest = [drawer && 'drawer', ...(covered ? [] : factsOf(situation)), hint ?? 'Ctrl+] ? keys']
    .filter(Boolean)
    .join(' · ');
  const title = oneLine(pane?.title ?? 'Tandem').slice(0, Math.max(12, cols - rest.length - 5));
  const text = ` ${note ? oneLine(note) : `${title.toWellFormed()} · ${rest}`}`;
  if (text !== last.text || cols !== last.cols) {
    const [row = ''] = textFrame([`\x1b[7m${text}${' '.repeat(cols)}`], { rows: 2, cols }, Infinity).rows;
    last = { text, cols, row };
  }
  return last.row;
}
