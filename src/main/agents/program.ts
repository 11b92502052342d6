// Finds an agent CLI's program.
import { RequestError } from '@shared/errors';
import { type KnownProvider, PROVIDERS } from '@shared/providers';
import { expandHome } from '@system/paths';
import { findProgram } from '@system/programs';
import { type Environment, type System, pathsOf } from '@system/system';
import { headOf } from './files';

/** The line of a package manager's batch file that runs the real program, whose path starts from the file's own folder. */
const BATCH_TARGET = /"%(?:dp0%|~dp0)\\([^"]+)"\s+%\*/;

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

/** The start of an argv. On Windows it goes past the batch file of npm, pnpm or Yarn, which can pass on no quote. */
export function findAgentProgram({ system, env }: Where, name: string, read = headOf): string[] | undefined {
  const file = findProgram(system, expandHome(system, name), env);
  if (!file) return undefined;
  const batch = system.os === 'windows' && /\.cmd$/i.test(file) ? read(file) : '';
  const target = BATCH_TARGET.exec(batch)?.[1];
  if (!target) return [file];
  const beside = (path: string): string => pathsOf(system).resolve(file, '..', path);
  if (/\.exe$/i.test(target)) return [beside(target)];
  const node =
    batch.includes('node.exe') &&
    (findProgram(system, beside('node.exe'), env) ?? findProgram(system, 'node', env));
  return node ? [node, beside(target)] : [file];
}
