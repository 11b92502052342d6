import type { IBuffer, Terminal } from '@xterm/headless';
/**
 * The headless emulator behind a shell. It sees every byte, is the only one to answer a program's
 * queries, and can describe itself to a view that joins later.
 */
import type { ScreenText } from '@shared/api/shells';
import { SIXEL_COLOURS } from '@shared/pictures';
import { Signal, type Unsubscribe } from '@shared/signal';
import { sameSize, type Size } from '@shared/size';
import type { Appearance } from '@shared/terminal/appearance';
import { createTerminal } from '@system/screen/headless';
import {
  COLOR_REPORT,
  COLOR_SET,
  keepingPen,
  markNormalBuffer,
  NormalRows,
  onColorRequest,
  parseNow,
  readState,
  scrollsPlainly,
  wantsColorSchemeReports,
} from '@system/screen/internals';
import { Backlog } from './backlog';
import { Packer } from './packer';
import { paintBuffer, type PaintOlder } from './paint';
import { Palette } from './palette';
import { Scrollback } from './scrollback';
import { writeSnapshot } from './snapshot';

export interface ScreenOptions {
  size: Size;
  scrollback: number;
  appearance(): Appearance;
  reply(text: string): void;
  /** When the screen grows taller, ConPTY adds rows below and takes none back from the scrollback. */
  conpty?: boolean;
  /** A write this large may start a flood. With Infinity, every byte is parsed as it comes. */
  floodBytes?: number;
  /** How many rows of the scrollback xterm itself holds. The rest are archived. */
  liveRows?: number;
}

export interface ScreenModes {
  alternate: boolean;
  bracketedPaste: boolean;
  applicationCursor: boolean;
}

export interface ScreenMark {
  /** From the normal screen's top row, so negative in the scrollback. Undefined once trimmed or cleared away. */
  readonly line: number | undefined;
  /** The cursor's column when it was made. */
  readonly col: number;
  dispose(): void;
}

/** More than an echo or a prompt. A terminal gives up to 4 KiB at a time. */
const FLOOD_BYTES = 512;
/** With a longer scrollback, the lines of a flood that stay are too many to parse at one go, so none is held back. */
const HELD_LINES = 12_000;
/** What was held back is parsed once there has been no more for this long, so that no reader has to wait for it. */
const CALM_MS = 200;

const TEXT_AREA_PIXELS = 14;
const CELL_PIXELS = 16;
const COLOR_SCHEME = 996;
const [SIXEL_COLOURS_QUERY, SIXEL_SIZE_QUERY] = [1, 2];
/** A VT220 with sixel and colours. */
const ATTRIBUTES = '\x1b[?62;4;22c';

/**
 * `reply` and the listeners run in the middle of a write, at their sequence's place in it. They may
 * read text and set marks, but must not write, resize or take a snapshot.
 */
export class Screen {
  /** Behind by what the backlog holds, which changes neither its size nor its modes. */
  private readonly terminal: Terminal;
  private readonly scrollback: Scrollback;
  private readonly packer: Packer;
  private readonly backlog = new Backlog((data) => this.parse(data));
  private calming: NodeJS.Timeout | undefined;
  private readonly palette: Palette;
  private readonly relayed = new Signal<{ id: number; data: string }>();
  private replaying = false;

  constructor(private readonly options: ScreenOptions) {
    this.terminal = createTerminal(options.size, 0);
    // Views need not know, since each is repainted after a resize. With no build number, lines still reflow.
    if (options.conpty) this.terminal.options.windowsPty = { backend: 'conpty' };
    this.scrollback = new Scrollback(this.terminal, options.scrollback, options.liveRows);
    this.packer = new Packer(new NormalRows(this.terminal), () => !this.scrollback.long);
    this.palette = new Palette(() => options.appearance());
    this.answerQueries();
  }

