// One run of a provider: joins its process to its adapter, and reports a failure if it never answers.
import { MARKER_VARIABLE } from '@system/processes/marker';
import type { Adapter, Failure, ProviderSession, ProviderEvents, ProviderSetup } from '../providers/adapter';
import { ProviderProcess } from './process';

export interface RunRequest {
  adapter: Adapter;
  /** The start of the argv. */
  program: readonly string[];
  /** Its end, which the person chose. */
  args: readonly string[];
  env: Record<string, string>;
  setup: ProviderSetup;
}

export interface RunEvents extends ProviderEvents {
  /** It printed something that is not its protocol, and may well go on. */
  confused(failure: Failure): void;
}

/** A cold start on a busy machine can take half of this. */
const FIRST_MESSAGE_MS = 90_000;
/** After printing something else, it is more likely waiting at a prompt than still starting. */
const AFTER_BANNER_MS = 15_000;

export class Run {
  readonly session: ProviderSession;
  readonly #process: ProviderProcess;
  #silence: NodeJS.Timeout | undefined;
  #stopped = false;

  /** `marker` goes into its environment, by which all that it starts can be found. */
  constructor({ adapter, program, args, env, setup }: RunRequest, marker: string, listener: RunEvents) {
    const { name } = setup;
    const events = this.#untilStopped(listener);
    const fail = (text: string, printed: string): void =>
      events.failed(
        this.session.explainExit?.(printed) ?? { kind: 'error', text, detail: printed || undefined },
      );
    const expectMessage = (ms: number): void => {
      clearTimeout(this.#silence);
      this.#silence = setTimeout(() => {
        const { printed } = this.#process;
        fail(
          `${name} ${printed ? 'printed something unexpected, and' : 'started, but'} has not answered.`,
          printed,
        );
      }, ms);
    };
    let heard = false;
    let banner = false;

    const launch = adapter.launch(setup, env);
    this.#process = new ProviderProcess(
      [...program, ...launch.args, ...args],
      { cwd: setup.cwd, env: { ...env, ...launch.env, [MARKER_VARIABLE]: marker } },
      {
        message: (message) => {
          this.session.receive(message);
          heard = true;
          clearTimeout(this.#silence);
        },
        unexpected: (detail) => {
          if (heard)
            events.confused({ kind: 'error', text: `${name} printed something unexpected.`, detail });
          else if (!banner) expectMessage(AFTER_BANNER_MS);
          banner = true;
        },
        ended: (how, printed) => fail(`${name} ${how}.`, printed),
      },
    );
    expectMessage(FIRST_MESSAGE_MS);
    this.session = adapter.connect(setup, (message) => this.#process.write(message), events);
  }

  get pid(): number | undefined {
    return this.#process.pid;
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#silence);
    this.#process.stop();
  }

  /** An adapter may still be settling promises after its run has stopped, and none of that may reach the next run. */
  #untilStopped(listener: RunEvents): RunEvents {
    return new Proxy(listener, {
      get: (target, key: keyof RunEvents) => (this.#stopped ? () => Promise.resolve(undefined) : target[key]),
    });
  }
}
