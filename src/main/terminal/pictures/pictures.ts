// Takes pictures out of a shell's output before it is logged, and puts in the cells that stand for them.
import { pictureIn } from '@shared/pictures';
import type { Screen } from '../screen/screen';
import { Iterm } from './iterm';
import { Kitty } from './kitty';
import { cellsFor, type Extent } from './placing';
import { type Canvas, type Payload, Unshowable } from './protocol';
import { sixel } from './sixel';
import { dropPictures, findPicture, keepPicture, type Picture } from './store';

/** An opening is never cut, since output comes in whole sequences up to a size that is far more than any opening's. */
const OPENING =
  /\x1b(?:P[\d;]*q|_G(?<kitty>[ -:<-~]*);?|\]1337;(?:(?<verb>File|MultipartFile)=(?<options>[ -9;-~]*):?|(?<part>FilePart=|FileEnd)))/g;
/** As in any terminal, whatever else begins also ends it, but then the picture is not shown. */
const ENDING = /\x07|\x1b\\|(?=[\x18\x1a\x1b])/g;
const IGNORED: Payload = { add: () => undefined, end: () => undefined };

export class Pictures {
  readonly #canvas: Canvas;
  readonly #iterm: Iterm;
  readonly #kitty: Kitty;
  #payload: Payload | undefined;

  /** `write` takes what is left of the output. */
  constructor(
    screen: Screen,
    cell: () => Extent,
    private readonly write: (bytes: Buffer) => void,
  ) {
    const around: Canvas['around'] = () => ({ ...screen.text(), cell: cell() });
    this.#canvas = {
      around,
      keep: (picture, bytes) => keepPicture(this, picture, bytes),
      find: (id) => this.find(id),
      place: (id, placement) => write(Buffer.from(cellsFor(id, placement, around()))),
      reply: (text) => screen.reply(text),
      remove(passes) {
        const { row, col } = screen.text().cursor;
        const runs = screen.linkedRuns().filter(({ link }) => passes(pictureIn(link)?.id ?? ''));
        const erase = runs.map((run) => `\x1b[${run.row + 1};${run.col + 1}H\x1b[${run.length}X`).join('');
        if (erase) write(Buffer.from(`${erase}\x1b[${row + 1};${col + 1}H`));
      },
    };
    this.#iterm = new Iterm(this.#canvas);
    this.#kitty = new Kitty(this.#canvas);
  }

  find(id: string): Picture | undefined {
    return findPicture(this, id);
  }

  forget(): void {
    dropPictures(this);
  }

  take(bytes: Buffer): void {
    if (!this.#payload && !bytes.includes(0x1b)) return this.write(bytes);
    const text = bytes.toString('latin1');
    for (let at = 0; at < text.length;) {
      const [payload, sought] = [this.#payload, this.#payload ? ENDING : OPENING];
      sought.lastIndex = at;
      const found = sought.exec(text);
      const piece = bytes.subarray(at, found?.index);
      at = found ? found.index + found[0].length : text.length;
      if (payload) this.#feed(payload, piece, found?.[0]);
      else {
        this.write(piece);
        if (found) this.#payload = this.#open(found.groups ?? {});
      }
    }
  }

  #open({ kitty, verb, options = '', part }: Partial<Record<string, string>>): Payload {
    if (kitty !== undefined) return this.#kitty.payload(kitty);
    const word = verb ?? part?.replace('=', '');
    return word ? this.#iterm.payload(word, options) : sixel(this.#canvas);
  }

  /** `ending` is empty if the sequence was abandoned, and absent while it goes on. */
  #feed(payload: Payload, piece: Buffer, ending: string | undefined): void {
    try {
      payload.add(piece);
      if (ending) payload.end();
    } catch (error) {
      if (!(error instanceof Unshowable)) throw error;
      this.#payload = IGNORED;
      this.write(Buffer.from(`[A picture is not shown: ${error.message}]`));
    }
    if (ending !== undefined) this.#payload = undefined;
  }
}