  /** Answers each query once, before it returns. It may keep `bytes`, which must then not change. */
  write(bytes: Buffer): void {
    const { backlog, terminal } = this;
    const flooding =
      !backlog.empty ||
      (bytes.length >= (this.options.floodBytes ?? FLOOD_BYTES) &&
        this.linesToClear <= HELD_LINES &&
        scrollsPlainly(terminal));
    if (flooding && backlog.add(bytes, this.linesToClear)) {
      this.calming = this.calming?.refresh() ?? setTimeout(() => backlog.parseAll(), CALM_MS).unref();
      if (this.overtaken) this.fillScrollback();
    } else {
      this.current();
      this.parse(bytes);
    }
    this.packer.stir(bytes.length);
  }

  /** Parses history: nothing is answered and no listener runs. */
  replay(bytes: Buffer): void {
    this.replaying = true;
    try {
      this.current();
      this.scrollback.keepingLines(() => this.parse(bytes));
    } finally {
      this.replaying = false;
    }
  }

  resize(size: Size): void {
    if (sameSize(size, this.size)) return;
    this.current();
    this.scrollback.resize(size);
    this.packer.stir();
  }

  get size(): Size {
    return { rows: this.terminal.rows, cols: this.terminal.cols };
  }

  setScrollback(lines: number): void {
    this.current();
    this.scrollback.setLimit(lines);
  }

  /** Tells a program that asked (mode 2031) whether the appearance is now dark or light. */
  appearanceChanged(): void {
    if (wantsColorSchemeReports(this.terminal)) this.reply(this.palette.reportScheme());
  }

  /**
   * Bytes that repaint a fresh terminal of this size, with as much of the newest scrollback as fits
   * in `maxBytes`. The visible screen is whole even if that alone is more.
   */
  snapshot(maxBytes = Infinity): Buffer {
    const older: PaintOlder = (firstRow, room) =>
      room > 0 ? this.scrollback.archive.paint(firstRow, this.terminal.cols, room) : [];
    const write = (): Buffer =>
      writeSnapshot(readState(this.terminal), this.palette.changes(), maxBytes, older);
    if (maxBytes === 0) return this.glance(write);
    this.current();
    return write();
  }

  /** Text that paints the alternate screen's rows from the cursor's row on. Empty while that screen is not showing. */
  alternateRows(): string {
    this.current();
    const state = readState(this.terminal);
    return state.onAlternate ? paintBuffer(state, state.alternate, 0).rows.trimEnd() : '';
  }

  /** Up to `scrollback` earlier lines, of which the alternate screen has none, and then every row. */
  text(scrollback = 0): ScreenText {
    if (scrollback === 0) return this.glance(() => this.readText(0));
    this.current();
    return this.readText(scrollback);
  }

  /** The cursor's row and those above it: `count` at most, and none above row `top` of the screen. */
  rowsToCursor(count: number, top: number): string[] {
    return this.glance(() => {
      const buffer = this.terminal.buffer.active;
      const first = Math.max(0, buffer.cursorY + 1 - count, top);
      return Array.from({ length: buffer.cursorY + 1 - first }, (_, index) =>
        rowText(buffer, buffer.baseY + first + index).trimEnd(),
      );
    });
  }

  private readText(scrollback: number): ScreenText {
    const { rows, cols } = this.terminal;
    const buffer = this.terminal.buffer.active;
    const alternate = buffer.type === 'alternate';
    const earlier = alternate ? 0 : Math.min(scrollback, buffer.baseY);
    const first = buffer.baseY - earlier;
    const lines = Array.from({ length: earlier + rows }, (_, i) => rowText(buffer, first + i).trimEnd());
    const archived =
      alternate || scrollback === earlier ? [] : this.scrollback.archive.text(scrollback - earlier, cols);
    return {
      lines: archived.concat(lines),
      cursor: { row: buffer.cursorY, col: Math.min(buffer.cursorX, cols - 1) },
      rows,
      cols,
      alternate,
    };
  }

