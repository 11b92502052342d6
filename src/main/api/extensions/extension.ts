// One extension in the list: starting and stopping it, and what is stored of that.
import type { ExtensionSummary } from '@shared/api/extensions';
import { messageOf } from '@shared/errors';
import type { ExtensionRecord } from '../../storage/database/extension-store';
import { Activation, type ExtensionOptions } from './activation';
import type { Package } from './manifest';

/** It is part of every state that a page is sent. */
const ERROR_CHARS = 1000;
const INTERRUPTED = 'Tandem ended while this extension was starting.';

function describe(error: unknown): string {
  try {
    return messageOf(error).slice(0, ERROR_CHARS) || 'It threw an error with no message.';
  } catch {
    return 'It threw a value that cannot be shown.';
  }
}

export class Extension {
  record: Readonly<ExtensionRecord>;
  #package: Package | undefined;
  /** There from before it starts, whereas `running` waits for it to have started. */
  #activation: Activation | undefined;
  #failed: ((error: unknown) => void) | undefined;
  #started = false;
  #stopping: Promise<void> = Promise.resolve();

  constructor(
    record: ExtensionRecord,
    /** Reads its folder, which throws if that has been damaged. */
    private readonly read: () => Package,
    private readonly options: ExtensionOptions,
  ) {
    this.record = record;
    try {
      this.#package = read();
    } catch (error) {
      this.record = { ...record, error: describe(error) };
    }
  }

  get running(): { activation: Activation; found: Package } | undefined {
    const [activation, found] = [this.#activation, this.#package];
    return this.#started && activation && found ? { activation, found } : undefined;
  }

  get summary(): ExtensionSummary {
    const { name, state, error, copy } = this.record;
    const { title = name, description = '', version = '', client } = this.#package?.manifest ?? {};
    return {
      name,
      title,
      description,
      version,
      bundled: copy === null,
      state: this.running ? 'on' : state === 'removed' ? state : 'off',
      ...(error !== null && { error }),
      has_client: client !== undefined,
      generation: this.running?.activation.generation ?? 0,
    };
  }

  /** Gives what it threw, if it did not start. Nothing is stored. */
  async start(): Promise<string | undefined> {
    await this.#stopping;
    let thrown: string | undefined;
    const failed = (error: unknown): void => {
      if (this.#started) return this.fail(error);
      thrown ??= describe(error);
      void this.stop();
    };
    try {
      this.#package = this.read();
      this.#activation = new Activation(this.#package, this.options, failed);
      this.#failed = failed;
      await this.#activation.start();
    } catch (error) {
      failed(error);
    }
    this.#started = thrown === undefined;
    await this.#stopping;
    return thrown;
  }

  async turnOn(): Promise<void> {
    if (this.running) return;
    // If it hangs or kills the whole process, this is what the next start finds.
    if (this.record.copy !== null)
      this.options.store.extensions.save({ ...this.record, state: 'off', error: INTERRUPTED });
    const error = await this.start();
    this.save(error === undefined ? 'on' : 'off', error);
  }

  async turnOff(state: 'off' | 'removed'): Promise<void> {
    const stopping = this.stop();
    this.save(state);
    const error = await stopping;
    if (error !== undefined) this.save(state, error);
  }

  /** Gives what its clean-up threw. Nothing is stored. */
  async stop(): Promise<string | undefined> {
    const activation = this.#activation;
    this.#activation = undefined;
    this.#started = false;
    let thrown: string | undefined;
    if (activation) this.#stopping = activation.stop().catch((error) => void (thrown = describe(error)));
    await this.#stopping;
    return thrown;
  }

  fail(error: unknown): void {
    void this.stop();
    this.save('off', describe(error));
  }

  /** Takes the blame for an error that nothing caught, if its stack shows this extension's code. */
  claim(error: Error): void {
    if (this.#activation?.appearsIn(String(error.stack))) this.#failed?.(error);
  }

  save(state: ExtensionRecord['state'], error?: string): void {
    const { store, notices, changed } = this.options;
    this.record = { ...this.record, state, error: error ?? null };
    store.extensions.save(this.record);
    const notice = `extension:${this.record.name}`;
    if (error === undefined) notices.withdraw(notice);
    else
      notices.post(notice, 'warning', `The extension "${this.summary.title}" failed, and is off: ${error}`);
    changed.emit();
  }
}
