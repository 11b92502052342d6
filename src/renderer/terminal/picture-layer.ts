// Draws pictures over the cells that stand for them. Until a view has been sent one, it costs nothing.
import type { Terminal } from '@xterm/xterm';
import type { Output } from '@shared/api';
import { isRefusal } from '@shared/errors';
import { MIB } from '@shared/limits';
import { PICTURE_PIXELS, PICTURE_SCHEME, pictureIn, type PictureRow } from '@shared/pictures';
import { linkOf } from './internals';

type Sent = Output<'shells.picture'>;

/** Of the pictures that are not on screen. Those that are have been scaled to their cells, so the screen bounds them. */
const SPARE_BYTES = 16 * MIB;
/** Enough to know every picture of a long scrollback that is no longer kept. */
const KNOWN_PICTURES = 1000;

async function sourceOf({ format, deflated, width, height, data64 }: Sent): Promise<ImageBitmapSource> {
  const text = atob(data64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  if (format === 'file') return new Blob([bytes]);
  const image = new ImageData(width, height);
  image.data.fill(255);
  const stream = new Blob([bytes]).stream();
  const reader = (deflated ? stream.pipeThrough(new DecompressionStream('deflate')) : stream).getReader();
  // Read only as far as there are pixels, since a few bytes can inflate to gigabytes.
  for (let at = 0; at < image.data.length;) {
    const { value } = await reader.read();
    if (!value) break;
    for (const byte of value) {
      image.data[at++] = byte;
      if (format === 'rgb' && at % 4 === 3) at++;
    }
  }
  void reader.cancel();
  return image;
}

export class PictureLayer {
  #canvas: HTMLCanvasElement | undefined;
  /** Least recently drawn first. Null while one loads, and if it cannot be had. */
  readonly #bitmaps = new Map<string, ImageBitmap | null>();

  constructor(
    private readonly terminal: Terminal,
    private readonly fetchPicture: (id: string) => Promise<Sent>,
  ) {
    terminal.parser.registerOscHandler(8, (data) => {
      if (!this.#canvas && data.startsWith(`;${PICTURE_SCHEME}`)) this.#start();
      return false;
    });
  }

  /** For a view that is hidden or has been erased. What it needs again is fetched again. */
  release(): void {
    for (const bitmap of this.#bitmaps.values()) bitmap?.close();
    this.#bitmaps.clear();
    if (this.#canvas) this.#canvas.width = 0;
  }

  #start(): void {
    this.#canvas = Object.assign(document.createElement('canvas'), { className: 'pictures', width: 0 });
    this.terminal.screenElement?.append(this.#canvas);
    this.terminal.onRender(() => this.#draw());
  }

  /** The stretches of the visible rows that belong to pictures. `from` and `row` count cells of the picture as it is drawn. */
  *#runs(): Generator<PictureRow & { x: number; y: number; from: number; length: number; zoom: number }> {
    const { rows, cols, buffer } = this.terminal;
    const [{ active }, cell] = [buffer, buffer.active.getNullCell()];
    for (let y = 0; y < rows; y++) {
      const line = active.getLine(active.viewportY + y);
      for (let x = 0; x < cols;) {
        const [start, link] = [x, linkOf(line?.getCell(x, cell))];
        while (++x < cols && linkOf(line?.getCell(x, cell)) === link);
        const part = pictureIn(link);
        if (!part) continue;
        const across = part.width / 100;
        const right = part.left + Math.ceil(across);
        if (right <= cols) {
          yield { ...part, x: start, y, from: Math.max(0, start - part.left), length: x - start, zoom: 1 };
          continue;
        }
        // In a pane that has been narrowed its rows wrap as text does, and it is drawn smaller at the foot of them all.
        let wraps = 0;
        while (active.getLine(active.viewportY + y - wraps)?.isWrapped && wraps * cols < right) wraps++;
        const [each, left] = [Math.ceil(right / cols), part.left < cols ? part.left : 0];
        const zoom = Math.min(1, (cols - left) / across);
        const above = Math.ceil(part.height / 100) * each - Math.ceil((zoom * part.height) / 100);
        yield {
          ...part,
          x: left,
          y,
          row: part.row * each + wraps - above,
          from: 0,
          length: cols - left,
          zoom,
        };
      }
    }
  }

  #draw(): void {
    const [canvas, { terminal }, runs] = [this.#canvas, this, [...this.#runs()]];
    const { cell, canvas: size } = terminal.dimensions?.device ?? {};
    if (!canvas || !cell || !size || (runs.length === 0 && canvas.width === 0)) return;
    [canvas.width, canvas.height] = runs.length > 0 ? [size.width, size.height] : [0, 0];
    const context = canvas.getContext('2d');
    if (!context) return;
    context.fillStyle = terminal.options.theme?.background ?? '';
    const showing = new Set<string>();
    for (const { id, row, x, y, from, length, zoom, ...hundredths } of runs) {
      const box = {
        width: (hundredths.width * cell.width) / 100,
        height: (hundredths.height * cell.height) / 100,
      };
      // One that is too large to hold at its size is held smaller, and enlarged as it is drawn.
      const scale = Math.min(1, Math.sqrt(PICTURE_PIXELS / box.width / box.height));
      const key = [id, box.width, box.height].join();
      const bitmap = this.#bitmaps.get(key);
      showing.add(key);
      if (bitmap === undefined) void this.#load(key, id, scale * box.width, scale * box.height);
      this.#bitmaps.delete(key);
      this.#bitmaps.set(key, bitmap ?? null);
      if (!bitmap) continue;
      const [left, top] = [Math.floor(x * cell.width), Math.floor(y * cell.height)];
      const [width, height] = [Math.ceil(length * cell.width), Math.ceil(cell.height)];
      context.fillRect(left, top, width, height);
      const [sourceX, sourceY] = [Math.floor(from * cell.width), Math.floor(row * cell.height)];
      const part = scale / zoom;
      context.drawImage(
        bitmap,
        part * sourceX,
        part * sourceY,
        part * width,
        part * height,
        left,
        top,
        width,
        height,
      );
    }
    this.#trim(showing.size);
  }

  async #load(key: string, id: string, width: number, height: number): Promise<void> {
    try {
      const sent = await this.fetchPicture(id);
      const [resizeWidth, resizeHeight] = [Math.ceil(width), Math.ceil(height)];
      const bitmap = await createImageBitmap(await sourceOf(sent), {
        resizeWidth,
        resizeHeight,
        resizeQuality: 'high',
      });
      if (this.#bitmaps.get(key) !== null) return bitmap.close();
      this.#bitmaps.set(key, bitmap);
      this.#draw();
    } catch (error) {
      // Its label shows. Only after a break in the link is it worth asking again.
      if (!isRefusal(error, 404) && !(error instanceof DOMException || error instanceof TypeError))
        this.#bitmaps.delete(key);
    }
  }

  #trim(showing: number): void {
    let bytes = 0;
    for (const [index, [key, bitmap]] of [...this.#bitmaps].toReversed().slice(showing).entries()) {
      bytes += bitmap ? 4 * bitmap.width * bitmap.height : 0;
      if (bytes <= SPARE_BYTES && index < KNOWN_PICTURES) continue;
      bitmap?.close();
      this.#bitmaps.delete(key);
    }
  }
}
