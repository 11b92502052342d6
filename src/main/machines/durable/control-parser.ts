// Reads what tmux says in control mode: a pane's output, and the ends of commands. Other lines are passed over.
import { MIB } from '@shared/limits';

export type ControlEvent =
  | { kind: 'attached' }
  | { kind: 'output'; bytes: Buffer }
  /** `said` is the last line of the command's answer. */
  | { kind: 'done'; failed: boolean; said: string };

/** tmux's own lines stay far below this, even with every byte escaped. A longer one is not from tmux. */
export const CONTROL_LINE_BYTES = MIB;

const [LINE_FEED, SPACE, BACKSLASH, ZERO] = [0x0a, 0x20, 0x5c, 0x30];
const OUTPUT = Buffer.from('%output %');
/** The last field is 1 for a command that this client sent. */
const BEGIN = /^%begin (\d+ \d+ (\d+))$/;

/** tmux writes control characters and the backslash as three octal digits. */
function unescape(line: Buffer, from: number): Buffer {
  const bytes = Buffer.allocUnsafe(line.length - from);
  const digit = (at: number): number => (line[at] ?? ZERO) - ZERO;
  let length = 0;
  for (let at = from; at < line.length; at++) {
    const byte = line[at] ?? 0;
    if (byte === BACKSLASH) {
      bytes[length++] = digit(at + 1) * 64 + digit(at + 2) * 8 + digit(at + 3);
      at += 3;
    } else bytes[length++] = byte;
  }
  return bytes.subarray(0, length);
}

export class ControlParser {
  #partial: Buffer | undefined;
  #overlong = false;
  /** The answer that is being printed, which holds no notifications. */
  #block: { id: string; ours: boolean; said: string } | undefined;

  *push(chunk: Buffer): Generator<ControlEvent> {
    let rest = this.#partial ? Buffer.concat([this.#partial, chunk]) : chunk;
    for (let end = rest.indexOf(LINE_FEED); end >= 0; end = rest.indexOf(LINE_FEED)) {
      const event = this.#overlong ? undefined : this.#read(rest.subarray(0, end));
      this.#overlong = false;
      rest = rest.subarray(end + 1);
      if (event) yield event;
    }
    this.#overlong ||= rest.length > CONTROL_LINE_BYTES;
    this.#partial = rest.length > 0 && !this.#overlong ? rest : undefined;
  }

  #read(line: Buffer): ControlEvent | undefined {
    const block = this.#block;
    if (!block && OUTPUT.equals(line.subarray(0, OUTPUT.length))) {
      const space = line.indexOf(SPACE, OUTPUT.length);
      return space < 0 ? undefined : { kind: 'output', bytes: unescape(line, space + 1) };
    }
    const text = line.toString('latin1');
    if (!block) {
      if (text.startsWith('%session-changed ')) return { kind: 'attached' };
      const [, id, flags] = BEGIN.exec(text) ?? [];
      if (id) this.#block = { id, ours: flags === '1', said: '' };
      return undefined;
    }
    const failed = text === `%error ${block.id}`;
    if (!failed && text !== `%end ${block.id}`) {
      block.said = text;
      return undefined;
    }
    this.#block = undefined;
    return block.ours ? { kind: 'done', failed, said: block.said } : undefined;
  }
}
