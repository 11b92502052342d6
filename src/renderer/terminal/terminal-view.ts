// One xterm, attached to one shell. It reports how much room it has, and takes its actual size from the feed.
import { FitAddon } from '@xterm/addon-fit';
import type { ITerminalOptions, Terminal } from '@xterm/xterm';
import type { Refusal } from '@shared/api/shells';
import type { ShellId } from '@shared/ids';
import { MAX_CELLS, MIN_CELLS } from '@shared/limits';
import { Signal, type Unsubscribe } from '@shared/signal';
import type { Client } from '../client/client';
import { quickenEcho } from './echo';
import { Marks } from './marks';
import { Webgl } from './webgl';
import { createTerminal, paint } from './xterm';

export type ViewOptions = ITerminalOptions & { scrollback: number };

/** Each resize reflows the scrollback twice and redraws the program, so a drag is sampled at this pace. */
const RESIZE_INTERVAL_MS = 60;

export const clampCells = (cells: number): number =>
  Math.min(MAX_CELLS, Math.max(MIN_CELLS, Math.floor(cells)));

export class TerminalView {
  readonly terminal: Terminal;
  readonly marks: Marks;
  /** Something that the person typed was dropped. */
  readonly refused = new Signal<Refusal>();
  /** A program has just copied this text. */
  readonly copied = new Signal<string>();
  /** The person asked for the find bar. */
  readonly findWanted = new Signal();
  /** The shell has exited with this code, or has gone with none. */
  readonly ended = new Signal<number | undefined>();
  /** A private shell has printed something while the view was hidden. */
  readonly missed = new Signal();
  readonly #fit = new FitAddon();
  readonly #webgl: Webgl;
  readonly #cleanUp: Unsubscribe[] = [];
  #showing = false;
  #measuring: number | undefined;

  constructor(
    container: HTMLElement,
    private readonly client: Client,
    private readonly view: number,
    readonly shell: ShellId,
    options: ViewOptions,
  ) {
    const terminal = (this.terminal = createTerminal(options));
    terminal.loadAddon(this.#fit);
    terminal.open(container);
    this.marks = new Marks(terminal);
    this.#webgl = new Webgl(terminal, () => this.#measureSoon());

    terminal.onData((data) => client.send({ type: 'input', view, data }));
    terminal.onBinary((data) => client.send({ type: 'input', view, data, binary: true }));
    quickenEcho(terminal);
    terminal.onDimensionsChange(() => this.#measureSoon());
    terminal.textarea?.addEventListener('focus', () => client.send({ type: 'focus', view }));
    const observer = new ResizeObserver(() => this.#measureSoon());
    observer.observe(container);
    this.#cleanUp.push(
      () => observer.disconnect(),
      client.messages.on((message) => {
        if (!('view' in message) || message.view !== view) return;
        if (message.type === 'refused') this.refused.emit(message.reason);
        else if (message.type === 'marks') this.marks.place(message.marks);
        else if (message.type === 'copy') this.copied.emit(message.text);
        else if (message.type === 'missed') this.missed.emit();
        else if (message.type === 'feed') {
          const { event } = message;
          if (event.type === 'snapshot') this.marks.holdForRepaint();
          paint(terminal, event, (bytes) => client.send({ type: 'ack', view, bytes }));
          if (event.type === 'exit') this.ended.emit(event.exit_code);
          if (event.type === 'reset' && event.reason === 'gone') this.ended.emit(undefined);
        }
      }),
    );
    client.send({ type: 'attach', view, shell });
  }

  setOptions(options: ViewOptions): void {
    this.terminal.options = options;
    this.#measureSoon();
  }

  setShowing(showing: boolean): void {
    if (showing === this.#showing) return;
    this.#showing = showing;
    if (showing) {
      this.#webgl.acquire();
      this.#measure();
    } else {
      this.client.send({ type: 'hide', view: this.view });
      this.#webgl.release();
    }
  }

  dispose(): void {
    this.#showing = false;
    this.#webgl.release();
    clearTimeout(this.#measuring);
    for (const cleanUp of this.#cleanUp) cleanUp();
    this.client.send({ type: 'detach', view: this.view });
    this.terminal.dispose();
  }

  #measureSoon(): void {
    if (this.#showing) this.#measuring ??= window.setTimeout(() => this.#measure(), RESIZE_INTERVAL_MS);
  }

  #measure(): void {
    clearTimeout(this.#measuring);
    this.#measuring = undefined;
    const room = this.#showing ? this.#fit.proposeDimensions() : undefined;
    const cell = this.terminal.dimensions?.css.cell;
    if (!room || !cell || !Number.isFinite(room.rows + room.cols)) return;
    this.client.send({
      type: 'appearance',
      appearance: { cell: { width: cell.width, height: cell.height } },
    });
    this.client.send({
      type: 'show',
      view: this.view,
      size: { rows: clampCells(room.rows), cols: clampCells(room.cols) },
    });
  }
}
