// errors.log in the data folder: what went wrong, for an app that was started with no terminal to say it in.
import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { KIB, MIB } from '@shared/limits';
import { unless } from '@system/errors';
import { readBytes } from '@system/read-bytes';
import { settingsText } from '@system/settings';
import { redact } from './redact';

/** Hundreds of stack traces, and still small enough to attach to a bug report. One older file is kept as well. */
export const LOG_BYTES = MIB;
/** Room for a stack trace with its causes, so that one error cannot push out all the others. */
export const ENTRY_CHARS = 16 * KIB;
/**
 * Read from the text, so that they are found in a file with a syntax error too, whose report may quote a value that has
 * the wrong quotes or none. An ntfy topic's URL is its password.
 */
const WEBHOOK_SETTING =
  /"webhook\.(?:token|url)"\s*:\s*(?:"([^"\n]+)"|(?!null|true|false)(?:\[\s*"|['`‘“])?([^\s,"'`’”[\]{}]+))/g;

export class ErrorLog {
  readonly #path: string;
  readonly #settings: string;
  /** Earlier values stay, since an error may be about the one that was just replaced. */
  readonly #webhookSecrets = new Set<string>();

  constructor(dataFolder: string) {
    this.#path = join(dataFolder, 'errors.log');
    this.#settings = join(dataFolder, 'settings.json');
  }

  /** At once, since the process may be about to end. False if the disk refused: there is nowhere to report that. */
  write(text: string): boolean {
    try {
      this.#noteSecrets();
      // Cut afterwards, so that half of a secret is not left behind.
      const safe = redact(text, this.#webhookSecrets).slice(0, ENTRY_CHARS);
      const entry = `${new Date().toISOString()} ${safe.replaceAll(/[^\P{Cc}\n\t]/gu, '\ufffd').replaceAll('\n', '\n  ')}\n`;
      const size = statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
      // Windows renames no file that someone is reading, and the entry matters more than the size.
      if (size + Buffer.byteLength(entry) > LOG_BYTES)
        unless(['ENOENT', 'EBUSY', 'EPERM'], () => renameSync(this.#path, `${this.#path}.1`));
      appendFileSync(this.#path, entry, { mode: 0o600 });
      return true;
    } catch {
      return false;
    }
  }

  #noteSecrets(): void {
    for (const [, quoted, bare] of this.#settingsText().matchAll(WEBHOOK_SETTING)) {
      const value = (quoted ?? bare)?.trim();
      if (value) this.#webhookSecrets.add(value);
    }
  }

  /** A file that cannot be read has given Tandem no secret, and is an error that belongs in the log. */
  #settingsText(): string {
    try {
      return settingsText(readBytes(this.#settings) ?? Buffer.alloc(0)).text;
    } catch {
      return '';
    }
  }
}
