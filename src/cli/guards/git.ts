// Reads a repository through git's plumbing, whose output no config changes, and never holds much of it at once.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';

/** Enough of git's complaint to name the cause. */
const ERROR_CHARS = 500;

function start(args: string[]): {
  child: ChildProcessWithoutNullStreams;
  failure: Promise<Error | undefined>;
} {
  // A push sends the real objects, whatever `git replace` shows in their place.
  const child = spawn('git', ['--no-replace-objects', ...args], { windowsHide: true });
  let complaint = '';
  child.stderr.on(
    'data',
    (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-ERROR_CHARS)),
  );
  // A git that stops reading has failed, and its exit says why.
  child.stdin.on('error', () => child.stdin.destroy());
  const failure = new Promise<Error | undefined>((resolve) => {
    child.on('error', resolve);
    child.on('close', (code) =>
      resolve(code === 0 ? undefined : new Error(`git ${args[0]} failed: ${complaint.trim()}`)),
    );
  });
  return { child, failure };
}

/** A command's output, split at `separator`. */
export async function* gitRecords(args: string[], input = '', separator = '\n'): AsyncGenerator<string> {
  const { child, failure } = start(args);
  child.stdin.end(input);
  try {
    let rest = '';
    for await (const chunk of child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
      const records = (rest + chunk).split(separator);
      rest = records.pop() ?? '';
      yield* records;
    }
    const error = await failure;
    if (error) throw error;
  } finally {
    child.kill();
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
  readonly #chunks: AsyncIterator<Buffer, undefined> = this.#git.child.stdout[Symbol.asyncIterator]();
  #held: Buffer = Buffer.alloc(0);
  /** What is left of the last object, with the line feed after it. */
  #unread = 0;

  /** One character for each byte. */
  async *read(id: string): AsyncGenerator<string> {
    while (this.#unread > 0) await this.#take();
    this.#git.child.stdin.write(`${id}\n`);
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
    this.#git.child.kill();
    this.#git.child.stdout.destroy();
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
