/** Describes a view's whole state for comparison. It reads xterm itself, so as not to share the writer's mistakes. */
import type { View } from './terminals';

const HAS_EXTENDED = 0x10000000;
const UNDERLINED = 0x10000000;

/** Leaves out what cannot show: the style of an underline that is off. */
function describePen({ fg, bg, extended }: any): string {
  if (!fg && !bg) return '';
  const { _ext, urlId } = bg & HAS_EXTENDED ? extended : { _ext: 0, urlId: 0 };
  const underline = fg & UNDERLINED ? `${(_ext >> 26) & 7 || 1}/${_ext & 0x3ffffff}` : '';
  const link = urlId || '';
  const parts = [(fg >>> 0).toString(16), (bg & ~HAS_EXTENDED).toString(16), underline, link];
  return fg || bg & ~HAS_EXTENDED || link ? `<${parts.join(' ').trim()}>` : '';
}

function describeRow(view: View, line: any): string {
  let text = line.isWrapped ? '↪' : '';
  for (let col = 0; col < view.terminal.cols; col++) {
    const cell = line.getCell(col);
    text += `${cell.getChars() || '·'}${['₀', '', '₂'][cell.getWidth()]}${describePen(cell)}|`;
  }
  return text;
}

function describeBuffer(view: View, buffer: any) {
  const { rows, cols } = view.terminal;
  return {
    rows: Array.from({ length: buffer.lines.length }, (_, row) => describeRow(view, buffer.lines.get(row))),
    margins: [buffer.scrollTop, buffer.scrollBottom],
    tabStops: Object.keys(buffer.tabs).filter((col) => Number(col) < cols),
    // As a restore would apply it.
    saved: {
      row: Math.min(rows - 1, Math.max(0, buffer.savedY - buffer.ybase)),
      col: Math.min(cols - 1, buffer.savedX),
      pen: [buffer.savedCurAttrData.fg | 0, buffer.savedCurAttrData.bg & ~HAS_EXTENDED],
      charsets: describeCharsets(buffer.savedCharsets, buffer.savedGlevel),
      modes: [buffer.savedOriginMode, buffer.savedWraparoundMode],
    },
  };
}

function describeCharsets(charsets: unknown[], shift: number): string {
  return JSON.stringify([shift, charsets[0], charsets[1], charsets[2], charsets[3]]);
}

export function inspect(view: View) {
  const { core, terminal } = view;
  const { buffers, coreService, _inputHandler: input } = core;
  return {
    active: terminal.buffer.active.type,
    normal: describeBuffer(view, buffers.normal),
    alternate: describeBuffer(view, buffers.alt),
    cursor: { row: buffers.active.y, col: buffers.active.x, hidden: coreService.isCursorHidden },
    pen: describePen(input._curAttrData),
    charsets: describeCharsets(core._charsetService.charsets, core._charsetService.glevel),
    modes: { ...coreService.modes, ...coreService.decPrivateModes, newline: terminal.options.convertEol },
    mouse: [core.mouseStateService.activeProtocol, core.mouseStateService.activeEncoding],
    kitty: structuredClone(coreService.kittyKeyboard),
    titles: [...input._windowTitleStack, input._windowTitle],
    colors: { ...view.colors },
  };
}