  /** The line that the cursor is on, with its wrapped rows joined. */
  cursorLine(): string {
    const buffer = this.current().buffer.active;
    let row = buffer.baseY + buffer.cursorY;
    while (row > 0 && buffer.getLine(row)?.isWrapped) row--;
    let text = rowText(buffer, row);
    while (++row < buffer.length && buffer.getLine(row)?.isWrapped) text += rowText(buffer, row);
    return text.trimEnd();
  }

  /** The cursor's row, with a NUL where the cursor is and without the dim text of a hint after it, and the next row. */
  aroundCursor(): string {
    const buffer = this.current().buffer.active;
    const row = buffer.baseY + buffer.cursorY;
    const line = buffer.getLine(row);
    let after = '';
    for (let col = buffer.cursorX; line && col < line.length; col++) {
      const cell = line.getCell(col);
      // A program that draws its own cursor shows a hint's first letter in inverse, and not dim.
      const hint =
        cell?.isDim() || (col === buffer.cursorX && cell?.isInverse() && line.getCell(col + 1)?.isDim());
      after += (!hint && cell?.getChars()) || ' ';
    }
    const next = row + 1 < buffer.length ? rowText(buffer, row + 1) : '';
    return `${line?.translateToString(false, 0, buffer.cursorX) ?? ''}\0${after.trimEnd()}\n${next.trimEnd()}`;
  }

  /** The text from a mark to the end of the cursor's row, with wrapped rows joined. */
  textFrom({ line, col }: ScreenMark): string {
    if (line === undefined) return '';
    const buffer = this.current().buffer.normal;
    const first = Math.max(0, buffer.baseY + line);
    let text = buffer.getLine(first)?.translateToString(true, col) ?? '';
    for (let row = first + 1; row <= buffer.baseY + buffer.cursorY; row++) {
      text += (buffer.getLine(row)?.isWrapped ? '' : '\n') + rowText(buffer, row);
    }
    return text.trimEnd();
  }

  /** The stretches of the visible rows that have a link. */
  linkedRuns(): { row: number; col: number; length: number; link: string }[] {
    const { onAlternate, alternate, normal, size } = readState(this.current());
    const runs: ReturnType<Screen['linkedRuns']> = [];
    for (let row = 0; row < size.rows; row++) {
      const cells = (onAlternate ? alternate : normal).row(row);
      for (let col = 0, end = cells.end(); col < end; col++) {
        const [{ link }, last] = [cells.pen(col), runs.at(-1)];
        if (last?.link === link && last?.row === row && last.col + last.length === col) last.length++;
        else if (link) runs.push({ row, col, length: 1, link });
      }
    }
    return runs;
  }

  get modes(): ScreenModes {
    const { modes, buffer } = this.terminal;
    return {
      alternate: buffer.active.type === 'alternate',
      bracketedPaste: modes.bracketedPasteMode,
      applicationCursor: modes.applicationCursorKeysMode,
    };
  }

  /** Follows a line of the normal screen as it scrolls: the cursor's, or the one that `ScreenMark.line` calls `row`. */
  mark(row?: number): ScreenMark {
    const marker = markNormalBuffer(this.current(), row);
    if (row !== undefined) this.scrollback.moveIfArchived(marker, row);
    const { buffer } = this.terminal;
    const line = (): number | undefined => {
      if (!this.scrollback.holds(marker) || (this.overtaken && buffer.active.type === 'normal'))
        return undefined;
      this.current();
      return this.scrollback.rowOf(marker);
    };
    return {
      get line() {
        return line();
      },
      col: buffer.normal.cursorX,
      dispose: () => this.scrollback.forget(marker),
    };
  }

  onOsc(id: number, listener: (data: string) => void): Unsubscribe {
    const handler = this.terminal.parser.registerOscHandler(id, (data) => {
      if (!this.replaying) listener(data);
      return false;
    });
    const stopRelays = this.relayed.on((osc) => osc.id === id && listener(osc.data));
    return () => {
      handler.dispose();
      stopRelays();
    };
  }

  /** Tells the listeners of a sequence that the program would have printed. Nothing is drawn or logged. */
  relayOsc(id: number, data: string): void {
    this.relayed.emit({ id, data });
  }

