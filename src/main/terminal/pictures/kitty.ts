// The part of kitty's protocol that sends a picture's bytes, shows it at the cursor, and removes it. A program cannot
// have Tandem read a file, and is told so, as it is of animation and placeholders. It then falls back.
import { scaled } from './placing';
import { Base64, type Canvas, checkPixels, imageFile, type Payload, Unshowable } from './protocol';
import type { Picture } from './store';

type Keys = Partial<Record<string, string>>;

/** More than a program shows at once. */
const NUMBERS_KEPT = 1000;

function pictureOf({ f = '32', s, v, o }: Keys, data: Buffer): Picture {
  if (f === '100' && !o) return imageFile(data);
  if (f !== '24' && f !== '32') throw new Unshowable('its format is not known');
  const [width, height, deflated] = [Number(s), Number(v), o === 'z'];
  checkPixels(width, height);
  if (!deflated && data.length !== (width * height * Number(f)) / 8)
    throw new Unshowable('it is not of the size that it says');
  return { format: f === '24' ? 'rgb' : 'rgba', deflated, width, height, data };
}

export class Kitty {
  /** The first chunk's keys stand for all. */
  #sending: { keys: Keys; data: Base64 } | undefined;
  /** Tandem's id for each of the program's numbers. */
  readonly #ids = new Map<string, string>();
  /** Those that it has shown, with a number or not. */
  readonly #shown = new Set<string>();

  constructor(private readonly canvas: Canvas) {}

  payload(control: string): Payload {
    const keys: Keys = Object.fromEntries(control.split(',').map((pair) => pair.split('=', 2)));
    if (!this.#sending || Object.keys(keys).some((key) => !['m', 'q', ''].includes(key)))
      this.#sending = { keys, data: new Base64() };
    const sending = this.#sending;
    return {
      add: (bytes) => sending.data.add(bytes),
      end: () => {
        if (keys.m === '1') return;
        this.#sending = undefined;
        try {
          this.#act(sending.keys, sending.data);
          if (sending.keys.a !== 'd') this.#answer(sending.keys, 'OK');
        } catch (error) {
          if (!(error instanceof Unshowable && (sending.keys.i ?? sending.keys.I))) throw error;
          this.#answer(sending.keys, `EINVAL:${error.message}`);
        }
      },
    };
  }

  #answer({ i, I, q = '0' }: Keys, text: string): void {
    const number = /^\d{1,10}$/.exec(i || I || '')?.[0];
    const name = number && (i ? `i=${Number(number)}` : `i=${Number(number)},I=${Number(number)}`);
    if (name && Number(q) < (text === 'OK' ? 1 : 2)) this.canvas.reply(`\x1b_G${name};${text}\x1b\\`);
  }

  #act(keys: Keys, data: Base64): void {
    const { a = 't', t = 'd', d = 'a', i = keys.I ?? '' } = keys;
    const { canvas } = this;
    if (a === 'd')
      return canvas.remove((id) => (/a/i.test(d) ? this.#shown.has(id) : id === this.#ids.get(i)));
    if (t !== 'd' || keys.U === '1' || !['t', 'T', 'p', 'q'].includes(a))
      throw new Unshowable('Tandem takes only still pictures that are sent directly');
    if (a === 'p') return this.#place(keys, this.#ids.get(i) ?? '');
    const bytes = data.decode();
    const picture = pictureOf(keys, bytes);
    if (a === 'q') return;
    const id = canvas.keep(picture, bytes.length);
    if (i) this.#ids.set(i, id);
    if (a === 'T') this.#place(keys, id);
    for (const known of [this.#ids, this.#shown])
      for (const key of known.keys()) if (known.size > NUMBERS_KEPT) known.delete(key);
  }

  #place({ c, r, C }: Keys, id: string): void {
    const picture = this.canvas.find(id);
    if (!picture) throw new Unshowable('there is no such picture');
    const { cell } = this.canvas.around();
    const pixels = (cells: string | undefined, each: number): number | undefined =>
      /^\d{1,6}$/.test(cells ?? '') ? Number(cells) * each : undefined;
    const extent = scaled(picture, pixels(c, cell.width), pixels(r, cell.height), false);
    this.#shown.add(id);
    this.canvas.place(id, { extent, cursor: C === '1' ? 'stays' : 'after' });
  }
}
