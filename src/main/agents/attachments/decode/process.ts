// One decoder process, seen from Tandem. It takes one file at a time.
import type { ChildProcess } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import { unless } from '@system/errors';
import { spawnProgram } from '@system/run';
import type { Answer, Job } from './job';

/** The text of a document is at most 2 MiB, so a parser that needs more than this is running away. */
const HEAP_MIB = 1024;
/**
 * How far below Tandem's own priority it runs. At the very lowest, a build that fills every core would starve it
 * past its time limit. Windows has no step smaller than 10.
 */
const NICENESS = process.platform === 'win32' ? 10 : 5;

export class DecoderProcess {
  readonly #child: ChildProcess;
  readonly #ended: Promise<'ended'>;

  constructor(script: string) {
    const args = [`--max-old-space-size=${HEAP_MIB}`, script, String(process.pid)];
    // Nothing else of the environment, which may hold keys.
    const env = { ELECTRON_RUN_AS_NODE: '1', LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH };
    const child = spawnProgram({ file: process.execPath, args, env }, ['ignore', 'ignore', 'ignore', 'ipc']);
    this.#child = child;
    this.#ended = new Promise((resolve) => {
      child.once('exit', () => resolve('ended'));
      // It could not be started, or can no longer be reached.
      child.on('error', () => (child.pid === undefined ? resolve('ended') : this.end()));
    });
    const { pid } = child;
    const priority = Math.min(getPriority() + NICENESS, constants.priority.PRIORITY_LOW);
    if (pid !== undefined) unless(['ERR_SYSTEM_ERROR'], () => setPriority(pid, priority));
  }

  /** Unless it gives an answer, the process has gone by then, and so writes nothing more. */
  async run(job: Job, limitMs: number): Promise<Answer | 'late' | 'ended'> {
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      this.end();
    }, limitMs);
    const answer = new Promise<Answer>((resolve) => this.#child.once('message', resolve));
    if (this.#child.connected) this.#child.send(job);
    const outcome = await Promise.race([answer, this.#ended]);
    clearTimeout(timer);
    return late && outcome === 'ended' ? 'late' : outcome;
  }

  end(): void {
    if (this.#child.pid !== undefined) this.#child.kill('SIGKILL');
  }
}
