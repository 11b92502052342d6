// Lets the browser's own scrolling, with its momentum and pinch zoom, move over a terminal and its scrollback.
// The terminal sticks to the top of the page while a spacer as tall as the scrollback goes by, and shows the lines
// that would be there. Past the spacer, the page pans over the screen itself.
import type { Terminal } from '@xterm/xterm';

/** Around the terminal, as in phone.css. */
const PADDING_PX = 8;

type Span = [start: number, end: number];

/** In pixels, but for `topLine`: the line of the buffer that belongs at the top of the page. */
interface Measures {
  height: number;
  scrollback: number;
  /** Where the cursor is on the screen. */
  column: Span;
  row: Span;
  topLine: number;
}

/** One direction of the pan over the screen. It follows the cursor for as long as the person leaves that in view. */
class Axis {
  offset = 0;
  #following = true;

  /** The cursor's cell reaches from `start` to `end`, and `room` is what the page shows. */
  follow([start, end]: Span, room: number): void {
    if (!this.#following) return;
    this.offset = end <= room ? 0 : Math.min(start, Math.max(this.offset, end - room));
  }

  moveTo(offset: number, [start, end]: Span, room: number): void {
    this.offset = offset;
    this.#following = end > offset && start < offset + room;
  }
}

const spanOf = (index: number, cell: number): Span => [index * cell, (index + 1) * cell + 2 * PADDING_PX];

/** `page` is the element that scrolls. It lasts until `signal` aborts, which must be when the terminal goes. */
export function pan(terminal: Terminal, page: HTMLElement, spacer: HTMLElement, signal: AbortSignal): void {
  const [across, down] = [new Axis(), new Axis()];
  /** Where the page was last seen or put, which tells the person's scrolling from ours. */
  let [left, top] = [0, 0];

  const measure = (): Measures => {
    const { width = 1, height = 1 } = terminal.dimensions?.css.cell ?? {};
    const { baseY, cursorX, cursorY } = terminal.buffer.active;
    return {
      height,
      scrollback: baseY * height,
      column: spanOf(cursorX, width),
      row: spanOf(cursorY, height),
      // A pixel more, because the browser rounds the position that it is given.
      topLine: Math.min(baseY, Math.floor((page.scrollTop + 1) / height)),
    };
  };

  const place = (): void => {
    const { height, scrollback, column, row, topLine } = measure();
    const { baseY, viewportY, type } = terminal.buffer.active;
    spacer.style.height = `${scrollback}px`;
    if (viewportY < baseY) {
      if (topLine !== viewportY) page.scrollTop = viewportY * height;
    } else {
      // A hidden cursor is wherever drawing stopped. Outside a full-screen program, that is still the newest row.
      if (terminal.modes.showCursor) across.follow(column, page.clientWidth);
      if (terminal.modes.showCursor || type === 'normal') down.follow(row, page.clientHeight);
      page.scrollTo(across.offset, scrollback + down.offset);
    }
    [left, top] = [page.scrollLeft, page.scrollTop];
  };

  const scrolled = (): void => {
    const { scrollback, column, row, topLine } = measure();
    if (page.scrollLeft !== left) across.moveTo(page.scrollLeft, column, page.clientWidth);
    if (page.scrollTop !== top) {
      down.moveTo(Math.max(0, page.scrollTop - scrollback), row, page.clientHeight);
      terminal.scrollToLine(topLine);
    }
    [left, top] = [page.scrollLeft, page.scrollTop];
  };

  terminal.onWriteParsed(place);
  terminal.onResize(place);
  page.addEventListener('scroll', scrolled, { signal });
  const observer = new ResizeObserver(place);
  observer.observe(page);
  signal.addEventListener('abort', () => observer.disconnect());
}
