// Finds an agent CLI's program.
import { RequestError } from '@shared/errors';
import { type KnownProvider, PROVIDERS } from '@shared/providers';
import { pathsOf } from '../../platform/host';
import { findProgram } from '../../platform/programs';
import type { Surroundings } from './cli';
import { headOf } from './files';

/** The line of an npm batch file that runs the real program, which lies under the file's own folder. */
const NPM_BATCH_TARGET = /"%dp0%\\([^"]+)"\s+%\*/;

/** The start of an argv. On Windows it goes past npm's batch file, through which no quote or line break can pass. */
export function programOf({ host, env }: Surroundings, provider: KnownProvider, read = headOf): string[] {
  const file = findProgram(host, provider, env, host.home);
  if (!file) {
    const { name, install } = PROVIDERS[provider];
    throw new RequestError(400, `provider: ${name} is not on your PATH; install it with "${install}".`);
  }
  const target = host.os === 'windows' && /\.cmd$/i.test(file) && NPM_BATCH_TARGET.exec(read(file))?.[1];
  if (!target) return [file];
  const path = pathsOf(host).resolve(file, '..', target);
  return /\.exe$/i.test(path) ? [path] : ['node', path];
}
