// Takes Tandem's own marks out of a shell's output. They are a private channel from the hooks: because no log,
// feed or reader ever sees the nonce, replaying old output cannot forge one.
import { KIB } from '@shared/limits';

/** What the start script is about to start. */
export interface FoundShell {
  program: string;
  hooked: boolean;
  /** The person's own shell, which it may be standing in for. */
  own?: string;
  /** The start-up files that it reads: `login`, `rc` or `nothing`. */
  reads?: string;
  /** The login environment could not be read. */
  withoutEnvironment?: boolean;
  /** On the machine that it runs on. */
  pid?: number;
  device?: string;
}

export interface Abilities {
  /** The hooks mark where commands start. */
  starts: boolean;
  /** They answer the draft question. */
  drafts: boolean;
  /** They enter the loading line by themselves, at one key. */
  key?: boolean;
}

export type Mark =
  | { kind: 'shell'; found: FoundShell; args: string }
  /** The shell has no command file, and is ready to be sent an agent's command. */
  | { kind: 'want' }
  /** The hooks are loaded. */
  | { kind: 'hello'; abilities: Abilities }
  /** What follows is no longer a command's output. */
  | { kind: 'output-end' }
  /** The prompt is drawn. It has the directory only in a shell whose hooks cannot mark a command's end. */
  | { kind: 'prompt'; status: number | undefined; cwd: string | undefined }
  | { kind: 'continuation' }
  /** zsh's line editor starts to read: at a prompt, on a continued line, or for a command. */
  | { kind: 'editing' }
  /** A typed line starts to run. Shells that know its text send it. */
  | { kind: 'start'; command: string }
  /** An agent's command starts to run. `jobs` is bash's list of its jobs, or `&` from another shell that has some. */
  | { kind: 'run'; jobs: string }
  | { kind: 'end'; status: number | undefined; cwd: string }
  | { kind: 'draft'; length: number };

const OPENER = '\x1b]133;';
/** A mark ends at either terminator. One that meets the next mark first was cut off, and must hide no more. */
const ENDING = /\x07|\x1b\\|(?=\x1b\]133;)/;
/** Room for the longest command that a hook sends. Anything longer was cut off by an interrupt, and is dropped. */
const MARK_BYTES = 128 * KIB;

const statusIn = (text: string): number | undefined => (/^-?\d+$/.test(text) ? Number(text) : undefined);

function statusAndDirectory(text: string): { status: number | undefined; cwd: string | undefined } {
  const [, status = '', cwd] = /^([^;]*)(?:;([^]*))?$/.exec(text) ?? [];
  return { status: statusIn(status), cwd };
}

function shellMark(text: string): Mark {
  const [program = '', own, reads, built, pid, device, args = ''] = text.slice(2).split('\t');
  const hooked = text.startsWith('1');
  const found = { program, hooked, own, reads, withoutEnvironment: built === '', pid: Number(pid), device };
  return { kind: 'shell', found, args };
}

function decode(letter: string, encoded: string): Mark | undefined {
  const text = encoded
    .replaceAll(/%(25|0A|07|1B|u[\dA-F]{4})/g, (_, hex: string) =>
      String.fromCharCode(parseInt(hex.replace('u', ''), 16)),
    )
    .toWellFormed();
  switch (letter) {
    case 'S':
      return shellMark(text);
    case 'W':
      return { kind: 'want' };
    case 'H': {
      const has = (ability: string): boolean => text.includes(ability);
      return { kind: 'hello', abilities: { starts: has('starts'), drafts: has('drafts'), key: has('key') } };
    }
    case 'A':
      return { kind: 'output-end' };
    case 'B':
      return { kind: 'prompt', ...statusAndDirectory(text) };
    case 'E':
      return { kind: 'editing' };
    case 'P':
      return { kind: 'continuation' };
    case 'C':
      return { kind: 'start', command: text };
    case 'R':
      return { kind: 'run', jobs: text };
    case 'D': {
      const { status, cwd = '' } = statusAndDirectory(text);
      return { kind: 'end', status, cwd };
    }
    case 'Q':
      return { kind: 'draft', length: Number(text) };
    default:
      return undefined;
  }
}

export class MarkReader {
  /** What follows the opener and the mark's letter. */
  readonly #signature: Buffer;
  #unfinished: Buffer | undefined;

  constructor(nonce: string) {
    this.#signature = Buffer.from(`;tandem=${nonce};`);
  }

  /** Takes what the framer passes on, which splits a sequence only far from its start. */
  *read(chunk: Buffer): Generator<Buffer | Mark> {
    let rest = this.#unfinished ? Buffer.concat([this.#unfinished, chunk]) : chunk;
    this.#unfinished = undefined;
    for (let at = rest.indexOf(this.#signature); at >= 0; at = rest.indexOf(this.#signature)) {
      const start = at - OPENER.length - 1;
      const body = at + this.#signature.length;
      if (start < 0 || rest.toString('latin1', start, at - 1) !== OPENER) {
        // The hooks' own variables, as `set` lists them.
        yield rest.subarray(0, body);
        rest = rest.subarray(body);
        continue;
      }
      if (start > 0) yield rest.subarray(0, start);
      const ending = ENDING.exec(rest.toString('latin1', body, rest.indexOf(0x07, body) + 1 || undefined));
      if (!ending) {
        if (rest.length - start <= MARK_BYTES) this.#unfinished = rest.subarray(start);
        return;
      }
      const [end, terminator] = [body + ending.index, ending[0].length];
      const mark =
        terminator && decode(rest.toString('latin1', at - 1, at), rest.toString('utf8', body, end));
      if (mark) yield mark;
      rest = rest.subarray(end + terminator);
    }
    if (rest.length > 0) yield rest;
  }
}
