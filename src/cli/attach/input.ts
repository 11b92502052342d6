// Parts what the outer terminal sends into keys, pastes and clicks, and drops its answers to queries. Tandem asks it
// nothing, but whatever ran there before may have.

export type Typed =
  /** One key's sequence, or one character. */
  | { type: 'key'; text: string }
  | { type: 'paste'; text: string }
  | { type: 'mouse'; button: number; col: number; row: number; released: boolean }
  | { type: 'focus'; focused: boolean };

/** A lone Escape is the key, unless more follows within this. */
const KEY_MS = 25;
/** What has begun as a sequence may be held up this long on a slow link. */
const SEQUENCE_MS = 1000;
/** The rest of a paste would be taken for keys, and run, so it is waited for as long as ssh would wait. */
const PASTE_MS = 60_000;

const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~'];
/** The openings that Alt with a key does not give, since nobody types the next character so soon. */
const STRING = String.raw`\x1b(?:\][\dlL]|P[\d>!$+|]|_G)[^\x07\x1b]*`;
const TOKEN = new RegExp(
  String.raw`${STRING}(?:\x07|\x1b\\)|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[ -~]|\x1b[^\x1b]|[^]`,
  'uy',
);
const UNFINISHED = new RegExp(String.raw`(?:${STRING}\x1b?|\x1b\[[0-?]*[ -/]*|\x1b[O\]P_]?)$`, 'y');
/** Strings, attributes, modes, sizes, statuses, and the cursor's place. On the first row, that is F3 with a modifier. */
const ANSWER = /^\x1b(?:[\]P_].|\[[?>=].|\[[\d;]*(?:[ntx]|\$y)$|\[(?!1;[2-8]R)\d+;\d+R$)/s;
const MOUSE = /^\x1b\[<(\d+);(\d+);(\d+)([Mm])$/;

function meaningOf(text: string): Typed | undefined {
  if (text.length < 3) return { type: 'key', text };
  if (text === '\x1b[I' || text === '\x1b[O') return { type: 'focus', focused: text === '\x1b[I' };
  const [, button, col, row, end] = MOUSE.exec(text) ?? [];
  if (end)
    return {
      type: 'mouse',
      button: Number(button),
      col: Number(col),
      row: Number(row),
      released: end === 'm',
    };
  return ANSWER.test(text) ? undefined : { type: 'key', text };
}

export class InputReader {
  #held = '';
  #pasted: string[] | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly take: (typed: Typed[]) => void) {}

  push(text: string): void {
    clearTimeout(this.#timer);
    this.#read(this.#held + text, true);
    if (this.#held === '' && !this.#pasted) return;
    const short = this.#held.length <= 2 && !this.#pasted;
    // A sequence that never ends is dropped, and a paste that never ends is given as it stands.
    const rest = short ? this.#held : this.#pasted ? this.#held + PASTE_END : '';
    this.#timer = setTimeout(
      () => this.#read(rest, false),
      short ? KEY_MS : this.#pasted ? PASTE_MS : SEQUENCE_MS,
    );
  }

  #read(text: string, mayHold: boolean): void {
    const found: Typed[] = [];
    let at = 0;
    while (at < text.length) {
      if (this.#pasted) {
        const end = text.indexOf(PASTE_END, at);
        const sure = end < 0 ? Math.max(at, text.length - PASTE_END.length) : end;
        this.#pasted.push(text.slice(at, sure));
        at = end < 0 ? sure : end + PASTE_END.length;
        if (end < 0) break;
        found.push({ type: 'paste', text: this.#pasted.join('') });
        this.#pasted = undefined;
        continue;
      }
      TOKEN.lastIndex = UNFINISHED.lastIndex = at;
      if (mayHold && UNFINISHED.test(text)) break;
      const [token = ''] = TOKEN.exec(text) ?? [];
      at += token.length;
      const meaning = meaningOf(token);
      if (token === PASTE_START) this.#pasted = [];
      else if (meaning) found.push(meaning);
    }
    this.#held = text.slice(at);
    if (found.length > 0) this.take(found);
  }
}

const NAMED: Record<string, string> = {
  '\r': 'enter',
  '\n': 'newline',
  '\x1b\r': 'newline',
  '\x1b': 'escape',
  '\x7f': 'backspace',
  '\b': 'backspace',
  '\x03': 'ctrl+c',
  '\x15': 'ctrl+u',
  '\x17': 'ctrl+w',
  '\x1b[5~': 'pageup',
  '\x1b[6~': 'pagedown',
  '\x1b[A': 'up',
  '\x1bOA': 'up',
  '\x1b[B': 'down',
  '\x1bOB': 'down',
};

/** A key's name, or its character. Empty for anything else. */
export function keyName(typed: Typed): string {
  return typed.type !== 'key'
    ? ''
    : Object.hasOwn(NAMED, typed.text)
      ? (NAMED[typed.text] ?? '')
      : typed.text;
}
