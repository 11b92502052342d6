// The shells, tools and agents that Tandem would start.
import { basename } from 'node:path';
import { PROVIDERS } from '@shared/providers';
import type { Settings } from '@shared/settings/schema';
import { findProgram, loginShell } from '@system/programs';
import { currentSystem } from '@system/system';
import { call, type Endpoint } from '../client/instance';
import { type Finding, note, ok, problem } from './finding';
import type { Providers } from './shared-shell';

const system = currentSystem();
const HOOKED_SHELLS = /^(bash|zsh|fish|pwsh(-preview)?|powershell|sh|dash|ash)(\.exe)?$/i;

function find(name: string): string | undefined {
  const file = name.replace(/^~(?=[/\\])/, () => system.home);
  return findProgram(system, file, system.env);
}

function checkShell(role: string, name: string, fix: string): Finding {
  const path = find(name);
  if (!path) return problem(`${role}, ${name}, was not found.`, fix);
  if (!HOOKED_SHELLS.test(basename(path)))
    return note(
      `${role}, ${path}, gets no command marks or history in your own panes.`,
      'For those, use bash, zsh, fish, PowerShell or sh.',
    );
  return ok(`${role}, ${path}, can take Tandem's hooks`);
}

export function checkShells({ 'shell.program': chosen }: Settings): Finding[] {
  return [
    checkShell(
      'Your login shell',
      loginShell(system),
      'Set SHELL to a shell that works, for example with chsh.',
    ),
    ...(chosen
      ? [checkShell('shell.program', chosen, 'Correct shell.program in the settings, or remove it.')]
      : []),
  ];
}

export function checkTools(settings: Settings): Finding[] {
  const tools = {
    git: 'worktrees and the Changes panel',
    ssh: 'shells on other machines',
    ...(system.os !== 'windows' && { tmux: 'durable shells' }),
  };
  return Object.entries(tools).map(([name, purpose]) => {
    if (find(name)) return ok(`${name} is there for ${purpose}`);
    const missing = name === 'tmux' && settings['shell.durable'] ? problem : note;
    return missing(`${name} was not found.`, `Install it for ${purpose}.`);
  });
}

/** A Tandem is asked, the running one first, since the PATH that it gets from the login profile may differ from this one. */
export async function checkProviders(
  settings: Settings,
  owner: Endpoint | undefined,
  tried: Providers | undefined,
): Promise<Finding[]> {
  const listed = owner ? (await call(owner, 'providers.list', {})).providers : tried;
  const isFound = (id: string, program: string): boolean =>
    listed?.find((provider) => provider.id === id)?.found ?? find(program) !== undefined;
  const where = listed ? "on Tandem's PATH" : 'on your PATH';
  return [
    ...Object.entries(PROVIDERS).map(([id, { name, install }]) =>
      isFound(id, id) ? ok(`${name} is ${where}`) : note(`${name} is not ${where}.`, `To use it: ${install}`),
    ),
    ...Object.entries(settings['agents.acp']).map(([name, [program = '']]) =>
      isFound(name, program)
        ? ok(`${name} is ${where}`)
        : problem(
            `${name}'s program, ${program}, is not ${where}.`,
            'Install it, or correct agents.acp in the settings.',
          ),
    ),
  ];
}