  onTitle(listener: (title: string) => void): void {
    this.terminal.onTitleChange((title) => {
      if (!this.replaying) listener(title);
    });
  }

  onBell(listener: () => void): void {
    this.terminal.onBell(() => {
      if (!this.replaying) listener();
    });
  }

  dispose(): void {
    clearTimeout(this.calming);
    this.packer.dispose();
    this.terminal.dispose();
  }

  /** Answers a query that a listener understood, in order with the screen's own answers. */
  reply(text: string): void {
    if (!this.replaying) this.options.reply(text);
  }

  private parse(data: string | Uint8Array): void {
    parseNow(this.terminal, data);
    this.packer.stir();
  }

  /** With every byte parsed. */
  private current(): Terminal {
    this.packer.stir();
    if (!this.backlog.empty) this.backlog.parseAll();
    return this.terminal;
  }

  /** The cursor needs one screenful to reach the bottom, and then one more and the scrollback go by. */
  private get linesToClear(): number {
    return this.terminal.rows + this.scrollback.capacity + 1;
  }

  /** Nothing that the terminal has now will be left once the backlog is parsed. */
  private get overtaken(): boolean {
    return this.backlog.lines >= this.linesToClear;
  }

  /** Making a line costs more than reusing one. So they are made during a flood, and not while its prompt waits. */
  private fillScrollback(): void {
    const { buffer, options } = this.terminal;
    this.packer.unpackAll();
    const missing = (options.scrollback ?? 0) - buffer.normal.baseY;
    if (missing > 0 && buffer.active.type === 'normal') parseNow(this.terminal, '\n'.repeat(missing));
  }

  /** Reads the visible rows alone, which in a flood takes only the last lines. */
  private glance<T>(read: () => T): T {
    if (!this.overtaken) this.current();
    if (this.backlog.empty) return read();
    return keepingPen(this.terminal, () => {
      this.backlog.parseEnd(2 * this.terminal.rows + 1);
      return read();
    });
  }

  /** Passes on xterm's own answers, and adds those that it leaves to a browser. */
  private answerQueries(): void {
    const { terminal, palette } = this;
    terminal.onData((text) => this.reply(text));
    onColorRequest(terminal, (request) => {
      if (request.type === COLOR_REPORT) this.reply(palette.report(request.index));
      else if (request.type === COLOR_SET) palette.set(request.index, request.color);
      else palette.restore(request.index);
    });
    terminal.parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
      if (query === COLOR_SCHEME) this.reply(palette.reportScheme());
      return query === COLOR_SCHEME;
    });
    terminal.parser.registerCsiHandler({ final: 'c' }, ([query]) => {
      if (!query) this.reply(ATTRIBUTES);
      return true;
    });
    terminal.parser.registerCsiHandler({ prefix: '?', final: 'S' }, ([item]) => {
      const [height, width] = this.pixels(this.size).split(';');
      const answer =
        item === SIXEL_COLOURS_QUERY
          ? `0;${SIXEL_COLOURS}`
          : item === SIXEL_SIZE_QUERY
            ? `0;${width};${height}`
            : '1';
      this.reply(`\x1b[?${Number(item)};${answer}S`);
      return true;
    });
    terminal.parser.registerCsiHandler({ final: 't' }, ([query]) => {
      if (query === TEXT_AREA_PIXELS) this.reply(`\x1b[4;${this.pixels(this.size)}t`);
      else if (query === CELL_PIXELS) this.reply(`\x1b[6;${this.pixels({ rows: 1, cols: 1 })}t`);
      else return false;
      return true;
    });
  }

  private pixels({ rows, cols }: Size): string {
    const { cell } = this.options.appearance();
    return `${Math.round(rows * cell.height)};${Math.round(cols * cell.width)}`;
  }
}

function rowText(buffer: IBuffer, row: number): string {
  return buffer.getLine(row)?.translateToString(true) ?? '';
}
