// Lets the browser's own scrolling, with its momentum, move over a terminal and its scrollback.
// The terminal sticks to the top of the page while a spacer as tall as the scrollback goes by, and shows the lines
// that would be there. Past the spacer, the page pans over the screen itself.
import type { Terminal } from '@xterm/xterm';
import { onPinch } from './pinch';

/** Around the terminal, as in shell.css. */
const PADDING_PX = 8;
/** A few words across a phone. */
const LARGEST_SCALE = 3;

/** A menu parks its hidden cursor on the choice that is selected, and has the others and their keys below that. */
const MENU_ROWS = 5;

type Span = [start: number, end: number];

/** In pixels, but for `topLine`: the line of the buffer that belongs at the top of the page. */
interface Measures {
  width: number;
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

  /**
   * The cursor's cell reaches from `start` to `end`, and `room` is what the page shows. It moves as little as it can,
   * except that with `homing` it goes back to the screen's edge whenever the cursor can be seen from there.
   */
  follow([start, end]: Span, room: number, homing: boolean): void {
    if (!this.#following) return;
    this.offset = homing && end <= room ? 0 : Math.min(start, Math.max(this.offset, end - room));
  }

  resume(): void {
    this.#following = true;
  }

  moveTo(offset: number, [start, end]: Span, room: number): void {
    this.offset = offset;
    this.#following = end > offset && start < offset + room;
  }
}

const spanOf = (index: number, cell: number): Span => [index * cell, (index + 1) * cell + 2 * PADDING_PX];

export interface Position {
  fitted: boolean;
  /** The newest output is below what is shown. */
  scrolledBack: boolean;
}

export interface Pan {
  /** A fitted terminal stays as wide as the page, whichever of them changes. Otherwise it goes back to its own size. */
  setFitted(fitted: boolean): void;
  toCursor(): void;
  /** A full-screen program is asking something, so its cursor is worth following even while it is hidden. */
  setAsking(asking: boolean): void;
}

/** `page` scrolls, and `host` holds the terminal. It lasts until `signal` aborts, which must be when the terminal goes. */
export function pan(
  terminal: Terminal,
  { page, host, spacer }: Record<'page' | 'host' | 'spacer', HTMLElement>,
  onPosition: (position: Position) => void,
  signal: AbortSignal,
): Pan {
  let [across, down] = [new Axis(), new Axis()];
  /** Where the page was last seen or put, which tells the person's scrolling from ours. */
  let [left, top] = [0, 0];
  let scale = 1;
  let asking = false;
  let position: Position = { fitted: false, scrolledBack: false };

  const report = (change: Partial<Position>): void => {
    const next = { ...position, ...change };
    if (next.fitted !== position.fitted || next.scrolledBack !== position.scrolledBack)
      onPosition((position = next));
  };
  const fittingScale = (): number =>
    Math.min(
      LARGEST_SCALE,
      (page.clientWidth - 2 * PADDING_PX) / (terminal.dimensions?.css.canvas.width || 1),
    );

  const measure = (): Measures => {
    const cell = terminal.dimensions?.css.cell;
    const [width, height] = [(cell?.width || 1) * scale, (cell?.height || 1) * scale];
    const { baseY, cursorX, cursorY } = terminal.buffer.active;
    return {
      width,
      height,
      scrollback: baseY * height,
      column: spanOf(cursorX, width),
      row: spanOf(cursorY, height),
      // A pixel more, because the browser rounds the position that it is given.
      topLine: Math.min(baseY, Math.floor((page.scrollTop + 1) / height)),
    };
  };

  // Scaled as a picture is, since browsers have a smallest font size, and a new font would be measured anew.
  const layOut = (): Measures => {
    if (position.fitted) scale = fittingScale();
    const measures = measure();
    host.style.setProperty('--scale', String(scale));
    host.style.width = `${Math.floor(terminal.cols * measures.width) + 2 * PADDING_PX}px`;
    host.style.height = `${terminal.rows * measures.height + 2 * PADDING_PX}px`;
    spacer.style.height = `${measures.scrollback}px`;
    return measures;
  };

  const settle = (): void => {
    [left, top] = [page.scrollLeft, page.scrollTop];
    report({ scrolledBack: terminal.buffer.active.viewportY < terminal.buffer.active.baseY });
  };

  const scrolled = (): void => {
    const { scrollback, column, row, topLine } = measure();
    if (page.scrollLeft !== left) across.moveTo(page.scrollLeft, column, page.clientWidth);
    if (page.scrollTop !== top) {
      down.moveTo(Math.max(0, page.scrollTop - scrollback), row, page.clientHeight);
      terminal.scrollToLine(topLine);
    }
    settle();
  };

  const place = (): void => {
    const { height, scrollback, column, row, topLine } = layOut();
    const { baseY, viewportY, type } = terminal.buffer.active;
    if (viewportY < baseY) {
      if (topLine !== viewportY) page.scrollTop = viewportY * height;
    } else {
      const { showCursor, synchronizedOutputMode: midFrame } = terminal.modes;
      // A hidden cursor is wherever drawing stopped. Outside a full-screen program, that is still the newest row.
      if (showCursor) across.follow(column, page.clientWidth, true);
      if (showCursor || type === 'normal') down.follow(row, page.clientHeight, true);
      else if (asking && !midFrame)
        down.follow([row[0], row[1] + MENU_ROWS * height], page.clientHeight, false);
      page.scrollTo(across.offset, scrollback + down.offset);
    }
    settle();
  };

  /** What is at `x` and `y` of the page stays there. */
  const scaleBy = (factor: number, x: number, y: number): void => {
    const [before, fromLeft, fromTop] = [scale, page.scrollLeft, page.scrollTop];
    const atEnd = !position.scrolledBack;
    report({ fitted: false });
    scale = Math.min(LARGEST_SCALE, Math.max(Math.min(1, fittingScale()), scale * factor));
    const { scrollback } = layOut();
    const grown = scale / before;
    page.scrollTo((fromLeft + x) * grown - x, Math.max(atEnd ? scrollback : 0, (fromTop + y) * grown - y));
    [left, top] = [-1, -1];
    scrolled();
  };

  const toCursor = (): void => {
    across.resume();
    down.resume();
    terminal.scrollToBottom();
    place();
  };

  terminal.onWriteParsed(place);
  terminal.onResize(place);
  page.addEventListener('scroll', scrolled, { signal });
  onPinch(page, scaleBy, signal);
  const observer = new ResizeObserver(place);
  observer.observe(page);
  signal.addEventListener('abort', () => observer.disconnect());
  return {
    toCursor,
    setAsking(now) {
      asking = now;
      place();
    },
    setFitted(fitted) {
      report({ fitted });
      scale = 1;
      [across, down] = [new Axis(), new Axis()];
      place();
    },
  };
}
