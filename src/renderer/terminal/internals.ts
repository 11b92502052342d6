// The parts of xterm's private API that a view needs.
import type { IMarker, Terminal } from '@xterm/xterm';

/** A little over one frame. */
const AFTER_FRAME_MS = 20;

interface Core {
  buffers: { normal: { addMarker(line: number): IMarker } };
  coreService: { kittyKeyboard: { flags: number } };
  refresh(start: number, end: number, atOnce?: boolean): void;
  _syncTextArea(): void;
  /** There once the terminal has been opened. */
  _renderService?: { _renderRows?: () => void };
  linkifier?: {
    _isMouseOut: boolean;
    _lastMouseEvent: MouseEvent | undefined;
    _lastBufferCell: object | undefined;
    _handleMouseMove(event: MouseEvent): void;
  };
  _decorationService: { _decorations: { _getKey(decoration: object | undefined): number | undefined } };
}

function coreOf(terminal: Terminal): Core {
  return (terminal as Terminal & { _core: Core })._core;
}

/** `registerMarker` would mark the alternate screen while that shows. */
export function markNormalLine(terminal: Terminal, line: number): IMarker {
  return coreOf(terminal).buffers.normal.addMarker(line);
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

/**
 * xterm moves its hidden text field, where an input method shows its candidates, as soon as the cursor moves. That
 * costs a layout of its own before every echo is drawn. Here the field follows a frame later, or at once when a
 * composition starts. The terminal must be open.
 */
export function moveTextAreaLate(terminal: Terminal): void {
  const core = coreOf(terminal);
  const move = core._syncTextArea.bind(core);
  let timer: number | undefined;
  core._syncTextArea = () => {
    timer ??= window.setTimeout(() => {
      timer = undefined;
      if (terminal.element?.isConnected) move();
    }, AFTER_FRAME_MS);
  };
  terminal.textarea?.addEventListener('compositionstart', move, { capture: true });
}
