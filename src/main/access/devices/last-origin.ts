// The origin at which a phone last called. Its token is in that origin's storage, so a link to another finds it unpaired.
import { existsSync, readFileSync } from 'node:fs';
import { messageOf } from '@shared/errors';
import { replaceFile } from '@system/replace-file';

export class LastOrigin {
  #value: string | undefined;

  constructor(private readonly path: string) {
    this.#try(() => (this.#value = existsSync(path) ? readFileSync(path, 'utf8') : undefined));
  }

  get value(): string | undefined {
    return this.#value;
  }

  note(origin: string): void {
    this.#value = origin;
    this.#try(() => replaceFile(this.path, origin));
  }

  /** Without the file, links use the first address until a phone calls again. */
  #try(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      console.error(`Could not use ${this.path}: ${messageOf(error)}`);
    }
  }
}
