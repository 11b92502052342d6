// A second copy of each durable shell's record, outside the database, from which the shell can be found again.
// It lies in the shell's own folder. A shell on an SSH host has a folder here too, which holds nothing else.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { PaneId } from '@shared/ids';
import { parseJson } from '@shared/json';
import { unlessRefused } from '@system/errors';
import { replaceFile } from '@system/replace-file';
import type { DurableRecord } from '../../storage/database/durable-store';
import { FIRST_POSITION } from './facts';

const FILE = 'record.json';
const NAME = /^[\da-f]{16}$/;

const Copy = z.object({
  pane: PaneId.nullable(),
  connection: z.string(),
  marker: z.string(),
  known: z.string(),
});

/** The copies are spares, so a disk that refuses them stops nothing. */
export class RecordFiles {
  readonly #written = new Map<string, string>();

  constructor(private readonly folder: string) {}

  /** The name of every shell that has a folder, with or without a record in it. */
  get names(): string[] {
    return unlessRefused(() => readdirSync(this.folder))?.filter((name) => NAME.test(name)) ?? [];
  }

  /** Its position is the spool's start, since only the database knows how much of that it has. */
  read(name: string): DurableRecord | undefined {
    const text = unlessRefused(() => readFileSync(join(this.folder, name, FILE), 'utf8'));
    const copy = Copy.safeParse(parseJson(text ?? '')).data;
    return copy && { ...copy, name, position: FIRST_POSITION };
  }

  /** Costs nothing when the record is as it was. */
  write({ name, pane, connection, marker, known }: DurableRecord): void {
    const text = JSON.stringify({ pane, connection, marker, known });
    if (this.#written.get(name) === text) return;
    unlessRefused(() => {
      mkdirSync(join(this.folder, name), { recursive: true, mode: 0o700 });
      replaceFile(join(this.folder, name, FILE), text);
      this.#written.set(name, text);
    });
  }

  /** For a shell that has ended. */
  remove(name: string): void {
    this.#written.delete(name);
    unlessRefused(() => rmSync(join(this.folder, name), { recursive: true, force: true }));
  }
}
