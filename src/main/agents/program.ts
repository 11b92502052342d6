// Finds an agent CLI's program.
import { RequestError } from '@shared/errors';
import { type KnownProvider, PROVIDERS } from '@shared/providers';
import { expandHome } from '@system/paths';
import { findProgram } from '@system/programs';
import { type Environment, type System, pathsOf } from '@system/system';
import { headOf } from './files';

/** The line of an npm batch file that runs the real program, which lies under the file's own folder. */
const NPM_BATCH_TARGET = /"%dp0%\\([^"]+)"\s+%\*/;

interface Where {
  system: System;
  env: Environment;
}

export function programOf(where: Where, provider: KnownProvider, read = headOf): string[] {
  const program = findAgentProgram(where, provider, read);
  if (program) return program;
  const { name, install } = PROVIDERS[provider];
  throw new RequestError(400, `provider: ${name} is not on your PATH; install it with "${install}".`);
}

/** The start of an argv. On Windows it goes past npm's batch file, through which no quote or line break can pass. */
export function findAgentProgram({ system, env }: Where, name: string, read = headOf): string[] | undefined {
  const file = findProgram(system, expandHome(system, name), env);
  if (!file) return undefined;
  const target = system.os === 'windows' && /\.cmd$/i.test(file) && NPM_BATCH_TARGET.exec(read(file))?.[1];
  if (!target) return [file];
  const path = pathsOf(system).resolve(file, '..', target);
  return /\.exe$/i.test(path) ? [path] : ['node', path];
}
