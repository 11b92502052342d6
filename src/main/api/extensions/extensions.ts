// The list of extensions: installing, switching and removing them.
import type { ExtensionSummary } from '@shared/api/extensions';
import { messageOf, RequestError } from '@shared/errors';
import type { ExtensionRecord } from '../../storage/database/extension-store';
import type { ExtensionOptions } from './activation';
import { Extension } from './extension';
import type { Library } from './library';
import { type Package, readPackage } from './manifest';

/** Each is listed in every state that a page is sent. */
const MAX_EXTENSIONS = 100;

function readSource(folder: string): Package {
  try {
    return readPackage(folder);
  } catch (error) {
    if (error instanceof RequestError) throw error;
    throw new RequestError(400, `The folder cannot be read (${messageOf(error)}).`);
  }
}

export class Extensions {
  readonly #extensions = new Map<string, Extension>();
  /** Those being installed, which are listed only once they have started. */
  readonly #candidates = new Set<Extension>();
  /** The last change of each name. They take turns, so that two runs of one extension never overlap. */
  readonly #turns = new Map<string, Promise<unknown>>();
  /** True between `start` and `stop`. */
  #running = false;

  constructor(
    private readonly library: Library,
    private readonly options: ExtensionOptions,
  ) {}

  get all(): ExtensionSummary[] {
    return [...this.#extensions.values()]
      .map(({ summary }) => summary)
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  find(name: string): Extension | undefined {
    return this.#extensions.get(name);
  }

  get(name: string): Extension {
    const extension = this.find(name);
    if (!extension) throw new RequestError(404, `There is no extension "${name}".`);
    return extension;
  }

  async start(): Promise<void> {
    this.#running = true;
    const records = new Map<string, ExtensionRecord>();
    for (const [name, { manifest }] of this.library.bundled)
      records.set(name, { name, copy: null, state: manifest.on_by_default ? 'on' : 'off', error: null });
    const stored = this.options.store.extensions.all();
    // The database may have lost a copy's record. The person decides whether that copy runs or goes.
    for (const { name, copy } of this.library.copies)
      if (!stored.some((record) => record.name === name))
        records.set(name, { name, copy, state: 'off', error: null });
    for (const record of stored) {
      this.library.sweep(record.name, record.copy);
      if (record.copy !== null || records.has(record.name)) records.set(record.name, record);
    }
    for (const record of records.values()) this.#extensions.set(record.name, this.#make(record));
    const wanted = [...records.values()].filter(({ state }) => state === 'on');
    await Promise.all(wanted.map(({ name }) => this.switch(name, true)));
  }

  /** Runs the clean-ups. What is on stays on for the next start. */
  async stop(): Promise<void> {
    this.#running = false;
    await Promise.allSettled(this.#turns.values());
    await Promise.all(
      [...this.#extensions].map(async ([name, extension]) => {
        const error = await extension.stop();
        if (error) this.options.report(`The clean-up of the extension "${name}" failed: ${error}`);
      }),
    );
  }

  switch(name: string, enabled: boolean): Promise<ExtensionSummary> {
    return this.#inTurn(name, async () => {
      const extension = this.get(name);
      if (enabled) await extension.turnOn();
      else if (extension.record.state !== 'removed') await extension.turnOff('off');
      return extension.summary;
    });
  }

  /** If the new code does not start, all is left as it was. */
  install(folder: string): Promise<ExtensionSummary> {
    const source = readSource(folder);
    const { name } = source.manifest;
    return this.#inTurn(name, async () => {
      const former = this.find(name);
      if (former?.record.copy === null && former.record.state !== 'removed')
        throw new RequestError(409, `"${name}" is the name of a bundled extension; remove that one first.`);
      if (!former && this.#extensions.size >= MAX_EXTENSIONS)
        throw new RequestError(409, `There are already ${MAX_EXTENSIONS} extensions; remove one first.`);
      const copy = await this.library.add(source);
      const wasOn = former?.running !== undefined;
      await former?.stop();
      const extension = this.#make({ name, copy, state: 'on', error: null });
      this.#candidates.add(extension);
      const error = await extension.start();
      this.#candidates.delete(extension);
      if (error !== undefined) {
        this.library.discard(copy);
        if (wasOn) await former.turnOn();
        const outcome = former?.record.copy ? 'the earlier version was kept' : 'it was not installed';
        throw new RequestError(400, `"${name}" failed to start, so ${outcome}: ${error}`);
      }
      this.#extensions.set(name, extension);
      extension.save('on');
      this.#sweep(name, copy);
      return extension.summary;
    });
  }

  /** A bundled one stays listed as removed, as it does again when one that took its name is removed. */
  remove(name: string): Promise<void> {
    return this.#inTurn(name, async () => {
      const extension = this.get(name);
      if (extension.record.copy === null) return extension.turnOff('removed');
      await extension.turnOff('off');
      const { store, notices, changed } = this.options;
      if (this.library.bundled.has(name)) {
        const bundled = this.#make({ name, copy: null, state: 'removed', error: null });
        this.#extensions.set(name, bundled);
        bundled.save('removed');
      } else {
        this.#extensions.delete(name);
        store.extensions.delete(name);
        notices.withdraw(`extension:${name}`);
        changed.emit();
      }
      this.#sweep(name, null);
    });
  }

  /** Turns off the extension whose code threw an error that nothing caught, if the stack shows one. */
  blame(error: unknown): void {
    if (!(error instanceof Error)) return;
    for (const extension of [...this.#extensions.values(), ...this.#candidates]) extension.claim(error);
  }

  /** Removes an extension's other copies, unless the next start would still find one of them in the database. */
  #sweep(name: string, kept: string | null): void {
    const { store } = this.options;
    const stored = store.extensions.all().find((record) => record.name === name);
    if (!store.temporary && (stored?.copy ?? null) === kept) this.library.sweep(name, kept);
  }

  #make(record: ExtensionRecord): Extension {
    const { name, copy } = record;
    const bundled = copy === null ? this.library.bundled.get(name) : undefined;
    return new Extension(record, () => bundled ?? this.library.read(copy ?? name), this.options);
  }

  #inTurn<T>(name: string, change: () => Promise<T>): Promise<T> {
    const run = (): Promise<T> => {
      if (!this.#running) throw new RequestError(409, 'Tandem is starting or quitting.');
      return change();
    };
    const turn = (this.#turns.get(name) ?? Promise.resolve()).then(run, run).finally(() => {
      if (this.#turns.get(name) === turn) this.#turns.delete(name);
    });
    this.#turns.set(name, turn);
    return turn;
  }
}
