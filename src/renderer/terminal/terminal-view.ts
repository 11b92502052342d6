// One xterm, attached to one shell. It reports how much room it has, and takes its actual size from the feed.
import { FitAddon } from '@xterm/addon-fit';
import type { ITerminalOptions, Terminal } from '@xterm/xterm';
import type { Refusal } from '@shared/api/shells';
import type { DownMessage } from '@shared/channel';
import type { ShellId } from '@shared/ids';
import { MAX_CELLS, MIN_CELLS } from '@shared/limits';
import { Signal, type Unsubscribe } from '@shared/signal';
import type { Client } from '../client/client';
import { quickenEcho } from './echo';
import { remeasureGlyphs } from './internals';
import { Marks } from './marks';
import { PictureLayer } from './picture-layer';
import { Webgl } from './webgl';
import { createTerminal, paint } from './xterm';

export type ViewOptions = ITerminalOptions & { scrollback: number };

/** Each resize reflows the scrollback twice and redraws the program, so a drag is sampled at this pace. */
const RESIZE_INTERVAL_MS = 60;
/** What a view missed while it was hidden has begun to arrive within this, and the repaint after a resize within that. */
const [CATCH_UP_MS, REPAINT_MS] = [120, 1000];

/** A way to work on what a terminal shows by keyboard. `at` is a cell of its buffer, whose line is then selected. */
export type KeyboardMode = { name: 'copy'; at?: { x: number; y: number } } | { name: 'quick' };

type Painting = Extract<DownMessage, { type: 'feed' | 'marks' }>;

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
  /** The person asked for a mode or, with none, the screen has changed under one. */
  readonly modeWanted = new Signal<KeyboardMode | undefined>();
  /** The shell has exited with this code, or has gone with none. */
  readonly ended = new Signal<number | undefined>();
  /** A private shell has printed something while the view was hidden. */
  readonly missed = new Signal();
  readonly #fit = new FitAddon();
  readonly #webgl: Webgl;
  readonly #pictures: PictureLayer;
  /** What has come while the view is frozen. It is not acknowledged, so little more is sent. */
  #held: Painting[] | undefined;
  readonly #cleanUp: Unsubscribe[] = [];
  #showing = false;
  #unparsed = 0;
  #settlesAt = Infinity;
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
    this.#pictures = new PictureLayer(terminal, (picture) =>
      client.call('shells.picture', { id: shell, picture }),
    );
    this.#webgl = new Webgl(terminal, () => this.#measureSoon());

    terminal.onData((data) => client.send({ type: 'input', view, data }));
    terminal.onBinary((data) => client.send({ type: 'input', view, data, binary: true }));
    quickenEcho(terminal);
    terminal.onDimensionsChange(() => this.#measureSoon());
    terminal.textarea?.addEventListener('focus', () => client.send({ type: 'focus', view }));
    const observer = new ResizeObserver(() => this.#measureSoon());
    observer.observe(container);
    // A glyph that was drawn before its font had come would be kept as it was.
    const redraw = (): void => remeasureGlyphs(terminal);
    document.fonts.addEventListener('loadingdone', redraw);
    this.#cleanUp.push(
      () => observer.disconnect(),
      () => document.fonts.removeEventListener('loadingdone', redraw),
      client.messages.on((message) => {
        if (!('view' in message) || message.view !== view) return;
        if (message.type === 'refused') this.refused.emit(message.reason);
        else if (message.type === 'copy') this.copied.emit(message.text);
        else if (message.type === 'missed') this.missed.emit();
        else if (message.type === 'feed' || message.type === 'marks') this.#paint(message);
      }),
    );
    client.send({ type: 'attach', view, shell });
  }

  /** It shows at the size that it asked for, and the repaint that follows a resize is over. */
  get settled(): boolean {
    return this.#showing && this.#unparsed === 0 && performance.now() > this.#settlesAt;
  }

  setOptions(options: ViewOptions): void {
    this.terminal.options = options;
    this.#measureSoon();
  }

  /** Holds the screen still, until the result is called. The program goes on, and loses nothing. */
  freeze(): Unsubscribe {
    this.#held ??= [];
    return () => this.#thaw();
  }

  setShowing(showing: boolean): void {
    if (showing === this.#showing) return;
    this.#showing = showing;
    if (showing) {
      this.#settlesAt = Math.max(this.#settlesAt, performance.now() + CATCH_UP_MS);
      this.#webgl.acquire();
      this.terminal.refresh(0, this.terminal.rows - 1);
      this.#measure();
    } else {
      this.client.send({ type: 'hide', view: this.view });
      this.#webgl.release();
      this.#pictures.release();
    }
  }

  dispose(): void {
    this.#showing = false;
    this.#held = undefined;
    this.#webgl.release();
    this.#pictures.release();
    clearTimeout(this.#measuring);
    for (const cleanUp of this.#cleanUp) cleanUp();
    this.client.send({ type: 'detach', view: this.view });
    this.terminal.dispose();
  }

  #thaw(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const message of held) this.#paint(message);
  }

  #paint(message: Painting): void {
    const event = message.type === 'feed' ? message.event : undefined;
    const erased = event?.type === 'reset' && event.reason !== 'behind';
    if (this.#held && (erased || event?.type === 'size')) {
      this.#thaw();
      this.modeWanted.emit(undefined);
    }
    if (this.#held) return void this.#held.push(message);
    if (message.type === 'marks') return this.marks.place(message.marks);
    if (erased) this.#pictures.release();
    if (event?.type === 'snapshot') this.marks.holdForRepaint();
    if (event?.type === 'size') this.#settlesAt = performance.now() + REPAINT_MS;
    if (event?.type === 'snapshot') this.#settlesAt = performance.now() + CATCH_UP_MS;
    if (event && 'data' in event) this.#unparsed++;
    paint(this.terminal, message.event, (bytes) => {
      this.#unparsed--;
      this.client.send({ type: 'ack', view: this.view, bytes });
    });
    if (event?.type === 'exit') this.ended.emit(event.exit_code);
    if (event?.type === 'reset' && event.reason === 'gone') this.ended.emit(undefined);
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
