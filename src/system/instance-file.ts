// instance.json, by which a running Tandem tells its owner's other programs where it is.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { InstanceAddress } from '@shared/data-folder';

/** Undefined when there is none. One that crashed leaves its own behind. */
export function readInstanceFile(dataFolder: string): InstanceAddress | undefined {
  const file = join(dataFolder, 'instance.json');
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as InstanceAddress) : undefined;
}
