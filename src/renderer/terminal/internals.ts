// The parts of xterm's private API that a view needs.
import type { IBufferCell, IMarker, Terminal } from '@xterm/xterm';

type Corner = [column: number, row: number] | undefined;

interface Core {
  buffers: { normal: { addMarker(line: number): IMarker } };
  coreService: { kittyKeyboard: { flags: number } };
  refresh(start: number, end: number, atOnce?: boolean): void;
  _syncTextArea(): void;
  _onKey: { fire(pressed: { key: string; domEvent: KeyboardEvent }): void };
  _keyDown(event: KeyboardEvent): void;
  /** There once the terminal has been opened. */
  _renderService?: {
    _renderer: { value?: { _widthCache?: { clear(): void } } };
    _renderRows?: () => void;
    _renderDebouncer: { _innerRefresh(): void };
  };
  _overviewRulerRenderer?: { _queueRefresh(...why: (boolean | undefined)[]): void };
  _selectionService?: {
    _model: {
      selectionStart: Corner;
      selectionEnd: Corner;
      selectionStartLength: number;
      isSelectAllActive: boolean;
    };
    refresh(): void;
  };
  linkifier?: {
    _isMouseOut: boolean;
    _lastMouseEvent: MouseEvent | undefined;
    _lastBufferCell: object | undefined;
    _handleMouseMove(event: MouseEvent): void;
  };
  _decorationService: {
    decorations: Iterator<object>;
    _decorations: { _getKey(decoration: object | undefined): number | undefined };
  };
}

export function coreOf(terminal: Terminal): Core {
  return (terminal as Terminal & { _core: Core })._core;
}

/** `registerMarker` would mark the alternate screen while that shows. */
export function markNormalLine(terminal: Terminal, line: number): IMarker {
  return coreOf(terminal).buffers.normal.addMarker(line);
}

/** A cell holds its link itself; see `keepLinksInCells`. */
export function linkOf(cell: IBufferCell | undefined): string | undefined {
  const own = cell as { hasExtendedAttrs(): number; extended: { urlId: string | 0 } } | undefined;
  return (own?.hasExtendedAttrs() && own.extended.urlId) || undefined;
}

export function usesKittyKeys(terminal: Terminal): boolean {
  return coreOf(terminal).coreService.kittyKeyboard.flags !== 0;
}

/** A reset makes xterm forget the link under the pointer, and it looks again only when that moves to another cell. */
export function findHoveredLink(terminal: Terminal): void {
  const { linkifier } = coreOf(terminal);
  if (!linkifier?._lastMouseEvent || linkifier._isMouseOut) return;
  linkifier._lastBufferCell = undefined;
  linkifier._handleMouseMove(linkifier._lastMouseEvent);
}

/** A reset also drops the selection. The result puts it back, if nothing newer is selected and its text has not moved. */
export function noteSelection(terminal: Terminal): (() => void) | undefined {
  const service = coreOf(terminal)._selectionService;
  if (!service || !terminal.hasSelection()) return undefined;
  const [was, text, { length }] = [{ ...service._model }, terminal.getSelection(), terminal.buffer.active];
  return () => {
    if (terminal.hasSelection()) return;
    const moved = (corner: Corner): Corner =>
      corner && [corner[0], corner[1] + terminal.buffer.active.length - length];
    const { selectionStart, selectionEnd, selectionStartLength, isSelectAllActive } = was;
    Object.assign(service._model, {
      selectionStart: moved(selectionStart),
      selectionEnd: moved(selectionEnd),
      selectionStartLength,
      isSelectAllActive,
    });
    if (terminal.getSelection() === text) service.refresh();
    else terminal.clearSelection();
  };
}

/**
 * xterm 6.1 finds a decoration to remove by a binary search on its line, in a list where those just removed linger
 * with line -1, so it misses some and they stay drawn. With one key for all it compares them one by one.
 */
export function fixDecorationRemoval(terminal: Terminal): void {
  coreOf(terminal)._decorationService._decorations._getKey = (decoration) => decoration && 0;
}

/** Leaves what is drawn as it is, whatever is parsed, until `releaseFrame`. */
export function holdFrame(terminal: Terminal): void {
  const service = coreOf(terminal)._renderService;
  if (service) service._renderRows = () => undefined;
}

export function releaseFrame(terminal: Terminal): void {
  const service = coreOf(terminal)._renderService;
  if (!service) return;
  delete service._renderRows;
  terminal.refresh(0, terminal.rows - 1);
}

/** xterm draws the blank screen of every reset at once, which makes one cost a millisecond or more. */
export function drawOnlyInFrames(terminal: Terminal): void {
  const core = coreOf(terminal);
  const refresh = core.refresh.bind(core);
  core.refresh = (start, end) => refresh(start, end, false);
}

/** Forgets how glyphs were drawn and how wide they were, in either renderer. */
export function remeasureGlyphs(terminal: Terminal): void {
  coreOf(terminal)._renderService?._renderer.value?._widthCache?.clear();
  terminal.clearTextureAtlas();
  terminal.refresh(0, terminal.rows - 1);
}

/** Has a terminal encode and send a key, with no event in the page that a shortcut could take. */
export function pressKey(terminal: Terminal, event: KeyboardEvent): void {
  coreOf(terminal)._keyDown(new KeyboardEvent('keydown', event));
}

/** Sends `data` as xterm sends a key's, so that whatever follows the terminal's keys hears of this one. */
export function typeFor(terminal: Terminal, event: KeyboardEvent, data: string): void {
  coreOf(terminal)._onKey.fire({ key: data, domEvent: event });
  terminal.input(data);
}
