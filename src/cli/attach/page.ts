// One thing that the attached client can show, and the little that all such things share.
import type { DownMessage } from '@shared/channel';
import type { Link } from '@shared/client/link';
import type { PaneId } from '@shared/ids';
import type { Size } from '@shared/size';
import type { AppState, PaneState } from '@shared/state';
import { printable } from '../print';
import type { Frame } from './frame';
import { keyName, type Typed } from './input';

export interface Host {
  readonly link: Link;
  readonly app: AppState;
  /** The outer terminal without its status line. */
  readonly room: Size;
  draw(): void;
  /** Whether this very frame was the last to be drawn. */
  shows(frame: Frame | undefined): boolean;
  /** Sends the outer terminal something besides frames, such as the bell. */
  relay(sequence: string): void;
  /** Shows a sentence in the status line, until the next key. */
  say(text: string): void;
  /** Says why, if the work fails. */
  attempt(work: Promise<unknown>): void;
  show(pane: PaneId): void;
  /** Closes the list or question that covers the pane. */
  uncover(): void;
}

export interface Page {
  frame(): Frame;
  take(typed: readonly Typed[]): void;
  /** The keys that work on it, for the status line. */
  readonly hint?: string | undefined;
  receive?(message: DownMessage): void;
  resized?(): void;
  /** Lets the keys scroll it. */
  scroll?(): void;
  close?(): void;
}

const styled = (on: number, off: number) => (text: string) => `\x1b[${on}m${text}\x1b[${off}m`;
export const [bold, dim, inverse, yellow] = [styled(1, 22), styled(2, 22), styled(7, 27), styled(33, 39)];

export const oneLine = (text: string): string => printable(text).replaceAll(/\s+/g, ' ');

/** Breaks prose at spaces. The emulator breaks whatever is still too long. */
export const wrapped = (text: string, { cols }: Size): string =>
  printable(text).replaceAll(new RegExp(`(?=.{${cols + 1}})(.{1,${cols}}) |.+`, 'g'), (line, part?: string) =>
    part === undefined ? line : `${part}\n`,
  );

export const needsPerson = ({ status, approvals }: PaneState): boolean =>
  status === 'needs_input' || approvals.length > 0;

export const statusOf = (pane: PaneState): string =>
  needsPerson(pane)
    ? 'needs you'
    : pane.interrupted
      ? 'interrupted'
      : (pane.status === 'idle' && pane.finished) || pane.status;

/** The rows by which a key scrolls back, if it scrolls. */
export function scrollOf(typed: Typed, { rows }: Size): number {
  const moves: Record<string, number> = { up: 1, down: -1, pageup: rows - 1, pagedown: 1 - rows };
  return Object.hasOwn(moves, keyName(typed)) ? (moves[keyName(typed)] ?? 0) : 0;
}

/** A text that is typed at its end. */
export function edited(text: string, typed: Typed): string {
  const key = keyName(typed);
  if (typed.type === 'paste') return text + printable(typed.text.replaceAll(/\r\n?/g, '\n'));
  if (key === 'backspace')
    return text.slice(0, new Intl.Segmenter().segment(text).containing(text.length - 1)?.index);
  if (key === 'ctrl+w') return text.slice(0, text.trimEnd().search(/(?<!\S)\S*$/));
  if (key === 'ctrl+u') return '';
  if (key === 'newline') return `${text}\n`;
  return /^\P{Cc}$/u.test(key) ? text + key : text;
}
