// Where a view's commands are, and moving among them. xterm's markers follow each through scrolling.
import type { IMarker, Terminal } from '@xterm/xterm';
import type { CommandMark } from '@shared/channel';
import { Signal } from '@shared/signal';
import { markNormalLine } from './internals';

/** Not an empty string, at which xterm stops when a resize flushes its queue. */
const NO_BYTES = new Uint8Array();

export interface VisibleMark {
  mark: CommandMark;
  /** From the top of the viewport. */
  row: number;
  /** The person has stepped to this mark. */
  current: boolean;
}

interface Placed {
  mark: CommandMark;
  marker: IMarker;
}

export class Marks {
  /** `visible` may be different. */
  readonly changed = new Signal();
  /** From the top down. */
  #placed: Placed[] = [];
  #current: number | undefined;
  /** The current mark has not arrived yet, and is to be scrolled to when it does. */
  #awaited = false;
  /** Whether the last list of marks had any. If so, the services send a new list after every repaint. */
  #hasMarks = false;
  /** Stands in for the markers from a repaint, which disposes of them, until the list that follows it is placed. */
  #held: { visible: VisibleMark[]; current: CommandMark | undefined; steps: (1 | -1)[] } | undefined;

  constructor(private readonly terminal: Terminal) {
    // Once a frame at most, however much scrolls.
    terminal.onRender(() => this.changed.emit());
    terminal.onKey(() => this.#leave());
  }

  get visible(): VisibleMark[] {
    if (this.#held) return this.#held.visible;
    const { viewportY } = this.terminal.buffer.normal;
    return this.#live
      .filter(({ marker }) => this.#inView(marker))
      .map(({ mark, marker }) => ({
        mark,
        row: marker.line - viewportY,
        current: mark.id === this.#current,
      }));
  }

  /** The command that the person stepped to, until they type. */
  get current(): CommandMark | undefined {
    if (this.#held) return this.#held.current;
    return this.#live.find(({ mark }) => mark.id === this.#current)?.mark;
  }

  /** Call it before a snapshot is written, so that the marks do not blink out between that and their new places. */
  holdForRepaint(): void {
    if (!this.#hasMarks) return;
    this.terminal.write(NO_BYTES, () => {
      this.#held ??= { visible: this.visible, current: this.current, steps: [] };
    });
  }

  /** Replaces every mark, once the bytes that came before these have been parsed. */
  place(marks: CommandMark[]): void {
    this.#hasMarks = marks.length > 0;
    this.terminal.write(NO_BYTES, () => {
      const steps = this.#held?.steps ?? [];
      this.#held = undefined;
      for (const { marker } of this.#placed) marker.dispose();
      const { baseY } = this.terminal.buffer.normal;
      // Commands that were pasted together share a prompt, which shows the last.
      const byLine = new Map(marks.map((mark) => [baseY + mark.line, mark]));
      this.#placed = [...byLine]
        .filter(([line]) => line >= 0)
        .toSorted(([a], [b]) => a - b)
        .map(([line, mark]) => ({ mark, marker: markNormalLine(this.terminal, line) }));
      if (this.#awaited && this.#current !== undefined) this.goTo(this.#current);
      for (const direction of steps) this.step(direction);
      this.changed.emit();
    });
  }

  /** The rows from a command's prompt to the next one's, if it is still in the scrollback. */
  rowsOf(id: number | undefined): { first: number; last: number | undefined } | undefined {
    const live = this.#live;
    const index = live.findIndex(({ mark }) => mark.id === id);
    const own = live[index];
    return own && { first: own.marker.line, last: live[index + 1]?.marker.line };
  }

  /** Scrolls to a command, if it is still in the scrollback. */
  goTo(id: number): void {
    const found = this.#live.find(({ mark }) => mark.id === id);
    this.#current = id;
    this.#awaited = !found;
    if (found) this.terminal.scrollToLine(found.marker.line);
    this.changed.emit();
  }

  /** Goes to the command before or after the current one. After the last comes the prompt. */
  step(direction: 1 | -1): void {
    if (this.#held) return void this.#held.steps.push(direction);
    const live = this.#live;
    const { baseY, viewportY, cursorY } = this.terminal.buffer.normal;
    const current = live.find(({ mark, marker }) => mark.id === this.#current && this.#inView(marker));
    const from = current?.marker.line ?? (viewportY < baseY ? viewportY : baseY + cursorY);
    const target =
      direction < 0
        ? live.findLast(({ marker }) => marker.line < from)
        : live.find(({ marker }) => marker.line > from);
    if (target) this.goTo(target.mark.id);
    else if (direction > 0) {
      this.terminal.scrollToBottom();
      this.#leave();
    }
  }

  get #live(): Placed[] {
    if (this.terminal.buffer.active.type === 'alternate') return [];
    return this.#placed.filter(({ marker }) => !marker.isDisposed);
  }

  #inView({ line }: IMarker): boolean {
    const { viewportY } = this.terminal.buffer.normal;
    return line >= viewportY && line < viewportY + this.terminal.rows;
  }

  #leave(): void {
    if (this.#current === undefined) return;
    this.#current = undefined;
    this.changed.emit();
  }
}
