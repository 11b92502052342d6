// Reads a repository through git's plumbing, whose output no config changes, and never holds much of it at once.
import { type Running, startProgram } from '@system/run';

/** Enough of git's complaint to name the cause. */
const ERROR_CHARS = 500;

function start(args: string[]): Running & { failure: Promise<Error | undefined> } {
  // A push sends the real objects, whatever `git replace` shows in their place.
  const git = startProgram({ file: 'git', args: ['--no-replace-objects', ...args] });
  const failure = git.ended.then(({ code, errors, startError }) =>
    code === 0
      ? undefined
      : (startError ?? new Error(`git ${args[0]} failed: ${errors.slice(-ERROR_CHARS).trim()}`)),
  );
  return { ...git, failure };
}

/** A command's output, split at `separator`. */
export async function* gitRecords(args: string[], input = '', separator = '\n'): AsyncGenerator<string> {
  const git = start(args);
  git.input.end(input);
  try {
    let rest = '';
    for await (const chunk of git.output.setEncoding('utf8') as AsyncIterable<string>) {
      const records = (rest + chunk).split(separator);
      rest = records.pop() ?? '';
      yield* records;
    }
    const error = await git.failure;
    if (error) throw error;
  } finally {
    git.stop();
  }
}

export async function gitLines(args: string[], input = ''): Promise<string[]> {
  const lines: string[] = [];
  for await (const line of gitRecords(args, input)) lines.push(line);
  return lines;
}

/** Streams objects, one at a time, from a single git process. */
export class Objects {
  readonly #git = start(['cat-file', '--batch']);
  readonly #chunks: AsyncIterator<Buffer, undefined> = this.#git.output[Symbol.asyncIterator]();
  #held: Buffer = Buffer.alloc(0);
  /** What is left of the last object, with the line feed after it. */
  #unread = 0;

  /** One character for each byte. */
  async *read(id: string): AsyncGenerator<string> {
    while (this.#unread > 0) await this.#take();
    this.#git.input.write(`${id}\n`);
    while (!this.#held.includes('\n')) await this.#fill();
    const end = this.#held.indexOf('\n');
    const size = Number(this.#held.toString('latin1', 0, end).split(' ')[2]);
    if (Number.isNaN(size)) throw new Error(`the object ${id} is missing`);
    this.#held = this.#held.subarray(end + 1);
    this.#unread = size + 1;
    while (this.#unread > 0) {
      const text = (await this.#take()).toString('latin1');
      yield this.#unread === 0 ? text.slice(0, -1) : text;
    }
  }

  close(): void {
    this.#git.stop();
  }

  async #take(): Promise<Buffer> {
    if (this.#held.length === 0) await this.#fill();
    const taken = this.#held.subarray(0, this.#unread);
    this.#held = this.#held.subarray(taken.length);
    this.#unread -= taken.length;
    return taken;
  }

  async #fill(): Promise<void> {
    const { value } = await this.#chunks.next();
    if (!value) throw (await this.#git.failure) ?? new Error('git cat-file ended early');
    this.#held = Buffer.concat([this.#held, value]);
  }
}
