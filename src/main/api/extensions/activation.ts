// One extension from being turned on to being turned off: loading its server half, and running its clean-up.
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CleanUp, ServerHalf } from 'tandem-extension';
import type { Common } from '../../storage/common';
import type { Package } from './manifest';
import { Routes } from './routes';
import { Scope } from './scope';
import { serverApi, type ServerApiServices } from './server-api';

export interface ExtensionOptions extends Common<'store' | 'notices' | 'changed'>, ServerApiServices {
  /** Calls an operation as the owner. */
  call(operation: string, fields: object, signal: AbortSignal): Promise<unknown>;
  limits: TimeLimits;
  /** Tells someone who has no window. */
  report(text: string): void;
}

export interface TimeLimits {
  startMs: number;
  cleanUpMs: number;
}

/** Both are short, since Tandem's start waits for each extension's start, and its quit for each clean-up. */
export const TIME_LIMITS: TimeLimits = { startMs: 10_000, cleanUpMs: 3000 };

/** From the clock, so that a page which outlives this process never sees a number again. */
let lastGeneration = Date.now();

function within<T>(ms: number, what: string, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`It did not ${what} within ${ms / 1000} s.`)), ms);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export class Activation {
  readonly generation = ++lastGeneration;
  readonly routes: Routes;
  readonly #scope: Scope;
  /** Later than the scope's end, since a clean-up may still call operations. */
  readonly #over = new AbortController();
  #cleanUp: CleanUp = undefined;

  constructor(
    private readonly found: Package,
    private readonly options: ExtensionOptions,
    fail: (error: unknown) => void,
  ) {
    this.#scope = new Scope(found.manifest.name, fail);
    this.routes = new Routes(this.#scope);
  }

  /** Rejects with what it threw. It must be stopped either way. */
  async start(): Promise<void> {
    const { server } = this.found.manifest;
    if (server === undefined) return;
    const starting = this.#scope.whileOn(this.#over.signal, () => this.#activate(server));
    await within(this.options.limits.startMs, 'start', starting);
  }

  /** Rejects with what its clean-up threw, after undoing everything regardless. */
  async stop(): Promise<void> {
    this.#scope.end();
    try {
      await within(this.options.limits.cleanUpMs, 'finish its clean-up', this.#runCleanUp());
    } finally {
      this.#over.abort();
      await this.#scope.undo();
    }
  }

  /** Whether this run's code is in a stack trace. */
  appearsIn(stack: string): boolean {
    const folder = this.found.folder + sep;
    const [frame] = stack
      .split('\n')
      .filter(
        (line) =>
          /^\s+at /.test(line) && [folder, pathToFileURL(folder).href].some((own) => line.includes(own)),
      )
      .sort((a, b) => Number(b.includes('?generation=')) - Number(a.includes('?generation=')));
    if (frame === undefined) return false;
    return !frame.includes('?generation=') || frame.includes(`?generation=${this.generation}`);
  }

  async #activate(file: string): Promise<void> {
    const scope = this.#scope;
    const url = `${pathToFileURL(join(this.found.folder, file)).href}?generation=${this.generation}`;
    const { default: half } = (await import(/* @vite-ignore */ url).catch((error: unknown) => {
      // Its own message names no file.
      throw error instanceof SyntaxError ? new Error(`${file} did not load: ${error.message}`) : error;
    })) as { default?: ServerHalf };
    if (typeof half !== 'function') throw new Error(`The default export of ${file} is not a function.`);
    if (scope.ended) return;
    const { signal } = this.#over;
    const call = async (operation: string, fields: object): Promise<unknown> => {
      if (signal.aborted) throw scope.offError();
      return this.options.call(operation, fields, signal);
    };
    this.#cleanUp = await half(serverApi({ scope, services: this.options, routes: this.routes, call }));
    // It was given up on, and may have started things since.
    if (scope.ended) await this.#runCleanUp().catch((error: unknown) => console.error(error));
  }

  async #runCleanUp(): Promise<void> {
    const cleanUp = this.#cleanUp;
    this.#cleanUp = undefined;
    if (typeof cleanUp === 'function') await cleanUp();
  }
}
