// iTerm2's protocol: an image file in base64, whole or in parts.
import { scaled } from './placing';
import { Base64, type Canvas, imageFile, type Payload } from './protocol';

/** A length is in cells, pixels or hundredths of the screen. Anything else, such as `auto`, asks for none. */
function pixelsOf(length: string | undefined, cell: number, cells: number): number | undefined {
  const [, number, unit] = /^(\d{1,6})(px|%)?$/.exec(length ?? '') ?? [];
  return Number(number) * (unit === 'px' ? 1 : unit === '%' ? (cell * cells) / 100 : cell) || undefined;
}

export class Iterm {
  #file: { options: Map<string, string | undefined>; data: Base64 } | undefined;

  constructor(private readonly canvas: Canvas) {}

  /** `verb` is the word after `1337;`, and `options` what follows its equals sign. */
  payload(verb: string, options: string): Payload {
    if (verb === 'File' || verb === 'MultipartFile') {
      const pairs = options.split(';').map((pair) => pair.split('=', 2) as [string, string | undefined]);
      this.#file = { options: new Map(pairs), data: new Base64() };
    }
    return {
      add: (bytes) => this.#file?.data.add(bytes),
      end: () => (verb === 'File' || verb === 'FileEnd') && this.#show(),
    };
  }

  #show(): void {
    const { options, data } = this.#file ?? {};
    this.#file = undefined;
    // Without `inline`, it is a file to download, which Tandem does not do.
    if (!data || options?.get('inline') !== '1') return;
    const bytes = data.decode();
    const picture = imageFile(bytes);
    const { cell, rows, cols } = this.canvas.around();
    const extent = scaled(
      picture,
      pixelsOf(options.get('width'), cell.width, cols),
      pixelsOf(options.get('height'), cell.height, rows),
      options.get('preserveAspectRatio') !== '0',
    );
    const cursor = options.get('doNotMoveCursor') === '1' ? 'stays' : 'after';
    this.canvas.place(this.canvas.keep(picture, bytes.length), { extent, cursor });
  }
}
