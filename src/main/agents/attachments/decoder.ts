// Decodes files in a few other processes, so that no file can stall or crash the one that holds the shells.
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { MESSAGE_FILES } from '@shared/attachments';
import type { Decoded } from '@shared/decoded';
import { messageOf } from '@shared/errors';
import { errorCode } from '@system/errors';
import { renameWhenFree } from '@system/rename';
import { type Job, notRead } from './decode/job';
import { DecoderProcess } from './decode/process';

const LIMITS = {
  /** Half the cores, but two at least, so that one slow file does not hold up the rest. */
  processes: Math.min(4, Math.max(2, Math.floor(availableParallelism() / 2))),
  /** Two full messages. */
  waiting: 2 * MESSAGE_FILES,
};
/** For one file, from when its turn comes. Nobody waits longer for a tile. */
const FILE_MS = 30_000;
/** Files that are attached together arrive closer than this, and starting a process costs more than most do. */
const IDLE_MS = 500;

export class Decoder {
  readonly #script: string;
  readonly #limits: typeof LIMITS;
  readonly #waiting: (() => void)[] = [];
  readonly #working = new Set<DecoderProcess>();
  readonly #idle = new Map<DecoderProcess, NodeJS.Timeout>();
  #turns = 0;
  #closed = false;

  /** `build` is the folder of the build. */
  constructor(build: string, limits: Partial<typeof LIMITS> = {}) {
    this.#script = join(build, 'main/decoder.js');
    this.#limits = { ...LIMITS, ...limits };
  }

  /** Writes what it makes into `folder`, owner-only. It never rejects: a failure is a note. */
  async decode(path: string, folder: string): Promise<Decoded> {
    if (this.#turns < this.#limits.processes) this.#turns++;
    else if (this.#waiting.length >= this.#limits.waiting) return notRead('too many files were waiting');
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await this.#decodeInto(path, folder);
    } catch (error) {
      return notRead(String(errorCode(error) ?? messageOf(error)));
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#turns--;
    }
  }

  /** Ends its processes, and settles every decoding that is under way or waiting. */
  close(): void {
    this.#closed = true;
    for (const each of [...this.#working, ...this.#idle.keys()]) this.#end(each);
  }

  /** Files reach `folder` only once they are whole. */
  async #decodeInto(path: string, folder: string): Promise<Decoded> {
    const partial = await mkdtemp(join(folder, 'partial-'));
    try {
      const decoded = await this.#run({ path, folder: partial });
      for (const file of [decoded.send?.file, decoded.thumb?.file, decoded.text])
        if (file) renameWhenFree(join(partial, file), join(folder, file));
      return decoded;
    } finally {
      await rm(partial, { recursive: true, force: true });
    }
  }

  async #run(job: Job, used = this.#takeIdle()): Promise<Decoded> {
    if (this.#closed) return notRead('Tandem was quitting');
    const worker = used || new DecoderProcess(this.#script);
    this.#working.add(worker);
    const outcome = await worker.run(job, FILE_MS);
    this.#working.delete(worker);
    if (outcome === 'late') return notRead(`it took over ${FILE_MS / 1000} s`);
    // In a process that has been used, an earlier file may be to blame.
    if (outcome === 'ended')
      return used || this.#closed
        ? this.#run(job, false)
        : notRead('the decoder crashed or ran out of memory');
    if (outcome.spent || this.#closed) worker.end();
    else {
      const timer = setTimeout(() => this.#end(worker), IDLE_MS);
      this.#idle.set(worker, timer);
    }
    return outcome.decoded;
  }

  #takeIdle(): DecoderProcess | false {
    const [worker] = this.#idle.keys();
    if (worker) this.#wake(worker);
    return worker ?? false;
  }

  #wake(worker: DecoderProcess): void {
    clearTimeout(this.#idle.get(worker));
    this.#idle.delete(worker);
  }

  #end(worker: DecoderProcess): void {
    this.#wake(worker);
    worker.end();
  }
}
