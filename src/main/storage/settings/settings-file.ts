// settings.json: rereads it when the person edits it, and writes the changes that come from a page or the API.
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, RequestError } from '@shared/errors';
import { removeKey, setKey } from '@shared/jsonc/edit';
import { conflictOf, faultOf, isKnownKey, unknownKeyFault } from '@shared/settings/check';
import { settingsJsonSchema } from '@shared/settings/describe';
import { readSettings } from '@shared/settings/read';
import { problemText, type Settings, type SettingsState } from '@shared/settings/schema';
import { Signal } from '@shared/signal';
import { readBytes } from '@system/read-bytes';
import { replaceUserFile } from '@system/replace-file';
import { readSettingsFile, settingsText } from '@system/settings';
import { textToBytes } from '@system/text';
import { FileWatcher } from './watcher';

export interface SettingsOptions {
  /** Decides what `Mod` means, and so which shortcuts conflict. */
  mac?: boolean;
  /** Tells someone who has no window. */
  report?: (text: string) => void;
}

export interface Changes {
  set: Readonly<Record<string, unknown>>;
  reset: readonly string[];
}

const SCHEMA_FILE = 'settings.schema.json';
const NEW_FILE = `// Tandem's settings. Comments are allowed, and changes apply when you save.
{
  "$schema": "./${SCHEMA_FILE}"
}
`;

export class SettingsFile {
  readonly changed = new Signal();
  readonly #mac: boolean;
  readonly #report: (text: string) => void;
  readonly #watcher: FileWatcher;
  #state: SettingsState;

  constructor(
    private readonly path: string,
    { mac = process.platform === 'darwin', report = console.error }: SettingsOptions = {},
  ) {
    this.#mac = mac;
    this.#report = report;
    this.#writeSchema();
    // Before the first read, so that no change can fall between the two.
    this.#watcher = new FileWatcher(
      path,
      () => this.#reload(),
      (error) => report(`Cannot watch ${path} (${messageOf(error)}), so edits to it may need a restart.`),
    );
    const { broken: _broken, ...first } = readSettingsFile(path, mac);
    this.#state = { path, ...first };
    for (const problem of first.problems) report(problemText(path, problem));
  }

  get state(): SettingsState {
    return this.#state;
  }

  get values(): Settings {
    return this.#state.values;
  }

  /** Makes all of the changes or none. With none to make, it only creates the file if that is missing. */
  update(changes: Changes): void {
    try {
      // From the disk and not from memory, since the person may have saved a moment ago.
      const bytes = readBytes(this.path);
      const file = settingsText(bytes ?? Buffer.from(NEW_FILE));
      const text = this.#edit(file.text, changes);
      if (!bytes || text !== file.text) replaceUserFile(this.path, textToBytes(text, file));
    } catch (error) {
      if (error instanceof RequestError) throw error;
      throw new RequestError(409, `Could not change ${this.path} (${messageOf(error)}).`);
    }
    this.#reload();
  }

  close(): void {
    this.#watcher.close();
  }

  #edit(text: string, { set, reset }: Changes): string {
    const entries = Object.entries(set);
    if (entries.length + reset.length === 0) return text;
    const { broken, problems, keys, written } = readSettings(text, this.#mac);
    if (broken) {
      throw new RequestError(
        409,
        `Fix the syntax error on line ${problems[0]?.line} of settings.json first.`,
      );
    }
    const kept = Object.entries(keys)
      .map(([id, shortcut]): [string, unknown] => [`keys.${id}`, shortcut])
      .filter(([key]) => !reset.includes(key));
    const after = new Map([...kept, ...entries]);
    const fault = [
      ...reset.filter((key) => !isKnownKey(key) && !written.includes(key)).map((key) => unknownKeyFault(key)),
      ...entries.map(
        ([key, value]) => faultOf(key, value, this.#mac) ?? conflictOf(key, value, after, this.#mac),
      ),
    ].find(Boolean);
    if (fault) throw new RequestError(400, fault);
    return entries.reduce(
      (edited, [key, value]) => setKey(edited, key, value),
      reset.reduce((rest, key) => removeKey(rest, key), text),
    );
  }

  /** A broken file is most likely being edited, so the settings that worked stay until it is whole again. */
  #reload(): void {
    const before = this.#state;
    const { broken, ...reading } = readSettingsFile(this.path, this.#mac);
    const next = broken ? { ...before, problems: reading.problems } : { path: this.path, ...reading };
    if (isDeepStrictEqual(before, next)) return;
    this.#state = next;
    for (const problem of next.problems) {
      const told = before.problems.some(({ message }) => message === problem.message);
      if (!told) this.#report(problemText(this.path, problem));
    }
    this.changed.emit();
  }

  #writeSchema(): void {
    const path = join(dirname(this.path), SCHEMA_FILE);
    const bytes = Buffer.from(`${JSON.stringify(settingsJsonSchema(), null, 2)}\n`);
    try {
      if (!readBytes(path)?.equals(bytes)) replaceUserFile(path, bytes);
    } catch (error) {
      this.#report(`Could not write ${path} (${messageOf(error)}), so editors may not suggest settings.`);
    }
  }
}
