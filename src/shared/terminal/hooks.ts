// Hooks into xterm, for both its browser and headless builds. Its public handlers can only swallow a sequence;
// changing one takes the private API below.
import type { IFunctionIdentifier, Terminal } from '@xterm/headless';

/** The part of the public API that both builds have. */
export type HookableTerminal = Pick<Terminal, 'rows' | 'cols' | 'buffer' | 'parser'>;

/** An OSC 8 sequence's payload: `id=NAME;ADDRESS`, or `;ADDRESS`. */
export type Link = string;

interface LinkService {
  registerLink(link: { id?: string; uri: string }): Link;
  addLineToLink(): void;
  getLinkData(link: Link): { uri: string };
}

interface CoreLine {
  length: number;
  _isWrapped: boolean;
  fill(cell: unknown): void;
}

interface CoreLines extends Record<'length' | 'maxLength', number> {
  get(index: number): CoreLine | undefined;
  trimStart(count: number): void;
  splice: (this: CoreLines, start: number, count: number, ...added: CoreLine[]) => void;
}

interface CoreBuffer extends Record<'ybase' | 'ydisp' | 'savedY', number> {
  lines: CoreLines;
  _bufferService: { cols: number };
  getNullCell(pen: unknown): unknown;
  getBlankLine: (this: CoreBuffer, pen: unknown, wrapped?: boolean) => CoreLine;
}

/** Moves the screen, or its scrolling region, up by one row. */
type Scroll = (pen: unknown, wrapped?: boolean) => void;

interface Core {
  buffers: Record<'normal' | 'active', CoreBuffer>;
  _bufferService: { scroll: Scroll };
  _oscLinkService: LinkService;
  registerCsiHandler(
    id: IFunctionIdentifier,
    handler: (live: { params: Int32Array; length: number }) => boolean,
  ): void;
  coreService: { decPrivateModes: { sendFocus: boolean } };
  _inputHandler: {
    setOrReportIndexedColor(data: string): boolean;
    setOrReportFgColor(data: string): boolean;
    setOrReportBgColor(data: string): boolean;
    setOrReportCursorColor(data: string): boolean;
  };
}

function coreOf(terminal: HookableTerminal): Core {
  return (terminal as HookableTerminal & { _core: Core })._core;
}

/** Replaces each parameter of a CSI sequence before xterm acts on it. */
export function rewriteParams(
  terminal: HookableTerminal,
  id: IFunctionIdentifier,
  rewrite: (param: number) => number,
): void {
  coreOf(terminal).registerCsiHandler(id, ({ params, length }) => {
    for (let i = 0; i < length; i++) params[i] = rewrite(params[i] ?? 0);
    return false;
  });
}

/** Replaces the payload of the colour sequences (OSC 4, 10, 11, 12) before xterm acts on it. */
export function rewriteColors(terminal: HookableTerminal, rewrite: (data: string) => string): void {
  const input = coreOf(terminal)._inputHandler;
  terminal.parser.registerOscHandler(4, (data) => input.setOrReportIndexedColor(rewrite(data)));
  terminal.parser.registerOscHandler(10, (data) => input.setOrReportFgColor(rewrite(data)));
  terminal.parser.registerOscHandler(11, (data) => input.setOrReportBgColor(rewrite(data)));
  terminal.parser.registerOscHandler(12, (data) => input.setOrReportCursorColor(rewrite(data)));
}

/** Turns on mode 1004 without the focus report that xterm sends when a program does so. */
export function enableFocusReports(terminal: HookableTerminal): void {
  coreOf(terminal).coreService.decPrivateModes.sendFocus = true;
}

/**
 * Makes each cell hold its link itself, so that a link goes when its last cell does. xterm would give the cell a
 * number in a table, with a marker that outlives the cell and is moved at every scrolled line. It only ever compares
 * those numbers and hands them back, so a string serves as well.
 */
export function keepLinksInCells(terminal: HookableTerminal): void {
  Object.assign(coreOf(terminal)._oscLinkService, {
    registerLink: ({ id, uri }) => `${id === undefined ? '' : `id=${id}`};${uri}`,
    addLineToLink: () => undefined,
    getLinkData: (link) => ({ uri: link.slice(link.indexOf(';') + 1) }),
  } satisfies LinkService);
}

const reusingRows = new WeakSet<object>();

/**
 * Inserting, deleting or scrolling rows makes xterm drop one row and then ask for a blank one, for each row moved.
 * This hands back the dropped row, because freeing thousands of them stops the whole process for 50 ms at a time.
 */
export function reuseDeletedRows(terminal: HookableTerminal): void {
  const { normal } = coreOf(terminal).buffers;
  const buffers = Object.getPrototypeOf(normal) as CoreBuffer;
  const lists = Object.getPrototypeOf(normal.lines) as CoreLines;
  if (reusingRows.has(buffers)) return;
  reusingRows.add(buffers);
  const [{ splice }, { getBlankLine }] = [lists, buffers];
  let dropped: CoreLine | undefined;
  lists.splice = function (start, count, ...added): void {
    dropped = count === 1 && added.length === 0 && start < this.length ? this.get(start) : undefined;
    splice.call(this, start, count, ...added);
  };
  buffers.getBlankLine = function (pen, wrapped = false): CoreLine {
    const line = dropped;
    dropped = undefined;
    if (line?.length !== this._bufferService.cols) return getBlankLine.call(this, pen, wrapped);
    line.fill(this.getNullCell(pen));
    line._isWrapped = wrapped;
    return line;
  };
}

export function wrapScroll(terminal: HookableTerminal, wrap: (scroll: Scroll) => Scroll): void {
  const service = coreOf(terminal)._bufferService;
  service.scroll = wrap(service.scroll.bind(service));
}

/**
 * Keeps a saved cursor on its row of the screen. xterm does so only once its scrollback is full, and a shell's screen
 * and its views do not fill theirs at the same moment.
 */
export function pinSavedCursor(terminal: HookableTerminal): void {
  const { buffers } = coreOf(terminal);
  wrapScroll(terminal, (scroll) => (pen, wrapped) => {
    const buffer = buffers.active;
    const row = buffer.savedY - buffer.ybase;
    scroll(pen, wrapped);
    if (row > 0) buffer.savedY = buffer.ybase + row;
  });
}

/** Of the normal buffer's scrollback. */
export function dropOldestRows(terminal: HookableTerminal, count: number): void {
  const { normal } = coreOf(terminal).buffers;
  normal.lines.trimStart(count);
  for (const key of ['ybase', 'ydisp', 'savedY'] as const) normal[key] = Math.max(0, normal[key] - count);
}

/** Lets the normal buffer hold this many rows, or as many as it has, until the next resize or reset. */
export function setRowLimit(terminal: HookableTerminal, rows: number): void {
  const { lines } = coreOf(terminal).buffers.normal;
  lines.maxLength = Math.max(lines.length, rows);
}
