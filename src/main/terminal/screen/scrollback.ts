/**
 * Divides a screen's scrollback between xterm and an archive. xterm counts rows, reflows all of them at every resize,
 * and drops those that a narrower screen makes too many. So it gets only the newest, and never more than will fit.
 */
import type { IMarker, Terminal } from '@xterm/headless';
import type { Size } from '@shared/size';
import { REFLOWED_ROWS } from '@shared/terminal/emulation';
import { dropOldestRows } from '@shared/terminal/hooks';
import { beforeRowIsDropped, graphemesOf, normalMarkers, NormalRows } from '@system/screen/internals';
import { Archive, type ArchivedLine } from './archive';

/** Counting the lines takes a look at each of xterm's rows, so the archive may run this far over between reads. */
const PRUNE_EVERY_ROWS = 512;
const ERASE_SCROLLBACK = 3;

export class Scrollback {
  readonly #rows: NormalRows;
  readonly #archive = new Archive();
  readonly #archivedMarks = new WeakMap<IMarker, ArchivedLine>();
  #limit = 0;
  /** A shorter screen pushes lines into the scrollback, and they must not push others out. */
  #tallest: number;
  /**
   * How many of the lines date from before the last resize or replay. Once they have all gone, a scrollback that xterm
   * can hold by itself stops archiving, which a flood would otherwise pay for.
   */
  #rescued = 0;
  #unprunedRows = 0;

  /** xterm holds no more than `liveRows` above the screen. */
  constructor(
    private readonly terminal: Terminal,
    limit: number,
    private readonly liveRows = REFLOWED_ROWS,
  ) {
    this.#rows = new NormalRows(terminal);
    this.#tallest = terminal.rows;
    this.#archive.noteWidth(terminal.cols);
    this.setLimit(limit);
    beforeRowIsDropped(terminal, () => {
      if (this.#limit <= this.liveRows && this.#rescued === 0) return;
      this.#archiveRows(1);
      this.#unprunedRows++;
    });
    terminal.onScroll(() => this.#unprunedRows >= PRUNE_EVERY_ROWS && this.#prune());
    const clearIf = (wanted: boolean): false => {
      if (!wanted) return false;
      this.#archive.dropOldest(this.#archive.length);
      this.#prune();
      return false;
    };
    const onErase = ([what]: unknown[]): false =>
      clearIf(what === ERASE_SCROLLBACK && terminal.buffer.active.type === 'normal');
    terminal.parser.registerCsiHandler({ final: 'J' }, onErase);
    terminal.parser.registerCsiHandler({ prefix: '?', final: 'J' }, onErase);
    terminal.parser.registerEscHandler({ final: 'c' }, () => clearIf(true));
  }

  /** The most lines that the screen and its scrollback hold together. */
  get capacity(): number {
    return this.#limit + this.#tallest;
  }

  /** It is longer than xterm holds, so that a snapshot or a resize of it is slow already. */
  get long(): boolean {
    return this.#limit > this.liveRows;
  }

  /** What lies above xterm's first row. */
  get archive(): Archive {
    this.#prune();
    return this.#archive;
  }

  setLimit(lines: number): void {
    if (lines < this.#limit)
      this.#archive.dropOldest(this.#archive.length - Math.max(0, lines - this.liveRows));
    this.#limit = lines;
    this.terminal.options.scrollback = Math.min(lines, this.liveRows);
  }

  resize(size: Size): void {
    const terminal = this.terminal;
    if (this.#limit === 0) return terminal.resize(size.cols, size.rows);
    this.#prune();
    const kept = Math.min(this.#limit, this.liveRows);
    const { surplus, needed } = this.#planResize(size, kept + size.rows);
    this.#retire(this.#toLineStart(surplus));
    // The visible rows cannot be archived beforehand, and may be too many by themselves.
    terminal.options.scrollback = Math.max(kept, needed);
    this.#rows.reflowingAboveCursor(() => terminal.resize(size.cols, size.rows));
    this.#retire(this.#rows.history - kept);
    terminal.options.scrollback = kept;
    this.#tallest = Math.max(this.#tallest, size.rows);
    this.#archive.noteWidth(size.cols);
    this.#noteRescued();
  }

  /** For repainting from a snapshot, which may have been taken of a screen that was narrower than when it printed. */
  keepingLines(parse: () => void): void {
    if (this.#limit > 0) this.#rescued = Infinity;
    try {
      parse();
    } finally {
      this.#prune();
      this.#noteRescued();
    }
  }

  /** Whether the marker's line may still be here. */
  holds(marker: IMarker): boolean {
    return !marker.isDisposed || this.#archivedMarks.get(marker)?.row !== undefined;
  }

  /** From the normal screen's top row. */
  rowOf(marker: IMarker): number | undefined {
    if (!marker.isDisposed) return marker.line - this.#rows.history;
    const line = this.#archivedMarks.get(marker);
    if (this.#unprunedRows > 0) this.#prune();
    const above = line && this.#archive.rowsFrom(line, this.terminal.cols);
    return above === undefined ? undefined : -this.#rows.history - above;
  }

  /** For a new marker, whose row may lie above all that xterm holds. */
  moveIfArchived(marker: IMarker, row: number): void {
    const above = -row - this.#rows.history;
    if (above <= 0) return;
    marker.dispose();
    const line = this.#archive.lineAt(above, this.terminal.cols);
    if (line) this.#archivedMarks.set(marker, line);
  }

  forget(marker: IMarker): void {
    marker.dispose();
    this.#archivedMarks.delete(marker);
  }

  /** How many of the oldest rows must go for the rest to fit in `room` after a reflow, and the most that the rest take. */
  #planResize({ cols }: Size, room: number): { surplus: number; needed: number } {
    const rows = this.#rows;
    let needed = 0;
    for (let index = rows.length - 1; index >= 0; index--) {
      const columns = rows.isWrapped(index + 1) ? this.terminal.cols : rows.textColumns(index);
      const stays = cols >= this.terminal.cols || (columns <= cols && !rows.isWrapped(index));
      // A wide character that does not fit leaves a row one column short.
      const takes = stays ? 1 : Math.max(1, Math.ceil(columns / (cols - 1)));
      if (needed + takes > room && index < rows.history) return { surplus: index + 1, needed };
      needed += takes;
    }
    return { surplus: 0, needed };
  }

  /** Moves a cut down past the rest of its line, whose two parts would otherwise wrap separately. */
  #toLineStart(cut: number): number {
    if (cut === 0 && this.#archive.length === 0) return 0;
    let start = cut;
    while (this.#rows.isWrapped(start)) start++;
    return start <= this.#rows.history ? start : cut;
  }

  #retire(count: number): void {
    if (count <= 0) return;
    this.#archiveRows(count);
    dropOldestRows(this.terminal, count);
  }

  #archiveRows(count: number): void {
    const terminal = this.terminal;
    const graphemes = graphemesOf(terminal);
    const lines: ArchivedLine[] = [];
    for (let index = 0; index < count; index++)
      lines.push(this.#archive.add(graphemes, this.#rows.row(index), terminal.cols));
    for (const marker of normalMarkers(terminal)) {
      const line = marker.line < count && lines[marker.line];
      if (line) this.#archivedMarks.set(marker, line);
    }
  }

  #noteRescued(): void {
    this.#rescued = this.#archive.length > 0 ? this.#archive.length + this.#rows.linesToCursor() : 0;
  }

  #prune(): void {
    const archive = this.#archive;
    this.#unprunedRows = 0;
    if (archive.length > 0) {
      const excess = Math.max(0, archive.length + this.#rows.linesToCursor() - this.capacity);
      this.#rescued = Math.max(0, this.#rescued - excess);
      archive.dropOldest(this.#rescued === 0 && this.#limit <= this.liveRows ? archive.length : excess);
    }
    if (archive.length === 0 && this.#rescued < Infinity) this.#rescued = 0;
  }
}
